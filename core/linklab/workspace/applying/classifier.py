"""A classifier that gives new rows the clusters of old ones, whatever made those.

It learns from the clusters as they stand, so edits by hand count, and it is a few arrays and one
formula, so it gives the same answers in every release. See docs/methods.md.
"""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from linklab.arrays import Bools, Floats, Ints, cluster_means, safe_ratio, squared_distances
from linklab.measures.separation import between_and_total

LEARNED_ROWS = 8000
REFERENCE_ROWS = 1500
LANDMARKS = 200
COMPONENTS = 60
# The Gaussians reach as far as the usual landmark is from its tenth neighbour.
REACH = 10
# A column that the clusters do not follow keeps this share of its weight in the Gaussians.
LEAST_WEIGHT = 0.05
FOLDS = 5
HELD_OUT_ROWS = 1000
# Inverses of the regression's penalty: for clusters with clean borders, and for ragged ones.
FREEDOMS = (100.0, 1.0)
STEPS = 200
FAMILIAR_SHARE = 0.985
BLOCK_ROWS = 2000
# The intercept of a cluster that has no row to learn from.
NEVER = -1e6
# In squared distances, against what nine rows in ten are within.
OUTLYING = 16


class Classified(NamedTuple):
    shares: Floats
    """(rows, clusters)."""
    unfamiliar: Bools


@dataclass(frozen=True, eq=False)
class Classifier:
    mean: Floats
    axes: Floats
    """(features, directions), orthogonal but not of unit length."""
    landmarks: Floats
    slopes: Floats
    """(1 + directions + landmarks, clusters). They include the calibration."""
    references: NDArray[np.float32]
    farthest: Floats
    """The squared distance from the nearest reference at which a row stops being familiar."""

    def __call__(self, Z: Floats) -> Classified:
        scores, is_far = self.scored(Z, self.slopes)
        return Classified(softmax(scores, axis=1), is_far)

    def scored(self, Z: Floats, slopes: Floats) -> tuple[Floats, Bools]:
        """The rows' terms times any slopes, and whether each is unfamiliar."""
        parts = [Z[start : start + BLOCK_ROWS] for start in range(0, len(Z), BLOCK_ROWS)]
        scores = np.vstack([self.terms(part) @ slopes for part in parts])
        return scores, np.concatenate([self._are_far(part - self.mean) for part in parts])

    def terms(self, Z: Floats) -> Floats:
        return _terms((Z - self.mean) @ self.axes, self.landmarks)

    def _are_far(self, rows: Floats) -> Bools:
        """Most rows are near one of the first few references, and need no further look."""
        is_far = np.ones(len(rows), dtype=bool)
        for some in np.split(self.references.astype(np.float64), [64, 320]):
            if len(some) and is_far.any():
                is_far[is_far] = squared_distances(rows[is_far], some).min(axis=1) > self.farthest
        return is_far

    @classmethod
    def fit(cls, Z: Floats, labels: Ints, is_learned: Bools | None = None) -> "Classifier":
        """It never chooses the clusters of the rows that are not learned, but those are familiar too."""
        rows, k = _sample(labels, LEARNED_ROWS), int(labels.max()) + 1
        mean = Z[rows].mean(axis=0)
        Z, labels = Z[rows] - mean, labels[rows]
        learned = np.arange(len(rows)) if is_learned is None else np.flatnonzero(is_learned[rows])
        if len(learned) < 2:  # there is nothing to choose between, but the formula needs rows
            learned = np.union1d(learned, np.arange(len(rows))[:2])
        chosen_from, (used, codes) = Z[learned], np.unique(labels[learned], return_inverse=True)
        axes, chosen = _axes(chosen_from, codes), chosen_from[_sample(codes, LANDMARKS)]
        gaps = np.sort(squared_distances(chosen @ axes, chosen @ axes), axis=1)
        axes /= np.sqrt(np.median(gaps[:, min(REACH, len(gaps) - 1)])) or 1
        landmarks = chosen @ axes
        terms = _terms(chosen_from @ axes, landmarks)
        _, sharpness, freedom = min(
            (*_calibration(terms, codes, len(used), c), c) for c in FREEDOMS
        )
        slopes = np.zeros((terms.shape[1], k))
        slopes[0] = NEVER
        slopes[:, used] = sharpness * _slopes(terms, codes, len(used), freedom)
        references = _sample(labels, REFERENCE_ROWS)
        return cls(
            mean,
            axes,
            landmarks,
            slopes,
            Z[references].astype(np.float32),
            _farthest(Z, references),
        )


