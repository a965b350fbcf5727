"""Four scalings of the data, and the features on which every clustering is then a linear function."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import pdist

from linklab.arrays import Bools, Floats, squared_distances, varying_columns
from linklab.attributes import Attributes

Features = NDArray[np.float32]

SCALINGS = ("standardised", "ranked", "0-to-1", "unscaled")
# A table of over twice as many columns is cut to this many principal components.
COMPONENTS = 40
# The sample rows that stand for the Gaussian kernel, and the knots that stand for the ranks.
LANDMARKS, QUANTILES = 150, 101
# The scaling in which neighbours are sought. It keeps more components, since small ones tell near rows apart.
NEAR, NEAR_COMPONENTS = "near", 200
# From this many on, the columns are likely to be pixels, word counts or an embedding.
MANY_COLUMNS = 50
# Only the graph's smoothest features are bent, since each costs time for every member.
GRAPH_FEATURES = 60
# How freely the pairs may bend a clustering: the prior variance of a score, per block of features.
LINEAR = {"standardised": 4.0, "ranked": 4.0, "0-to-1": 0.3, "unscaled": 0.3}
CURVED = {"standardised": 6.0, "ranked": 6.0}
GRAPH, OFFSET = 1.0, 1.0
# A wild outlier is drawn in to this many typical lengths, or it would swamp float32.
FARTHEST = 100
# The kernel's width, as a multiple of the median squared distance.
WIDTH = 0.6
# Among more columns than this, no single one's skew matters, and ranking each would take seconds.
MOST_RANKED = 5000


class Scaling:
    """One scaling, as principal components if the columns are many. Its mean squared length is 1."""

    def __init__(
        self,
        name: str,
        sample: Floats,
        attributes: Attributes,
        weights: Floats,
        components: int = COMPONENTS,
    ) -> None:
        self._knots = None
        if name == "ranked" and sample.shape[1] <= MOST_RANKED:
            self._knots = [
                _rank_knots(column)
                for column in np.quantile(sample, np.linspace(0, 1, QUANTILES), axis=0).T
            ]
        sample = self._ranked(sample)
        unit = _units(name, sample, attributes)[attributes.of_column]
        self._origin = sample.mean(axis=0)
        self._map = weights / np.where(varying_columns(sample), unit, np.inf)
        points = (sample - self._origin) * self._map
        if points.shape[1] > 2 * components:
            from sklearn.utils.extmath import randomized_svd

            count = min(components, len(points))
            axes = randomized_svd(points, count, n_iter=2, random_state=0)[2].T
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


def _units(name: str, sample: Floats, attributes: Attributes) -> Floats:
    if name == "unscaled":
        return np.ones(len(attributes))
    squares = np.ptp(sample, axis=0) ** 2 if name == "0-to-1" else sample.var(axis=0)
    units = np.sqrt(attributes.total(squares))
    if name == NEAR and len(units) >= MANY_COLUMNS:
        # Many columns of like spread share a unit, as pixels do. Z-scores would blow up the quiet ones.
        usual, large = np.quantile(units, [0.5, 0.9])
        if large < 2 * usual:
            return np.asarray(np.maximum(units, large))
    return np.asarray(units)


def _rank_knots(quantiles: Floats) -> tuple[Floats, Floats]:
    """Each distinct value with its mid-rank."""
    first = np.flatnonzero(np.diff(quantiles, prepend=-np.inf) > 0)
    return quantiles[first], (first + np.append(first[1:], len(quantiles))) / 2


class Basis:
    """The scaled rows themselves, Nyström features of a Gaussian kernel, and the graph's features.

    `weights` are the person's preferences. `related` lightens the attributes that look like noise:
    in the graph all of them, and in the unguided clusterings the categories, whose levels would
    otherwise make perfect clusters.
    """

    def __init__(
        self,
        sample: Floats,
        attributes: Attributes,
        weights: Floats,
        related: Floats,
        is_category: Bools,
    ) -> None:
        def scaling(name: str, factors: Floats) -> Scaling:
            return Scaling(name, sample, attributes, (weights * factors)[attributes.of_column])

        self._scalings = {name: scaling(name, np.ones(len(weights))) for name in SCALINGS}
        near_weights = (weights * related)[attributes.of_column]
        self._near = Scaling(NEAR, sample, attributes, near_weights, NEAR_COMPONENTS)
        self._unguided = self._scalings
        if np.ptp(factors := np.where(is_category, related, 1)) > 0:
            self._unguided = {name: scaling(name, factors) for name in SCALINGS}
        self._kernels = {}
        for name in CURVED:
            landmarks = self._scalings[name](sample[:LANDMARKS])
            gaps = pdist(landmarks, "sqeuclidean")
            width = WIDTH * np.median(gaps[gaps > 0]) if gaps.any() else 1.0
            values, axes = np.linalg.eigh(_kernel(landmarks, landmarks, width))
            kept = values > 1e-3
            root = axes[:, kept] * np.sqrt(CURVED[name] / values[kept])
            self._kernels[name] = landmarks, width, root

    def scaled(self, X: Floats) -> dict[str, Floats]:
        """What the unguided clusterings are made from."""
        return {name: scaling(X) for name, scaling in self._unguided.items()}

    def position(self, X: Floats) -> tuple[Floats, Features]:
        """The points among which neighbours are sought, and the columns as z-scores and as ranks."""
        both = np.hstack([self._scalings[name](X) for name in CURVED])
        columns = both.clip(-FARTHEST, FARTHEST).astype(np.float32)
        return self._near(X).clip(-FARTHEST, FARTHEST), columns

    def features(self, X: Floats, graph: Features) -> Features:
        blocks = [np.full((len(X), 1), OFFSET**0.5), graph[:, :GRAPH_FEATURES] * GRAPH**0.5]
        for name, scaling in self._scalings.items():
            points = scaling(X)
            blocks.append(points.clip(-FARTHEST, FARTHEST) * LINEAR[name] ** 0.5)
            if name in self._kernels:
                landmarks, width, root = self._kernels[name]
                blocks.append(_kernel(points, landmarks, width) @ root)
        return np.hstack(blocks, dtype=np.float32)


def _kernel(A: Floats, B: Floats, width: float) -> Floats:
    return np.asarray(np.exp(-np.minimum(squared_distances(A, B) / width, 50)))
