"""Delimited text of any length, a block of rows at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from linklab.data.table import Table
from linklab.files.delimited.baskets import basket_separator
from linklab.files.delimited.reading import file_grid
from linklab.files.layout.finding import Layout, is_one_column
from linklab.files.layout.inner_totals import InnerTotals, may_have_totals
from linklab.files.tables import given_options

DELIMITED = (".csv", ".tsv", ".txt", ".tab", ".data")
# A smaller file is read whole, which takes one pass.
WHOLE_BYTES = 2_000_000


class LongTable:
    """Go through `survey` first. The `blocks` are then the rows that the whole table would have."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._totals = layout, InnerTotals()

    def first_block(self) -> Table:
        return next(self._as_read())

    def survey(self) -> Iterator[Table]:
        is_suspect = False
        for index, block in enumerate(self._as_read()):
            is_suspect = is_suspect or may_have_totals(block, is_top=not index)
            yield block
        for block in self._as_read() if is_suspect else ():
            self._totals.take_in(block)

    def blocks(self) -> Iterator[Table]:
        """The last one's notes are those of the whole."""
        return filter(len, map(self._totals.taken_out_of, self._as_read()))

    def _as_read(self) -> Iterator[Table]:
        return (self._layout.table([chunk]) for chunk in self._layout.chunks())


def long_table(path: Path, **options: Any) -> LongTable | None:
    """None for a file that is to be read whole."""
    is_long_text = path.suffix.lower() in DELIMITED and path.stat().st_size > WHOLE_BYTES
    if not is_long_text or options.get("transpose"):
        return None
    grid = file_grid(path, options.get("separator"), options.get("encoding"))
    if grid is None or is_one_column(grid) or basket_separator(grid):
        return None
    return LongTable(Layout(grid, path.name, given_options(options)))
