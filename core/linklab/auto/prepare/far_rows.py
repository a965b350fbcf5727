"""Rows that lie far from the rest. A lone one would take a cluster, and a clump is a real group."""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from linklab.arrays import Bools, Floats, Ints, squared_distances
from linklab.auto.numerics import blocks

# A row is far if it is this many times as far from the middle as nine rows in ten.
FAR = 4.0
# So many far rows together are a real group.
CLUMP = 3
# Among fewer rows, there is no telling what is usual.
FEWEST_ROWS = 20
MOST_COMPARED = 1000


class FarRows(NamedTuple):
    lone: Ints
    clumps: list[Ints]


def far_rows(X: Floats, sample: Floats, is_amount: Bools) -> FarRows:
    """Only amounts count, since a rare category is no distance."""
    if len(sample) < FEWEST_ROWS:
        return FarRows(np.empty(0, dtype=np.int64), [])
    ranked, trimmed = np.sort(sample, axis=0), max(CLUMP - 1, len(sample) // 200)
    clipped = sample.clip(ranked[trimmed], ranked[-1 - trimmed])
    # A nearly constant column is left out, or its few other values would all be far.
    is_spread = ranked[len(sample) // 10] < ranked[-1 - len(sample) // 10]
    spreads = np.where(is_spread, clipped.std(axis=0), np.inf)
    middle, scale = clipped.mean(axis=0), is_amount / (spreads + 1e-300)

    def radii_of(rows: Floats) -> Floats:
        return np.asarray(np.linalg.norm(((rows - middle) * scale).clip(-1e100, 1e100), axis=1))

    radii = np.concatenate([radii_of(X[block]) for block in blocks(*X.shape)])
    limit = FAR * np.quantile(radii_of(sample), 0.9)
    outer = np.flatnonzero(radii > limit / 2)
    outer = outer[np.argsort(-radii[outer], kind="stable")[:MOST_COMPARED]]
    points = ((X[outer] - middle) * scale).clip(-1e100, 1e100)
    is_near, is_far = (
        squared_distances(points, points) < (radii[outer, None] / 2) ** 2,
        radii[outer] > limit,
    )
    # A long tail leads back to the usual rows, from one near row to the next. A clump does not.
    n_parts, part = connected_components(is_near, directed=False)
    is_clump = (np.bincount(part) >= CLUMP) & (np.bincount(part, ~is_far, n_parts) == 0)
    is_lone = is_far & (is_near.sum(axis=1) < CLUMP) & ~is_clump[part]
    return FarRows(
        np.sort(outer[is_lone]), [outer[part == each] for each in np.flatnonzero(is_clump)]
    )
