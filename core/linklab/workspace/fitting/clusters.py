"""A partition with its names and numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.numerics import nearest_of
from linklab.caching import cached_property
from linklab.data.dataset import Dataset
from linklab.guidance.groups import NONE_OF_THESE
from linklab.guidance.per_row import PerRow

MOST_COMPARED = 2000


@dataclass(frozen=True, eq=False)
class Clusters:
    labels: Ints
    """−1 for a row whose cluster is not known."""
    names: tuple[str | None, ...]
    """For each label, its group. A label may have no rows until `tidied`."""
    numbers: tuple[int, ...] = ()
    """What people call each label, once it is `numbered`. None of these is 0."""

    @classmethod
    def padded(cls, labels: Ints, names: Sequence[str | None] = ()) -> "Clusters":
        """The labels past those names are unnamed."""
        return cls(labels, (*names, *[None] * (int(labels.max()) + 1 - len(names))))

    def __len__(self) -> int:
        return len(self.names)

    @property
    def n_real(self) -> int:
        """None of these does not count."""
        return len(self) - (NONE_OF_THESE in self.names)

    @cached_property
    def first_rows(self) -> Ints:
        """Past the last row for a label that has none."""
        rows = np.full(len(self) + 1, len(self.labels))  # the last is what −1 picks
        np.minimum.at(rows, self.labels, np.arange(len(self.labels)))
        return rows[:-1]

    def label_of(self, name: str) -> int | None:
        return self.names.index(name) if name in self.names else None

    def rows_of(self, name: str) -> Ints:
        return np.flatnonzero(self.labels == self.label_of(name))

    def with_names(self, names: Iterable[str]) -> "Clusters":
        """With an empty cluster for each name that it lacks."""
        return Clusters(self.labels, (*self.names, *(n for n in names if n not in self.names)))

    def tidied(self) -> "Clusters":
        """Without empty clusters, and in the order in which they first appear."""
        return self._in_order(self._used())

    def numbered(self, wanted: Mapping[int, int]) -> "Clusters":
        """In the order of their numbers. Labels not in `wanted` take the lowest free ones, groups first."""
        used = self._used()
        numbers = {h: wanted[h] for h in used if h in wanted}
        if (none := self.label_of(NONE_OF_THESE)) in used:
            numbers[none] = 0
        taken, others = set(numbers.values()), [h for h in used if h not in numbers]
        others.sort(key=lambda h: h if self.names[h] else len(self))
        numbers |= dict(zip(others, (n for n in count(1) if n not in taken), strict=False))
        order = sorted(numbers, key=numbers.__getitem__)
        return replace(self._in_order(order), numbers=tuple(sorted(numbers.values())))

    def overlaps(self, other: "Clusters") -> Ints:
        """(own clusters, the other's): how many rows they share."""
        width = len(other) + 1
        cells = np.bincount(self.labels * width + other.labels + 1, minlength=len(self) * width)
        return cells.reshape(-1, width)[:, 1:]

    def named_after(self, rows: Mapping[str, Sequence[int] | Ints], *, always: bool) -> "Clusters":
        """Each name goes to an unnamed cluster with many of its rows. Unless `always`, it needs some."""
        if not rows:
            return self
        free, names = [h for h, name in enumerate(self.names) if not name], list(self.names)
        counts = [np.bincount(self.labels[each], minlength=len(self)) for each in rows.values()]
        shares = np.array(counts)[:, free] / np.sum(counts, axis=1, keepdims=True)
        for index, cluster in best_matches(shares + always).items():
            names[free[cluster]] = list(rows)[index]
        return Clusters(self.labels, tuple(names))

    def filled(self, is_blank: Bools, is_model: Bools, X: Floats) -> "Clusters":
        """Each blank row takes the cluster of the nearest model row."""
        models = np.flatnonzero(is_model)
        models = models[:: 1 + len(models) // MOST_COMPARED]
        points = (np.subtract(X[rows], X[0], dtype=np.float32) for rows in (is_blank, models))
        labels = self.labels.copy()
        labels[is_blank] = labels[models[nearest_of(next(points), next(points), 1)[0][:, 0]]]
        return replace(self, labels=labels)

    def packed(self, dataset: Dataset) -> "Packed":
        numbers = np.zeros(len(dataset.whole), dtype=np.int64)
        numbers[dataset.positions] = np.add(self.numbers, 1)[self.labels]
        named = zip(self.numbers, self.names, strict=True)
        return Packed(PerRow.of(numbers), tuple((n, name) for n, name in named if name and n))

    def _used(self) -> list[int]:
        n_used = np.count_nonzero(self.first_rows < len(self.labels))
        return list(self.first_rows.argsort()[:n_used].tolist())

    def _in_order(self, order: list[int]) -> "Clusters":
        labels = np.full(len(self) + 1, -1)
        labels[order] = np.arange(len(order))
        return Clusters(labels[self.labels], tuple(self.names[h] for h in order))


class Packed(NamedTuple):
    """Numbered clusters as a state holds them. They are of the whole table, whichever rows take part."""

    numbers: PerRow
    """For each row, one more than its cluster's number. 0, or no entry, where that is not known."""
    names: tuple[tuple[int, str], ...]

    def of_rows(self, n_in_table: int) -> Ints:
        """Each row's number, or −1."""
        known = self.numbers.values()[:n_in_table]
        return np.pad(known, (0, n_in_table - len(known))) - 1

    def on(self, dataset: Dataset) -> Clusters:
        numbers = self.of_rows(len(dataset.whole))[dataset.positions]
        names, every = {0: NONE_OF_THESE} | dict(self.names), range(numbers.max() + 1)
        return Clusters(numbers, tuple(map(names.get, every))).numbered({n: n for n in every})


def best_matches(merits: Ints | Floats) -> dict[int, int]:
    """A different column for each line, with the most merit in all. No merit is no match."""
    from scipy.optimize import linear_sum_assignment

    lines, columns = (each.tolist() for each in linear_sum_assignment(merits, maximize=True))
    return {
        line: column for line, column in zip(lines, columns, strict=True) if merits[line, column]
    }


def display_names(
    names: Sequence[str | None], numbers: Sequence[int], noun: str = "Cluster"
) -> list[str]:
    """No two are alike, even if she has called a group “Cluster 2”."""
    taken, found = {name.casefold() for name in names if name}, []
    for name, number in zip(names, numbers, strict=True):
        made_up = f"{noun} {number}".strip()
        while made_up.casefold() in taken:
            made_up += " (unnamed)"
        found.append(name or made_up)
    return found


def named_columns(
    labels: Ints, names: Sequence[str | None], numbers: Sequence[int]
) -> pd.DataFrame:
    """What an export adds to a table: `cluster` and, if any has one, `cluster name`. −1 gives gaps."""
    found = np.array(numbers)[labels]
    has_gaps = labels.min(initial=0) < 0
    columns: dict[str, Any] = {
        "cluster": pd.arrays.IntegerArray(found, labels < 0) if has_gaps else found
    }
    if any(names):
        columns["cluster name"] = pd.array([*display_names(names, numbers), None], dtype="str")[
            labels
        ]
    return pd.DataFrame(columns, copy=False)


def part_columns(n_rows: int, parts: Iterable[tuple[Ints, Ints, Any]]) -> pd.DataFrame:
    """`subcluster` and `subcluster name`, from some rows of each group with their numbers and names."""
    numbers, names = np.full(n_rows, -1), np.full(n_rows, None, dtype=object)
    for rows, own_numbers, own_names in parts:
        numbers[rows], names[rows] = own_numbers, own_names
    return pd.DataFrame(
        {
            "subcluster": pd.arrays.IntegerArray(numbers, numbers < 0),
            "subcluster name": pd.array(names, dtype="str"),
        }
    )
