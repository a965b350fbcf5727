"""Where a table's columns and header stand in the sheet that it was found in."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from linklab.data.table import Table
from linklab.files.grid import Row


class Places(NamedTuple):
    columns: dict[str, int]
    """For each of the table's columns, its position among a row's cells."""
    header_line: int | None


def find_places(table: Table, rows: Iterator[Row]) -> Places | None:
    """Columns keep their order, but blank ones are dropped. None if the table was rearranged."""
    # A column is recognised by its first cell that holds anything.
    probes = {}
    for name in table.columns:
        text = table.text(name)
        if (filled := (text != "").to_numpy()).any():
            probes[name] = int(table.lines[filled.argmax()]), text.iloc[filled.argmax()]
    first_line = int(table.lines[0])
    wanted = {first_line, *(line for line, _ in probes.values())}
    last_line = max(wanted)
    seen = {
        line: cells
        for line, cells in takewhile(lambda row: row[0] <= last_line, rows)
        if line < first_line or line in wanted
    }
    above = {line: cells for line, cells in seen.items() if line < first_line}

    columns, start = {}, 0
    for name in table.columns:
        if name in probes:
            line, cell = probes[name]
            index = _index_of_cell(cell, seen.get(line, []), start)
        else:
            index = _index_of_name(name, above, start)
        if index is None:
            return None
        columns[name], start = index, index + 1
    return Places(columns, _header_line(columns, above) if table.has_header else None)


def _index_of_cell(text: str, cells: list[str], start: int) -> int | None:
    # The table's cell has been trimmed.
    return next((index for index in range(start, len(cells)) if text in cells[index]), None)


def _index_of_name(name: str, above: dict[int, list[str]], start: int) -> int | None:
    for cells in reversed(above.values()):
        for index in range(start, len(cells)):
            if _is_part_of(cells[index], name):
                return index
    return None


def _header_line(columns: dict[str, int], above: dict[int, list[str]]) -> int | None:
    """The line with most of the names. Of a header's several lines, that is the lowest."""

    def n_names(line: int) -> int:
        return sum(_is_part_of(above[line][index], name) for name, index in columns.items())

    return max(reversed(above), key=n_names, default=None)


def _is_part_of(cell: str, name: str) -> bool:
    words = " ".join(cell.split())
    return bool(words) and words in name
