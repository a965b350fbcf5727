"""Informativeness against the best partition there is (Davidson, Wagstaff and Basu, Def. 3)."""

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Floats, Ints, Seed, as_matrix, check_cluster_count
from linklab.cluster.cop import COPKMeans
from linklab.cluster.kernels.subsets import cheapest_split
from linklab.guidance.checks import PairsLike, check_positions
from linklab.measures.informativeness import informativeness

# The exact search takes about k · 3ⁿ / 2 steps.
EXACT_ROWS = 14


def ideal_informativeness(
    X: ArrayLike,
    n_clusters: int,
    must_link: PairsLike = None,
    cannot_link: PairsLike = None,
    *,
    n_init: int = 100,
    random_state: Seed = 0,
) -> float:
    """Def. 3: informativeness against the partition with the least sum of squares.

    Exact for up to 14 rows. Beyond that, the best of `n_init` k-means runs stands in for it.
    """
    check_positions(X, must_link, cannot_link)
    matrix = as_matrix(X)
    check_cluster_count(n_clusters, len(matrix))
    if len(matrix) <= EXACT_ROWS:
        labels = best_partition(matrix, n_clusters)
    else:
        labels = COPKMeans(n_clusters, n_init=n_init, random_state=random_state).fit(matrix).labels_
    return informativeness(labels, must_link, cannot_link)


def best_partition(X: Floats, n_clusters: int) -> Ints:
    """The k-means optimum of a few rows, by dynamic programming over subsets (as bit masks)."""
    X = X - X.mean(axis=0)
    holds = (np.arange(2 ** len(X))[:, None] >> np.arange(len(X))) & 1
    gram = X @ X.T
    sizes = np.maximum(holds.sum(axis=1), 1)
    squares = holds @ np.diag(gram) - ((holds @ gram) * holds).sum(axis=1) / sizes
    parts = np.empty(n_clusters, dtype=np.int64)
    cheapest_split(squares, parts)
    return np.asarray(holds[parts].argmax(axis=0), dtype=np.int64)
