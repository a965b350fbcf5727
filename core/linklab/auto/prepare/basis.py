"""Four scalings of the data, and the features on which every clustering is then a linear function."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import pdist

from linklab.arrays import Bools, Floats, varying_columns
from linklab.attributes import Attributes
from linklab.auto.numerics import Features, gaussian
from linklab.auto.prepare.columns import Columns

# Each scaling, with how freely pairs may bend a clustering along it: the prior variance of a score.
SCALINGS = {"standardised": 4.0, "ranked": 4.0, "0-to-1": 0.3, "unscaled": 0.3}
# The same for a Gaussian kernel on the z-scores, and for one on the ranks.
CURVED = 6.0
# The sample rows that stand for such a kernel.
LANDMARKS = 150
# A table of over twice as many columns is cut to this many principal components.
COMPONENTS = 40
# From this many on, the columns are likely to be pixels, word counts or an embedding.
MANY_COLUMNS = 50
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
            percentiles = np.percentile(sample, np.arange(101), axis=0)
            self._knots = [_rank_knots(column) for column in percentiles.T]
        sample = self._ranked(sample)
        unit = _units(name, sample, attributes)[attributes.of_column]
        self._origin = sample.mean(axis=0)
        self._map = weights[attributes.of_column] / np.where(varying_columns(sample), unit, np.inf)
        points = (sample - self._origin) * self._map
        if points.shape[1] > 2 * components:
            from sklearn.utils.extmath import randomized_svd

            count = min(components, len(points))
            axes = randomized_svd(points, count, n_iter=2, random_state=0)[2].T
            self._map, points = self._map[:, None] * axes, points @ axes
        self._map /= np.sqrt((points**2).sum(axis=1).mean()) or 1

    def __call__(self, X: Floats) -> Floats:
        centred = self._ranked(X) - self._origin
        points = centred * self._map if self._map.ndim == 1 else centred @ self._map
        return np.asarray(points.clip(-100, 100))  # a wild outlier would swamp float32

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
    if name == "near" and len(units) >= MANY_COLUMNS:
        # Many columns of like spread share a unit, as pixels do. Z-scores would blow up the quiet ones.
        usual, large = np.quantile(units, [0.5, 0.9])
        if large < 2 * usual:
            return np.asarray(np.maximum(units, large))
    return np.asarray(units)


def _rank_knots(quantiles: Floats) -> tuple[Floats, Floats]:
    """Each distinct value with its mid-rank."""
    first = np.flatnonzero(np.diff(quantiles, prepend=-np.inf) > 0)
    return quantiles[first], (first + np.append(first[1:], len(quantiles))) / 2


class _Curves(NamedTuple):
    """Nyström features of a Gaussian kernel."""

    scale: float
    landmarks: Floats
    root: Floats

    @classmethod
    def through(cls, landmarks: Floats) -> "_Curves":
        gaps = pdist(landmarks, "sqeuclidean")
        scale = float(0.6 * np.median(gaps[gaps > 0])) ** -0.5 if gaps.any() else 1.0
        values, axes = np.linalg.eigh(gaussian(scale * landmarks, scale * landmarks))
        kept = values > 1e-3
        return cls(scale, scale * landmarks, axes[:, kept] * np.sqrt(CURVED / values[kept]))

    def at(self, points: Floats) -> Floats:
        return gaussian(self.scale * points, self.landmarks) @ self.root


class Basis:
    """Attributes that look like noise are lightened, but not in what the answers may learn from."""

    def __init__(
        self,
        sample: Floats,
        columns: Columns,
    ) -> None:
        def scaling(name: str, factors: Floats | Bools, components: int = COMPONENTS) -> Scaling:
            shares = 1 if name == "unscaled" else columns.shares
            weights = columns.weights * shares * factors
            return Scaling(name, sample, columns.attributes, weights, components)

        self.scalings = self.unguided = {name: scaling(name, columns.is_own) for name in SCALINGS}
        if np.ptp(columns.unguided) > 0:
            self.unguided = {name: scaling(name, columns.unguided) for name in SCALINGS}
        # It keeps more components, since small ones tell near rows apart.
        self.near = scaling("near", columns.related * columns.is_own, 5 * COMPONENTS)
        self._curves = {
            name: _Curves.through(self.scalings[name](sample[:LANDMARKS]))
            for name in ("standardised", "ranked")
        }

    def z_scores(self, X: Floats) -> Features:
        return self.scalings["standardised"](X).astype(np.float32)

    def columns(self, X: Floats) -> Features:
        return np.hstack([self.z_scores(X), self.scalings["ranked"](X)], dtype=np.float32)

    def features(self, X: Floats, graph: Features) -> Features:
        """A constant, the graph's smoothest features, the scaled rows, and their curves."""
        parts: list[Floats | Features] = [np.ones((len(X), 1)), graph[:, :60]]
        for name, variance in SCALINGS.items():
            points = self.scalings[name](X)
            parts.append(points * variance**0.5)
            if name in self._curves:
                parts.append(self._curves[name].at(points))
        return np.hstack(parts, dtype=np.float32)
