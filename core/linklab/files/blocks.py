"""A table of any length, a block of rows at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from linklab.data.table import Table
from linklab.files.delimited.reading import file_grid
from linklab.files.layout.finding import Layout, is_one_column
from linklab.files.tables import given_options, parse_table, read_bytes

DELIMITED = (".csv", ".tsv", ".txt", ".tab", ".data")
# A smaller file is one block, so that all of it is evidence for how its numbers and dates are written.
WHOLE_BYTES = 2_000_000


def table_blocks(path: Path, **options: Any) -> Iterator[Table]:
    """Only delimited text is read piecemeal. The last block's notes are those of the whole."""
    grid = None
    is_long_text = path.suffix.lower() in DELIMITED and path.stat().st_size > WHOLE_BYTES
    if is_long_text and not options.get("transpose"):
        grid = file_grid(path, options.get("separator"), options.get("encoding"))
    if grid is None or is_one_column(grid):
        yield parse_table(read_bytes(path), path.name, **options)
        return
    layout = Layout(grid, path.name, given_options(options))
    for chunk in layout.chunks():
        yield layout.table([chunk])
