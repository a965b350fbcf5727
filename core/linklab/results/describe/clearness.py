"""Whether some rows show groups at all."""

from itertools import chain

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtri

from linklab.arrays import Bools, Floats, Ints, as_codes, squared_distances
from linklab.attributes import Attributes
from linklab.auto.prepare.clusterers import k_means_labels
from linklab.auto.prepare.counting import chance_margin, silhouette

NEIGHBOURS = 7
DIRECTIONS = 3
MOST_COLUMNS = 60
# The numbers of rows over which the density is taken, in a valley and on the peaks beside it.
VALLEY_ROWS = (1, 3, 9, 27, 81)
PEAK_ROWS = (6, 12, 24, 48, 96)
# A valley is this many times as thin as both peaks.
DEPTH = 2.5
# Its likelihood-ratio statistic must pass this multiple of log(rows), since more rows offer more chance
# valleys. Uniform values, which come closest, pass in about one column of 500.
EVIDENCE = 4.6
# So many rows are a group if more empty space than their own width parts them from the rest.
FEWEST_APART = 6
SHUFFLES = 3
# Clusters are parted, whatever their shape, if no more than this share of links to neighbours leave them.
PARTED = 0.003
# Or no more than this, where round clusters would cut twice as many.
MOST_LEAK = 0.02


def has_groups(
    points: Floats, labels: Ints, attributes: Attributes, is_level: Bools, is_gap: Bools
) -> bool:
    """Thin space parts some rows from the rest, or the clusters are clearer than in data without groups.

    Such data is made of the same columns: shuffled, and related as they are but in one cloud. Both keep
    each column's own modes, which is why thin space is looked for first.
    """
    rng, points = np.random.default_rng(0), points - points.mean(axis=0)
    is_amount = ~is_level & (np.ptp(points, axis=0) > 0)
    if is_amount.any():
        amounts = _without_steps(points[:, is_amount], is_gap[:, is_amount], rng)
        if _has_thin_space(amounts, is_gap[:, is_amount]) or _are_parted(amounts, labels):
            return True
    k, ours = int(labels.max()) + 1, _silhouette(points, labels)
    stand_ins = chain(
        (_shuffled(points, attributes, is_level, rng) for _ in range(SHUFFLES)),
        [_related_alike(points, is_amount, rng)],
    )
    return all(
        ours > _silhouette(each, k_means_labels(each, k, 3, seed=0)) + chance_margin(len(points))
        for each in stand_ins
    )


def has_valley(values: Floats) -> bool:
    """Whether some stretch is much thinner than one on either side of it, beyond chance."""
    if not len(values) or not np.ptp(values):
        return False
    ranked = np.sort(values)
    n, tiny = len(ranked), 1e-9 * np.ptp(ranked)
    if n > 2 * FEWEST_APART and (_ends_apart(ranked) or _ends_apart(-ranked[::-1])):
        return True
    peaks = np.array([m for m in PEAK_ROWS if m < n], dtype=np.int64)
    # The shortest span of so many rows that ends at or before each value, and that starts at or after it.
    below, above = np.full((2, len(peaks), n), np.inf)
    for j, m in enumerate(peaks):
        spans = ranked[m:] - ranked[:-m] + tiny
        below[j, m:] = np.minimum.accumulate(spans)
        above[j, :-m] = np.minimum.accumulate(spans[::-1])[::-1]
    for r in (r for r in VALLEY_ROWS if r < n and len(peaks)):
        width = ranked[r:] - ranked[:-r] + tiny
        sides = (_evidence(r, width, peaks[:, None], s) for s in (below[:, :-r], above[:, r:]))
        if np.minimum(*sides).max() > EVIDENCE * np.log(n):
            return True
    return False


