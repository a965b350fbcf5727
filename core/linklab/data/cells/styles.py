"""What a workbook says about a table's cells, besides their text."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linklab.arrays import Bools, Ints

GENERAL = "General"


class CellType(IntEnum):
    """Workspace files store these numbers."""

    TEXT = 0
    NUMBER = 1
    BOOLEAN = 2
    DATE = 3
    TIME = 4
    DURATION = 5
    ERROR = 6


class CellStyles(NamedTuple):
    """The type and the number format of each cell of one column."""

    types: NDArray[np.uint8]
    format_codes: NDArray[np.uint16]
    """Positions in `formats`."""
    formats: tuple[str, ...]

    def are(self, *types: CellType) -> Bools:
        return np.isin(self.types, types)

    def usual_format(self) -> str:
        """Of the cells that a number format applies to."""
        codes = self.format_codes[~self.are(CellType.TEXT, CellType.BOOLEAN, CellType.ERROR)]
        return self.formats[np.bincount(codes).argmax()] if len(codes) else GENERAL


@dataclass(frozen=True, eq=False, repr=False)
class Workbook:
    """The file that a table came from, and where columns can be added to it."""

    content: bytes
    suffix: str
    """Excel refuses a workbook with macros under the name .xlsx."""
    sheet_part: str
    """The sheet's name within the zip."""
    header_line: int | None
    lines: Ints
    free_column: int
    """The first one to the right of all that stands on the table's lines, from 0."""
    named_column: int
    """The table's own last one. Remarks may stand beyond it."""
