"""Many quick clusterings, each of which weighs the columns in its own way.

None is likely beforehand. But a few pairs can pick one out, where they could never teach it from nothing.
"""

import numpy as np

from linklab.arrays import Bools, Ints
from linklab.auto.numerics import Features, unit_rows

ROWS = 800
ROUNDS = 8
MOST_VARIANTS = 48
# Variants × clusters.
MOST_CENTRES = 1000
# One column alone can hardly part more clusters than this.
BY_ONE_COLUMN = 6
# The shape of the gamma distribution from which the weights are drawn.
UNEVEN = 0.5


def variants_of(columns: Features, graph: Features | None, k: int) -> Ints:
    """(variants, nodes): k-means under each weighing. `graph` is given where only near rows compare."""
    rng = np.random.default_rng(0)
    count = int(np.clip(MOST_CENTRES // k, 1, MOST_VARIANTS))
    n_on_graph = 0
    if graph is not None:
        n_on_graph = count // 2 if k <= BY_ONE_COLUMN else count
    weights = rng.gamma(UNEVEN, size=(count - n_on_graph, columns.shape[1]))
    if k <= BY_ONE_COLUMN:
        weights = np.vstack([weights, np.eye(columns.shape[1])[columns.std(axis=0) > 0]])
    found = [_k_means(columns, weights.astype(np.float32), k, rng)] if len(weights) else []
    if graph is not None:
        for width in 1, 2, 3, 6:
            points = unit_rows(graph[:, : width * k])
            evenly = np.ones((max(n_on_graph // 4, 1), points.shape[1]), dtype=np.float32)
            found.append(_k_means(points, evenly, k, rng))
    return np.vstack(found)


def _k_means(points: Features, weights: Features, k: int, rng: np.random.Generator) -> Ints:
    """One run for each line of weights, all at once."""
    few, count = points[:ROWS], len(weights)

    def closeness(rows: Features, centres: Features) -> Features:
        """(runs, centres, rows), up to a constant for each row."""
        weighted = centres * weights[:, None]
        found = (2 * weighted.reshape(-1, rows.shape[1]) @ rows.T).reshape(count, -1, len(rows))
        found -= (weighted * centres).sum(axis=2, keepdims=True)
        return np.asarray(found)

    lengths, gaps = weights @ (few**2).T, np.ones((count, len(few)), dtype=np.float32)
    centres = np.empty((count, k, points.shape[1]), dtype=np.float32)
    for j in range(k):  # k-means++
        totals = gaps.cumsum(axis=1)
        centres[:, j] = few[(totals >= rng.random((count, 1)) * totals[:, -1:]).argmax(axis=1)]
        own = (lengths - closeness(few, centres[:, j : j + 1])[:, 0]).clip(0)
        gaps = np.minimum(gaps, own) if j else own
    for _ in range(ROUNDS):
        members = _is_closest(closeness(few, centres)).astype(np.float32)
        sizes = members.sum(axis=2, keepdims=True)
        centres = np.where(sizes > 0, members @ few / np.maximum(sizes, 1), centres)
    labels = np.arange(k, dtype=np.min_scalar_type(-k))
    return np.asarray(np.einsum("k,vkn->vn", labels, _is_closest(closeness(points, centres))))


def _is_closest(closeness: Features) -> Bools:
    """Marks the argmax over the centres, in a third of the time that NumPy takes to find it."""
    is_best = np.asarray(closeness == closeness.max(axis=1, keepdims=True))
    is_taken = is_best[:, 0].copy()
    for j in range(1, is_best.shape[1]):
        is_best[:, j] &= ~is_taken
        is_taken |= is_best[:, j]
    return is_best
