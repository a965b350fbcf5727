"""Where our columns go in the user's sheet, so that sorting takes them along with her rows."""

import io
import re
import zipfile
from collections import defaultdict
from typing import NamedTuple
from xml.etree import ElementTree

from linklab.data.cells.styles import Workbook
from linklab.errors import InputError
from linklab.files.excel.xml_parts import (
    EXCEL_COLUMNS,
    EXCEL_ROWS,
    PREFIX,
    SheetXml,
    attribute,
    column_letters,
    position,
    related_parts,
)

LONGEST_HEADING = 255
# So many filled cells in a run are a list of their own, which sorting her table would scramble.
SHORTEST_LIST = 5


class UnsafeError(InputError):
    """Her workbook cannot take our columns. The problem is a clause that says why."""


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, reference: bytes) -> "Area | None":
        """None for one that is not from a cell to a cell, such as 1:5."""
        ends = reference.replace(b"$", b"").split(b":")
        if all(end.isalpha() for end in ends):  # whole columns
            ends = [ends[0] + b"1", ends[-1] + b"%d" % EXCEL_ROWS]
        if not all(re.fullmatch(rb"[A-Za-z]+\d+", end) for end in ends):
            return None
        return cls(*position(ends[0]), *position(ends[-1]))

    def reference(self, fixed: str = "") -> bytes:
        ends = (self.left, self.top), (self.right, self.bottom)
        return ":".join(f"{fixed}{column_letters(c)}{fixed}{line}" for c, line in ends).encode()

    def __str__(self) -> str:
        return self.reference().decode()

    def is_beside(self, book: Workbook) -> bool:
        # A filter may be set on the header alone.
        return bool(self.top <= book.lines[-1] and self.bottom + 1 >= book.lines[0])


class Placing(NamedTuple):
    ours: range
    edge: int
    """The last column of her table."""
    taken_in: dict[int, str | None]
    """The columns between that and ours, with their headings: "" for none, and None if it is no text."""
    headings: list[str]
    """All the texts in her header, which no new heading may repeat."""


class Surroundings(NamedTuple):
    """What stands on the lines of her table."""

    lines_of: dict[int, list[int]]
    """The filled cells of each column beyond it."""
    gap: int | None
    """An empty column among those that were read, beyond which they end early."""
    filters: list[Area]
    merged: list[Area]


def placing(book: Workbook, n_added: int) -> Placing:
    """Directly beside her table if there is room, and otherwise beyond the remarks that are in the way."""
    archive = zipfile.ZipFile(io.BytesIO(book.content))
    parts = map(archive.read, related_parts(archive, book.sheet_part, "table").values())
    tables = {area: xml for xml in parts for area in _areas(xml, b"table", book)}
    around = _surroundings(archive, book)
    sorted_ = [area for area in (*tables, *around.filters) if area.left <= book.named_column]
    edge = max([book.named_column, *(area.right for area in sorted_)])
    for area in sorted_:
        if area.right < book.named_column:
            raise UnsafeError(
                f"The table or filter on {area} has only some of the columns that were read, "
                "and sorting it would part rows from their clusters"
            )

    others = [area for area in (*tables, *around.filters) if area not in sorted_]
    filled = set(around.lines_of)
    filled.update(c for area in others + around.merged for c in range(area.left, area.right + 1))
    # Our columns must not touch what lies beyond, or a spreadsheet would take all for one table.
    has_room = filled.isdisjoint(range(edge + 1, edge + n_added + 2))
    start = edge + 1 if has_room else max(filled) + 1
    if start + n_added > EXCEL_COLUMNS or (others and not has_room):
        raise UnsafeError("The sheet has no room for more columns beside the table")
    if around.gap is not None and not sorted_:  # a spreadsheet then sorts only up to the gap
        raise UnsafeError(
            f"A shorter list stands beyond the empty column {column_letters(around.gap)}, "
            "and sorting the table would part rows from their clusters"
        )
    between = range(edge + 1, start)
    _check_only_remarks(around, between, is_sorted=bool(sorted_))

    own = {area: xml for area, xml in tables.items() if area in sorted_}
    header = _header(archive, book, start) if own or between else {}
    taken_in = {column: header[column] for column in between if header}
    for area, xml in own.items():
        if area.right != edge:
            raise UnsafeError(f"A filter reaches beyond the table on {area}")
        _check_headings(area, xml, book, header)
    return Placing(range(start, start + n_added), edge, taken_in, [*filter(None, header.values())])


