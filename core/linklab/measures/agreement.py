"""How well two labellings agree. All four indices come from one contingency table."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Ints, as_codes
from linklab.errors import InputError


class Agreement(NamedTuple):
    """Each index is 1 for identical groupings. Chance gives an `ari` of 0, but a high `rand`."""

    rand: float
    ari: float
    nmi: float
    pairwise_f: float


def agreement(true_labels: ArrayLike, labels: ArrayLike) -> Agreement:
    """Rand index, adjusted Rand index, NMI (geometric mean) and pairwise F-measure."""
    truth, found = as_codes(true_labels, "true_labels"), as_codes(labels)
    if len(truth) != len(found):
        raise InputError(f"true_labels has {len(truth)} rows, but labels has {len(found)}.")
    return agreement_of_codes(truth, found)


def agreement_of_codes(truth: Ints, found: Ints) -> Agreement:
    sizes = _group_sizes(truth, found)
    total, in_truth, in_found, both = _pair_counts(len(truth), sizes)
    if both == in_truth == in_found:
        return Agreement(1.0, 1.0, 1.0, 1.0)

    by_chance = in_truth * in_found / total
    true_entropy, found_entropy, joint_entropy = (_entropy(each, len(truth)) for each in sizes)
    information = max(true_entropy + found_entropy - joint_entropy, 0.0)
    mean_entropy = (true_entropy * found_entropy) ** 0.5
    return Agreement(
        rand=(total + 2 * both - in_truth - in_found) / total,
        ari=(both - by_chance) / ((in_truth + in_found) / 2 - by_chance),
        nmi=information / mean_entropy if mean_entropy else 0.0,
        pairwise_f=2 * both / (in_truth + in_found),
    )


class PairCounts(NamedTuple):
    """Pairs of rows: all, together in the truth, in the clustering, and in both."""

    total: int
    in_truth: int
    in_found: int
    both: int


def count_pairs(truth: Ints, found: Ints) -> PairCounts:
    return _pair_counts(len(truth), _group_sizes(truth, found))


def _group_sizes(truth: Ints, found: Ints) -> list[list[int]]:
    """Of the classes, the clusters and the contingency table's cells. Lists are quicker when short."""
    classes, clusters = np.bincount(truth), np.bincount(found)
    cell = truth * len(clusters) + found
    is_small = len(classes) * len(clusters) <= len(truth)
    cells = np.bincount(cell) if is_small else np.unique(cell, return_counts=True)[1]
    return [classes.tolist(), clusters.tolist(), cells.tolist()]


def _pair_counts(n_rows: int, sizes: list[list[int]]) -> PairCounts:
    return PairCounts(*(sum(s * (s - 1) for s in each) // 2 for each in ([n_rows], *sizes)))


def renumber_like(labels: Ints, reference: Ints) -> Ints:
    """Renumber clusters so that most rows keep their number in `reference`."""
    return matching_numbers(labels, reference)[labels]


def matching_numbers(labels: Ints, reference: Ints, fixed: dict[int, int] | None = None) -> Ints:
    """For each cluster, a distinct number: the one in `fixed`, or else where it shares most rows.

    A `reference` of −1 says nothing. A cluster that matches none gets the lowest number left.
    """
    k = int(labels.max()) + 1
    if not fixed and np.array_equal(labels, reference):
        return np.arange(k)
    from scipy.optimize import linear_sum_assignment

    fixed, known = fixed or {}, reference >= 0
    width = max(k - 1, int(reference.max()), *fixed.values()) + 1
    cells = np.bincount(labels[known] * width + reference[known], minlength=k * width)
    shared = cells.reshape(k, width) - np.arange(width) / (width * k)
    shared[list(fixed), list(fixed.values())] += len(labels) + 1
    return np.asarray(linear_sum_assignment(shared, maximize=True)[1], dtype=np.int64)


def _entropy(sizes: list[int], n_rows: int) -> float:
    return sum(size * math.log(n_rows / size) for size in sizes if size) / n_rows
