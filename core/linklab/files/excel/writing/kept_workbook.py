"""Adding columns to the user's own workbook.

A library that loads and saves a workbook drops what it does not know, such as charts and the stored
values of formulas. So our cells are spliced into the one sheet's XML, and the rest is copied.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence

from linklab.data.cells.styles import Workbook
from linklab.files.excel.writing.new_workbook import column_width, rows_xml, text_cell
from linklab.files.excel.writing.placing import Placing
from linklab.files.excel.writing.sorted_ranges import wider_parts, wider_ranges
from linklab.files.excel.writing.typed_columns import TypedColumn
from linklab.files.excel.xml_parts import (
    PREFIX,
    SheetRow,
    SheetXml,
    attribute,
    column_letters,
    position,
    prefixed,
    rewritten,
    with_attribute,
)


def with_columns(
    book: Workbook, columns: Sequence[TypedColumn], place: Placing, own_names: Iterable[str]
) -> bytes:
    archive = zipfile.ZipFile(io.BytesIO(book.content))
    taken = {name.casefold() for name in (*own_names, *place.headings)}

    def unused(name: str) -> str:
        """The user's cells stay as they are, so it is our name that gives way."""
        free, copy = name, 1
        while free.casefold() in taken:
            copy += 1
            free = f"{name} ({copy})"
        taken.add(free.casefold())
        return free

    # A column without a heading would end the table before ours.
    names = {c: name or unused(f"Column {column_letters(c)}") for c, name in place.taken_in.items()}
    names |= {index: unused(column.name) for index, column in zip(place.ours, columns, strict=True)}
    changed = {book.sheet_part: _sheet(archive, book, columns, place, names)}
    wider = wider_parts(archive, book, place, names)
    return rewritten(archive, changed | {part: iter([xml]) for part, xml in wider.items()})


def _sheet(
    archive: zipfile.ZipFile,
    book: Workbook,
    columns: Sequence[TypedColumn],
    place: Placing,
    names: dict[int, str],
) -> Iterator[bytes]:
    ours = place.ours
    lines = book.lines.tolist()
    pending = zip(lines, rows_xml(columns, lines, ours.start, {}), strict=True)
    line, cells = next(pending)
    with archive.open(book.sheet_part) as stream:
        xml = SheetXml(stream)
        closing = b"</%brow>" % xml.prefix
        yield _with_widths(_wider_dimension(xml.head, ours), xml.prefix, ours, columns)
        for row in xml.rows():
            # A row that only a merged cell fills may be absent from the file.
            while 0 < line < row.line:
                yield prefixed(f'<row r="{line}">{cells}</row>', xml.prefix)
                line, cells = next(pending, (0, ""))
            if row.line == book.header_line:
                new = {c: name for c, name in names.items() if place.taken_in.get(c, "") == ""}
                row = _with_names(row, new, place.edge, xml.prefix)
            elif row.line == line:
                row = _with_cells(row, prefixed(cells, xml.prefix), ours)
                line, cells = next(pending, (0, ""))
            yield row.tag + row.inner + closing
        yield wider_ranges(xml.tail(), book, place)


def _with_names(header: SheetRow, names: dict[int, str], edge: int, prefix: bytes) -> SheetRow:
    """In the style of her last name."""
    styles = [attribute(c.tag, b"s") for c in header.cells() if c.inner and c.column <= edge]
    style = f' s="{styles[-1].decode()}"' if styles and styles[-1] else ""
    for index, name in names.items():
        cell = text_cell(f'<c r="{column_letters(index)}{header.line}"{style}', name)
        header = _with_cells(header, prefixed(cell, prefix), range(index, index + 1))
    return header


def _with_cells(row: SheetRow, cells: bytes, ours: range) -> SheetRow:
    """Cells must be in order, and blank ones with only a style may stand where ours go, or beyond."""
    tag = with_attribute(row.tag, b"spans", None)  # an optional hint at the row's width
    last_tag = row.inner[max(row.inner.rfind(b"<c "), 0) :].partition(b">")[0]
    address = attribute(last_tag, b"r") if last_tag.startswith(b"<c ") else b""
    if address and position(address)[1] < ours.start and row.inner.endswith((b"</c>", b"/>")):
        return SheetRow(row.line, tag, row.inner + cells)
    present = list(row.cells())
    before = b"".join(cell.xml for cell in present if cell.column < ours.start)
    after = b"".join(cell.xml for cell in present if cell.column >= ours.stop)
    return SheetRow(row.line, tag, before + cells + after)


def _wider_dimension(head: bytes, ours: range) -> bytes:
    def wider(tag: re.Match[bytes]) -> bytes:
        first, _, last = attribute(tag[0], b"ref").partition(b":")
        if not last:  # a program that did not know its sheet's size
            return tag[0]
        line, column = position(last)
        return with_attribute(tag[0], b"ref", _range(first, line, max(column, ours[-1])))

    return re.sub(rb"<%bdimension\b[^>]*>" % PREFIX, wider, head)


def _with_widths(head: bytes, prefix: bytes, ours: range, columns: Sequence[TypedColumn]) -> bytes:
    """Our columns get widths of their own, which also shows them where unused ones are hidden."""
    tags = {}
    for tag in re.findall(rb"<%bcol\b[^>]*?(?=/?>)" % prefix, head):
        low, high = int(attribute(tag, b"min")), int(attribute(tag, b"max"))
        # These count from 1. What is left of the range lies on either side of ours.
        for start, end in (low, min(high, ours.start)), (max(low, ours.stop + 1), high):
            if start <= end:
                cut = with_attribute(tag + b"/>", b"min", b"%d" % start)
                tags[start] = with_attribute(cut, b"max", b"%d" % end)
    for number, column in enumerate(columns, ours.start + 1):
        tag = f'<col min="{number}" max="{number}" width="{column_width(column)}" customWidth="1"/>'
        tags[number] = prefixed(tag, prefix)
    listing = b"<%bcols>%b</%bcols>" % (prefix, b"".join(tags[n] for n in sorted(tags)), prefix)
    head = re.sub(rb"(?s)<%bcols\s*/>|<%bcols\b.*</%bcols>" % (prefix, prefix, prefix), b"", head)
    rows_start = head.rindex(b"<%bsheetData" % prefix)
    return head[:rows_start] + listing + head[rows_start:]


def _range(first: bytes, line: int, column: int) -> bytes:
    return b"%b:%b%d" % (first, column_letters(column).encode(), line)
