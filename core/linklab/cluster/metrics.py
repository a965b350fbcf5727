"""The distances that MKMeans and MPCKMeans learn, and their closed-form update.

Setting the derivative of tr(A·S) − n·log det A to zero gives A = n·S⁻¹, where S is the scatter
within the clusters plus the broken pairs' terms. S may be singular or not positive, so in units
of each column's variance the eigenvalues of S / n are kept at FLOOR or above. That is the exact
minimum over the metrics which stretch no direction further, so the objective still never rises.
"""

from dataclasses import dataclass

import numpy as np

from linklab.arrays import Floats, varying_columns
from linklab.cluster.kernels.centres import weighted_distances

FLOOR = 1e-6


@dataclass(frozen=True)
class Metric:
    """One matrix A = F·Fᵀ for all clusters, or one each.

    `factors` is (metrics, d) for diagonal metrics and (metrics, d, rank) for full ones.
    """

    factors: Floats
    log_dets: Floats

    @property
    def is_diagonal(self) -> bool:
        return self.factors.ndim == 2

    def embed(self, X: Floats) -> Floats:
        """X under each metric, as (metrics, rows, columns): distances there are Euclidean."""
        return X * self.factors[:, None] if self.is_diagonal else X @ self.factors

    def common_space(self, X: Floats) -> Floats:
        """X under the mean of the metrics."""
        if self.is_diagonal:
            return np.asarray(X * np.sqrt(self.diagonals().mean(axis=0)))
        if len(self.factors) == 1:
            return np.asarray(X @ self.factors[0])
        # Side by side, the factors would make k times the columns. Their R has the same lengths.
        stacked = np.hstack(list(self.factors)) / np.sqrt(len(self.factors))
        return np.asarray(X @ np.asarray(np.linalg.qr(stacked.T, mode="r")).T)

    def with_basis(self, basis: Floats) -> "Metric":
        return Metric(basis @ self.factors, self.log_dets)

    def diagonals(self) -> Floats:
        return self.factors**2 if self.is_diagonal else (self.factors**2).sum(axis=2)

    def matrices(self) -> Floats:
        return self.diagonals() if self.is_diagonal else self.factors @ self.factors.mT

    def costs(self, X: Floats, centres: Floats) -> Floats:
        """‖x − μ_h‖² under A_h, less log det A_h, for each row and cluster.

        A shared log det is left out: it changes no choice, and would swamp tiny distances.
        """
        costs = np.empty((len(X), len(centres)))
        if self.is_diagonal:
            weighted_distances(X, centres, self.diagonals() * np.ones_like(centres), costs)
        elif len(self.factors) == 1:
            rows, means = ((points - centres[0]) @ self.factors[0] for points in (X, centres))
            weighted_distances(rows, means, np.ones_like(means), costs)
        else:
            for h, factor in enumerate(self.factors):
                gaps = (X - centres[h]) @ factor
                costs[:, h] = np.einsum("ij,ij->i", gaps, gaps)
        if len(self.factors) > 1:
            costs -= self.log_dets
        return costs


class MetricSpace:
    """The data that a metric is learned on, and the update."""

    def __init__(self, X: Floats, *, diagonal: bool) -> None:
        self.diagonal = diagonal
        self.basis: Floats | None = None
        if not diagonal and X.shape[1] > len(X):
            # The rows span few directions. Working in those spares a d × d matrix.
            _, strengths, directions = np.linalg.svd(X, full_matrices=False)
            rank = np.count_nonzero(strengths > 1e-9 * strengths[0])
            self.basis = directions[: max(rank, 1)].T
        self.X = self.reduce(X)
        self.varies = varying_columns(self.X)
        self.deviations = self.X.std(axis=0)[self.varies]
        self.squared_ranges: Floats = np.ptp(self.X, axis=0) ** 2

    def reduce(self, rows: Floats) -> Floats:
        return rows if self.basis is None else rows @ self.basis

    def euclidean(self) -> Metric:
        d = self.X.shape[1]
        return Metric(np.ones((1, d)) if self.diagonal else np.eye(d)[None], np.zeros(1))

    def best_metric(self, scatter: Floats, counts: Floats) -> tuple[Metric, float]:
        """The update, and Σ tr(A·S) − n·log det A there. Constant columns get no weight."""
        varies, deviations = self.varies, self.deviations
        if self.diagonal:
            spread = scatter[:, varies] / (counts[:, None] * deviations**2)
            kept = np.maximum(spread, FLOOR)
            factors = np.zeros_like(scatter)
            factors[:, varies] = 1 / (np.sqrt(kept) * deviations)
        else:
            units = counts[:, None, None] * np.outer(deviations, deviations)
            spread, axes = np.linalg.eigh(scatter[:, varies][:, :, varies] / units)
            kept = np.maximum(spread, FLOOR)
            factors = np.zeros((len(scatter), len(varies), len(deviations)))
            factors[:, varies] = axes / (np.sqrt(kept)[:, None, :] * deviations[:, None])
        log_dets = -np.log(kept).sum(axis=1) - 2 * np.log(deviations).sum()
        return Metric(factors, log_dets), float(counts @ ((spread / kept).sum(axis=1) - log_dets))
