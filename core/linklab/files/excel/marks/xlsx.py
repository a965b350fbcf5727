"""What an .xlsx sheet says that the reader of its values passes over."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from functools import lru_cache
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from linklab.arrays import Ints
from linklab.data.cells.styles import GENERAL
from linklab.files.excel.xml_parts import (
    PREFIX,
    SheetRow,
    SheetXml,
    attribute,
    column_number,
    position,
    related_parts,
)

# The top left and bottom right cells, each as a row and a column from 0.
Span = tuple[tuple[int, int], tuple[int, int]]

# Without their row's number, the tags of most rows are the same, so they are parsed once.
_CELL_TAG = re.compile(rb'<%bc\b(?: r="([A-Z]+)\d+")?([^>]*)>' % PREFIX)
_VALUE = re.compile(rb"<%bv\b[^>/]*>([^<]+)" % PREFIX)
_FORMULA = re.compile(rb"<%bf\b" % PREFIX)
# A quick look for an error, or for a formula that is followed by no value or by 0.
_WORTH_A_LOOK = re.compile(
    rb"""t=["']e["']|(?:</%bf>|<%bf\b[^>]*/>)(?!\s*<%bv>(?!0<)[^<])""" % (PREFIX, PREFIX, PREFIX)
)
_SUFFIXES = {
    b"sheet.macroEnabled.main": ".xlsm",
    b"template.macroEnabled.main": ".xltm",
    b"spreadsheetml.template.main": ".xltx",
}


@dataclass
class Marks:
    """Rows and columns count from 0, at A1."""

    format_codes: NDArray[np.uint16]
    """For each cell, a position in `formats`."""
    formats: list[str] = field(default_factory=lambda: [GENERAL])
    hidden_rows: list[int] = field(default_factory=list)
    errors: dict[int, dict[int, str]] = field(default_factory=dict)
    """By column, then row."""
    uncomputed: dict[int, list[int]] = field(default_factory=dict)
    """By column, the rows whose formula has no stored value."""
    placeholders: dict[int, list[int]] = field(default_factory=dict)
    """By column, the rows whose formula has the value 0 in a file that asks to be recalculated."""
    counts_from_1904: bool = False
    sheet_part: str | None = None
    """None unless columns can be added to the file."""
    suffix: str = ".xlsx"
    row_widths: dict[int, int] = field(default_factory=dict)
    """Up to the last cell that holds anything."""


def xlsx_marks(content: bytes, sheet: str, shape: tuple[int, int]) -> Marks:
    archive = zipfile.ZipFile(io.BytesIO(content))
    (book_part,) = related_parts(archive, "", "officeDocument").values()
    book = ElementTree.fromstring(archive.read(book_part))
    marks = Marks(np.zeros(shape, np.uint16))
    marks.counts_from_1904 = _is_set(book, "workbookPr", "date1904")
    marks.sheet_part = sheet_parts(archive)[sheet]
    content_types = archive.read("[Content_Types].xml")
    marks.suffix = next((end for kind, end in _SUFFIXES.items() if kind in content_types), ".xlsx")

    by_style = _number_formats(archive, book_part)
    marks.formats = list(dict.fromkeys([GENERAL, *by_style]))
    code_of = {text: code for code, text in enumerate(marks.formats)}
    # The last is for a style that the file does not define.
    codes = np.array([*(code_of[text] for text in by_style), 0], np.uint16)
    parsed_tags = lru_cache(64)(_columns_and_styles)
    with archive.open(marks.sheet_part) as stream:
        for row in SheetXml(stream).rows():
            index = row.line - 1
            if not 0 <= index < shape[0]:
                continue
            columns, styles, width = parsed_tags(tuple(_CELL_TAG.findall(row.inner)))
            inside = columns < shape[1]
            marks.format_codes[index, columns[inside]] = codes.take(styles[inside], mode="clip")
            marks.row_widths[index] = width
            if attribute(row.tag, b"hidden") in (b"1", b"true"):
                marks.hidden_rows.append(index)
            if _may_have_marks(row):
                _mark_cells(row, marks)
    if not _is_set(book, "calcPr", "fullCalcOnLoad"):
        marks.placeholders.clear()
    return marks


def _is_set(book: ElementTree.Element, tag: str, name: str) -> bool:
    return any(each.get(name) in ("1", "true") for each in book.iterfind(f"{{*}}{tag}"))


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """By the sheets' names. Empty unless the workbook is written in XML."""
    found = {}
    for book_part in related_parts(archive, "", "officeDocument").values():
        if not book_part.endswith(".xml"):
            continue
        parts = related_parts(archive, book_part, "worksheet")
        for entry in ElementTree.fromstring(archive.read(book_part)).iterfind("{*}sheets/*"):
            links = [
                value for name, value in entry.items() if name.endswith("}id") and value in parts
            ]
            if links:
                found[entry.attrib["name"]] = parts[links[0]]
    return found


def _number_formats(archive: zipfile.ZipFile, book_part: str) -> list[str]:
    """One for each cell style."""
    from openpyxl.styles.numbers import BUILTIN_FORMATS

    for part in related_parts(archive, book_part, "styles").values():
        styles = ElementTree.fromstring(archive.read(part))
        known = BUILTIN_FORMATS | {
            int(each.attrib["numFmtId"]): each.get("formatCode") or GENERAL
            for each in styles.iterfind("{*}numFmts/*")
        }
        ids = (int(each.get("numFmtId", 0)) for each in styles.iterfind("{*}cellXfs/*"))
        return [known.get(number, GENERAL) for number in ids]
    return []


def _columns_and_styles(tags: tuple[tuple[bytes, bytes], ...]) -> tuple[Ints, Ints, int]:
    """With the row's width, which leaves out cells that have only a style."""
    columns, styles = [], []
    column, width = -1, 0
    for letters, rest in tags:
        if letters:
            column = column_number(letters) - 1
        elif address := attribute(rest, b"r"):
            column = position(address)[1]
        else:
            column += 1
        columns.append(column)
        styles.append(int(attribute(rest, b"s") or 0))
        if not rest.endswith(b"/"):
            width = max(width, column + 1)
    return np.array(columns, np.int64), np.array(styles, np.int64), width


def _may_have_marks(row: SheetRow) -> bool:
    # Plain searches are far quicker than the pattern, and rule out most rows.
    hints = b'"e"', b"'e'", b"<f", b":f"
    return any(hint in row.inner for hint in hints) and bool(_WORTH_A_LOOK.search(row.inner))


def _mark_cells(row: SheetRow, marks: Marks) -> None:
    index = row.line - 1
    for cell in row.cells():
        kind, value = attribute(cell.tag, b"t"), _VALUE.search(cell.inner)
        if kind == b"e" and value:
            marks.errors.setdefault(cell.column, {})[index] = value[1].decode()
        elif _FORMULA.search(cell.inner):
            # A formula may well give an empty text.
            if not value and kind not in (b"str", b"inlineStr"):
                marks.uncomputed.setdefault(cell.column, []).append(index)
            elif value and value[1] == b"0":
                marks.placeholders.setdefault(cell.column, []).append(index)
