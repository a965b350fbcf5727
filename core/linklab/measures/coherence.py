"""Coherence (Davidson, Wagstaff and Basu, section 3.2).

Eq. 2 as printed leaves out projections that run past the far end of b, so the overlap of a on b
is taken as the part of b that a's projection covers. Only this reading gives their Table 3.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Floats, Ints, as_matrix
from linklab.guidance.checks import PairsLike, as_pairs, check_positions

# Up to this many (must, cannot) combinations the score is exact.
EXACT_COMBINATIONS = 25_000_000
BLOCK = 256


def coherence(X: ArrayLike, must_link: PairsLike = None, cannot_link: PairsLike = None) -> float:
    """Eq. 3: the share of (must, cannot) combinations in which neither link overlaps the other.

    NaN without at least one pair of each kind. Past 25 million combinations the result is an
    estimate from a seeded sample of the pairs, and a warning says so.
    """
    check_positions(X, must_link, cannot_link)
    matrix = as_matrix(X)
    must = as_pairs(must_link, len(matrix), "must_link")
    cannot = as_pairs(cannot_link, len(matrix), "cannot_link")
    overlaps = measure_overlaps(matrix, must, cannot, EXACT_COMBINATIONS)
    if overlaps.is_estimate:
        warnings.warn(
            f"Coherence is an estimate from a sample: {len(must):,} must-links and "
            f"{len(cannot):,} cannot-links make more than {EXACT_COMBINATIONS:,} combinations.",
            stacklevel=2,
        )
    return overlaps.coherence


@dataclass(frozen=True)
class Overlaps:
    coherence: float
    mean_overlap: float
    is_estimate: bool
    clashes: list[tuple[int, int, float]]
    """(must-link index, cannot-link index, overlap), largest first."""


def measure_overlaps(
    X: Floats,
    must: Ints,
    cannot: Ints,
    max_combinations: int,
    max_clashes: int = 0,
) -> Overlaps:
    """Coherence, its graded companion and the largest overlaps, in one pass over blocks."""
    if not len(must) or not len(cannot):
        return Overlaps(float("nan"), float("nan"), False, [])
    must_used, cannot_used = _sample(len(must), len(cannot), max_combinations)
    n_clear, total = 0, 0.0
    largest = np.empty((0, 3))
    for top, left, block in _blocks(X, must[must_used], cannot[cannot_used]):
        n_clear += block.size - int(np.count_nonzero(block))
        total += float(block.sum())
        if max_clashes:
            i, j = np.nonzero(block > (largest[-1, 2] if len(largest) == max_clashes else 0))
            found = np.column_stack([must_used[top + i], cannot_used[left + j], block[i, j]])
            largest = np.vstack([largest, found])
            largest = largest[np.argsort(-largest[:, 2], kind="stable")[:max_clashes]]
    count = len(must_used) * len(cannot_used)
    return Overlaps(
        coherence=float(n_clear / count),
        mean_overlap=total / count,
        is_estimate=count < len(must) * len(cannot),
        clashes=[(int(i), int(j), size) for i, j, size in largest.tolist()],
    )


class Projection(NamedTuple):
    """Of each segment a (a row) on each segment b (a column), where b runs from 0 to 1."""

    first: Floats
    second: Floats
    """Where the two ends of a fall."""
    covered: Floats
    """The share of b that lies between them."""


def overlap_matrix(X: Floats, must: Ints, cannot: Ints) -> Floats:
    """For each (must, cannot): the mean of the shares of the two links that the other covers."""
    on_cannot, on_must = project_links(X, must, cannot)
    return (on_cannot.covered + on_must.covered.T) / 2


def project_links(X: Floats, must: Ints, cannot: Ints) -> tuple[Projection, Projection]:
    """The must-links on the cannot-links, and the cannot-links on the must-links."""
    origin = X[must[0, 0]]  # nearby, so that a large offset does not eat the precision
    ends = X[must[:, 0]], X[must[:, 1]], X[cannot[:, 0]], X[cannot[:, 1]]
    a1, a2, b1, b2 = (end - origin for end in ends)
    rounding = 8 * np.finfo(np.float64).eps * np.max([np.abs(end).max(axis=0) for end in ends], 0)
    return _project(a1, a2, b1, b2, rounding), _project(b1, b2, a1, a2, rounding)


def _project(a1: Floats, a2: Floats, b1: Floats, b2: Floats, rounding: Floats) -> Projection:
    direction = b2 - b1
    squared_length = (direction**2).sum(axis=1, keepdims=True)
    # t(x) = (x − b1)·(b2 − b1) / ‖b2 − b1‖². A segment of no length maps everything to 0.
    axis = np.divide(direction, squared_length, np.zeros_like(direction), where=squared_length > 0)
    start = (b1 * axis).sum(axis=1)
    t1, t2 = (end @ axis.T - start for end in (a1, a2))
    share: Floats = np.abs(np.clip(t1, 0, 1) - np.clip(t2, 0, 1))
    # Links that only touch, or cross at a right angle, must come out as exactly 0.
    share[share <= 1e-12 + np.abs(axis) @ rounding] = 0
    return Projection(t1, t2, share)


def _blocks(X: Floats, must: Ints, cannot: Ints) -> Iterator[tuple[int, int, Floats]]:
    for top in range(0, len(must), BLOCK):
        for left in range(0, len(cannot), BLOCK):
            yield top, left, overlap_matrix(X, must[top : top + BLOCK], cannot[left : left + BLOCK])


def _sample(n_must: int, n_cannot: int, max_combinations: int) -> tuple[Ints, Ints]:
    """Indices of the pairs to compare: all, or as even a number of each kind as fits."""
    if n_must * n_cannot <= max_combinations:
        return np.arange(n_must), np.arange(n_cannot)
    keep_must = min(n_must, max(int(max_combinations**0.5), max_combinations // n_cannot))
    keep_cannot = min(n_cannot, max_combinations // keep_must)
    rng = np.random.default_rng(0)
    return rng.permutation(n_must)[:keep_must], rng.permutation(n_cannot)[:keep_cannot]
