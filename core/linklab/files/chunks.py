"""Many rows as one Arrow array, so that the cost goes by cells and not by columns."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linklab.arrays import Ints
from linklab.files.columns import SPACE
from linklab.files.grid import Row

CHUNK_CELLS = 200_000
# Each chunk adds a part to every column, which is dear in a wide table.
LEAST_ROWS = 500


class Chunk(NamedTuple):
    lines: Ints
    cells: Any
    """Trimmed text, one column after the other."""

    def column(self, index: int) -> Any:
        return self.cells.slice(index * len(self.lines), len(self.lines))


def chunks_of(rows: Iterator[Row], width: int) -> Iterator[Chunk]:
    """Each row must have `width` cells."""
    while True:
        lines: list[int] = []
        parts = []
        while len(lines) < LEAST_ROWS and (some := list(islice(rows, 1 + CHUNK_CELLS // width))):
            flat: list[str] = []
            for line, cells in some:
                lines.append(line)
                flat += cells
            parts.append(pc.utf8_trim(pa.array(flat, pa.large_string()), SPACE))
        if not lines:
            return
        yield Chunk(np.array(lines), turned(pa.concat_arrays(parts), len(lines)))


def turned(cells: Any, n_runs: int) -> Any:
    """Cells that run row by row, now column by column; or the other way round."""
    return cells.take(np.arange(len(cells)).reshape(n_runs, -1).T.ravel())


def joined(chunks: list[Chunk], width: int) -> Chunk:
    if len(chunks) == 1:
        return chunks[0]
    ends = np.cumsum([len(chunk.cells) for chunk in chunks])
    positions = np.split(np.arange(ends[-1]), ends[:-1])
    order = np.hstack([part.reshape(width, -1) for part in positions]).ravel()
    cells = pa.concat_arrays([chunk.cells for chunk in chunks])
    return Chunk(np.concatenate([chunk.lines for chunk in chunks]), cells.take(order))
