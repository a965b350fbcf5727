"""Where our columns go in the user's sheet, so that sorting takes them along with her rows."""

import io
import re
import zipfile
from typing import NamedTuple
from xml.etree import ElementTree

from linklab.data.cells.styles import Workbook
from linklab.files.excel.xml_parts import (
    EXCEL_COLUMNS,
    PREFIX,
    SheetXml,
    attribute,
    column_letters,
    position,
    related_parts,
)


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, reference: bytes) -> "Area | None":
        """None for one that is not from a cell to a cell, such as A:C."""
        ends = reference.replace(b"$", b"").split(b":")
        if not all(re.fullmatch(rb"[A-Za-z]+\d+", end) for end in ends):
            return None
        return cls(*position(ends[0]), *position(ends[-1]))

    def reference(self, fixed: str = "") -> bytes:
        ends = (self.left, self.top), (self.right, self.bottom)
        return ":".join(f"{fixed}{column_letters(c)}{fixed}{line}" for c, line in ends).encode()

    def is_beside(self, book: Workbook) -> bool:
        return bool(self.top <= book.lines[-1] and self.bottom >= book.lines[0])


class Placing(NamedTuple):
    ours: range
    edge: int
    """The last column of her table."""
    taken_in: dict[int, str | None]
    """The columns between that and ours, with their headings: "" for none, and None if it is no text."""


def placing(book: Workbook, n_added: int) -> Placing | None:
    """Directly beside her table if there is room, and otherwise beyond the remarks that are in the way.

    None if no place is safe.
    """
    archive = zipfile.ZipFile(io.BytesIO(book.content))
    parts = related_parts(archive, book.sheet_part, "table").values()
    tables = [area for part in parts for area in _areas(archive.read(part), b"table", book)]
    own = next((area for area in tables if area.left <= book.named_column <= area.right), None)
    edge = own.right if own else book.named_column
    filled: set[int] = set()
    if edge + 1 < book.free_column or any(area.left > edge for area in tables):
        filled, filters = _beyond(archive, book)
        edge = max([edge, *(area.right for area in filters if area.left <= edge and not own)])
    others = [area for area in tables if area.left > edge]
    filled |= {column for area in others for column in range(area.left, area.right + 1)}
    # Our columns must not touch what lies beyond, or a spreadsheet would take all for one table.
    has_room = filled.isdisjoint(range(edge + 1, edge + n_added + 2))
    start = edge + 1 if has_room else max(filled) + 1
    if start + n_added > EXCEL_COLUMNS or (others and not has_room):
        return None
    headings = _headings(archive, book, range(edge + 1, start))
    if own and None in headings.values():  # a formatted table can have only texts there
        return None
    return Placing(range(start, start + n_added), edge, headings)


def sheet_name(archive: zipfile.ZipFile, book: Workbook) -> tuple[int, str]:
    """With its position among the workbook's sheets."""
    (book_part,) = related_parts(archive, "", "officeDocument").values()
    parts = related_parts(archive, book_part, "worksheet")
    sheets = ElementTree.fromstring(archive.read(book_part)).iterfind("{*}sheets/*")
    return next(
        (index, sheet.attrib["name"])
        for index, sheet in enumerate(sheets)
        for key, link in sheet.attrib.items()
        if key.endswith("}id") and parts.get(link) == book.sheet_part
    )


def _areas(xml: bytes, name: bytes, book: Workbook) -> list[Area]:
    tags = re.findall(rb"<%b%b\b[^>]*>" % (PREFIX, name), xml)
    areas = (Area.of(attribute(tag, b"ref")) for tag in tags)
    return [area for area in areas if area and area.is_beside(book)]


def _beyond(archive: zipfile.ZipFile, book: Workbook) -> tuple[set[int], list[Area]]:
    """The columns that hold anything on the table's lines, and the filters there."""
    first, last = book.header_line or book.lines[0], book.lines[-1]
    with archive.open(book.sheet_part) as stream:
        xml = SheetXml(stream)
        rows = (row for row in xml.rows() if first <= row.line <= last)
        filled = {cell.column for row in rows for cell in row.cells() if cell.inner}
        tail = xml.tail()
    for area in _areas(tail, b"mergeCell", book):
        filled.update(range(area.left, area.right + 1))
    return filled, _areas(tail, b"autoFilter", book)


def _headings(archive: zipfile.ZipFile, book: Workbook, columns: range) -> dict[int, str | None]:
    if not columns or book.header_line is None:
        return {}
    import openpyxl

    opened = openpyxl.load_workbook(io.BytesIO(book.content), read_only=True)
    sheet, line = opened[sheet_name(archive, book)[1]], book.header_line
    (cells,) = sheet.iter_rows(line, line, columns.start + 1, columns.stop)
    return {
        column: cell.value or "" if cell.value is None or cell.data_type == "s" else None
        for column, cell in zip(columns, cells, strict=True)
    }
