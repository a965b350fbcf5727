"""The columns of a table, as against the features that each of them becomes."""

import numbers
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.errors import InputError
from linklab.wording import listed


@dataclass(frozen=True)
class Attributes:
    """What gets one weight: a column of X, or a group of columns such as a category's levels."""

    names: list[Any]
    of_column: Ints

    @classmethod
    def of(cls, n_columns: int, column_names: Any, column_groups: Any) -> "Attributes":
        if column_groups is None:
            names = range(n_columns) if column_names is None else column_names
            return cls(list(names), np.arange(n_columns))
        if len(column_groups) != n_columns:
            raise InputError(
                f"column_groups has {len(column_groups)} entries, but X has {n_columns} columns."
            )
        position = {name: index for index, name in enumerate(dict.fromkeys(column_groups))}
        return cls(list(position), np.array([position[name] for name in column_groups]))

    def __len__(self) -> int:
        return len(self.names)

    def total(self, per_column: Floats) -> Floats:
        """Sum along the last axis, within each attribute."""
        if len(self) == len(self.of_column):
            return per_column
        order = np.argsort(self.of_column, kind="stable")
        starts = np.searchsorted(self.of_column[order], np.arange(len(self)))
        return np.asarray(np.add.reduceat(per_column[..., order], starts, axis=-1))

    def any(self, per_column: Bools) -> Bools:
        return self.total(per_column.astype(np.float64)) > 0

    def find(self, reference: Any) -> int:
        if isinstance(reference, str):
            if reference in self.names:
                return self.names.index(reference)
            if isinstance(self.names[0], str):
                raise InputError(f"there is no column {reference!r} among {listed(self.names)}")
            raise InputError("X has no column names, so pass a data frame or use positions")
        if isinstance(reference, bool) or not isinstance(reference, numbers.Real):
            raise InputError("a column is a name or a position")
        if reference not in range(len(self)):
            raise InputError(f"column positions run from 0 to {len(self) - 1}")
        return int(float(reference))

    def describe(self, which: Iterable[int]) -> str:
        return listed([self.names[index] for index in which])
