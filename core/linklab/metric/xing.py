"""The metric of Xing, Ng, Jordan and Russell (2002): Eq. 1 and 3 of the attribute preferences paper.

Both forms minimise Σ_must ‖δ‖²_A − log Σ_cannot ‖δ‖_A, up to a factor. Once the must-links are
whitened and A = F·Fᵀ, that is ‖F‖² − log Σ‖δF‖: no constraints are left, and it is convex in A.
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from linklab.arrays import Floats, check_choice, varying_columns
from linklab.guidance.pairset import PairSet
from linklab.metric.base import MetricTransformer, differences
from linklab.metric.scatter import whitener, without_zeros

STAND_IN_ROWS = 500


class XingMetric(MetricTransformer):
    """Learns the distance that keeps must-links shortest while cannot-links stay long.

    Parameters
    ----------
    diagonal : bool
        One weight per column (Eq. 3), or a full matrix (Eq. 1).

    Attributes
    ----------
    metric_ : ndarray of shape (d,) or (d, d)
        A. With no pairs it is the identity.
    weights_ : ndarray of shape (d,)
        The square root of A's diagonal: for a diagonal A, what each column is multiplied by.
    notes_ : list of str
    """

    def __init__(self, diagonal: bool = True) -> None:
        self.diagonal = diagonal

    @property
    def metric_(self) -> Floats:
        return self._metric(diagonal=self.diagonal)

    def _learn(self, X: Floats, pairs: PairSet, notes: list[str]) -> Floats:
        check_choice("diagonal", self.diagonal, (True, False))
        varies = varying_columns(X)
        if not (len(pairs) and varies.any()):
            self.weights_ = np.ones(X.shape[1])
            return self.weights_
        must, cannot = (
            differences(X, kind) * varies for kind in (pairs.must_link, pairs.cannot_link)
        )
        if not must.any():
            notes.append(
                "No must-link joins rows that differ, so the whole table's spread stands in."
            )
            must = X * varies
        if not cannot.any():
            notes.append(
                "No cannot-link parts rows that differ, so the whole table's spread stands in."
            )
            step = 1 + len(X) // STAND_IN_ROWS
            cannot = X[X[:, varies].any(axis=1)][::step] * varies
        cannot = cannot[cannot.any(axis=1)]

        if self.diagonal:
            scatter, raised = without_zeros((must**2).sum(axis=0)[varies], X.var(axis=0)[varies])
            if raised:
                notes.append(
                    f"No must-link varies in {len(raised)} of the columns; their weight was capped."
                )
            self.weights_ = np.zeros(X.shape[1])
            self.weights_[varies] = _diagonal_factor(cannot[:, varies] ** 2 / scatter) / np.sqrt(
                scatter
            )
            return self.weights_
        white = whitener(X, must, notes)
        factor = white @ _full_factor(cannot @ white)
        factor /= np.linalg.norm(cannot @ factor, axis=1).sum()  # Eq. 1's constraint
        self.weights_ = np.linalg.norm(factor, axis=1)
        return np.asarray(factor)


def _diagonal_factor(squares: Floats) -> Floats:
    def total_length(factor: Floats) -> tuple[float, Floats]:
        lengths = np.sqrt(squares @ factor**2)
        return lengths.sum(), _inverse(lengths) @ squares * factor

    return np.abs(_minimise(total_length, np.ones(squares.shape[1])))


def _full_factor(cannot: Floats) -> Floats:
    # Some optimum has a rank r with r(r + 1)/2 at most the number of cannot-links.
    span = np.linalg.svd(cannot, full_matrices=False)[2].T
    reduced = cannot @ span
    rank = min(span.shape[1], int((2 * len(cannot)) ** 0.5) + 1)

    def total_length(factor: Floats) -> tuple[float, Floats]:
        moved = reduced @ factor
        lengths = np.linalg.norm(moved, axis=1)
        return lengths.sum(), reduced.T @ (moved * _inverse(lengths)[:, None])

    # The small dense part keeps every cannot-link off length 0, where there is no gradient.
    start = np.eye(span.shape[1], rank) + np.random.default_rng(0).normal(
        0, 0.01, (span.shape[1], rank)
    )
    return np.asarray(span @ _minimise(total_length, start))


def _inverse(lengths: Floats) -> Floats:
    return np.asarray(1 / np.where(lengths > 0, lengths, np.inf))


def _minimise(total_length: Callable[[Floats], tuple[float, Floats]], start: Floats) -> Floats:
    offset = total_length(start)[0]  # makes the stopping rule independent of the units

    def objective(flat: Floats) -> tuple[float, Floats]:
        total, gradient = total_length(flat.reshape(start.shape))
        return float(flat @ flat - np.log(total / offset)), 2 * flat - gradient.ravel() / total

    first = start.ravel() / (2**0.5 * np.linalg.norm(start))  # the optimum has ‖F‖² = ½
    result = minimize(objective, first, jac=True, method="L-BFGS-B", tol=1e-11)
    return np.asarray(result.x).reshape(start.shape)
