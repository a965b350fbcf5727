"""A partition with its names, and how a method's clusters get the groups' names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from linklab.arrays import Bools, Floats, Ints, squared_distances
from linklab.auto.numerics import Features
from linklab.caching import cached_property
from linklab.guidance.groups import NONE_OF_THESE, Group
from linklab.guidance.per_row import PerRow
from linklab.measures.agreement import matching_numbers
from linklab.measures.separation import cluster_means
from linklab.workspace.fitting.group_rows import GroupRows


@dataclass(frozen=True, eq=False)
class Clusters:
    labels: Ints
    names: tuple[str | None, ...]
    """For each label, its group. A label may have no rows until `tidied`."""

    @classmethod
    def unnamed(cls, labels: Ints) -> "Clusters":
        return cls(labels, (None,) * (int(labels.max()) + 1))

    @classmethod
    def padded(cls, labels: Ints, names: Sequence[str | None]) -> "Clusters":
        """The labels past those names are unnamed."""
        return cls(labels, (*names, *[None] * (int(labels.max()) + 1 - len(names))))

    @classmethod
    def unpacked(cls, packed: PerRow, groups: Sequence[Group]) -> "Clusters":
        return cls.padded(packed.values(), [group.name for group in groups])

    def packed(self, groups: Sequence[Group]) -> PerRow:
        """The groups get the first numbers, in their order, so the names need not be stored."""
        number = {group.name: index for index, group in enumerate(groups)}
        numbers = [number.get(name or "", len(groups) + h) for h, name in enumerate(self.names)]
        return PerRow.of(np.array(numbers)[self.labels])

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def first_rows(self) -> Ints:
        """Past the last row for a label that has none."""
        rows = np.full(len(self), len(self.labels))
        np.minimum.at(rows, self.labels, np.arange(len(self.labels)))
        return rows

    def in_order(self, order: Ints) -> "Clusters":
        """Only the clusters in `order`, numbered by it."""
        numbers = np.zeros(len(self), dtype=np.int64)
        numbers[order] = np.arange(len(order))
        return Clusters(numbers[self.labels], tuple(self.names[h] for h in order))

    def tidied(self) -> "Clusters":
        """Without empty clusters, and in the order in which they first appear."""
        n_used = np.count_nonzero(self.first_rows < len(self.labels))
        return self.in_order(self.first_rows.argsort()[:n_used])

    def with_names(self, names: Sequence[str]) -> "Clusters":
        """With an empty cluster for each name that it lacks."""
        return Clusters(self.labels, (*self.names, *(n for n in names if n not in self.names)))

    def without(
        self, is_gone: Bools, space: Floats | Features, avoiding: Sequence[int] = ()
    ) -> "Clusters":
        """The rows of those clusters join the nearest other one, if there is any."""
        used, codes = np.unique(self.labels, return_inverse=True)
        takes, rows = (
            ~is_gone[used] & ~np.isin(used, avoiding),
            np.flatnonzero(is_gone[self.labels]),
        )
        if not (takes.any() and len(rows)):
            return self
        means, labels = (
            cluster_means(np.asarray(space, np.float64), codes)[takes],
            self.labels.copy(),
        )
        labels[rows] = used[takes][
            squared_distances(space[rows] - means[0], means - means[0]).argmin(axis=1)
        ]
        return Clusters(labels, self.names)

    @property
    def n_real(self) -> int:
        """None of these does not count."""
        return len(self) - (NONE_OF_THESE in self.names)

    def numbered_like(self, other: "Clusters") -> "Clusters":
        """A group by its name, and any other cluster by the unnamed one that it shares most rows with."""
        own = self.tidied()
        names = other.with_names([name for name in own.names if name]).names
        fixed = {h: names.index(name) for h, name in enumerate(own.names) if name}
        # An empty stand-in for each of the other's further groups keeps that number from being taken.
        absent = [h for h, name in enumerate(names) if name and name not in own.names]
        stand_ins = len(own) + np.arange(len(absent))
        fixed |= dict(zip(stand_ins.tolist(), absent, strict=True))
        reference = np.append(other.labels, absent).astype(np.int64)
        labels = matching_numbers(np.append(own.labels, stand_ins), reference, fixed)[own.labels]
        return Clusters.padded(labels, names)

    def too_small(self, least: int) -> list[int]:
        """The unnamed clusters that have rows, but fewer than that."""
        sizes = np.bincount(self.labels, minlength=len(self)).tolist()
        return [h for h, name in enumerate(self.names) if not name and 0 < sizes[h] < least]

    def label_of(self, name: str) -> int | None:
        return self.names.index(name) if name in self.names else None


def display_names(
    names: Sequence[str | None], numbers: Sequence[int], noun: str = "Cluster"
) -> list[str]:
    return [name or f"{noun} {number}" for name, number in zip(names, numbers, strict=True)]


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


def matched_to_groups(labels: Ints, group_rows: GroupRows) -> Clusters:
    """Give each part of a group the cluster with most of its rows, and put the rest of them there."""
    if not group_rows:
        return Clusters.unnamed(labels)
    from scipy.optimize import linear_sum_assignment

    parts = [(name, rows) for name, each in group_rows.items() for rows in each]
    k = max(int(labels.max()) + 1, len(parts))
    votes = np.array([np.bincount(labels[rows], minlength=k) / len(rows) for _, rows in parts])
    matched = linear_sum_assignment(votes, maximize=True)[1]

    labels, joined = labels.copy(), np.arange(k)
    names: list[str | None] = [None] * k
    for (name, rows), cluster in zip(parts, matched, strict=True):
        labels[rows] = cluster
        if name in names:
            joined[cluster] = names.index(name)
        else:
            names[cluster] = name
    return Clusters(joined[labels], tuple(names))
