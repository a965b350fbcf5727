"""From a file's bytes to rows of text cells: delimited text and Excel sheets."""

import csv
import datetime
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from linklab.errors import AmbiguousError, listed
from linklab.limits import check_limit

# A line number, and the cells that start on it.
Row = tuple[int, list[str]]

# In order of preference: a comma also turns up inside numbers, and a space inside anything.
SEPARATORS = {"\t": "Tab", ";": "Semicolon", "|": "Bar", ",": "Comma", " ": "Spaces"}
ENCODINGS = [f"windows-{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256)]
ENCODINGS += ["mac-roman", "cp932", "gb18030", "big5", "cp949"]
SAMPLE_ROWS = 200
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

csv.field_size_limit(10_000_000)


@dataclass
class Grid:
    rows: Callable[[], Iterator[Row]]
    """Yields the rows that are not blank, anew on each call."""
    most_rows: int
    separator: str = ""
    notes: list[str] = field(default_factory=list)


def read_grid(
    content: bytes,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Grid:
    if is_excel(content):
        return _sheet_grid(content, sheet)
    text, notes = decode(content, encoding)
    first_line = 1
    if hint := re.match(r'"?sep=(.)"?[;,\t]*(\r\n|\r|\n)', text, re.IGNORECASE):
        text, separator, first_line = text[hint.end() :], separator or hint[1], 2
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator or "", separator) or _sniff(
        text
    )
    if len(separator) != 1 or separator in '"\r\n':
        raise ValueError(
            f"The separator must be one character, “tab” or “space”, not “{separator}”."
        )
    most_rows = max(text.count("\n"), text.count("\r")) + 1
    return Grid(lambda: _delimited(text, separator, first_line), most_rows, separator, notes)


def decode(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    notes = []
    if encoding is None:
        try:
            text = content.decode("utf-8-sig")
            if "\0" not in text:
                return text, []
        except UnicodeDecodeError:
            pass
        encoding = _detect_encoding(content)
        notes = [f"The text was read as {encoding}."]
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        if not notes:
            raise ValueError(
                f"“{encoding}” is not a text encoding. Try utf-8 or windows-1252."
            ) from None
        text = "\0"
    except UnicodeError as error:
        raise ValueError(
            f"The file is not whole {encoding} text ({error}). Save it again as UTF-8."
        ) from None
    if re.search(r"[\0-\x08]", text[:100_000]):
        raise ValueError("This is a binary file, not a table. Save it as CSV, Excel or Parquet.")
    return text, notes


def _detect_encoding(content: bytes) -> str:
    import chardet

    if b"\0" in content[:1000]:
        return chardet.detect(content)["encoding"] or "binary"
    # The detector knows languages, and a table is mostly digits: show it only the words in doubt.
    words = islice(re.finditer(rb"[A-Za-z]{0,20}[\x80-\xff][@-\xff]*", content), 5000)
    sample = b" ".join(dict.fromkeys(word[0] for word in words))
    guess = chardet.detect(sample, include_encodings=ENCODINGS)
    # A few scattered accents are too little to go on, and are nearly always Western.
    trusted = guess["confidence"] > 0.12 or re.search(rb"[\x80-\xff]{4}", sample)
    return (trusted and guess["encoding"]) or "windows-1252"


def is_excel(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text))


def _delimited(text: str, separator: str, first_line: int) -> Iterator[Row]:
    lines = _lines(text.rstrip("\x1a"))
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            last = first_line + reader.line_num - 1
            # A stray quote swallows the rows after it into one cell, without any error.
            if last > line or (cells and cells[-1].endswith(("\n", "\r"))):
                _check_quotes(cells, separator, line)
            if any(map(str.strip, cells)):
                yield line, cells
            line = last + 1
    except csv.Error as error:
        raise ValueError(f"Line {line} cannot be read ({error}). Look for a stray quote.") from None


def _check_quotes(cells: list[str], separator: str, line: int) -> None:
    for cell in cells:
        inner = cell.splitlines()[1:]
        if inner and all(
            part.count(separator) >= max(len(cells) - 1, 1) for part in inner[:-1] or inner
        ):
            raise ValueError(
                f"Line {line} opens a quote that takes in the rows after it. Close or remove it."
            )


def _sniff(text: str) -> str:
    """The separator that gives most rows the same number of cells, and more than one."""
    lines = list(islice(_lines(text), SAMPLE_ROWS))

    def regularity(separator: str) -> float:
        sample = (line.strip() for line in lines) if separator == " " else lines
        rows = csv.reader(sample, delimiter=separator, skipinitialspace=True)
        widths = [len(cells) for cells in rows if any(cells)]
        split = [width for width in widths if width > 1]
        # The count of rows that are split at all lets a ragged table beat an accidental pattern.
        score = (
            max(Counter(split).values(), default=0) + len(split)
            if 2 * len(split) > len(widths)
            else 0
        )
        return score / (3 if separator == " " else 1)

    return max(SEPARATORS, key=regularity)


def check_unpacked(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_limit("bytes unpacked", sum(member.file_size for member in archive.infolist()))
    return archive


def sheet_names(content: bytes) -> list[str]:
    """The visible sheets."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(_ZIP):
            check_unpacked(content)
        sheets = CalamineWorkbook.from_filelike(io.BytesIO(content)).sheets_metadata
    except (CalamineError, zipfile.BadZipFile):
        raise ValueError(_DAMAGED_EXCEL) from None
    return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]


_DAMAGED_EXCEL = (
    "This is not a whole Excel file: it is cut short, locked or something else. Save it again."
)


def _sheet_grid(content: bytes, sheet: str | None) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    names = sheet_names(content)
    if sheet is not None and sheet not in names:
        raise ValueError(f"There is no sheet “{sheet}”. The sheets are {listed(names)}.")
    try:
        if content.startswith(_ZIP):
            _check_extent(check_unpacked(content))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {name: book.get_sheet_by_name(name) for name in ([sheet] if sheet else names)}
    except (CalamineError, zipfile.BadZipFile, zlib.error):
        raise ValueError(_DAMAGED_EXCEL) from None
    tables = [name for name, each in sheets.items() if each.height > 1 and each.width > 1] or list(
        sheets
    )[:1]
    if len(tables) != 1:
        choices = {name: {"sheet": name} for name in tables}
        raise AmbiguousError(f"The workbook has several tables: {listed(tables)}.", choices)
    chosen = sheets[tables[0]]

    def rows() -> Iterator[Row]:
        for line, values in enumerate(chosen.iter_rows() if chosen.height else (), 1):
            cells = [_cell_text(value) for value in values]
            if any(map(str.strip, cells)):
                yield line, cells

    return Grid(rows, chosen.height, notes=[f"Read the sheet “{tables[0]}”."] * (len(names) > 1))


def _check_extent(archive: zipfile.ZipFile) -> None:
    """The reader allocates a sheet's whole rectangle, so one far-off cell could use up all memory."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            columns, last_row = {b"A"}, 0
            with archive.open(name) as xml:
                while chunk := xml.read(1 << 22):
                    if filled := re.findall(rb' r="([A-Z]+)(\d+)"[^>/]*>', chunk):
                        columns |= {column for column, _ in filled}
                        last_row = max(last_row, int(filled[-1][1]))
            width = max(
                sum((c - 64) * 26**i for i, c in enumerate(reversed(each))) for each in columns
            )
            check_limit(
                "cells", width * last_row, "Delete stray cells far from the table, or use a sample."
            )


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A fourth decimal says that this point is no thousands separator.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)
