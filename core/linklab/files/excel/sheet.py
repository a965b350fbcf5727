"""A sheet's cells, as text and as types."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from linklab.caching import cached_property
from linklab.errors import InputError
from linklab.files.excel.cell_text import CELL_TYPES, cell_text
from linklab.files.excel.marks.ods import with_duration
from linklab.files.excel.marks.xlsx import Span
from linklab.files.excel.merged_headers import TOP_ROWS, spread_headings
from linklab.files.grid import Merged, Row

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


@dataclass
class Sheet:
    values: "CalamineSheet"
    merged: list[Span]
    padded: dict[int, int]
    """The columns whose format adds leading zeros, each with its number of digits."""
    is_ods: bool = False

    @property
    def first_column(self) -> int:
        """The reader leaves out blank columns on the left; formats and merged ranges count them."""
        return self.values.start[1] if self.values.start else 0

    @property
    def shape(self) -> tuple[int, int]:
        """From A1."""
        last_row, last_column = self.values.end or (-1, -1)
        return last_row + 1, last_column + 1

    def rows(self) -> Iterator[Row]:
        if not self.values.height:
            return
        first_column = self.first_column
        above: list[str] = []
        for row, values in enumerate(self._values()):
            cells = [cell_text(value) for value in values]
            for column, digits in self.padded.items():
                index = column - first_column
                if 0 <= index < len(cells) and cells[index].isdigit():
                    cells[index] = cells[index].zfill(digits)
            for column in self.covered.get(row, ()):
                cells[column - first_column] = above[column - first_column]
            for columns in self.headings.get(row, ()):
                cells[columns.start : columns.stop] = [cells[columns.start]] * len(columns)
            above = cells
            if any(map(str.strip, cells)):
                yield row + 1, cells

    def merged_across(self) -> Merged:
        found: Merged = {}
        for (top, left), (_, right) in self.merged:
            if covered := range(left + 1 - self.first_column, right + 1 - self.first_column):
                found.setdefault(top + 1, set()).update(covered[: self.values.width])
        return found

    def types(self) -> NDArray[np.uint8]:
        """Each cell's `CellType`, from A1."""
        types = np.zeros(self.shape, np.uint8)
        for row, values in enumerate(self._values()):
            types[row, self.first_column :] = [CELL_TYPES[type(value)] for value in values]
        return types

    def _values(self) -> Iterator[Sequence[object]]:
        line = 1
        try:
            for values in self.values.iter_rows():
                yield [with_duration(value) for value in values] if self.is_ods else values
                line += 1
        except OverflowError:
            raise InputError(
                f"Line {line} has a number that is too large for its format as a time or a date. "
                "Correct it, or format that column as numbers.",
                lines=[line],
            ) from None

    @cached_property
    def headings(self) -> dict[int, list[range]]:
        """For each row of the header, the cells that one merged heading spans."""
        spans: dict[int, list[range]] = {}
        for (top, left), (_, right) in self.merged:
            start, stop = left - self.first_column, right + 1 - self.first_column
            columns = range(start, min(stop, self.values.width))
            if start >= 0 and len(columns) > 1:
                spans.setdefault(top, []).append(columns)
        if not spans:
            return {}
        n_rows = TOP_ROWS + (self.values.start[0] if self.values.start else 0)
        return spread_headings(list(islice(self._values(), n_rows)), spans)

    @cached_property
    def covered(self) -> dict[int, list[int]]:
        """For each row, the columns in which a merged cell above covers it."""
        covered: dict[int, list[int]] = {}
        height, width = self.shape
        for (top, left), (bottom, _) in self.merged:
            if self.first_column <= left < width:
                for row in range(top + 1, min(bottom + 1, height)):
                    covered.setdefault(row, []).append(left)
        return covered
