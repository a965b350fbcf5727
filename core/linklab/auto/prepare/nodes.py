"""The rows on which everything is learned, called nodes, and how all other rows follow them.

A row's scores are a linear trend in its columns, plus what that trend misses at its nearest nodes.
So a row that equals a node gets that node's scores, and a click costs little for each further row.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from linklab.arrays import Floats, Ints
from linklab.auto.numerics import Features, nearest_of

# Several, so that the scores change smoothly between nodes.
FOLLOWED_NODES = 6


class Placed(NamedTuple):
    """Some rows, by their z-scores and by the nodes that they follow, the nearest first."""

    z_scores: Features
    nearest: NDArray[np.int16]
    weights: Features

    def take(self, rows: Ints | slice) -> "Placed":
        return Placed(self.z_scores[rows], self.nearest[rows], self.weights[rows])

    def mean_of(self, of_nodes: Features) -> Features:
        n_rows, width = self.nearest.shape
        starts = np.arange(n_rows + 1, dtype=np.int32) * width
        cells = self.weights.ravel(), self.nearest.ravel().astype(np.int32), starts
        return np.asarray(csr_array(cells, shape=(n_rows, len(of_nodes))) @ of_nodes)


class Surface(NamedTuple):
    """Scores for any row."""

    trend: Features
    missed: Features

    def at(self, rows: Placed) -> Features:
        scores = rows.mean_of(self.missed)
        scores += rows.z_scores @ self.trend
        return scores


class Nodes:
    """`points` are where nearness is measured."""

    def __init__(self, points: Floats, z_scores: Features) -> None:
        self.points, self.z_scores = points.astype(np.float32), z_scores
        exact = z_scores.astype(np.float64)
        # The ridge keeps the trend defined when columns repeat each other.
        gram = exact.T @ exact + np.eye(exact.shape[1])
        self._to_trend = np.linalg.solve(gram, exact.T).astype(np.float32)

    def __len__(self) -> int:
        return len(self.points)

    def place(self, points: Floats, z_scores: Features) -> Placed:
        nearest, squares = nearest_of(points.astype(np.float32), self.points, FOLLOWED_NODES)
        # Shepard's weights: all of the weight goes to a node at no distance.
        weights = ((squares.min(axis=1, keepdims=True) + 1e-20) / (squares + 1e-20)) ** 2
        weights /= weights.sum(axis=1, keepdims=True)
        return Placed(z_scores, nearest.astype(np.int16), weights)

    def surface(self, scores: Features) -> Surface:
        """Through the nodes' scores."""
        trend = self._to_trend @ (scores - scores.mean(axis=0))
        return Surface(trend, np.ascontiguousarray(scores - self.z_scores @ trend))
