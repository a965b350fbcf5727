"""The parts of an .xlsx file (ECMA-376). A sheet is read a row at a time, and byte for byte."""

import io
import posixpath
import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, NamedTuple
from xml.etree import ElementTree

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CHARACTERS = 32_767
# Some programs give every tag a prefix, as in <x:row>.
PREFIX = rb"(?:\w+:)?"
_SHEET_DATA = re.compile(rb"<(\w+:|)sheetData\b[^>]*>")
_CELL = re.compile(rb"(<%bc\b[^>]*?)(?:/>|>(.*?)</%bc>)" % (PREFIX, PREFIX), re.DOTALL)
_CHUNK_BYTES = 1 << 20


class Cell(NamedTuple):
    column: int
    """From 0."""
    tag: bytes
    inner: bytes
    xml: bytes


class SheetRow(NamedTuple):
    line: int
    tag: bytes
    inner: bytes

    def cells(self) -> Iterator[Cell]:
        column = -1
        for match in _CELL.finditer(self.inner):
            address = attribute(match[1], b"r")
            column = position(address)[1] if address else column + 1
            yield Cell(column, match[1], match[2] or b"", match[0])


class SheetXml:
    """`head`, then `rows()`, then `tail()` are the whole sheet, and must be taken in that order."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._unread = stream, b""
        while not (start := _SHEET_DATA.search(self._unread)):
            self._read_more()
        self.prefix = start[1]
        self.head, self._unread = self._unread[: start.end()], self._unread[start.end() :]

    def rows(self) -> Iterator[SheetRow]:
        if self.head.endswith(b"/>"):
            return
        next_tag = re.compile(rb"<%brow\b[^>]*>|</%bsheetData" % (self.prefix, self.prefix))
        closing = b"</%brow>" % self.prefix
        line = done = 0
        while True:
            tag = next_tag.search(self._unread, done)
            if tag and tag[0].startswith(b"</"):
                self._unread = self._unread[done:]
                return
            if tag and tag[0].endswith(b"/>"):
                opening, inner, done = tag[0][:-2] + b">", b"", tag.end()
            elif tag and (end := self._unread.find(closing, tag.end())) >= 0:
                opening, inner, done = tag[0], self._unread[tag.end() : end], end + len(closing)
            else:
                self._unread, done = self._unread[done:], 0
                self._read_more()
                continue
            line = int(attribute(opening, b"r") or line + 1)
            yield SheetRow(line, opening, inner)

    def tail(self) -> bytes:
        return self._unread + self._stream.read()

    def _read_more(self) -> None:
        # Doubling keeps the search of one very long row from starting over too often.
        chunk = self._stream.read(max(_CHUNK_BYTES, len(self._unread)))
        if not chunk:
            raise ValueError("The sheet ends before its rows do.")
        self._unread += chunk


def attribute(tag: bytes, name: bytes) -> bytes:
    """Empty if the tag has none of that name."""
    found = re.search(rb"""\s%b\s*=\s*["']([^"']*)""" % name, tag)
    return found[1] if found else b""


def with_attribute(tag: bytes, name: bytes, value: bytes | None) -> bytes:
    """None takes the attribute away."""
    without = re.sub(rb"""\s%b\s*=\s*["'][^"']*["']""" % name, b"", tag)
    if value is None:
        return without
    end = -2 if without.endswith(b"/>") else -1
    return b'%b %b="%b"%b' % (without[:end].rstrip(), name, value, without[end:])


def position(address: bytes) -> tuple[int, int]:
    """B7 is line 7 and column 1."""
    letters = address.rstrip(b"0123456789")
    return int(address[len(letters) :]), column_number(letters.replace(b"$", b"").upper()) - 1


def column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def column_letters(column: int) -> str:
    """0 is A."""
    higher, last = divmod(column, 26)
    return (column_letters(higher - 1) if higher else "") + chr(ord("A") + last)


def related_parts(archive: zipfile.ZipFile, part: str, kind: str) -> dict[str, str]:
    """The parts of one kind that `part` refers to, by ID. The part "" is the file itself."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if listing not in archive.namelist():
        return {}
    stored_as = {name.lower(): name for name in archive.namelist()}
    found = {}
    for link in ElementTree.fromstring(archive.read(listing)):
        if link.attrib["Type"].endswith(f"/{kind}"):
            path = posixpath.normpath(posixpath.join("/", folder, link.attrib["Target"]))
            found[link.attrib["Id"]] = stored_as[path.lstrip("/").lower()]
    return found


def rewritten(
    archive: zipfile.ZipFile, changed: Mapping[str, Iterable[bytes]], *, is_huge: bool = False
) -> bytes:
    """A copy with other content for some parts. `is_huge` allows a part of more than 2 GB."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as copy:
        for name in dict.fromkeys(archive.namelist()):
            with copy.open(name, "w", force_zip64=is_huge and name in changed) as part:
                if name in changed:
                    part.writelines(changed[name])
                else:
                    with archive.open(name) as original:
                        shutil.copyfileobj(original, part)
    return output.getvalue()


def prefixed(xml: str, prefix: bytes) -> bytes:
    return re.sub(rb"</?", rb"\g<0>" + prefix, xml.encode()) if prefix else xml.encode()
