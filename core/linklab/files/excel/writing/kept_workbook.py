"""Adding columns to the user's own workbook.

A library that loads and saves a workbook drops what it does not know, such as charts and the stored
values of formulas. So our cells are spliced into the one sheet's XML, and the rest is copied.
"""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence

from linklab.data.cells.styles import Workbook
from linklab.files.excel.writing.new_workbook import column_width, rows_xml, text_cell, xml_text
from linklab.files.excel.writing.typed_columns import TypedColumn
from linklab.files.excel.xml_parts import (
    PREFIX,
    SheetRow,
    SheetXml,
    attribute,
    column_letters,
    position,
    related_parts,
    rewritten,
    with_attribute,
)


def with_columns(book: Workbook, columns: Sequence[TypedColumn]) -> bytes:
    archive = zipfile.ZipFile(io.BytesIO(book.content))
    changed: dict[str, Iterator[bytes]] = {book.sheet_part: _sheet(archive, book, columns)}
    for part in related_parts(archive, book.sheet_part, "table").values():
        changed[part] = iter([_wider_table(archive.read(part), book, columns)])
    return rewritten(archive, changed)


def _sheet(
    archive: zipfile.ZipFile, book: Workbook, columns: Sequence[TypedColumn]
) -> Iterator[bytes]:
    ours = range(book.free_column, book.free_column + len(columns))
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
                yield _prefixed(f'<row r="{line}">{cells}</row>', xml.prefix)
                line, cells = next(pending, (0, ""))
            if row.line == book.header_line:
                row = _with_cells(row, _prefixed(_names(row, ours, columns), xml.prefix), ours)
            elif row.line == line:
                row = _with_cells(row, _prefixed(cells, xml.prefix), ours)
                line, cells = next(pending, (0, ""))
            yield row.tag + row.inner + closing
        yield _wider_ranges(xml.tail(), b"autoFilter|sortState", book, len(columns))


def _prefixed(xml: str, prefix: bytes) -> bytes:
    return re.sub(rb"</?", rb"\g<0>" + prefix, xml.encode()) if prefix else xml.encode()


def _names(header: SheetRow, ours: range, columns: Sequence[TypedColumn]) -> str:
    """In the style of the name to their left."""
    styles = [attribute(cell.tag, b"s") for cell in header.cells() if cell.inner]
    style = f' s="{styles[-1].decode()}"' if styles and styles[-1] else ""
    return "".join(
        text_cell(f'<c r="{column_letters(index)}{header.line}"{style}', column.name)
        for index, column in zip(ours, columns, strict=True)
    )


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
        tags[number] = _prefixed(tag, prefix)
    listing = b"<%bcols>%b</%bcols>" % (prefix, b"".join(tags[n] for n in sorted(tags)), prefix)
    head = re.sub(rb"(?s)<%bcols\s*/>|<%bcols\b.*</%bcols>" % (prefix, prefix, prefix), b"", head)
    rows_start = head.rindex(b"<%bsheetData" % prefix)
    return head[:rows_start] + listing + head[rows_start:]


def _wider_ranges(xml: bytes, tags: bytes, book: Workbook, n_added: int) -> bytes:
    """A filter must take in our columns, or sorting by it would part the rows from their clusters."""

    def wider(tag: re.Match[bytes]) -> bytes:
        first, _, last = attribute(tag[0], b"ref").partition(b":")
        if not last:
            return tag[0]
        line, column = position(last)
        is_beside_ours = position(first)[0] <= book.lines[-1] and line >= book.lines[0] - 1
        if column != book.free_column - 1 or not is_beside_ours:
            return tag[0]
        return with_attribute(tag[0], b"ref", _range(first, line, column + n_added))

    return re.sub(rb"<%b(?:%b)\b[^>]*>" % (PREFIX, tags), wider, xml)


def _wider_table(xml: bytes, book: Workbook, columns: Sequence[TypedColumn]) -> bytes:
    """The same for a range that was formatted as a table, which also lists its columns."""
    table = re.search(rb"<(\w+:|)table\b[^>]*>", xml)
    listing = re.search(rb"<%btableColumns\b[^>]*>" % PREFIX, xml)
    if not table or not listing:
        return xml
    first, _, last = attribute(table[0], b"ref").partition(b":")
    # A query's table is tied to further parts, which name its columns too.
    is_plain = attribute(table[0], b"tableType") in (b"", b"worksheet")
    if not is_plain or not last or position(first)[0] != book.header_line:
        return xml
    if position(last)[1] != book.free_column - 1:
        return xml
    tags = re.findall(rb"<%btableColumn\b[^>]*>" % PREFIX, xml)
    free_id = max(int(attribute(tag, b"id")) for tag in tags) + 1
    added = "".join(
        f'<tableColumn id="{number}" name="{xml_text(column.name)}"/>'
        for number, column in enumerate(columns, free_id)
    )
    closing = b"</%btableColumns>" % table[1]
    counted = with_attribute(listing[0], b"count", b"%d" % (len(tags) + len(columns)))
    xml = xml.replace(listing[0], counted).replace(closing, _prefixed(added, table[1]) + closing)
    return _wider_ranges(xml, b"table|autoFilter|sortState", book, len(columns))


def _range(first: bytes, line: int, column: int) -> bytes:
    return b"%b:%b%d" % (first, column_letters(column).encode(), line)
