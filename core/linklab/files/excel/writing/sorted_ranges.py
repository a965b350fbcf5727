"""Filters and formatted tables must take in our columns, or sorting would part rows from clusters."""

import re
import zipfile

from linklab.data.cells.styles import Workbook
from linklab.files.excel.writing.new_workbook import xml_text
from linklab.files.excel.writing.placing import Area, Placing, sheet_name
from linklab.files.excel.xml_parts import (
    PREFIX,
    attribute,
    prefixed,
    related_parts,
    with_attribute,
)


def wider_ranges(xml: bytes, book: Workbook, place: Placing) -> bytes:
    def wider(tag: re.Match[bytes]) -> bytes:
        area = _wider(attribute(tag[0], b"ref"), book, place)
        return with_attribute(tag[0], b"ref", area.reference()) if area else tag[0]

    return re.sub(rb"<%b(?:table|autoFilter|sortState)\b[^>]*>" % PREFIX, wider, xml)


def wider_parts(
    archive: zipfile.ZipFile, book: Workbook, place: Placing, names: dict[int, str]
) -> dict[str, bytes]:
    """The new content of the parts, other than the sheet, that know how wide its table is."""
    (book_part,) = related_parts(archive, "", "officeDocument").values()
    index = sheet_name(archive, book)[0]
    parts = {book_part: _wider_filter_name(archive.read(book_part), index, book, place)}
    for part in related_parts(archive, book.sheet_part, "table").values():
        parts |= _wider_table(archive, part, book, place, list(names.values()))
    return parts


def _wider(reference: bytes, book: Workbook, place: Placing) -> Area | None:
    area = Area.of(reference)
    if area is None or not area.is_beside(book):
        return None
    is_hers = area.left <= book.named_column <= area.right <= place.edge
    return area._replace(right=place.ours[-1]) if is_hers else None


def _wider_filter_name(xml: bytes, sheet: int, book: Workbook, place: Placing) -> bytes:
    """LibreOffice takes a filter's range from this hidden name, and not from the filter."""

    def wider(name: re.Match[bytes]) -> bytes:
        is_filter = attribute(name[1], b"name") == b"_xlnm._FilterDatabase"
        area = is_filter and _wider(name[3], book, place)
        if not area or attribute(name[1], b"localSheetId") != b"%d" % sheet:
            return name[0]
        return name[1] + name[2] + area.reference("$")

    return re.sub(rb"(<%bdefinedName\b[^>]*>)([^<]*!)([^<!]*)" % PREFIX, wider, xml)


def _wider_table(
    archive: zipfile.ZipFile, part: str, book: Workbook, place: Placing, names: list[str]
) -> dict[str, bytes]:
    """A formatted table lists its columns, and so does the query that fills it."""
    xml = archive.read(part)
    if not _wider(attribute(_tag(xml, b"table"), b"ref"), book, place):
        return {}
    ids = _free_ids(xml, b"tableColumn", len(names))
    columns = [
        f'id="{id_}" name="{_as_attribute(name)}"' for id_, name in zip(ids, names, strict=True)
    ]
    parts = {}
    for query_part in related_parts(archive, part, "queryTable").values():
        parts[query_part], fields = _with_unbound_fields(archive.read(query_part), ids)
        columns = [
            f'{column} uniqueName="{id_}" queryTableFieldId="{field}"'
            for column, id_, field in zip(columns, ids, fields, strict=True)
        ]
    return parts | {part: wider_ranges(_appended(xml, b"tableColumn", columns), book, place)}


def _as_attribute(name: str) -> str:
    """XML reads a line break or a tab in an attribute as a space, and the name would not be its cell's."""
    return xml_text(name).replace("\n", "_x000a_").replace("\t", "_x0009_")


def _with_unbound_fields(xml: bytes, column_ids: range) -> tuple[bytes, range]:
    """Columns that a refresh leaves alone, as if she had typed them beside the query's."""
    refresh = _tag(xml, b"queryTableRefresh")
    ids = _free_ids(
        xml, b"queryTableField", len(column_ids), int(attribute(refresh, b"nextId") or 1)
    )
    n_unbound = int(attribute(refresh, b"unboundColumnsRight") or 0) + len(ids)
    counted = with_attribute(refresh, b"unboundColumnsRight", b"%d" % n_unbound)
    xml = xml.replace(refresh, with_attribute(counted, b"nextId", b"%d" % ids.stop))
    fields = [
        f'id="{id_}" dataBound="0" tableColumnId="{column}"'
        for id_, column in zip(ids, column_ids, strict=True)
    ]
    return _appended(xml, b"queryTableField", fields), ids


def _tag(xml: bytes, name: bytes) -> bytes:
    return bytes(re.findall(rb"<%b%b\b[^>]*>" % (PREFIX, name), xml)[0])


def _free_ids(xml: bytes, name: bytes, n: int, least: int = 1) -> range:
    tags = re.findall(rb"<%b%b\b[^>]*>" % (PREFIX, name), xml)
    first = max([least, *(int(attribute(tag, b"id")) + 1 for tag in tags)])
    return range(first, first + n)


def _appended(xml: bytes, name: bytes, attributes: list[str]) -> bytes:
    """More elements in the counted list of that name."""
    listing = _tag(xml, name + b"s")
    prefix = listing[1 : listing.index(name)]
    n_before = len(re.findall(rb"<%b%b\b" % (prefix, name), xml))
    counted = with_attribute(listing, b"count", b"%d" % (n_before + len(attributes)))
    added = prefixed("".join(f"<{name.decode()} {each}/>" for each in attributes), prefix)
    closing = b"</%b%bs>" % (prefix, name)
    return xml.replace(listing, counted).replace(closing, added + closing)
