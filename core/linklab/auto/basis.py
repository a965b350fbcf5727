"""Four scalings of the data, and the features on which every clustering is then a linear function."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import pdist

from linklab.arrays import Floats, squared_distances, varying_columns
from linklab.attributes import Attributes

Features = NDArray[np.float32]

SCALINGS = ("standardised", "ranked", "0-to-1", "unscaled")
COMPONENTS = 40
LANDMARKS = 150
QUANTILES = 101
BLOCK_CELLS = 2_000_000
# How freely the pairs may bend a clustering: the prior variance of a score, per block of features.
LINEAR = {"standardised": 4.0, "ranked": 4.0, "0-to-1": 0.3, "unscaled": 0.3}
CURVED = {"standardised": 6.0, "ranked": 6.0}
OFFSET = 1.0
# A wild outlier is drawn in to this many typical lengths, or it would swamp float32.
FARTHEST = 100
# The kernel's width, as a multiple of the median squared distance.
WIDTH = 0.6


class Scaling:
    """One scaling, as principal components if the columns are many. Its mean squared length is 1."""

    def __init__(self, name: str, sample: Floats, attributes: Attributes, weights: Floats) -> None:
        self._knots = None
        if name == "ranked":
            self._knots = [
                _rank_knots(column)
                for column in np.quantile(sample, np.linspace(0, 1, QUANTILES), axis=0).T
            ]
        sample = self._ranked(sample)
        squares = np.ptp(sample, axis=0) ** 2 if name == "0-to-1" else sample.var(axis=0)
        unit = (
            np.ones(len(weights))
            if name == "unscaled"
            else np.sqrt(attributes.total(squares))[attributes.of_column]
        )
        self._origin = sample.mean(axis=0)
        self._map = weights / np.where(varying_columns(sample), unit, np.inf)
        points = (sample - self._origin) * self._map
        if points.shape[1] > 2 * COMPONENTS:
            from sklearn.utils.extmath import randomized_svd

            axes = randomized_svd(points, min(COMPONENTS, len(points)), n_iter=2, random_state=0)[
                2
            ].T
            self._map, points = self._map[:, None] * axes, points @ axes
        self._map /= np.sqrt((points**2).sum(axis=1).mean()) or 1

    def __call__(self, X: Floats) -> Floats:
        centred = self._ranked(X) - self._origin
        return np.asarray(centred * self._map if self._map.ndim == 1 else centred @ self._map)

    def _ranked(self, X: Floats) -> Floats:
        if self._knots is None:
            return X
        return np.array(
            [np.interp(column, *knots) for column, knots in zip(X.T, self._knots, strict=True)]
        ).T


def _rank_knots(quantiles: Floats) -> tuple[Floats, Floats]:
    """Each distinct value with its mid-rank."""
    first = np.flatnonzero(np.diff(quantiles, prepend=-np.inf) > 0)
    return quantiles[first], (first + np.append(first[1:], len(quantiles))) / 2


class Basis:
    """The scaled rows themselves, and Nyström features of a Gaussian kernel on some of them."""

    def __init__(self, sample: Floats, attributes: Attributes, weights: Floats) -> None:
        self._scalings = {name: Scaling(name, sample, attributes, weights) for name in SCALINGS}
        self.sample = self._scaled(sample)
        """The sample under each scaling."""
        self._kernels = {}
        for name in CURVED:
            landmarks = self.sample[name][:LANDMARKS]
            gaps = pdist(landmarks, "sqeuclidean")
            width = WIDTH * np.median(gaps[gaps > 0]) if gaps.any() else 1.0
            values, axes = np.linalg.eigh(_kernel(landmarks, landmarks, width))
            kept = values > 1e-3
            self._kernels[name] = (
                landmarks,
                width,
                axes[:, kept] * np.sqrt(CURVED[name] / values[kept]),
            )

    def __call__(self, X: Floats) -> Features:
        step = max(1, BLOCK_CELLS // max(X.shape[1], LANDMARKS))
        features = np.empty((len(X), self.width), dtype=np.float32)
        for start in range(0, len(X), step):
            features[start : start + step] = self.features(self._scaled(X[start : start + step]))
        return features

    @cached_property
    def width(self) -> int:
        return int(self.features({name: rows[:1] for name, rows in self.sample.items()}).shape[1])

    def _scaled(self, X: Floats) -> dict[str, Floats]:
        return {name: scaling(X) for name, scaling in self._scalings.items()}

    def features(self, scaled: dict[str, Floats]) -> Features:
        blocks = [np.full((len(scaled[SCALINGS[0]]), 1), OFFSET**0.5)]
        for name, points in scaled.items():
            blocks.append(points.clip(-FARTHEST, FARTHEST) * LINEAR[name] ** 0.5)
            if name in self._kernels:
                landmarks, width, root = self._kernels[name]
                blocks.append(_kernel(points, landmarks, width) @ root)
        return np.hstack(blocks, dtype=np.float32)


def _kernel(A: Floats, B: Floats, width: float) -> Floats:
    return np.asarray(np.exp(-np.minimum(squared_distances(A, B) / width, 50)))
