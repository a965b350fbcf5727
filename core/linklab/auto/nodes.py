"""The rows on which everything is learned, called nodes, and how all other rows follow them.

A row's scores are a linear trend in its columns, plus what that trend misses at its nearest nodes.
So a row that equals a node gets that node's scores, and a click costs little for each further row.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linklab.arrays import Floats, Ints
from linklab.auto.basis import Features
from linklab.auto.bending import softmax
from linklab.auto.kernels import add_from_nodes, find_largest

# Several, so that the scores change smoothly between nodes.
FOLLOWED_NODES = 6
# Rows are handled in blocks of about this many values, which bounds the memory.
BLOCK_CELLS = 500_000
# Keeps the trend defined when columns repeat each other.
TREND_RIDGE = 1.0


class Placed(NamedTuple):
    """Some rows, by their columns and by the nodes that they follow."""

    columns: Features
    nearest: NDArray[np.int16]
    """There are at most ALL_NODES nodes."""
    weights: Features

    def take(self, rows: Ints) -> "Placed":
        return Placed(self.columns[rows], self.nearest[rows], self.weights[rows])

    def mean_of(self, of_nodes: Features) -> Features:
        return np.asarray(np.einsum("ij,ijk->ik", self.weights, of_nodes[self.nearest]))


class Nodes:
    """`points` are where nearness is measured, and `columns` are what the trend is linear in."""

    def __init__(self, points: Floats, columns: Features) -> None:
        self.points, self.columns = points.astype(np.float32), columns
        exact = columns.astype(np.float64)
        gram = exact.T @ exact + TREND_RIDGE * np.eye(exact.shape[1])
        self._to_trend = np.linalg.solve(gram, exact.T).astype(np.float32)

    def __len__(self) -> int:
        return len(self.points)

    def place(self, points: Floats, columns: Features) -> Placed:
        nearest, squares = nearest_of(points.astype(np.float32), self.points, FOLLOWED_NODES)
        # Shepard's weights: all of the weight goes to a node at no distance.
        weights = ((squares.min(axis=1, keepdims=True) + 1e-20) / (squares + 1e-20)) ** 2
        weights /= weights.sum(axis=1, keepdims=True)
        return Placed(columns, nearest.astype(np.int16), weights)

    def memberships(self, scores: Features, rows: Placed) -> Features:
        """(rows, clusters), from the logarithms of the nodes' memberships."""
        trend, missed = self._split(scores)
        result = np.empty((len(rows.columns), scores.shape[1]), dtype=np.float32)
        ones = np.ones(scores.shape[1], dtype=np.float32)
        step = max(1, BLOCK_CELLS // 8 // scores.shape[1])  # a block stays in the cache
        for start in range(0, len(result), step):
            block = slice(start, start + step)
            odds = np.matmul(rows.columns[block], trend, out=result[block])
            add_from_nodes(rows.nearest[block], rows.weights[block], missed, odds)
            np.exp(odds, out=odds)
            odds /= (odds @ ones)[:, None]
        return result

    def exact_memberships(self, scores: Features, rows: Placed) -> Floats:
        """In double precision, since in single the last digits depend on the order of the rows."""
        trend, missed = self._split(scores)
        result: Floats = rows.columns.astype(np.float64) @ trend
        for nodes, weights in zip(rows.nearest.T, rows.weights.T, strict=True):
            result += weights[:, None] * missed[nodes]
        return softmax(result.T).T

    def _split(self, scores: Features) -> tuple[Features, Features]:
        """The trend's weights, and what it misses at each node."""
        trend = self._to_trend @ (scores - scores.mean(axis=0))
        return trend, np.ascontiguousarray(scores - self.columns @ trend)


def nearest_of(points: Features, among: Features, count: int) -> tuple[Ints, Features]:
    """Each point's nearest rows of `among`, the nearest first, and the squared distances."""
    count = min(count, len(among))
    nearest = np.empty((len(points), count), dtype=np.int64)
    squares = np.empty((len(points), count), dtype=np.float32)
    # With a further column, one product gives a·b − ‖b‖²/2, which is largest for the nearest b.
    targets = np.vstack([among.T, -np.einsum("ij,ij->i", among, among) / 2])
    step = max(1, BLOCK_CELLS // max(len(among), count * among.shape[1]))
    for start in range(0, len(points), step):
        block = slice(start, start + step)
        some = points[block]
        closeness = np.column_stack([some, np.ones(len(some), dtype=np.float32)]) @ targets
        find_largest(closeness, nearest[block], np.empty(count, dtype=np.float32))
        gaps = among[nearest[block]] - some[:, None]
        squares[block] = np.einsum("ijk,ijk->ij", gaps, gaps)
    return nearest, squares


def leads_of(memberships: Features) -> Features:
    """By how much each row's largest membership exceeds its next."""
    if memberships.shape[1] < 2:
        return memberships[:, 0]
    best = np.empty((len(memberships), 2), dtype=np.int64)
    find_largest(np.ascontiguousarray(memberships), best, np.empty(2, dtype=np.float32))
    first, second = np.take_along_axis(memberships, best, axis=1).T
    return np.asarray(first - second)


def first_equal_rows(X: Floats) -> Ints:
    """For each row, the first row with the same values."""
    multipliers = np.random.default_rng(0).integers(2**63, size=X.shape[1], dtype=np.uint64)
    keys = np.empty(len(X), dtype=np.uint64)
    step = max(1, BLOCK_CELLS // X.shape[1])
    for start in range(0, len(X), step):
        bits = np.add(X[start : start + step], 0.0, order="C").view(np.uint64)  # −0 becomes 0
        # Round numbers differ only in their high bits, which a product alone would push out.
        bits ^= bits >> np.uint64(32)
        bits *= multipliers | np.uint64(1)
        bits ^= bits >> np.uint64(29)
        keys[start : start + step] = bits.sum(axis=1)
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return np.asarray(first[inverse], dtype=np.int64)
