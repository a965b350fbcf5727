"""Rows that stand for a group in a fit, where she gave it a cluster and not just examples."""

import numpy as np

from linklab.arrays import Floats, Ints, cheapest, squared_distances

# A cluster's extent is stood for by up to this many rows, found in a sample of it.
SPREAD_ROWS = 8
SAMPLE_ROWS = 1000


def typical_rows(rows: Ints, X: Floats, most: int) -> list[int]:
    """Those nearest to the centres of a k-means of these rows."""
    from scipy.cluster.vq import kmeans

    rows = np.random.default_rng(0).permutation(rows)[:SAMPLE_ROWS]
    points = X[rows] - X[rows[0]]
    centres = kmeans(points, min(most, 1 + len(rows) // 5), iter=1, rng=0)[0]
    return list(np.unique(rows[cheapest(squared_distances(centres, points))]).tolist())
