"""Telling which rows of another table are the saved work's own, so that what she said of them holds."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linklab.arrays import Bools, Floats, Ints
from linklab.caching import cached_property
from linklab.data.identity import agree, proofs_of
from linklab.data.table import Table

BLOCK_ROWS = 20_000

Keys = NDArray[np.uint64]


class Found(NamedTuple):
    """For each new row, an old one, or −1."""

    same: Ints
    """The very row, whose values may have changed."""
    equal: Ints
    """One with its values: the very row if that is unchanged."""


@dataclass(frozen=True, eq=False)
class KnownRows:
    table: Table
    keys: Keys
    labels: Ints
    """−1 for a row that is left out."""
    is_placed: Bools
    """She put it in its group by hand."""
    id_column: str | None
    proving_columns: list[str] | None
    """If the IDs only count rows or name files, the columns that must be the same too."""

    def find(self, table: Table, keys: Keys, n_before: int) -> Found:
        """`table` may be a block of a file, after `n_before` other rows."""
        distinct, first, counts = self._distinct
        place = np.searchsorted(distinct, keys).clip(max=len(distinct) - 1)
        equal = np.where(distinct[place] == keys, first[place], -1)
        if self.id_column in table.columns:
            same = self._by_id(table, keys)
        else:  # of several equal rows, only the position tells which is which
            same = n_before + np.arange(len(keys))
            is_there = (same < len(self.keys)) & (self.keys.take(same, mode="clip") == keys)
            same = np.where(is_there, same, np.where(counts[place] == 1, equal, -1))
        return Found(same, np.where((same >= 0) & (self.keys[same] == keys), same, equal))

    @cached_property
    def _distinct(self) -> tuple[Keys, Ints, Ints]:
        """Of equal rows that she parted, one that she did not speak of stands for all."""
        order = np.lexsort((self.is_placed, self.labels < 0))
        distinct, first, counts = np.unique(self.keys[order], return_index=True, return_counts=True)
        return distinct, order[first], counts

    @cached_property
    def _ids(self) -> "pd.Index[str]":
        return pd.Index(self.table.text(self.id_column or ""))

    def _by_id(self, table: Table, keys: Keys) -> Ints:
        same = np.asarray(
            self._ids.get_indexer(pd.Index(table.text(self.id_column or ""))), np.int64
        )
        if (columns := self.proving_columns) is None:
            return same
        is_proven = self.keys[same] == keys
        # A picture's features change with its size, so the rows placed by hand get a closer look.
        rows = np.flatnonzero((same >= 0) & ~is_proven & self.is_placed[same])
        old, new = (
            proofs_of(self.table, columns, same[rows].tolist()),
            proofs_of(table, columns, rows.tolist()),
        )
        is_proven[rows] = list(map(agree, old, new))
        return np.where(is_proven, same, -1)


def keys_of(X: Floats, met: Ints, is_blank: Bools) -> Keys:
    """FNV-1a of the condition that each row meets and its features, in single precision to hide rounding."""
    met = np.where(is_blank, -2, met)  # or it would equal a real row that has the filled values
    keys = (np.uint64(0xCBF29CE484222325) ^ (met + 1).astype(np.uint64)) * np.uint64(0x100000001B3)
    for start in range(0, len(X), BLOCK_ROWS):
        with np.errstate(over="ignore"):
            values = X[start : start + BLOCK_ROWS].astype(np.float32) + np.float32(
                0
            )  # −0 becomes 0
        block = keys[start : start + BLOCK_ROWS]
        for column in values.view(np.uint32).T:
            block ^= column
            block *= np.uint64(0x100000001B3)
    return keys
