"""One run of k-means, in which the linked rows are assigned by a rule of the method's own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.cluster.kernels import centres as kernels
from linklab.cluster.links import Links

if TYPE_CHECKING:
    from linklab.cluster.low_rank import LowRankMetric
from linklab.cluster.metrics import Metric

# A run ends when no row moves or, on a large table, when at most one row in SETTLED does.
LARGE_TABLE = 10_000
SETTLED = 500

# (each linked row's cost in each cluster, their previous labels if any) -> their new labels
Assign = Callable[[Floats, Ints | None], Ints]


@dataclass
class Run:
    labels: Ints
    centres: Floats
    n_iter: int
    inertia: float
    objective: float
    metric: "Metric | LowRankMetric | None" = None


class Partition:
    """Labels and centres of one run, with the totals that make an update cheap."""

    def __init__(self, X: Floats, centres: Floats, links: Links, split_groups: bool) -> None:
        self.X, self.centres = X, centres
        self._links, self._split_groups = links, split_groups
        self.labels = np.full(len(X), -1, dtype=np.int64)
        self.sizes = np.zeros(len(centres), dtype=np.int64)
        self.shifts = np.zeros(len(centres))
        self._sums = np.zeros_like(centres)
        self._negligible = len(X) // SETTLED if len(X) > LARGE_TABLE else 0

    def update(self, wanted: Ints) -> bool:
        """Take these labels and fill any empty cluster. Move the centres, or say that it is over."""
        before = self.labels.copy()
        moved = kernels.move_rows(self.X, wanted, self.labels, self._sums, self.sizes)
        if not self.sizes.all():
            kernels.move_rows(self.X, self._refilled(), self.labels, self._sums, self.sizes)
            moved = int(np.count_nonzero(before != self.labels))
        elif moved <= self._negligible:
            return False
        kernels.move_centres(self._sums, self.sizes, self.centres, self.shifts)
        return moved > 0

    def column_scatter(self) -> Floats:
        scatter = np.zeros_like(self.centres)
        kernels.add_column_scatter(self.X, self.labels, self.centres, scatter)
        return scatter

    def _refilled(self) -> Ints:
        misfit = ((self.X - self.centres[self.labels]) ** 2).sum(axis=1)
        units = [self._links.pairs.groups]
        if self._split_groups:
            units.append(np.arange(len(misfit)))
        return refilled(self.labels, misfit, len(self.centres), units)


def refilled(labels: Ints, misfit: Floats, k: int, choices: list[Ints]) -> Ints:
    """Give each empty cluster the worst-placed unit that can be spared.

    Each choice names every row's unit by one of its rows. Must-link groups as units break no pair.
    """
    labels = labels.copy()
    for empty in np.flatnonzero(np.bincount(labels, minlength=k) == 0):
        for units in choices:
            unit_sizes = np.bincount(units, minlength=len(labels))
            scattered = np.bincount(units, labels != labels[units], len(labels)) > 0
            movable = (unit_sizes > 0) & ~scattered & (unit_sizes < np.bincount(labels)[labels])
            if movable.any():
                worst = np.where(movable, np.bincount(units, misfit, len(labels)), -1).argmax()
                labels[units == worst] = empty
                break
    return labels


def run_lloyd(
    X: Floats,
    centres: Floats,
    links: Links,
    assign: Assign | None,
    max_iter: int,
    *,
    split_groups: bool = True,
) -> Run:
    """Alternate assignment and means until they settle. The objective is left as the inertia."""
    partition = Partition(X, centres, links, split_groups)
    nearest, margins = np.zeros(len(X), dtype=np.int64), np.zeros(len(X))
    linked, unit_weights = X[links.rows], np.ones_like(centres)
    costs = np.empty((len(linked), len(centres)))
    for n_iter in range(1, max_iter + 1):
        kernels.update_nearest(X, centres, partition.shifts, nearest, margins)
        wanted = nearest.copy()
        if assign and len(linked):
            kernels.weighted_distances(linked, centres, unit_weights, costs)
            wanted[links.rows] = assign(costs, partition.labels[links.rows] if n_iter > 1 else None)
        if not partition.update(wanted):
            break
    inertia = float(partition.column_scatter().sum())
    return Run(partition.labels, centres, n_iter, inertia, inertia)
