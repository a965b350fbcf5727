"""Turning whatever the caller passed as pairs into a clean (m, 2) array."""

import numbers
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from linklab.arrays import Bools, Ints
from linklab.errors import InputError

PairsLike = Iterable[Any] | None


def check_positions(X: object, *given: object) -> None:
    """Refuse a pandas Index among the pairs or groups, if X's rows have those labels elsewhere.

    Plain numbers cannot be told from positions, and an array has no labels to compare with.
    """
    if not isinstance(X, pd.DataFrame | pd.Series):
        return
    if X.index.equals(pd.RangeIndex(len(X))):
        return
    for labels in _indexes_in(given):
        for label in labels.tolist():
            is_position = _is_whole(label) and 0 <= label < len(X)
            if not (is_position and X.index[int(label)] == label):
                raise InputError(
                    f"Rows go by position here, but {label!r} comes from a pandas Index, and the frame's "
                    "labels are not its positions. Use linklab.Work, which goes by labels, or pass "
                    "X.index.get_indexer(labels)."
                )


def _indexes_in(value: object) -> Iterator["pd.Index[Any]"]:
    if isinstance(value, pd.MultiIndex):  # of pairs
        yield from (value.get_level_values(level) for level in range(value.nlevels))
    elif isinstance(value, pd.Index):
        yield value
    elif isinstance(value, Mapping):
        yield from _indexes_in(list(value.values()))
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _indexes_in(part)


def as_pairs(pairs: PairsLike, n_rows: int, name: str) -> Ints:
    """Distinct pairs, lower row first, in the order in which they first appear."""
    if pairs is None or (isinstance(pairs, np.ndarray) and pairs.shape == (0, 2)):
        return np.empty((0, 2), dtype=np.int64)
    if hasattr(pairs, "to_numpy"):
        pairs = pairs.to_numpy()
    if isinstance(pairs, np.ndarray) and pairs.dtype.kind == "i" and pairs.shape[1:] == (2,):
        array = pairs.astype(np.int64)
        if array.min() < 0 or array.max() >= n_rows or (array[:, 0] == array[:, 1]).any():
            for pair in array:
                _checked_pair(pair, n_rows, name)
    elif isinstance(pairs, Iterable):
        checked = [_checked_pair(pair, n_rows, name) for pair in pairs]
        array = np.array(checked, dtype=np.int64).reshape(-1, 2)
    else:
        raise InputError(f"{name} must be a list of pairs such as [(0, 1)], not {pairs!r}.")
    array.sort(axis=1)
    keys = array[:, 0] * n_rows + array[:, 1]
    if len(set(keys.tolist())) == len(keys):  # far quicker than np.unique for a few pairs
        return array
    return array[np.sort(np.unique(keys, return_index=True)[1])]


def as_rows(rows: Iterable[Any] | None, n_rows: int, name: str) -> Ints:
    """Distinct row positions, in the order in which they first appear."""
    if rows is None:
        return np.empty(0, dtype=np.int64)
    if isinstance(rows, str) or not isinstance(rows, Iterable):
        raise InputError(f"{name} must be a list of row positions such as [3, 17], not {rows!r}.")
    given = rows.tolist() if isinstance(rows, np.ndarray) else list(rows)
    for row in given:
        if not (_is_whole(row) and 0 <= row < n_rows):
            raise InputError(f"{name} holds {row!r}, but row positions run from 0 to {n_rows - 1}.")
    return np.array(list(dict.fromkeys(given)), dtype=np.int64)


def stacked_pairs(must_link: PairsLike, cannot_link: PairsLike, n_rows: int) -> tuple[Ints, Bools]:
    """All the pairs, and which of them are must-links."""
    must, cannot = (
        as_pairs(must_link, n_rows, "must_link"),
        as_pairs(cannot_link, n_rows, "cannot_link"),
    )
    return np.vstack([must, cannot]), np.arange(len(must) + len(cannot)) < len(must)


def broken_pairs(labels: Ints, must_link: Ints, cannot_link: Ints) -> tuple[Bools, Bools]:
    """Which must-links and which cannot-links a clustering gets wrong."""
    return (
        labels[must_link[:, 0]] != labels[must_link[:, 1]],
        labels[cannot_link[:, 0]] == labels[cannot_link[:, 1]],
    )


def _checked_pair(pair: Any, n_rows: int, name: str) -> tuple[int, int]:
    try:
        a, b = pair.tolist() if isinstance(pair, np.ndarray) else pair
    except (TypeError, ValueError):
        raise InputError(
            f"{name} holds {pair!r}, which is not a pair of rows. Pass a list such as [(0, 1)]."
        ) from None
    if not (_is_whole(a) and _is_whole(b)):
        raise InputError(f"{name} pair ({a!r}, {b!r}) must be two integer row positions.")
    if not (0 <= a < n_rows and 0 <= b < n_rows):
        raise InputError(
            f"{name} pair ({a}, {b}) is out of range: row positions run from 0 to {n_rows - 1}."
        )
    if a == b:
        raise InputError(f"{name} pair ({a}, {b}) links a row to itself. Name two different rows.")
    return int(a), int(b)


def _is_whole(value: object) -> bool:
    if type(value) is int:
        return True
    return isinstance(value, numbers.Real) and not isinstance(value, bool) and value % 1 == 0