def _sample(labels: Ints, most: int) -> Ints:
    """Random rows, in a random order, among them some of even the smallest cluster."""
    order = np.random.default_rng(0).permutation(len(labels))
    few = max(1, most // (5 * (labels.max() + 1)))
    is_taken = np.arange(len(order)) < most
    for h in range(labels.max() + 1):
        is_taken[np.flatnonzero(labels[order] == h)[:few]] = True
    return order[is_taken]


def _axes(Z: Floats, labels: Ints) -> Floats:
    """The columns, weighed by how far the clusters follow them. Of many, the main directions."""
    from sklearn.utils.extmath import randomized_svd

    weights = np.sqrt(LEAST_WEIGHT + safe_ratio(*between_and_total(Z, labels)))
    if Z.shape[1] <= 2 * COMPONENTS:
        return np.diag(weights)
    main = randomized_svd(Z, min(COMPONENTS, len(Z)), random_state=0)[2]
    # The borders of k-means lie between the means, so those directions must not be lost.
    return np.asarray(np.linalg.qr(np.vstack([cluster_means(Z, labels), main]).T)[0])


def _terms(points: Floats, landmarks: Floats) -> Floats:
    terms = np.ones((len(points), 1 + points.shape[1] + len(landmarks)))
    terms[:, 1 : 1 + points.shape[1]] = points
    exponents = squared_distances(points, landmarks)
    np.negative(np.minimum(exponents, 50, out=exponents), out=exponents)
    np.exp(exponents, out=terms[:, 1 + points.shape[1] :])
    return terms


def _slopes(terms: Floats, labels: Ints, k: int, freedom: float) -> Floats:
    from sklearn.linear_model import LogisticRegression

    slopes, present = np.zeros((terms.shape[1], k)), np.unique(labels)
    slopes[0] = NEVER
    slopes[0, present] = 0
    if len(present) > 1:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # of slow convergence, or of tiny clusters
            model = LogisticRegression(C=freedom, max_iter=STEPS)
            model.fit(terms[:, 1:].astype(np.float32), labels)  # which halves the time
        # Of two classes, only the second has weights.
        slopes[:, present[-len(model.coef_) :]] = np.vstack([model.intercept_, model.coef_.T])
    return slopes


def _calibration(terms: Floats, labels: Ints, k: int, freedom: float) -> tuple[float, float]:
    """The least loss on held-out rows, and the factor on the scores that gives it (temperature scaling)."""
    from scipy.optimize import minimize_scalar

    fold, scores, truth = np.arange(len(labels)) % FOLDS, [], []
    for index in range(min(FOLDS, len(labels))):
        held = fold == index
        scores.append(terms[held] @ _slopes(terms[~held], labels[~held], k, freedom))
        truth += labels[held].tolist()
        if len(truth) >= HELD_OUT_ROWS:
            break
    stacked, doubt = np.vstack(scores), 1 / (len(truth) + 2)

    def loss(log_factor: float) -> float:
        right = softmax(np.exp(log_factor) * stacked, axis=1)[np.arange(len(truth)), truth]
        # Platt's targets: rows that are all right must not make it infinitely sure.
        return float(-((1 - doubt) * np.log(right + 1e-9) + doubt * np.log(1 - right + 1e-9)).sum())

    best = minimize_scalar(loss, bounds=(-3, 2), method="bounded")
    return float(best.fun), float(np.exp(best.x))


def _farthest(Z: Floats, references: Ints) -> Floats:
    """A conformal threshold: a new row like these is farther with a chance of 1.5%."""
    rows = np.arange(min(len(Z), 2 * REFERENCE_ROWS))
    gaps = squared_distances(Z[rows], Z[references])
    gaps[rows[:, None] == references] = np.inf
    nearest = np.sort(gaps.min(axis=1))
    rank = min(int(np.ceil(FAMILIAR_SHARE * (len(rows) + 1))), len(rows))
    # Among few rows that is the very farthest, and one outlier would make everything familiar.
    if usual := nearest[int(0.9 * (len(rows) - 1))]:
        rank = min(rank, int(np.searchsorted(nearest, OUTLYING * usual)))
    return np.asarray(nearest[rank - 1] * (1 + 1e-4) + 1e-6)  # beyond rounding, for equal rows
