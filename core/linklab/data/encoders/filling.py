"""Placing a row by the values that it has: each gap gets what the row's other values lead one to expect.

That is the conditional mean under one Gaussian, whose covariance is a few axes plus noise. Where that
says next to nothing, all the gaps would meet at the mean and make a cluster, so each gets a like row's value.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from linklab.arrays import Bools, Floats, Ints, row_hashes, safe_ratio, steady_sample

SAMPLE_ROWS = 2000
MOST_AXES = 40
# The share of each column's variance that is taken to be its own.
SHRINKAGE = 0.03
# A wild value predicts no more than one of this many standard deviations.
WILD = 4.0
ROUNDS = 3
STEPS = 12
# A column with no more values than this gets one of them, so that a count stays a count.
FEW_VALUES = 12
# A column is filled from like rows if its expected values have less than this share of its variance.
TOLD = 0.1
DONORS = 300
# Each gap looks among one such part of the donors. With one donor for all, its takers would be a cluster.
HANDS = 12
BLOCK_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Filler:
    """Its fields are a stored format."""

    features: Ints
    """Those that it reads and fills."""
    column_of: Ints
    """For each of them, a number that the features of one column share."""
    is_category: Bools
    mean: Floats
    spread: Floats
    axes: Floats
    """The precision of the z-scores is in proportion to I − axes · axesᵀ."""
    steps: Floats
    """(FEW_VALUES, features): a column's only values, or NaN if it has many."""
    limits: Floats
    """The lowest and the highest value of each."""
    donors: Floats
    """The z-scores of some rows, if any column is filled from like rows."""
    gifts: Floats
    """(donors, features): their real values in those columns, and otherwise NaN."""

    @classmethod
    def fit(
        cls, X: Floats, features: Ints, column_of: Ints, is_category: Bools, is_gap: Bools
    ) -> Self:
        """All but X are of the `features`. Where `is_gap`, X has some stand-in."""
        rows = steady_sample(X, SAMPLE_ROWS)
        values, is_gap = X[np.ix_(rows, features)], is_gap[rows]
        n_known = (~is_gap).sum(axis=0).astype(np.float64)
        mean = safe_ratio(values.sum(axis=0, where=~is_gap), n_known)
        spread = np.sqrt(safe_ratio(((values - mean) ** 2).sum(axis=0, where=~is_gap), n_known))
        Z = np.where(is_gap, 0, safe_ratio(values - mean, spread).clip(-WILD, WILD))
        for _ in range(ROUNDS if is_gap.any() else 1):
            axes = _axes(Z)
            Z = _expected(Z, is_gap, axes)

        # Every gap stands for some real value of its column, so that only real ones are ranked.
        any_real = values[is_gap.argmin(axis=0), np.arange(len(features))]
        ranked = np.sort(np.where(is_gap, any_real, values), axis=0)

        told, n_gaps = (
            np.bincount(column_of, each.sum(axis=0)) for each in (Z**2 * is_gap, is_gap)
        )
        is_untold = (told < TOLD * n_gaps)[column_of]
        n_donors = DONORS if is_untold.any() else 0
        gifts = np.where(is_untold & ~is_gap, values, np.nan)[:n_donors].copy()
        steps, limits, donors = _steps(ranked), ranked[[0, -1]], Z[:n_donors].copy()
        return cls(
            features, column_of, is_category, mean, spread, axes, steps, limits, donors, gifts
        )

    def fill(self, X: Floats, is_gap: Bools) -> None:
        """In place. A row's result does not depend on the other rows."""
        holed = np.flatnonzero(is_gap.any(axis=1))
        n_cells = len(holed) * max(len(self.features), len(self.donors))
        for rows in np.array_split(holed, 1 + n_cells // BLOCK_CELLS):
            values, gaps = X[np.ix_(rows, self.features)], is_gap[rows]
            Z = np.where(gaps, 0, safe_ratio(values - self.mean, self.spread).clip(-WILD, WILD))
            expected = (self.mean + self.spread * _expected(Z, gaps, self.axes)).clip(*self.limits)
            filled = self._as_usual(expected)
            if len(self.donors):
                self._from_like_rows(filled, Z, gaps)
            X[np.ix_(rows, self.features)] = np.where(gaps, filled, values)

    def _from_like_rows(self, filled: Floats, Z: Floats, gaps: Bools) -> None:
        """From a near donor that has the value, by the columns that the row has."""
        # Rounded, so that the size of the block does not decide between equally near ones.
        distances = (~gaps @ (self.donors**2).T - 2 * Z @ self.donors.T).round(6)
        has_gift, hashes = ~np.isnan(self.gifts), row_hashes(Z.round(4))
        for j in np.flatnonzero(has_gift.any(axis=0) & gaps.any(axis=0)):
            rows, donors = np.flatnonzero(gaps[:, j]), np.flatnonzero(has_gift[:, j])
            n_hands = min(HANDS, 1 + len(donors) // HANDS)
            dealt = pd.util.hash_array(hashes[rows] + np.uint64(self.column_of[j])) % n_hands
            for hand in range(n_hands):
                takers, own = rows[dealt == hand], donors[hand::n_hands]
                nearest = own[distances[np.ix_(takers, own)].argmin(axis=1)]
                filled[takers, j] = self.gifts[nearest, j]

    def _as_usual(self, expected: Floats) -> Floats:
        """With the likeliest level of each category, and the nearest of a column's few values."""
        usual = expected.copy()
        for j in np.flatnonzero(~np.isnan(self.steps[0]) & ~self.is_category):
            usual[:, j] = self.steps[
                np.abs(expected[:, j, None] - self.steps[:, j]).argmin(axis=1), j
            ]
        for category in np.unique(self.column_of[self.is_category]):
            own = np.flatnonzero(self.column_of == category)
            usual[:, own] = np.eye(len(own))[expected[:, own].argmax(axis=1)] * self.limits[1, own]
        return usual


def for_few_values(chances: Floats, known_share: Floats, n_clusters: int) -> Floats:
    """Filled values agree with each other, which makes a row look surer than it is."""
    guessed = (1 - known_share) ** 2
    return np.asarray(chances + guessed * (1 / n_clusters - chances) * (chances > 0))


def _steps(ranked: Floats) -> Floats:
    places = (np.diff(ranked, axis=0, prepend=ranked[:1]) > 0).cumsum(axis=0)
    steps = np.full((FEW_VALUES, ranked.shape[1]), np.nan)
    few = np.flatnonzero(places[-1] < FEW_VALUES)
    steps[:, few] = ranked[0, few]
    steps[places[:, few], few] = ranked[:, few]
    return steps


def _axes(Z: Floats) -> Floats:
    if min(Z.shape) > 5 * MOST_AXES:
        from sklearn.utils.extmath import randomized_svd

        _, lengths, directions = randomized_svd(Z, MOST_AXES, n_iter=2, random_state=0)
    else:
        _, lengths, directions = np.linalg.svd(Z, full_matrices=False)
    variances = lengths[: min(MOST_AXES, max(len(Z) // 4, 1))] ** 2 / len(Z)
    left_over = ((Z**2).sum() / len(Z) - variances.sum()) / max(Z.shape[1] - len(variances), 1)
    noise = SHRINKAGE + max(left_over, 0)
    return np.asarray(directions[: len(variances)].T * np.sqrt(variances / (variances + noise)))


def _expected(Z: Floats, is_gap: Bools, axes: Floats) -> Floats:
    """By conjugate gradients on the gaps, for all rows at once."""

    def pull(V: Floats) -> Floats:
        return np.asarray((V - V @ axes @ axes.T) * is_gap)

    Z = np.where(is_gap, 0, Z)
    residual = direction = -pull(Z)
    for _ in range(STEPS):
        pulled, size = pull(direction), (residual**2).sum(axis=1, keepdims=True)
        step = size / ((direction * pulled).sum(axis=1, keepdims=True) + 1e-20)
        Z, residual = Z + step * direction, residual - step * pulled
        direction = residual + (residual**2).sum(axis=1, keepdims=True) / (size + 1e-20) * direction
    return Z