def _check_only_remarks(around: Surroundings, between: range, *, is_sorted: bool) -> None:
    """These columns would from now on be sorted with her rows."""
    for column in between:
        lines = around.lines_of.get(column, [])
        ends = zip(lines, lines[SHORTEST_LIST - 1 :], strict=False)
        if any(last - first < SHORTEST_LIST for first, last in ends):
            raise UnsafeError(
                f"The list in column {column_letters(column)} is in the way, and would be sorted "
                "with the table"
            )
    for area in around.merged:
        if is_sorted and area.right in between:
            raise UnsafeError(f"The merged cells {area} are in the way, and cannot be sorted")


def _check_headings(area: Area, xml: bytes, book: Workbook, header: dict[int, str | None]) -> None:
    """Excel calls a file corrupt unless a table's names are distinct, and just those of its header."""
    has_header = not re.search(rb"""headerRowCount\s*=\s*["']0""", xml)
    if has_header and area.top != book.header_line:
        raise UnsafeError(f"The table on {area} has its header on another line than was read")
    seen = set()
    for column, heading in header.items():
        if heading is None or len(heading) > LONGEST_HEADING or re.search(r"_x\w{4}_", heading):
            if column > area.right:
                raise UnsafeError(
                    f"The cell {column_letters(column)}{book.header_line} is in the way, and cannot "
                    "be a heading of the table"
                )
        elif heading and column >= area.left:
            if column > area.right and heading.casefold() in seen:
                raise UnsafeError(f"The widened table would have two columns named “{heading}”")
            seen.add(heading.casefold())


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


def _surroundings(archive: zipfile.ZipFile, book: Workbook) -> Surroundings:
    first, last = book.header_line or book.lines[0], book.lines[-1]
    has_remarks, lines_of = book.named_column + 1 < book.free_column, defaultdict(list)
    blank, leftmost = set(range(book.named_column)), book.named_column
    on_last_line: set[int] = set()
    with archive.open(book.sheet_part) as stream:
        xml = SheetXml(stream)
        for row in xml.rows():
            # As a rule the header settles it, and no other line's cells need be read.
            if not ((has_remarks or blank) and first <= row.line <= last):
                continue
            for column in (cell.column for cell in row.cells() if cell.inner):
                blank.discard(column)
                leftmost = min(leftmost, column)
                if column > book.named_column:
                    lines_of[column].append(row.line)
                elif row.line == last:
                    on_last_line.add(column)
            blank.difference_update(range(leftmost))
        tail = xml.tail()
    filters, merged = (_areas(tail, name, book) for name in (b"autoFilter", b"mergeCell"))
    blank.difference_update(*(range(area.left, area.right + 1) for area in merged))
    gap = min((c for c in blank if c > max(on_last_line, default=c)), default=None)
    return Surroundings(lines_of, gap, filters, merged)


def _header(archive: zipfile.ZipFile, book: Workbook, n_columns: int) -> dict[int, str | None]:
    """As for `Placing.taken_in`."""
    if book.header_line is None:
        return {}
    import openpyxl

    opened = openpyxl.load_workbook(io.BytesIO(book.content), read_only=True)
    sheet, line = opened[sheet_name(archive, book)[1]], book.header_line
    (cells,) = sheet.iter_rows(line, line, 1, n_columns)
    return {
        column: cell.value or "" if cell.value is None or cell.data_type == "s" else None
        for column, cell in enumerate(cells)
    }
