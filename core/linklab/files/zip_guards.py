"""Refusing a small zip that would fill the memory once it is opened."""

import io
import re
import zipfile

from linklab.files.excel.xml_parts import column_number
from linklab.limits import check_limit

# The column and row of <c r="B7">. An empty cell closes itself with "/>", and takes no room.
_FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*>')
_CHUNK_BYTES = 1 << 22


def check_unpacked(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_limit("bytes unpacked", sum(member.file_size for member in archive.infolist()))
    return archive


def check_sheet_extents(archive: zipfile.ZipFile) -> None:
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            check_sheet_size(*_extent(archive, name))


def check_sheet_size(height: int, width: int) -> None:
    """The reader allocates a sheet's whole rectangle, so one far-off cell could use up all memory."""
    check_limit("cells", height * width, "Delete stray cells far from the table, or use a sample.")


def _extent(archive: zipfile.ZipFile, name: str) -> tuple[int, int]:
    columns, last_row = {b"A"}, 0
    with archive.open(name) as xml:
        while chunk := xml.read(_CHUNK_BYTES):
            if filled := _FILLED_CELL.findall(chunk):
                columns |= {column for column, _ in filled}
                _, row = filled[-1]  # rows are stored in order
                last_row = max(last_row, int(row))
    return last_row, max(map(column_number, columns))
