"""Clusters of any shape that empty space parts, such as rings and spirals."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import single
from scipy.spatial.distance import pdist

from linklab.arrays import Floats, Ints
from linklab.auto.numerics import Features, nearest_of
from linklab.auto.prepare.basis import Scaling
from linklab.auto.prepare.clusterers import k_means_labels
from linklab.auto.prepare.columns import Columns, unrounded

NEIGHBOURS = 7
# The least sizes that are tried, as shares of an even cluster. Without one, stray rows would be cut off.
LEAST_SHARES = (0.0, 0.1, 0.25, 0.5)
FEWEST_ROWS = 3
# Clusters are islands if they leak less than this.
MOST_LEAK = 0.02
# A gap stands out if it is this many times as wide as the next.
CLEAR_GAP = 1.4
MOST_COUNTED = 12
# Points are nearly a line if one direction has this share of their variance.
LINE_SHARE = 0.85
# Columns whose spreads differ by this factor are taken to have different units.
OTHER_UNIT = 10


def linkages_of(sample: Floats, columns: Columns) -> list["Linkage"]:
    """On the smooth amounts, as z-scores and in their own units. None if they are the lesser part."""
    is_used = columns.is_smooth & columns.is_own
    if len(sample) < 3 or 2 * is_used @ columns.related <= columns.is_own @ columns.related:
        return []
    spread, weights = unrounded(sample), columns.weights * is_used
    z_scores = Scaling("standardised", sample, columns.attributes, weights * columns.shares)
    unscaled = Scaling("unscaled", sample, columns.attributes, weights)
    scalings = [z_scores] if _is_flattened_by_units(unscaled(spread)) else [z_scores, unscaled]
    return [Linkage.of(spread, each) for each in scalings]


def _is_flattened_by_units(points: Floats) -> bool:
    """Whether some columns dwarf the others. On the line that is left, any chance gap parts the rows."""
    variances = np.linalg.svd(points - points.mean(axis=0), compute_uv=False) ** 2
    spreads = points.std(axis=0)
    is_line = variances[0] > LINE_SHARE * variances.sum()
    return bool(is_line and spreads.max() > OTHER_UNIT * spreads[spreads > 0].min())


def _neighbours(points: Features) -> Ints:
    return nearest_of(points, points, NEIGHBOURS + 1)[0][:, 1:]


def _leak(neighbours: Ints, labels: Ints) -> float:
    """The share of a cluster's links to neighbours that leave it, on average: a normalised cut."""
    leaves = (labels[neighbours] != labels[:, None]).mean(axis=1)
    sizes = np.bincount(labels)
    return float(np.mean(np.bincount(labels, leaves)[sizes > 0] / sizes[sizes > 0]))


class Linkage(NamedTuple):
    """Some points, with their single-linkage tree and their nearest neighbours."""

    scaling: Callable[[Floats], Floats]
    points: Features
    tree: Floats
    neighbours: Ints

    @classmethod
    def of(cls, rows: Floats, scaling: Callable[[Floats], Floats]) -> "Linkage":
        points = scaling(rows).astype(np.float32)
        return cls(scaling, points, single(pdist(points)), _neighbours(points))

    def leak(self, labels: Ints) -> float:
        return _leak(self.neighbours, labels)

    def clear_islands(self, k: int, rival: Ints) -> list[Ints]:
        """Those that hardly leak, and less than half as much as some other labels do."""
        most = min(MOST_LEAK, self.leak(rival) / 2)
        if not most:
            return []
        return [labels for labels in self.islands(k) if self.leak(labels) < most]

    def islands(self, k: int) -> list[Ints]:
        """The ways to cut the k − 1 widest gaps, one for each least size that allows it."""
        sizes = {max(FEWEST_ROWS, int(share * len(self.points) / k)) for share in LEAST_SHARES}
        found = []
        for least in sorted(sizes):
            gaps = self._gaps(least)
            if 0 < k - 1 <= len(gaps) and not self._hides_a_gap(gaps, k):
                found.append(self._cut(gaps, k))
        return found

    def n_islands(self, n_round: int) -> int:
        """How many sizeable islands there are, if `n_round` round clusters would cut them. Otherwise 0."""
        points = self.points.astype(np.float64)
        if self.leak(k_means_labels(points, n_round, n_starts=3, seed=0)) < MOST_LEAK / 2:
            return 0
        gaps = self._gaps(max(NEIGHBOURS + 1, len(points) // 40))
        widths = self.tree[gaps, 2][::-1][:MOST_COUNTED]
        for k in (np.flatnonzero(widths[:-1] > CLEAR_GAP * widths[1:]) + 2)[::-1].tolist():
            labels = self._cut(gaps, k)
            rival = k_means_labels(points, k, n_starts=3, seed=0)
            is_even = np.bincount(labels).max() < 0.85 * len(labels)
            if is_even and self.leak(labels) < min(MOST_LEAK, self.leak(rival)) / 2:
                return int(k)
        return 0

    def _gaps(self, least: int) -> Ints:
        """The merges of two branches of at least that size, the narrowest first."""
        sizes = np.append(np.ones(len(self.points)), self.tree[:, 3])
        smaller = sizes[self.tree[:, :2].astype(np.int64)].min(axis=1)
        return np.flatnonzero((smaller >= least) & (self.tree[:, 2] > 0))

    def _hides_a_gap(self, gaps: Ints, k: int) -> bool:
        """Among many like gaps, the widest few would only peel clusters off the edge."""
        if len(gaps) < k or self.tree[gaps[1 - k], 2] > CLEAR_GAP * self.tree[gaps[-k], 2]:
            return False
        return self.leak(self._cut(gaps, k + 1)) == 0

    def _cut(self, gaps: Ints, k: int) -> Ints:
        n, children = len(self.points), self.tree[:, :2].astype(np.int64)
        # A branch that holds none of those gaps is a core. Any other row joins the nearest core.
        is_parted = np.zeros(2 * n - 1, dtype=bool)
        is_parted[n + gaps[1 - k :]] = True
        for merge in range(gaps[1 - k], n - 1):
            is_parted[n + merge] |= is_parted[children[merge]].any()
        parent = np.arange(2 * n - 1)
        whole = np.flatnonzero(~is_parted[n:])
        parent[children[whole]] = n + whole[:, None]
        while ((higher := parent[parent]) != parent).any():
            parent = higher
        cores = children[gaps[1 - k :]].ravel()
        cores = np.sort(cores[~is_parted[cores]])
        labels, is_core = cores.searchsorted(parent[:n]), np.isin(parent[:n], cores)
        nearest = nearest_of(self.points[~is_core], self.points[is_core], 1)[0][:, 0]
        labels[~is_core] = labels[is_core][nearest]
        return labels
