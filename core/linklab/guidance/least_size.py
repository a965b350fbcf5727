"""The last part of settling: keeping the unnamed clusters above a least size."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints, centre_distances, squared_distances

SAMPLE_ROWS = 1500


class LeastSize(NamedTuple):
    n_rows: int
    exempt: Ints
    """The clusters that are her groups. They may be of any size, and give no row away."""
    spoken_for: Ints
    """The rows that she has given an answer about."""
    points: Floats

    def too_small(self, sizes: Ints) -> Ints:
        return np.setdiff1d(np.flatnonzero((sizes > 0) & (sizes < self.n_rows)), self.exempt)

    def reached(
        self,
        heads: Ints,
        labels: Ints,
        sizes: Ints,
        is_free: Bools,
        closed: Ints,
        *,
        keeps_count: bool,
    ) -> Ints:
        """New labels for the `heads`, each of which stands for so many rows that move as one.

        A small cluster's rows join the nearest others. If it `keeps_count`, a large cluster is then
        halved. One that cannot go takes in the nearest rows, as far as others can spare them.
        """
        every = np.arange(labels.max() + 1)
        points = self.points if len(heads) == len(self.points) else self.points[heads]
        sizing = _Sizing(self.n_rows, points, sizes, is_free, np.isin(every, self.exempt))
        while True:
            before, totals = labels, sizing.totals(labels)
            for small in sorted(self.too_small(totals).tolist(), key=totals.__getitem__):
                if sizing.totals(labels)[small] >= self.n_rows:
                    continue
                shared = sizing.shared_out(labels, small, closed)
                if shared is not None and keeps_count:
                    shared = sizing.halved(shared, small)
                labels = sizing.filled(labels, small) if shared is None else shared
            if np.array_equal(labels, before):
                return labels


@dataclass(frozen=True)
class _Sizing:
    least: int
    points: Floats
    sizes: Ints
    is_free: Bools
    is_exempt: Bools

    def totals(self, labels: Ints) -> Ints:
        return np.bincount(labels, self.sizes, len(self.is_exempt)).astype(np.int64)

    def shared_out(self, labels: Ints, small: int, closed: Ints) -> Ints | None:
        members = np.flatnonzero(labels == small)
        homes = np.setdiff1d(np.flatnonzero(self.totals(labels)), [small, *closed])
        if not (self.is_free[members].all() and len(homes)):
            return None
        shared = labels.copy()
        shared[members] = homes[self._distances(labels, members)[:, homes].argmin(axis=1)]
        return shared

    def halved(self, labels: Ints, empty: int) -> Ints | None:
        """Give the empty label a part of the widest cluster that has rows enough for two."""
        from scipy.cluster.vq import kmeans

        every, totals = np.arange(len(labels)), self.totals(labels)
        own = self._distances(labels, every)[every, labels]
        widths = np.bincount(labels, own * self.sizes, len(totals))
        n_free = np.bincount(labels, self.is_free * self.sizes, len(totals))
        can_give = ~self.is_exempt & (totals >= 2 * self.least) & (n_free >= self.least)
        if not (widths * can_give).any():
            return None
        giver = (widths * can_give).argmax()
        members = np.flatnonzero(labels == giver)
        points = self.points[members] - self.points[members[0]]
        sample = points[:: 1 + len(points) // SAMPLE_ROWS]
        # Without its outermost rows, which would be a half of their own.
        radii = np.linalg.norm(sample - np.median(sample, axis=0), axis=1)
        sample = sample[radii <= np.quantile(radii, 0.95)]
        if len(sample) < 2 or len(centres := kmeans(sample, 2, iter=3, rng=0)[0]) < 2:
            return None

        leads = np.subtract(*squared_distances(points, centres).T)
        order = members[np.argsort(leads, kind="stable")]
        order = order[self.is_free[order]]
        going = self.sizes[order].cumsum()
        cuts = np.flatnonzero((going >= self.least) & (totals[giver] - going >= self.least))
        if not len(cuts):
            return None
        cut = cuts[np.abs(going[cuts] - self.sizes[members[leads < 0]].sum()).argmin()]
        halved = labels.copy()
        halved[order[: cut + 1]] = empty
        return halved

    def filled(self, labels: Ints, small: int) -> Ints:
        """With the rows that lose least by moving. No other cluster falls below the size."""
        labels, totals = labels.copy(), self.totals(labels)
        spare = np.where(self.is_exempt, 0, totals - self.least)
        rows = np.flatnonzero(self.is_free & (spare[labels] >= self.sizes))
        distances = self._distances(labels, rows)
        losses = distances[:, small] - distances[np.arange(len(rows)), labels[rows]]
        for row in rows[np.argsort(losses, kind="stable")].tolist():
            if spare[small] >= 0:
                break
            if spare[labels[row]] >= self.sizes[row]:
                spare[labels[row]] -= self.sizes[row]
                spare[small] += self.sizes[row]
                labels[row] = small
        return labels

    def _distances(self, labels: Ints, rows: Ints) -> Floats:
        return centre_distances(self.points, labels, len(self.is_exempt))(rows)
