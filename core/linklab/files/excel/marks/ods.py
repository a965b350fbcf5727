"""What an OpenDocument spreadsheet says that the reader of its values passes over."""

import datetime
import re
import zipfile
from dataclasses import dataclass, field
from xml.parsers import expat

import numpy as np

from linklab.data.cells.styles import GENERAL
from linklab.files.excel.marks.xlsx import Marks, Span
from linklab.files.zip_guards import check_sheet_size

_OFFICE = "urn:oasis:names:tc:opendocument:xmlns:office:1.0 "
_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "
_PARAGRAPH = "urn:oasis:names:tc:opendocument:xmlns:text:1.0 p"
# LibreOffice's own attribute, which alone tells an error from a text.
_EXACT_TYPE = "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0 value-type"
_CELLS = _TABLE + "table-cell", _TABLE + "covered-table-cell"
_DURATION = re.compile(r"(-?)PT(\d{1,7})H(\d\d?)M(\d\d?(?:\.\d+)?)S")
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}


@dataclass
class OdsSheet:
    """A row or a cell is written once however often it repeats, so these are ranges."""

    merged: list[Span] = field(default_factory=list)
    hidden: list[range] = field(default_factory=list)
    formats: dict[str, list[tuple[range, range]]] = field(default_factory=dict)
    errors: list[tuple[range, range, list[str]]] = field(default_factory=list)
    uncomputed: list[tuple[range, range]] = field(default_factory=list)
    height: int = 0
    width: int = 0

    def marks(self, shape: tuple[int, int]) -> Marks:
        codes = np.zeros(shape, np.uint16)
        marks = Marks(codes, [GENERAL, *self.formats])
        for code, areas in enumerate(self.formats.values(), 1):
            for rows, columns in areas:
                codes[rows.start : rows.stop, columns.start : columns.stop] = code
        for rows in self.hidden:
            marks.hidden_rows += range(rows.start, min(rows.stop, self.height))
        for rows, columns, words in self.errors:
            for column in columns:
                marks.errors.setdefault(column, {}).update(dict.fromkeys(rows, "".join(words)))
        for rows, columns in self.uncomputed:
            for column in columns:
                marks.uncomputed.setdefault(column, []).extend(rows)
        return marks


def is_ods(archive: zipfile.ZipFile) -> bool:
    return "content.xml" in archive.namelist()


def with_duration(value: object) -> object:
    """The reader leaves a duration that is no time of day as text, such as PT26H00M00S."""
    if not isinstance(value, str) or not (found := _DURATION.fullmatch(value)):
        return value
    sign, hours, minutes, seconds = found.groups()
    span = datetime.timedelta(hours=int(hours), minutes=int(minutes), seconds=float(seconds))
    return -span if sign else span


def ods_sheets(archive: zipfile.ZipFile) -> dict[str, OdsSheet]:
    """Refuses a sheet that is too large. Call it first: the reader loads all sheets on opening."""
    scan = _Scan()
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler, parser.EndElementHandler = scan.start, scan.end
    parser.CharacterDataHandler = scan.text
    with archive.open("content.xml") as stream:
        parser.ParseFile(stream)
    return scan.sheets


class _Scan:
    def __init__(self) -> None:
        self.sheets: dict[str, OdsSheet] = {}
        self.sheet = OdsSheet()
        self.rows = self.columns = range(0)
        self.error: list[str] | None = None
        """The text of the error cell that is being read."""

    def start(self, tag: str, about: dict[str, str]) -> None:
        if tag in _CELLS:
            self.columns = _following(self.columns, about.get(_TABLE + "number-columns-repeated"))
            self._cell(about)
        elif tag == _PARAGRAPH and self.error:
            self.error.clear()  # that was a comment, which comes first
        elif tag == _TABLE + "table-row":
            self.rows = _following(self.rows, about.get(_TABLE + "number-rows-repeated"))
            self.columns = range(0)
            if about.get(_TABLE + "visibility") in ("collapse", "filter"):
                self.sheet.hidden.append(self.rows)
        elif tag == _TABLE + "table":
            self.sheet = self.sheets[about.get(_TABLE + "name", "")] = OdsSheet()
            self.rows = range(0)

    def text(self, words: str) -> None:
        if self.error is not None:
            self.error.append(words.strip())

    def end(self, tag: str) -> None:
        if tag in _CELLS:
            self.error = None

    def _cell(self, about: dict[str, str]) -> None:
        sheet, rows, columns = self.sheet, self.rows, self.columns
        kind = about.get(_OFFICE + "value-type")
        has_value = bool(kind) or any(name.startswith(_OFFICE) for name in about)
        if not has_value and _TABLE + "formula" not in about:
            return
        if rows.stop > sheet.height or columns.stop > sheet.width:
            sheet.height, sheet.width = rows.stop, max(sheet.width, columns.stop)
            check_sheet_size(sheet.height, sheet.width)
        down = int(about.get(_TABLE + "number-rows-spanned", 1)) - 1
        across = int(about.get(_TABLE + "number-columns-spanned", 1)) - 1
        if down or across:
            sheet.merged.append(((rows[0], columns[0]), (rows[0] + down, columns[0] + across)))
        if about.get(_EXACT_TYPE) == "error":
            self.error = []
            sheet.errors.append((rows, columns, self.error))
        elif not has_value:
            sheet.uncomputed.append((rows, columns))
        elif kind == "percentage":
            sheet.formats.setdefault("0.00%", []).append((rows, columns))
        elif kind == "currency":
            name = about.get(_OFFICE + "currency", "").replace('"', "")
            code = f'"{_SIGNS[name]}"#,##0.00' if name in _SIGNS else f'#,##0.00 "{name}"'
            sheet.formats.setdefault(code, []).append((rows, columns))


def _following(last: range, repeats: str | None) -> range:
    return range(last.stop, last.stop + max(int(repeats or 1), 1))
