"""A partition with its names, and the steps that make a method's labels honour the groups."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from linklab.arrays import Floats, Ints, cheapest
from linklab.caching import cached_property
from linklab.guidance.groups import Group
from linklab.guidance.per_row import PerRow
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
    def unpacked(cls, packed: PerRow, groups: Sequence[Group]) -> "Clusters":
        labels = packed.values()
        n_unnamed = max(int(labels.max()) + 1 - len(groups), 0)
        return cls(labels, (*(group.name for group in groups), *[None] * n_unnamed))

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

    def label_of(self, name: str) -> int | None:
        return self.names.index(name) if name in self.names else None


def display_names(names: Sequence[str | None], numbers: Sequence[int]) -> list[str]:
    return [name or f"Cluster {number}" for name, number in zip(names, numbers, strict=True)]


def named_columns(
    labels: Ints, names: Sequence[str | None], numbers: Sequence[int]
) -> pd.DataFrame:
    """What an export adds to a table: `cluster` and, if any has one, `cluster name`."""
    columns: dict[str, Any] = {"cluster": np.array(numbers)[labels]}
    if any(names):
        columns["cluster name"] = pd.array(display_names(names, numbers), dtype="str")[labels]
    return pd.DataFrame(columns, copy=False)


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


def with_rows_placed(
    clusters: Clusters, groups: Sequence[Group], costs: Callable[[Ints], Floats]
) -> Clusters:
    """Honour "only this row" and the locks. `costs(rows)` says how ill they fit each cluster."""
    by_hand = [group for group in groups if group.placed or group.lock]
    if not by_hand:
        return clusters
    labels = clusters.labels.copy()
    names = [*clusters.names, *(g.name for g in by_hand if g.name not in clusters.names)]
    closed = [names.index(group.name) for group in groups if group.lock]
    if len(strangers := np.flatnonzero(np.isin(labels, closed))):
        elsewhere = costs(strangers)
        elsewhere[:, [h for h in closed if h < len(clusters)]] = np.inf
        # With every cluster locked, a row that is a member of none gets a new one.
        labels[strangers] = np.where(
            np.isinf(elsewhere).all(axis=1), len(names), cheapest(elsewhere)
        )
    for group in by_hand:
        labels[list(group.placed)] = labels[group.locked_rows] = names.index(group.name)
    return Clusters(labels, (*names, None))
