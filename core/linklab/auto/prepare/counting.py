"""How many clusters to offer when nobody has said."""

import math
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import ward
from scipy.spatial.distance import pdist

from linklab.arrays import Bools, Floats, Ints, squared_distances
from linklab.auto.numerics import nearest_of
from linklab.auto.prepare.clusterers import k_means_labels, refined, tree_labels

COUNTS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30)
# The silhouette needs every distance, so it is taken on a sample.
ROWS = 600
# k stays below this multiple of √rows.
MOST_PER_ROOT = 1.25
NEIGHBOURS = 15
# The weight of the two corrections to the silhouette.
CORRECTION = 0.25
# Clusters that keep this share of the links between neighbours are clear, whatever a shuffle gives.
UNCUT = 0.985
WITHOUT_GROUPS = 3


class Merits(NamedTuple):
    of_count: dict[int, float]
    has_groups: bool


def count_merits(points: Floats, is_level: Bools) -> Merits:
    """For each number of clusters, the silhouette of k-means, with two corrections.

    Without clusters the silhouette creeps up with k, so that of the shuffled columns counts against it.
    The modularity of the neighbours' graph counts for it, which is low where a dense region is cut.
    """
    points = _without_cross_product(points, is_level)
    few = points[:ROWS]
    most = min(len(np.unique(few, axis=0)), len(few) // 2, MOST_PER_ROOT * len(few) ** 0.5)
    if most < 2:
        return Merits({1: 0.0}, False)
    shuffled, single = np.random.default_rng(0).permuted(few, axis=0), points.astype(np.float32)
    distances, by_chance = (np.sqrt(squared_distances(each, each)) for each in (few, shuffled))
    neighbours = nearest_of(single, single, min(NEIGHBOURS, len(points) // 4) + 2)[0][:, 1:]

    tree, shuffled_tree = ward(pdist(points)), ward(pdist(shuffled))

    merits, has_groups = {}, False
    for k in (k for k in COUNTS if k <= most):
        # Two starts of different kinds, since the luck of one would decide between close numbers.
        found = refined(points, tree_labels(tree, k)), k_means_labels(points, k, 3, seed=0)
        width = np.mean([silhouette(distances, labels[:ROWS]) for labels in found])
        uncut = np.mean([labels[neighbours] == labels[:, None] for labels in found])
        together = np.mean([((np.bincount(labels) / len(labels)) ** 2).sum() for labels in found])
        chance = silhouette(by_chance, refined(shuffled, tree_labels(shuffled_tree, k)))
        merits[k] = float(width + CORRECTION * (uncut - together / 2 - chance))
        has_groups |= bool(width > chance + chance_margin(len(few)) or uncut > UNCUT)
    if has_groups:
        return Merits(merits, True)
    return Merits({k: -abs(math.log(k / WITHOUT_GROUPS)) for k in merits}, False)


def chance_margin(n_rows: int) -> float:
    """How far luck can lift a silhouette above that of the shuffled columns."""
    return float(0.015 + 0.3 / n_rows**0.5)


def _without_cross_product(points: Floats, is_level: Bools) -> Floats:
    """Each combination of levels is a perfect cluster. So categories count only as the amounts echo them."""
    if is_level.all() or not is_level.any():
        return points
    amounts = points[:, ~is_level]
    echoes = amounts @ np.linalg.lstsq(amounts, points[:, is_level], rcond=1e-6)[0]
    return np.hstack([amounts, echoes]) if amounts.any() else points


def silhouette(distances: Floats, labels: Ints) -> float:
    sizes, rows = np.bincount(labels), np.arange(len(labels))
    if np.count_nonzero(sizes) < 2:
        return 0.0
    totals = distances @ np.eye(len(sizes))[labels]
    within = totals[rows, labels] / np.maximum(sizes[labels] - 1, 1)
    totals[rows, labels] = np.inf
    between = (totals[:, sizes > 0] / sizes[sizes > 0]).min(axis=1)
    widths = (between - within) / (np.maximum(between, within) + 1e-300)
    widths[sizes[labels] == 1] = 0
    return float(widths.mean())
