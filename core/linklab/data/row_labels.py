"""Rows as a Python caller names them: by a frame's index, and otherwise by position from 0."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from linklab.arrays import Ints
from linklab.data.dataset import Dataset
from linklab.errors import InputError


class RowLabels:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset, frame = dataset, dataset.whole.table.source_frame
        self._all: pd.Index[Any] = (
            pd.RangeIndex(len(dataset.whole)) if frame is None else frame.index
        )
        self.index = self._all[dataset.positions] if dataset.part_of else self._all

    def position(self, label: Hashable) -> int:
        # True equals 1, but nobody means row 1 by it.
        is_flag = isinstance(label, bool | np.bool_) and self.index.dtype != bool
        if is_flag or not pd.api.types.is_hashable(label) or label not in self.index:
            if not is_flag and pd.api.types.is_hashable(label) and label in self._all:
                is_blank = self._dataset.whole.is_blank[self._all.get_loc(label)].all()
                why = ", since it has no value in any column that is in use" if is_blank else ""
                raise InputError(f"Row {_written(label)} takes no part here{why}.")
            raise InputError(
                f"There is no row {_written(label)}. Rows go by the labels of the index, such as "
                f"{self.name(0)}."
            )
        found = self.index.get_loc(label)
        if isinstance(found, int | np.integer):
            return int(found)
        positions = np.arange(len(self.index))[found]
        if len(positions) != 1:
            raise InputError(
                f"The label {_written(label)} names {len(positions):,} rows. Give each row its own, "
                "as with frame.reset_index()."
            )
        return int(positions[0])

    def positions(self, rows: Any) -> list[int]:
        """Of one label, of several, or of the rows for which a series of booleans is true."""
        if isinstance(rows, pd.Series) and rows.dtype.kind == "b":
            if self.index is not self._all and rows.index.equals(self._all):
                rows = rows[self._all.isin(self.index)]
            if rows.index.equals(self.index):
                return np.flatnonzero(rows.fillna(False)).tolist()
            rows = rows.index[rows.fillna(False)]
        is_one = isinstance(rows, str) or not isinstance(rows, Iterable)
        if is_one or (isinstance(rows, tuple) and rows in self.index):
            return [self.position(rows)]
        return list(dict.fromkeys(map(self.position, rows)))

    def labels(self, positions: Iterable[int]) -> list[Any]:
        return self.index[list(positions)].tolist()

    def usable_labels(self, positions: Iterable[int]) -> list[Any]:
        """For rows that the caller is to name in turn, so a repeated label is refused."""
        return self.labels(map(self.position, self.labels(positions)))

    def pairs(self, pairs: Ints) -> Any:
        """An array of the same shape."""
        return self.index.to_numpy()[pairs]

    def name(self, position: int) -> str:
        return _written(self.labels([position])[0])


def _written(label: object) -> str:
    return repr(label.item() if isinstance(label, np.number | np.str_ | np.bool_) else label)
