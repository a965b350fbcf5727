"""A table as it was read, before any column is given a meaning."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from linklab.arrays import Ints
from linklab.data.picture_features import Pixels
from linklab.data.vectors import Vectors


@dataclass(frozen=True, eq=False)
class Table:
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
    declared_categories: tuple[str, ...] = ()
    is_embedding: bool = False
    """The file says that its columns are one vector."""
    pictures: Pixels | None = None
    """If there are any, the features come from these and not from the columns."""
    originals: Sequence[Callable[[], bytes]] = ()
    """For each picture, how to get its file. A workspace file does not keep them."""
    vectors: dict[str, Vectors] = field(default_factory=dict)
    """Filled in as models are run. See vectors.py."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"originals": ()}  # open archives cannot be sent to another process

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def columns(self) -> list[str]:
        return [str(name) for name in self.frame]

    @cached_property
    def fingerprint(self) -> str:
        """Stored work is filed under this, so the hash is frozen: a test pins it."""
        digest = hashlib.sha256()
        for name, column in self.frame.items():
            digest.update(f"{name}\0".encode())
            if column.dtype.kind == "f":
                digest.update(column.fillna(float("inf")).to_numpy("<f8").tobytes())
            else:
                digest.update("\0".join(column.tolist()).encode())
        if self.pictures is not None:
            digest.update(self.pictures.tobytes())
        return digest.hexdigest()[:20]

    def text(self, name: str) -> "pd.Series[str]":
        return as_text(self.frame[name])


def as_text(column: "pd.Series[Any]") -> "pd.Series[str]":
    if column.dtype.kind != "f":
        return column
    return column.astype("str").str.removesuffix(".0").fillna("")
