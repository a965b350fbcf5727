"""Flat pictures of data with many columns."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints, safe_ratio

# Beyond this many rows and columns, a randomised SVD is the quicker way.
EXACT_SIDE = 400
MOST_DRAWN = 20_000


class Projection(NamedTuple):
    points: Floats
    variance_kept: float


def project(X: Floats, like: Floats | None = None) -> Projection:
    """The first two principal components, turned to resemble the picture `like` if given."""
    X = X - X.mean(axis=0)
    if min(X.shape) > EXACT_SIDE:
        from sklearn.utils.extmath import randomized_svd

        axes = randomized_svd(X, 2, n_iter=3, random_state=0)[2].T
    elif X.shape[1] <= len(X):
        axes = np.linalg.eigh(X.T @ X)[1][:, :-3:-1]
    else:
        axes = np.linalg.qr(X.T @ np.linalg.eigh(X @ X.T)[1][:, :-3:-1])[0]
    points = np.zeros((len(X), 2))
    points[:, : axes.shape[1]] = X @ (axes * np.where(axes.max(0) >= -axes.min(0), 1, -1))
    if like is not None:
        points = _turned(points, like)
    total = float(np.einsum("ij,ij->", X, X))
    return Projection(points, float((points**2).sum()) / total if total else 1.0)


def _turned(points: Floats, like: Floats) -> Floats:
    """Rotated or mirrored. Stretching can make another direction the longest, which must not turn it."""
    # At equal spreads, or the longest direction alone would decide.
    own, other = (safe_ratio(each, each.std(axis=0)) for each in (points, like))
    left, _, right = np.linalg.svd(own.T @ other)
    return np.asarray(points @ left @ right)


@lru_cache(maxsize=16)
def drawn_rows(n_rows: int, most: int = MOST_DRAWN) -> Ints:
    """Every row, or always the same sample of `most` of them. In order."""
    rows = np.arange(n_rows)
    if n_rows > most:
        rows = np.sort(np.random.default_rng(0).choice(n_rows, most, replace=False))
    rows.flags.writeable = False
    return rows


def rounded(points: Floats) -> list[list[float]]:
    """Each axis to six digits of its range: finer than any zoom needs, and short to send."""
    return [axis.round(6 - int(np.log10(np.ptp(axis) or 1))).tolist() for axis in points.T]
