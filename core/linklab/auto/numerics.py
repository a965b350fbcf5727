"""Small array routines that all of AutoCluster shares. None is compiled, so a run starts quickly."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linklab.arrays import Bools, Floats, Ints

Features = NDArray[np.float32]
Real = TypeVar("Real", np.float32, np.float64)

# Rows are handled in blocks of about this many values, which stay in the processor's cache.
BLOCK_CELLS = 200_000


def blocks(n_rows: int, width: int) -> Iterator[slice]:
    step = max(1, BLOCK_CELLS // width)
    return (slice(start, start + step) for start in range(0, n_rows, step))


def softmax(scores: NDArray[Real], axis: int = -1) -> NDArray[Real]:
    # The floor keeps the exponentials clear of denormal numbers, which are slow.
    odds = np.exp(np.maximum(scores - scores.max(axis=axis, keepdims=True), -30))
    return np.asarray(odds / odds.sum(axis=axis, keepdims=True))


def one_hot(labels: Ints, count: int) -> Features:
    return np.eye(count, dtype=np.float32)[labels]


def unit_rows(features: Features) -> Features:
    return np.asarray(features / (np.linalg.norm(features, axis=1, keepdims=True) + 1e-12))


def leads_of(scores: NDArray[Real]) -> NDArray[Real]:
    """By how much each row's largest score exceeds its next."""
    if scores.shape[1] < 2:
        return np.ones(len(scores), dtype=scores.dtype)
    second, first = np.sort(scores, axis=1)[:, -2:].T
    return np.asarray(first - second)


def wins(scores: Features, clusters: Ints) -> Bools:
    """Whether each row's score for that cluster is clear of all its others."""
    return np.asarray(
        (scores - 1e-3 * one_hot(clusters, scores.shape[1])).argmax(axis=1) == clusters
    )


def gaussian(a: NDArray[Real], b: NDArray[Real]) -> NDArray[Real]:
    """exp(−‖a − b‖²) between each row of `a` and each of `b`."""
    exponent = a @ (2 * b.T)
    exponent -= np.einsum("ij,ij->i", a, a)[:, None]
    exponent -= np.einsum("ij,ij->i", b, b)
    return np.asarray(np.exp(exponent.clip(-30, 0, out=exponent), out=exponent))


def nearest_of(points: Features, among: Features, count: int) -> tuple[Ints, Features]:
    """Each point's nearest rows of `among`, the nearest first, and the squared distances."""
    count = min(count, len(among))
    nearest = np.empty((len(points), count), dtype=np.int64)
    squares = np.empty((len(points), count), dtype=np.float32)
    # With a further column, one product gives a·b − ‖b‖²/2, which is largest for the nearest b.
    targets = np.vstack([among.T, -np.einsum("ij,ij->i", among, among) / 2])
    for block in blocks(len(points), len(among)):
        some = points[block]
        closeness = np.column_stack([some, np.ones(len(some), dtype=np.float32)]) @ targets
        for place in range(count):  # for so few, several times quicker than a partition
            nearest[block, place] = best = closeness.argmax(axis=1)
            closeness[np.arange(len(some)), best] = -np.inf
        gaps = among[nearest[block]] - some[:, None]
        squares[block] = np.einsum("ijk,ijk->ij", gaps, gaps)
    return nearest, squares


def ranks_of(X: Floats) -> Floats:
    """Within each column, from 1. Ties share their mean rank."""
    return pd.DataFrame(X).rank().to_numpy(copy=True)


def first_equal(hashes: NDArray[np.uint64]) -> Ints:
    """For each row, the first with the same values."""
    codes = pd.factorize(hashes)[0]
    return np.asarray(np.flatnonzero(~pd.Index(codes).duplicated())[codes], dtype=np.int64)
