"""Rows of text cells, as delimited text and workbooks both give them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from linklab.data.table import Table

# A line number, and the cells that start on it.
Row = tuple[int, list[str]]


# For a line of a sheet, the positions of the cells that are merged with the one to their left.
Merged = dict[int, set[int]]


SAMPLE_ROWS = 200


@dataclass
class Grid:
    rows: Callable[[], Iterator[Row]]
    """Yields the rows that are not blank, anew on each call."""
    most_rows: int
    separator: str = ""
    notes: list[str] = field(default_factory=list)
    finish: Callable[[Table], Table] = lambda table: table
    """Gives the table that was found in the rows whatever else the file knows about its cells."""
    merged: Merged = field(default_factory=dict)
    top: list[str] = field(default_factory=list)
    """The first lines of a text, as they are."""
