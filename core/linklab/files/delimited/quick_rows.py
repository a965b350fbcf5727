"""Arrow's CSV reader for the regular part of a table. It gives the cells that the careful one would."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from linklab.files.chunks import Chunk
from linklab.files.columns import SPACE
from linklab.files.delimited.reading import Delimited, rows_in
from linklab.files.grid import Row

# Arrow's reader has a cost for each column, which outweighs its speed in a wider table.
MOST_COLUMNS = 2000


class QuickReader:
    """Reads from `line` on. Take all of `chunks` first, and then the `rest`."""

    def __init__(self, source: Delimited, line: int, width: int, header: list[list[str]]) -> None:
        self._separator, self._line, self._width, self._header = (
            source.separator,
            line,
            width,
            header,
        )
        self._pieces, self._unread = source.pieces(line), ""

    def chunks(self, n_last: int) -> Iterator[Chunk]:
        """Until something is irregular, or `n_last` rows are left."""
        if self._separator == " " or not self._separator.isascii() or self._width > MOST_COLUMNS:
            return
        for piece in self._pieces:
            self._unread += piece
            if not (end := _start_of_last(self._unread, n_last, self._separator)):
                continue
            columns = _columns(self._unread[:end], self._separator, self._width)
            if columns is None or _has_other_lines(columns, self._header):
                return
            lines = self._line + np.arange(len(columns[0]))
            self._unread, self._line = self._unread[end:], self._line + len(lines)
            yield Chunk(lines, pa.concat_arrays(columns))

    def rest(self) -> Iterator[Row]:
        yield from rows_in(chain([self._unread], self._pieces), self._separator, self._line)


def _start_of_last(text: str, n_rows: int, separator: str) -> int:
    end = len(text)
    while n_rows and end > 0:
        start = text.rfind("\n", 0, end - 1) + 1
        n_rows -= bool(text[start:end].replace(separator, "").replace('"', "").strip())
        end = start
    return end


def _columns(piece: str, separator: str, width: int) -> list[Any] | None:
    """None unless each line is one row of `width` cells."""
    has_quotes = '"' in piece
    # To the careful reader, a quote after leading spaces still opens a cell.
    if ' "' in piece and re.search(rf'(?m)(^|{re.escape(separator)}) +"', piece):
        return None
    if piece.startswith("\ufeff") or piece.count("\r") != piece.count("\r\n"):
        return None
    names = [str(index) for index in range(width)]
    content = piece.encode(errors="surrogatepass")
    try:
        table = csv.read_csv(
            pa.BufferReader(content),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
            csv.ParseOptions(delimiter=separator),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    if table.num_rows != piece.count("\n"):
        return None
    columns = [column.combine_chunks() for column in table.columns]
    if has_quotes and "\n" in columns[-1][-1].as_py():  # a quote that is still open
        return None
    return [pc.utf8_trim(column, SPACE) for column in columns]


def _has_other_lines(columns: list[Any], header: list[list[str]]) -> bool:
    """Whether a line may be blank, a remark or the header again."""
    for names in header:
        if _has_row(columns, [name.strip(SPACE).strip() for name in names]):
            return True
    return _has_row(columns[1:], [""] * (len(columns) - 1))


def _has_row(columns: list[Any], cells: list[str]) -> bool:
    rows = np.arange(len(columns[0]))
    for column, cell in zip(columns, cells, strict=False):
        rows = rows[np.asarray(pc.equal(pc.utf8_trim_whitespace(column.take(rows)), cell))]
        if not len(rows):
            return False
    return True
