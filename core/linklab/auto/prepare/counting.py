"""How many clusters to offer when nobody has said: the k-means with the best silhouette."""

import numpy as np

from linklab.arrays import Floats, Ints, squared_distances
from linklab.auto.prepare.clusterers import k_means_labels

COUNTS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30)
# The silhouette needs every distance, so it is taken on a sample.
ROWS = 600
# Without clusters the silhouette creeps up with k, the faster the fewer the rows. So k stays below
# this multiple of √rows, and the silhouette is divided by k to this power.
MOST_PER_ROOT, THRIFT = 1.25, 0.06


def natural_k(points: Floats) -> int:
    points = points[:ROWS]
    n_distinct = len(np.unique(points, axis=0))
    most = min(n_distinct, len(points) // 2, MOST_PER_ROOT * len(points) ** 0.5)
    counts = [k for k in COUNTS if k <= most]
    if not counts:
        return 1
    distances = np.sqrt(squared_distances(points, points))

    def merit(k: int) -> float:
        labels = k_means_labels(points, k, n_starts=2, seed=0)
        return float(silhouette(distances, labels) / k**THRIFT)

    return max(counts, key=merit)


def silhouette(distances: Floats, labels: Ints) -> float:
    sizes, rows = np.bincount(labels), np.arange(len(labels))
    totals = distances @ np.eye(len(sizes))[labels]
    within = totals[rows, labels] / np.maximum(sizes[labels] - 1, 1)
    totals[rows, labels] = np.inf
    between = (totals[:, sizes > 0] / sizes[sizes > 0]).min(axis=1)
    widths = (between - within) / (np.maximum(between, within) + 1e-300)
    widths[sizes[labels] == 1] = 0
    return float(widths.mean())
