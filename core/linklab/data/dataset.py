"""A table that is ready to be clustered."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from linklab.arrays import Floats, Ints, as_codes
from linklab.metric.preferences import Attributes


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows of numbers, with their true labels if there are any.

    Attributes
    ----------
    X : ndarray of shape (n_rows, n_features)
    y : ndarray of shape (n_rows,) or None
    feature_names : list of str
    name, description, credit : str
    """

    name: str
    X: Floats
    y: NDArray[Any] | None
    feature_names: list[str]
    description: str = ""
    credit: str = ""

    def __len__(self) -> int:
        return len(self.X)

    @cached_property
    def attributes(self) -> Attributes:
        return Attributes.of(self.X.shape[1], self.feature_names, None)

    @cached_property
    def label_codes(self) -> Ints | None:
        return None if self.y is None else as_codes(self.y)

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.X.tobytes()).hexdigest()[:16]

    def row_name(self, row: int) -> str:
        """What people call a row, in files and on screen."""
        return str(row + 1)

    def find_row(self, name: str) -> int:
        if not name.strip().isdecimal() or not 1 <= int(name) <= len(self):
            raise ValueError(
                f"There is no row “{name}”: rows are numbered from 1 to {len(self):,}."
            )
        return int(name) - 1
