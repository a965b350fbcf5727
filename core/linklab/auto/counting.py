"""How many clusters to offer when nobody has said."""

import numpy as np

from linklab.arrays import Floats, Ints, squared_distances
from linklab.auto.basis import Features
from linklab.cluster.cop import COPKMeans

COUNTS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30)
ROWS = 600


def natural_k(points: Floats, graph: Features) -> int:
    points = points[:ROWS]
    n_distinct = len(np.unique(points, axis=0))
    counts = [k for k in COUNTS if k <= min(n_distinct, len(points) // 3)]
    if not counts:
        return 1
    distances = np.sqrt(squared_distances(points, points))
    found = [COPKMeans(k, n_init=2, random_state=0).fit(points).labels_ for k in counts]
    return counts[int(np.argmax([silhouette(distances, labels) for labels in found]))]


def silhouette(distances: Floats, labels: Ints) -> float:
    sizes, rows = np.bincount(labels), np.arange(len(labels))
    totals = distances @ np.eye(len(sizes))[labels]
    within = totals[rows, labels] / np.maximum(sizes[labels] - 1, 1)
    totals[rows, labels] = np.inf
    between = (totals / sizes).min(axis=1)
    widths = (between - within) / (np.maximum(between, within) + 1e-300)
    return float(np.mean(widths * (sizes[labels] > 1)))


def cut(tree: Floats, k: int) -> Ints:
    """The k clusters that are left before the last k − 1 merges of a SciPy linkage."""
    n = len(tree) + 1
    parent = np.arange(2 * n - 1)
    parent[tree[: n - k, :2].astype(np.int64)] = np.arange(n, 2 * n - k)[:, None]
    while ((higher := parent[parent]) != parent).any():
        parent = higher
    return np.asarray(np.unique(parent[:n], return_inverse=True)[1], dtype=np.int64)
