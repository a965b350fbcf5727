"""Stray cells far from an .xlsx sheet's table. The reader would fill the rectangle up to them."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from linklab.files.excel.marks.xlsx import sheet_parts
from linklab.files.excel.xml_parts import PREFIX, SheetXml, column_letters, column_number, rewritten
from linklab.files.zip_guards import check_sheet_size

# The column and row of <c r="B7">. An empty cell closes itself with "/>", and takes no room.
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_CHUNK_BYTES = 1 << 22
# A smaller rectangle costs little, and is read as it is.
LARGE_CELLS = 300_000
# A cell is stray beyond this many blank rows or columns, if there are only a few such.
FAR_ROWS, FAR_COLUMNS = 2000, 200
MOST_STRAYS = 50


class Trimmed(NamedTuple):
    content: bytes
    strays: dict[str, list[str]]
    """For each sheet that had any, their addresses."""


def without_far_cells(archive: zipfile.ZipFile, content: bytes, sheets: list[str]) -> Trimmed:
    """Refuses a sheet that is too large even so."""
    changed = {}
    strays: dict[str, list[str]] = {}
    for name, part in sheet_parts(archive).items():
        if name not in sheets:
            continue
        rows, columns = _filled(archive, part, name)
        height, width = max(rows, default=0), max(columns, default=0)
        if height * width > LARGE_CELLS:
            near = _end_of_table(rows, FAR_ROWS), _end_of_table(columns, FAR_COLUMNS)
            if near != (height, width):
                height, width = near
                strays[name] = []
                changed[part] = _within(archive, part, height, width, strays[name])
        check_sheet_size(height, width, name)
    return Trimmed(rewritten(archive, changed) if changed else content, strays)


def _filled(archive: zipfile.ZipFile, part: str, name: str) -> tuple[Counter[int], Counter[int]]:
    """How many cells each row and each column has."""
    rows: Counter[int] = Counter()
    columns: Counter[bytes] = Counter()
    with archive.open(part) as xml:
        while chunk := xml.read(_CHUNK_BYTES):
            filled = _FILLED_CELL.findall(chunk)
            columns.update(column for column, _ in filled)
            rows.update({int(row): n for row, n in Counter(row for _, row in filled).items()})
            check_sheet_size(len(rows), len(columns), name)
    return rows, Counter({column_number(letters): n for letters, n in columns.items()})


def _end_of_table(counts: Counter[int], far: int) -> int:
    places = np.array(sorted(counts))
    n_from = np.cumsum([counts[place] for place in places[::-1]])[::-1]
    is_stray = (np.diff(places) > far) & (n_from[1:] <= MOST_STRAYS) & (2 * n_from[1:] < n_from[0])
    return int(places[is_stray.argmax()] if is_stray.any() else places[-1])


def _within(
    archive: zipfile.ZipFile, part: str, height: int, width: int, strays: list[str]
) -> Iterator[bytes]:
    with archive.open(part) as stream:
        sheet = SheetXml(stream)
        yield re.sub(rb"<%bdimension\b[^>]*/>" % PREFIX, b"", sheet.head)
        for row in sheet.rows():
            kept = []
            for cell in row.cells():
                if row.line <= height and cell.column < width:
                    kept.append(cell.xml)
                elif cell.inner:
                    strays.append(f"{column_letters(cell.column)}{row.line}")
            if kept:
                yield b"%b%b</%brow>" % (row.tag, b"".join(kept), sheet.prefix)
        yield sheet.tail()
