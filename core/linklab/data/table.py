"""A table as it was read, before any column is given a meaning."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linklab.arrays import Ints, Vectors
from linklab.caching import cached_property
from linklab.data.cells.dates import hours
from linklab.data.cells.styles import CellStyles, CellType, Workbook
from linklab.data.cells.values import Numbers, is_gap
from linklab.data.packed_cells import PackedCells
from linklab.data.pictures.features import Pixels


@dataclass(frozen=True)
class LeftOut:
    """The lines of a file that were taken for something other than rows."""

    lines: tuple[int, ...] = ()
    """Those that the user can ask to keep."""
    n_at_end: int = 0
    n_header_lines: int = 0
    top: tuple[list[str], ...] = ()
    """If the header has several lines: their cells, and those of the first lines below."""
    inner_rows: tuple[int, ...] = ()
    """The positions that totals among the rows would have."""


@dataclass(frozen=True, eq=False)
class Table(PackedCells):
    """Each column of `frame` is float64 (NaN for a gap) or text ("" for a gap)."""

    title: str
    frame: pd.DataFrame
    lines: Ints
    """Where each row stands in the file, for messages."""
    has_header: bool = True
    separator: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    """The options that the file was read with."""
    notes: tuple[str, ...] = ()
    left_out: LeftOut = field(default_factory=LeftOut)
    declared: dict[str, str] = field(default_factory=dict)
    """The role of each column for which the file itself gives one."""
    declared_orders: dict[str, list[str]] = field(default_factory=dict)
    """For each ordered or labelled column, its values in the order of their codes."""
    pictures: Pixels | None = None
    """If there are any, the features come from these and not from the columns."""
    originals: Sequence[Callable[[], bytes]] = ()
    """For each picture, how to get its file. A workspace file does not keep them."""
    vectors: dict[str, Vectors] = field(default_factory=dict)
    """Filled in as models are run. See vectors.py."""
    phrases: dict[str, Vectors] = field(default_factory=dict)
    """The same for the names of groups. See phrases.py."""
    number_formats: dict[str, str] = field(default_factory=dict)
    """The usual Excel format of each column of a workbook that has one, such as "0.0%"."""
    cell_styles: dict[str, CellStyles] = field(default_factory=dict)
    """For each column of a workbook, its cells' types and formats."""
    workbook: Workbook | None = None
    """The .xlsx file itself. A workspace file does not keep it."""
    source_frame: pd.DataFrame | None = None
    """The data frame that it was made from, with its own index and types."""
    word_columns: frozenset[str] = frozenset()
    """Those whose type says that they hold words, even if the cells look like numbers."""
    written_names: dict[str, str] = field(default_factory=dict)
    """What the file calls each column whose name was tidied."""
    is_from_frame: bool = False
    """Unlike `source_frame`, this stays with it in a worker and in a subset."""

    def __post_init__(self) -> None:
        if self.source_frame is not None:
            object.__setattr__(self, "is_from_frame", True)

    def __getstate__(self) -> dict[str, Any]:
        # Open archives cannot be sent to another process, and it has no use for the sources.
        return vars(self) | {"originals": (), "workbook": None, "source_frame": None}

    def __len__(self) -> int:
        return len(self.lines)

    def clear(self) -> None:
        super().clear()
        _arrays.pop(self, None)

    @cached_property
    def columns(self) -> list[str]:
        return [str(name) for name in self.frame]

    @cached_property
    def index_labels(self) -> list[str]:
        """As a Python caller knows the rows."""
        index = range(len(self)) if self.source_frame is None else self.source_frame.index
        return [str(label) for label in index]

    @property
    def arrays(self) -> dict[str, Any]:
        """Each column as floats or Arrow text, with no copy. In a wide table, series cost most of a step."""
        if (arrays := _arrays.get(self)) is None:
            _arrays[self] = arrays = {
                str(name): column.to_numpy(np.float64)
                if column.dtype.kind == "f"
                else pa.array(column.array)
                for name, column in self.frame.items()
            }
        return arrays

    @cached_property
    def fingerprint(self) -> str:
        """Stored work is filed under this, so the hash is frozen: a test pins it."""
        digest = hashlib.sha256()
        for name, cells in self.arrays.items():
            digest.update(f"{name}\0".encode())
            if isinstance(cells, np.ndarray):
                digest.update(np.where(np.isnan(cells), np.inf, cells).astype("<f8").tobytes())
            else:
                digest.update(joined(cells, "\0"))
        if self.pictures is not None:
            digest.update(self.pictures.tobytes())
        return digest.hexdigest()[:20]

    def take(self, rows: Ints) -> "Table":
        return replace(
            self,
            frame=self.frame.iloc[rows].reset_index(drop=True),
            lines=self.lines[rows],
            pictures=None if self.pictures is None else self.pictures[rows],
            originals=[self.originals[row] for row in rows] if self.originals else (),
            vectors={key: vectors[rows] for key, vectors in self.vectors.items()},
            cell_styles={
                name: CellStyles(types[rows], codes[rows], formats)
                for name, (types, codes, formats) in self.cell_styles.items()
            },
            workbook=None,
            source_frame=None if self.source_frame is None else self.source_frame.iloc[rows],
        )

    def place(self, row: int) -> str:
        """Where a row is, for a message."""
        if self.source_frame is not None:
            return f"row {self.source_frame.index[row : row + 1].tolist()[0]!r}"
        return f"line {self.lines[row]}"

    def text(self, name: str) -> "pd.Series[str]":
        return as_text(self.frame[name])

    def numbers(self, name: str, rows: Ints | slice = slice(None)) -> Numbers:
        """A workbook's own numbers are never in doubt: its 5.811 is not 5811. Times are hours."""
        text = as_text(self.frame[name].iloc[rows])
        numbers = Numbers(text)
        if styles := self.cell_styles.get(name):
            is_certain = styles.are(CellType.NUMBER)[rows] & numbers.doubtful
            numbers.with_comma = np.where(is_certain, np.nan, numbers.with_comma)
        # Next month's file may be the same sheet saved as CSV, where times are only text.
        is_text_of_times = not numbers.readable.any() and text.str.contains(":", regex=False).any()
        if self.holds_times(name) or is_text_of_times:
            # A bare number among times is left unread: it could be hours, minutes or days.
            numbers.with_point = numbers.with_comma = hours(text)
        return numbers

    def holds_times(self, name: str) -> bool:
        """Whether most cells of a workbook's column are times of day or durations."""
        if name not in self.cell_styles:
            return False
        n_times = self.cell_styles[name].are(CellType.TIME, CellType.DURATION).sum()
        return bool(n_times and 2 * n_times > (~is_gap(self.text(name))).sum())


def joined(cells: Any, separator: str) -> bytes:
    """`separator.join(cells)` in UTF-8, without a Python string for each cell of the Arrow array."""
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.combine_chunks()
    together = pa.LargeListArray.from_arrays([0, len(cells)], cells)
    return bytes(pc.binary_join(together, pa.scalar(separator, cells.type))[0].as_buffer())


def cell_as_text(cell: str | float) -> str:
    """As `as_text` gives it."""
    if isinstance(cell, str):
        return cell
    return "" if np.isnan(cell) else str(cell).removesuffix(".0")


# Beside the tables, so that it is not sent to a worker with them.
_arrays: WeakKeyDictionary[Table, dict[str, Any]] = WeakKeyDictionary()


def as_text(column: "pd.Series[Any]") -> "pd.Series[str]":
    if column.dtype.kind != "f":
        return column
    return column.astype("str").str.removesuffix(".0").fillna("")
