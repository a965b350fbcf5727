"""What random sets of pairs score on the same data, so that a user's scores can be read."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linklab.arrays import Floats, Ints
from linklab.guidance.sampling import draw
from linklab.measures.agreement import count_pairs
from linklab.measures.coherence import overlap_matrix

N_SETS = 200
POOL = 512
# Up to this many combinations in a set, looking them up is quicker than a matrix product.
LOOKED_UP = 1000
# The chance that a random correct pair is flagged as having an unusual clash.
FALSE_ALARMS = 0.05
COLLAPSED = 0.05


@dataclass(frozen=True)
class RandomSets:
    """The scores of random sets with as many must-links and cannot-links as the user's.

    Attributes
    ----------
    informativeness, coherence, mean_overlap : ndarray
        One score per set; empty where the score is undefined.
    unusual_overlap : float
        About one random pair in twenty has a clash larger than this.
    """

    informativeness: Floats
    coherence: Floats
    mean_overlap: Floats
    unusual_overlap: float


class OverlapPool:
    """Random pairs that agree with `labels`, compared once. Sets are then drawn from the pool."""

    def __init__(self, X: Floats, labels: Ints) -> None:
        rng = np.random.default_rng(0)
        must, cannot = (draw(labels, kind, POOL, rng, cap=True) for kind in ("must", "cannot"))
        overlaps = np.empty((0, 0))
        if len(must) and len(cannot):
            overlaps = overlap_matrix(_narrowed(X), must, cannot)
        self._overlaps = overlaps.astype(np.float32)
        # Only these can be the bar for an unusual clash.
        n_largest = int(FALSE_ALARMS * overlaps.size) + 2
        self._largest = np.sort(overlaps, axis=None)[-n_largest:].copy()

    def random_sets(self, n_must: int, n_cannot: int, informativeness: Floats) -> RandomSets:
        if not (n_must and n_cannot and self._overlaps.size):
            return RandomSets(informativeness, np.empty(0), np.empty(0), 1.0)
        rng = np.random.default_rng(0)
        # Capping the size at the pool's keeps the spread honest about the pool's own error.
        n_must, n_cannot = min(n_must, POOL), min(n_cannot, POOL)
        must = rng.integers(len(self._overlaps), size=(N_SETS, n_must))
        cannot = rng.integers(self._overlaps.shape[1], size=(N_SETS, n_cannot))
        clear, overlap = _block_sums(self._overlaps, must, cannot)
        coherence, mean_overlap = clear / (n_must * n_cannot), overlap / (n_must * n_cannot)
        # Each pair meets every pair of the other kind, so a larger set needs a higher bar.
        quantile = 1 - FALSE_ALARMS / max(n_must, n_cannot)
        size = self._overlaps.size
        bar = float(self._largest[int(quantile * (size - 1)) - size])
        return RandomSets(informativeness, coherence, mean_overlap, bar)


def _narrowed(X: Floats) -> Floats:
    """The same distances and angles, in no more columns than there are rows."""
    if X.shape[1] <= 2 * len(X):
        return X
    return np.asarray(np.linalg.qr((X - X[0]).T, mode="r")).T


def error_rates(unconstrained: Ints, true_labels: Ints | None) -> tuple[float, float]:
    """How often a clustering gets a random must-link wrong, and a random cannot-link.

    The pairs are true ones if there are true labels, and picked blindly otherwise.
    """
    truth = np.zeros_like(unconstrained) if true_labels is None else true_labels
    pairs = count_pairs(truth, unconstrained)
    split = 1 - pairs.both / max(pairs.in_truth, 1)
    if true_labels is None:
        return split, 1 - split
    return split, (pairs.in_found - pairs.both) / max(pairs.total - pairs.in_truth, 1)


def random_informativeness(rates: tuple[float, float], n_must: int, n_cannot: int) -> Floats:
    if not n_must + n_cannot:
        return np.empty(0)
    wrong = np.random.default_rng(0).binomial([n_must, n_cannot], rates, size=(N_SETS, 2))
    return np.asarray(wrong.sum(axis=1) / (n_must + n_cannot))


def _block_sums(table: NDArray[np.float32], rows: Ints, columns: Ints) -> list[Floats]:
    """For each random set, the number of zeros in its rows and columns of the table, and their sum."""
    if rows.shape[1] * columns.shape[1] <= LOOKED_UP:
        cells = table.take(rows[:, :, None] * table.shape[1] + columns[:, None, :])
        return [each.sum(axis=(1, 2), dtype=np.float64) for each in (cells == 0, cells)]
    in_rows, in_columns = _counts(rows, len(table)), _counts(columns, table.shape[1])
    products = ((in_rows @ each) * in_columns for each in (table == 0, table))
    return [each.sum(axis=1, dtype=np.float64) for each in products]


def _counts(drawn: Ints, pool_size: int) -> NDArray[np.float32]:
    """For each random set, how often it holds each pair of the pool."""
    cells = drawn + pool_size * np.arange(len(drawn))[:, None]
    counts = np.bincount(cells.ravel(), minlength=len(drawn) * pool_size)
    return counts.reshape(len(drawn), pool_size).astype(np.float32)


class Standing(NamedTuple):
    """The shares of random sets that a score is above and below, and where 90% of them lie."""

    above: float
    below: float
    low: float
    median: float
    high: float


def standing(score: float, random_scores: Floats) -> Standing:
    ranked = np.sort(random_scores)
    low, median, high = (float(ranked[round(q * (len(ranked) - 1))]) for q in (0.05, 0.5, 0.95))
    above, below = np.mean(score > ranked + 1e-7), np.mean(score < ranked - 1e-7)
    return Standing(float(above), float(below), low, median, high)


def has_collapsed(coherences: Floats) -> bool:
    """Whether nearly all random sets have a coherence of about 0."""
    return bool(len(coherences) and np.quantile(coherences, 0.95) < COLLAPSED)
