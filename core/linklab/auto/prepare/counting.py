"""How many clusters to offer when nobody has said."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import ward
from scipy.spatial.distance import pdist

from linklab.arrays import Floats, Ints, squared_distances
from linklab.auto.numerics import Features, softmax
from linklab.auto.prepare.clusterers import k_means_labels, refined, tree_labels
from linklab.auto.prepare.columns import CATEGORY, UNRELATED, Columns
from linklab.measures.agreement import agreement_of_codes

COUNTS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30)
# The silhouette needs every distance, so it is taken on a sample.
ROWS = 800
# k stays below this multiple of √rows.
MOST_PER_ROOT = 1.25
# Beside the silhouette, a number's merit has a pull towards one cluster more than the data has
# directions, a reward if two methods find the same clusters, and a cost for the largest one's share.
PULL = 0.1
REPEATABLE = 0.1
LOPSIDED = 0.3
# A number whose merit is lower by this much is e times less likely.
DOUBT = 0.06
# If no column is even this surely related to groups, any number is as good, and there are so many.
SIGN_OF_GROUPS = 0.5
WITHOUT_GROUPS = 3
# A column with less kurtosis than this has its rows at its two ends. An even one has 1.8.
TWO_MODES = 1.7


class Counts(NamedTuple):
    merits: dict[int, float]
    best: int


def counts_of(z_scores: Features, ranks: Features, columns: Columns) -> Counts:
    """The best number is the one whose clusters agree most with those of all the likely numbers.

    The top merit alone would be an accident where two are close.
    """
    few = _blended(z_scores[:ROWS], ranks[:ROWS], columns)
    most = min(len(np.unique(few, axis=0)), len(few) // 2, MOST_PER_ROOT * len(few) ** 0.5)
    if most < 2:
        return Counts({1: 0.0}, 1)
    counts = [k for k in COUNTS if k <= most]
    distances, tree = _grainy_distances(few), ward(pdist(few))
    expected, merits, found = max(_n_directions(few) + 1, 2), {}, []
    for k in counts:
        both = k_means_labels(few, k, 3, seed=0), refined(few, tree_labels(tree, k))
        width = np.mean([silhouette(distances, labels) for labels in both])
        merits[k] = float(
            -np.log(1.01 - width)  # among clear clusters, a small gain is no luck
            - PULL * abs(np.log(k / expected))
            + REPEATABLE * agreement_of_codes(*both).ari
            - LOPSIDED * np.bincount(both[0]).max() / len(few)
        )
        found.append(both[0])
    if columns.related.max() < SIGN_OF_GROUPS:
        return Counts(merits, min(WITHOUT_GROUPS, counts[-1]))
    chances = softmax(np.array(list(merits.values())) / DOUBT)
    return Counts(merits, counts[(agreements_among(found) @ chances).argmax()])


def _blended(z_scores: Features, ranks: Features, columns: Columns) -> Floats:
    """Ranks tame a long tail. But they would close the gap between two modes, and warp a place or a text."""
    points, of_column = z_scores.astype(np.float64), columns.attributes.of_column
    if points.shape[1] == len(of_column):  # and not principal components
        is_ranked = np.bincount(of_column)[of_column] == 1
        is_ranked &= (points**4).mean(axis=0) > TWO_MODES * (points**2).mean(axis=0) ** 2
        points = np.where(is_ranked, (points + ranks) / 2, points)
        # Levels flatter a silhouette, so they are lightened again.
        points *= np.where(columns.is_category, CATEGORY, 1)[of_column]
        counts = ((columns.related > UNRELATED) & columns.is_own)[of_column]
        points = points[:, counts] if counts.any() else points
    return np.asarray(points - points.mean(axis=0))


def _grainy_distances(points: Floats) -> Floats:
    """Equal rows would make perfect clusters, so none are nearer than different neighbours usually are."""
    distances = np.sqrt(squared_distances(points, points))
    grain = np.median(np.where(distances > 1e-5, distances, distances.max()).min(axis=1))
    np.maximum(distances, grain, out=distances)
    np.fill_diagonal(distances, 0)
    return distances


def agreements_among(clusterings: list[Ints]) -> Floats:
    agreements = np.eye(len(clusterings))
    for (i, a), (j, b) in combinations(enumerate(clusterings), 2):
        agreements[i, j] = agreements[j, i] = agreement_of_codes(a, b).ari
    return agreements


def _n_directions(centred: Floats) -> float:
    """The principal axes that are longer than those of the shuffled columns. A near tie counts in part."""
    tables = [
        centred,
        *(np.random.default_rng(seed).permuted(centred, axis=0) for seed in range(3)),
    ]
    lengths = np.linalg.svd(np.stack(tables), compute_uv=False)
    lead = lengths[0] / (lengths[1:].mean(axis=0) + 1e-12) - 1
    return float(np.minimum.accumulate(np.clip(0.5 + 5 * lead, 0, 1)).sum())


def chance_margin(n_rows: int) -> float:
    """How far luck can lift a silhouette above that of the shuffled columns."""
    return float(0.015 + 0.3 / n_rows**0.5)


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
