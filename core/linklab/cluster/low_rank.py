"""A full metric for each cluster, where the clusters have fewer rows than the data has columns.

In units of each column's deviation, such a cluster's A is 1 / FLOOR in every direction but the few
that its rows and broken pairs span. Only those are kept, so all the metrics together take about as
much memory as the data. They are the same metrics as in metrics.py.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats
from linklab.caching import cached_property
from linklab.cluster.metrics import FLOOR, MetricSpace

FLOOR_STRETCH = FLOOR**-0.5


class Scatter(NamedTuple):
    """S = rowsᵀ·weighted + diag(diagonal), which is symmetric."""

    rows: Floats
    weighted: Floats
    diagonal: Floats


@dataclass(frozen=True)
class LowRankMetric:
    """A_h = F·Fᵀ with F = basis · diag(1 / deviations) · (c·I + U·diag(stretch − c)·Uᵀ), c = FLOOR^−½."""

    axes: list[Floats]
    """U for each cluster: (varying columns, rank), orthonormal."""
    stretches: list[Floats]
    log_dets: Floats
    varies: Bools
    deviations: Floats
    basis: Floats | None = None
    is_diagonal = False

    def with_basis(self, basis: Floats) -> "LowRankMetric":
        return replace(self, basis=basis)

    def _standard(self, X: Floats) -> Floats:
        rows = X if self.basis is None else X @ self.basis
        return rows[:, self.varies] / self.deviations

    def _stretched(self, Y: Floats, h: int) -> Floats:
        axes = self.axes[h]
        along = Y @ axes * (self.stretches[h] - FLOOR_STRETCH)
        return np.asarray(FLOOR_STRETCH * Y + along @ axes.T)

    def embed(self, X: Floats) -> Floats:
        Y = self._standard(X)
        embedded = np.empty((len(self.axes), *Y.shape))
        for h in range(len(self.axes)):
            embedded[h] = self._stretched(Y, h)
        return embedded

    def costs(self, X: Floats, centres: Floats) -> Floats:
        Y, means = self._standard(X), self._standard(centres)
        costs = np.empty((len(X), len(centres)))
        for h, axes in enumerate(self.axes):
            gaps = Y - means[h]
            along = gaps @ axes
            # Not a difference of squares: 1 / FLOOR would magnify its rounding error.
            gaps -= along @ axes.T
            costs[:, h] = np.einsum("ij,ij->i", gaps, gaps) / FLOOR
            costs[:, h] += along**2 @ self.stretches[h] ** 2
        return costs - self.log_dets

    def common_space(self, X: Floats) -> Floats:
        return self._standard(X) @ self._mean_factor

    @cached_property
    def _mean_factor(self) -> Floats:
        mean = np.eye(len(self.deviations)) / FLOOR
        for axes, stretch in zip(self.axes, self.stretches, strict=True):
            mean += (axes * (stretch**2 - 1 / FLOOR) / len(self.axes)) @ axes.T
        values, turn = np.linalg.eigh(mean)
        return np.asarray(turn * np.sqrt(values.clip(0)))

    def _columns(self) -> Floats:
        """Each of the caller's columns as a standard row."""
        basis = np.eye(len(self.varies)) if self.basis is None else self.basis
        return basis[:, self.varies] / self.deviations

    def diagonals(self) -> Floats:
        if self.basis is None:  # each column is then an axis, and no d × d matrix is needed
            diagonals = np.zeros((len(self.axes), len(self.varies)))
            for h, axes in enumerate(self.axes):
                outside = (1 - (axes**2).sum(axis=1)).clip(0) / FLOOR
                inside = axes**2 @ self.stretches[h] ** 2
                diagonals[h, self.varies] = (outside + inside) / self.deviations**2
            return diagonals
        columns = self._columns()
        squares = (self._stretched(columns, h) ** 2 for h in range(len(self.axes)))
        return np.array([each.sum(axis=1) for each in squares])

    def matrices(self) -> Floats:
        columns = self._columns()
        factors = (self._stretched(columns, h) for h in range(len(self.axes)))
        return np.array([factor @ factor.T for factor in factors])


def is_worthwhile(shape: tuple[int, ...], k: int) -> bool:
    """Otherwise k full matrices are no larger than the data, or too small to matter."""
    n, d = shape
    return k > 1 and d > 32 and k * d > n


def best_metric(
    space: MetricSpace, scatters: Iterable[Scatter], counts: Floats
) -> tuple[LowRankMetric, float]:
    """As `MetricSpace.best_metric`."""
    varies, deviations = space.varies, space.deviations
    all_axes, stretches, log_dets, objective = [], [], [], 0.0
    for scatter, count in zip(scatters, counts, strict=True):
        rows = scatter.rows[:, varies] / deviations
        weighted = scatter.weighted[:, varies] / (deviations * count)
        if scatter.diagonal.any() or len(rows) >= len(deviations):
            matrix = rows.T @ weighted + np.diag(scatter.diagonal[varies] / (deviations**2 * count))
            spread, axes = np.linalg.eigh(matrix)
        else:
            span, coordinates = np.linalg.qr(rows.T)
            spread, axes = np.linalg.eigh(coordinates @ (weighted @ span))
            axes = span @ axes
        above = spread > FLOOR
        n_floored = len(deviations) - above.sum()
        log_det = -np.log(spread[above]).sum() - n_floored * np.log(FLOOR)
        log_det -= 2 * np.log(deviations).sum()
        objective += count * (above.sum() + spread[~above].sum() / FLOOR - log_det)
        all_axes.append(axes[:, above])
        stretches.append(spread[above] ** -0.5)
        log_dets.append(log_det)
    metric = LowRankMetric(all_axes, stretches, np.array(log_dets), varies, deviations)
    return metric, float(objective)
