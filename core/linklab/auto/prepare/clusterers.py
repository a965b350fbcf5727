"""K-means, Gaussian mixtures and cuts of a tree, for the many small fits that the committee needs.

They agree with scikit-learn's, whose cost for each call would be most of the time here.
"""

from typing import Literal

import numpy as np

from linklab.arrays import Floats, Ints, as_codes, cluster_means, squared_distances
from linklab.auto.numerics import softmax

Covariance = Literal["tied", "diag", "full"]

# Added to each variance, as a share of the usual one, so that no cluster collapses to a point.
WIDENING = 0.01
ROUNDING = 1 / 12
# Between inertias that are closer than this, only the seed would choose.
CLEARLY_LESS = 0.99


def k_means_labels(
    points: Floats, k: int, n_starts: int, seed: int, settled: Ints | None = None
) -> Ints:
    """The best of several runs of Lloyd's algorithm. `settled` clusters stay unless clearly beaten."""
    rng = np.random.default_rng(seed)
    runs = [_lloyd(points, _spread_centres(points, k, rng)) for _ in range(n_starts)]
    if settled is not None:
        inertia, labels = _lloyd(points, cluster_means(points, as_codes(settled)))
        runs.append((CLEARLY_LESS * inertia, labels))
    return min(runs, key=lambda run: run[0])[1]


def refined(points: Floats, labels: Ints) -> Ints:
    """Lloyd's algorithm from these clusters."""
    return _lloyd(points, cluster_means(points, labels))[1]


def _spread_centres(points: Floats, k: int, rng: np.random.Generator) -> Floats:
    """Greedy k-means++."""
    chosen = [int(rng.integers(len(points)))]
    squares = squared_distances(points[chosen], points)[0]
    for _ in range(k - 1):
        draws = rng.random(2 + int(np.log(k))) * squares.sum()
        tried = np.searchsorted(squares.cumsum(), draws).clip(max=len(points) - 1)
        left = np.minimum(squares, squared_distances(points[tried], points))
        best = left.sum(axis=1).argmin()
        chosen.append(tried[best])
        squares = left[best]
    return points[chosen]


def _lloyd(points: Floats, centres: Floats, most_steps: int = 50) -> tuple[float, Ints]:
    """The inertia, and the labels."""
    labels = np.full(len(points), -1)
    for _ in range(most_steps):
        closeness = points @ centres.T - (centres**2).sum(axis=1) / 2
        labels, before = closeness.argmax(axis=1), labels
        if np.array_equal(labels, before):
            break
        members = (labels == np.arange(len(centres))[:, None]).astype(np.float64)
        sizes = members.sum(axis=1, keepdims=True)
        centres = np.where(sizes > 0, members @ points / np.maximum(sizes, 1), centres)
    return float(((points - centres[labels]) ** 2).sum()), labels


def tree_labels(tree: Floats, k: int) -> Ints:
    """The k clusters that are left before the last k − 1 merges of a SciPy linkage."""
    n = len(tree) + 1
    parent = np.arange(2 * n - 1)
    parent[tree[: n - k, :2].astype(np.int64)] = np.arange(n, 2 * n - k)[:, None]
    while ((higher := parent[parent]) != parent).any():
        parent = higher
    return np.asarray(np.unique(parent[:n], return_inverse=True)[1], dtype=np.int64)


def mixture_labels(
    points: Floats,
    start: Ints,
    covariance: Covariance,
    tolerance: float = 1e-3,
    most_steps: int = 30,
) -> Ints:
    """Refines the clusters `start`. The points are centred, with a mean squared length of 1."""
    columns = np.ascontiguousarray(points.T)
    shares = np.eye(start.max() + 1)[:, start]
    # A value that was rounded to a step, such as a count or a yes, stands for all within half a step.
    gaps = np.diff(np.sort(columns, axis=1), axis=1)
    steps = np.where(gaps > 1e-6, gaps, np.inf).min(axis=1, initial=np.inf)
    widening = WIDENING / len(columns) + np.where(np.isfinite(steps), steps, 0) ** 2 * ROUNDING
    before = -np.inf
    for _ in range(most_steps):
        densities = _log_densities(columns, shares, covariance, widening)
        shares = softmax(densities, axis=0)
        likelihood = np.mean(densities.max(axis=0) - np.log(shares.max(axis=0)))
        if abs(likelihood - before) < tolerance:
            break
        before = likelihood
    return np.asarray(_log_densities(columns, shares, covariance, widening).argmax(axis=0))


def _log_densities(
    columns: Floats, shares: Floats, covariance: Covariance, widening: Floats
) -> Floats:
    """(clusters, rows), up to a constant, under the Gaussians that fit these shares best."""
    sizes = shares.sum(axis=1, keepdims=True) + 1e-15
    means = shares @ columns.T / sizes
    if covariance == "diag":
        squares = columns**2
        variances = shares @ squares.T / sizes - means**2 + widening
        distances = (1 / variances) @ squares - 2 * (means / variances) @ columns
        distances += (means**2 / variances + np.log(variances)).sum(axis=1, keepdims=True)
    elif covariance == "tied":
        scatter = (columns @ columns.T - (sizes * means).T @ means) / sizes.sum()
        whiten = _whitening(scatter, widening)
        centres, whitened = means @ whiten.T, whiten @ columns
        distances = (centres**2).sum(axis=1, keepdims=True) - 2 * centres @ whitened
        distances += (whitened**2).sum(axis=0) - 2 * np.log(whiten.diagonal()).sum()
    else:
        distances = np.empty_like(shares)
        for cluster, mean in enumerate(means):
            gaps = columns - mean[:, None]
            whiten = _whitening((gaps * shares[cluster]) @ gaps.T / sizes[cluster], widening)
            whitened = whiten @ gaps
            distances[cluster] = np.einsum("ij,ij->j", whitened, whitened)
            distances[cluster] -= 2 * np.log(whiten.diagonal()).sum()
    return np.asarray(np.log(sizes) - distances / 2)


def _whitening(scatter: Floats, widening: Floats) -> Floats:
    return np.linalg.inv(np.linalg.cholesky(scatter + np.diag(widening)))
