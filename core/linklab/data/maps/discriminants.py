"""The flat picture that parts given clusters best, and a measure of how well a picture parts them."""

import numpy as np
from scipy.special import erf

from linklab.arrays import (
    Floats,
    Ints,
    cluster_means,
    safe_ratio,
    squared_distances,
    varying_columns,
)

MOST_COMPONENTS = 60
# With as many directions as rows, any labels at all could be drawn apart.
ROWS_A_COMPONENT = 8
# Added to the spread within clusters, or a category that decides them would make each one dot.
LEAST_SPREAD = 0.05
NEIGHBOURS = 3
TILTS = 12


def whitening(X: Floats) -> Floats:
    """(features, components): the main directions of the rows, each at unit spread, the largest first."""
    scale = safe_ratio(varying_columns(X).astype(np.float64), X.std(axis=0))
    Z = (X - X.mean(axis=0)) * scale
    most = min(MOST_COMPONENTS, max(2, len(X) // ROWS_A_COMPONENT))
    span = np.eye(X.shape[1]) if X.shape[1] <= 2 * most else _main_span(Z, 2 * most)
    within_span = Z @ span
    variances, axes = np.linalg.eigh(within_span.T @ within_span / len(X))
    kept = np.flatnonzero(variances > 1e-9)[::-1][:most]
    return np.asarray(scale[:, None] * (span @ axes[:, kept]) / np.sqrt(variances[kept]))


def _main_span(Z: Floats, width: int) -> Floats:
    """Two steps of subspace iteration, which is far quicker than an SVD of thousands of pixels."""
    span = np.random.default_rng(0).normal(size=(Z.shape[1], width))
    for _ in range(2):
        span = np.linalg.qr(Z.T @ (Z @ span))[0]
    return span


def discriminants(Z: Floats, labels: Ints) -> Floats:
    """(components, 2), for rows that are centred and whitened.

    These are Fisher's directions, but two clusters count for less the farther apart they are.
    Otherwise one remote cluster would take an axis, and leave the near ones on top of each other.
    """
    width = Z.shape[1]
    found = np.zeros((width, 2))
    if not width:
        return found
    labels = np.unique(labels, return_inverse=True)[1]
    shares, means = np.bincount(labels) / len(labels), cluster_means(Z, labels)
    spreads, axes = np.linalg.eigh(np.eye(width) - (means.T * shares) @ means)
    to_round = (axes / np.sqrt(spreads.clip(0) + LEAST_SPREAD)) @ axes.T
    means = means @ to_round
    apart = np.linalg.norm(means[:, None] - means, axis=2)
    weights = np.outer(shares, shares) * safe_ratio(erf(apart / 8**0.5), apart**2)
    between = means.T @ _pulls(weights, means)
    # Two clusters need one direction. The other is then the main one of what is left.
    between += np.diag(1e-7 / np.arange(1, width + 1) ** 2)
    plane = np.linalg.eigh(between)[1][:, :-3:-1]
    if len(means) > 3:  # three means lie in that plane already
        plane = _tilted(plane, means, shares)
    best = to_round @ plane
    found[:, : best.shape[1]] = best * np.where(best.max(0) >= -best.min(0), 1, -1)
    return found


def _pulls(weights: Floats, means: Floats) -> Floats:
    """For each mean, the weighted sum of its differences from the others."""
    return np.asarray(weights.sum(axis=1)[:, None] * means - weights @ means)


def _tilted(plane: Floats, means: Floats, shares: Floats) -> Floats:
    """Steps away from the planes in which two clusters that are far apart happen to cover each other."""

    def crowding(plane: Floats) -> Floats:
        flat = means @ plane
        return np.asarray(1 / (1 + squared_distances(flat, flat) / 4))

    sizes, step, now = np.outer(shares, shares), 0.3, crowding(plane)
    for _ in range(TILTS):
        slope = means.T @ _pulls(sizes * now**2, means @ plane)
        slope -= plane @ (plane.T @ slope)
        tried = np.linalg.qr(plane + step * slope / (np.linalg.norm(slope) or 1))[0]
        then = crowding(tried)
        if (sizes * then).sum() < (sizes * now).sum():
            plane, now = tried, then
        else:
            step /= 2
    return plane


def turn_towards(points: Floats, like: Floats) -> Floats:
    """The (2, 2) rotation or reflection under which centred `points` most resemble `like`."""
    left, _, right = np.linalg.svd(points.T @ like)
    return np.asarray(left @ right)


def neighbours_in(points: Floats) -> Ints:
    """Each point's nearest others, with both axes stretched to fill the plot."""
    from scipy.spatial import KDTree

    filling = points / np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), 1)
    ranks = list(range(2, min(NEIGHBOURS + 1, len(points)) + 1))
    return np.asarray(KDTree(filling).query(filling, ranks)[1])


def apartness(neighbours: Ints, labels: Ints) -> float:
    """The share of the points' neighbours that are in their own cluster."""
    return float((labels[neighbours] == labels[:, None]).mean())