def _ends_apart(ranked: Floats) -> bool:
    """Whether the lowest values are a group, which may be too small to make a peak."""
    last = np.arange(FEWEST_APART - 1, len(ranked) // 2)
    gaps, (low, high) = ranked[last + 1] - ranked[last], np.quantile(ranked, [0.5, 0.9])
    return bool((gaps > np.maximum(ranked[last] - ranked[0], high - low)).any())


def _evidence(r: int, width: Floats, m: Ints, spans: Floats) -> Floats:
    """Twice the log likelihood ratio of two Poisson densities against one, for the densest peak."""
    is_deep = width / r > DEPTH * spans / m
    spans = np.where(is_deep, spans, width * m / r)  # as dense as the valley, which is no evidence
    joint = (r + m) * np.log((width + spans) / (r + m))
    return np.asarray(2 * (joint - r * np.log(width / r) - m * np.log(spans / m)).max(axis=0))


def _has_thin_space(amounts: Floats, is_gap: Bools) -> bool:
    """Along a main direction, as in the plot, or in one column's real values."""
    scores, lengths, _ = np.linalg.svd(amounts, full_matrices=False)
    directions = scores[:, lengths > 1e-6 * lengths[0]][:, :DIRECTIONS]
    columns = (amounts[~is_gap[:, j], j] for j in range(min(amounts.shape[1], MOST_COLUMNS)))
    return any(map(has_valley, chain(directions.T, columns)))


def _are_parted(amounts: Floats, labels: Ints) -> bool:
    """Whether hardly any row has a near neighbour in another cluster, or in another set of clusters."""
    if amounts.shape[1] < 2:  # on a line, any chance gap would do
        return False
    nearest = np.argsort(squared_distances(amounts, amounts), axis=1)[:, 1 : NEIGHBOURS + 1]
    ours = _links(nearest, labels)
    if connected_components(ours > PARTED, directed=False)[0] > 1:
        return True
    rounded = _links(nearest, as_codes(k_means_labels(amounts, len(ours), 3, seed=0)))
    leak, round_leak = (1 - each.diagonal().mean() for each in (ours, rounded))
    return bool(leak < min(MOST_LEAK, round_leak / 2))


def _links(nearest: Ints, labels: Ints) -> Floats:
    """For each cluster, the share of its rows' neighbours that lie in each cluster."""
    links = np.zeros((labels.max() + 1, labels.max() + 1))
    np.add.at(links, (labels[:, None], labels[nearest]), 1)
    return np.asarray(links / links.sum(axis=1, keepdims=True))


def _without_steps(amounts: Floats, is_gap: Bools, rng: np.random.Generator) -> Floats:
    """The space between whole numbers is empty by nature, so each value is spread over its column's step."""
    distinct = (np.unique(each[~gaps]) for each, gaps in zip(amounts.T, is_gap.T, strict=True))
    steps = [np.median(np.diff(each)) if len(each) > 1 else 0.0 for each in distinct]
    return np.asarray(amounts + rng.uniform(-0.5, 0.5, amounts.shape) * steps)


def _shuffled(
    points: Floats, attributes: Attributes, is_level: Bools, rng: np.random.Generator
) -> Floats:
    """Each feature by itself, but a category's together."""
    shuffled = rng.permuted(points, axis=0)
    for category in np.unique(attributes.of_column[is_level]):
        own = attributes.of_column == category
        shuffled[:, own] = rng.permutation(points[:, own])
    return shuffled


def _related_alike(points: Floats, is_amount: Bools, rng: np.random.Generator) -> Floats:
    """One Gaussian's ranks, with each amount's own values in their place: a Gaussian copula."""
    n, amounts = len(points), points[:, is_amount]
    scores = points.copy()
    scores[:, is_amount] = ndtri((pd.DataFrame(amounts).rank().to_numpy() - 0.5) / n)
    drawn = rng.normal(size=(n, n)) @ scores / np.sqrt(n)
    ranks = drawn[:, is_amount].argsort(axis=0).argsort(axis=0)
    drawn[:, is_amount] = np.take_along_axis(np.sort(amounts, axis=0), ranks, axis=0)
    return np.asarray(drawn)


def _silhouette(points: Floats, labels: Ints) -> float:
    return silhouette(np.sqrt(squared_distances(points, points)), labels)
