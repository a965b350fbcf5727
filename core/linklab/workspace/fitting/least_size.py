"""Keeping unnamed clusters above a least size, whichever method made them."""

import numpy as np

from linklab.arrays import Bools, Floats, Ints, squared_distances
from linklab.auto.prepare.clusterers import k_means_labels
from linklab.measures.separation import cluster_means
from linklab.workspace.fitting.clusters import Clusters

SAMPLE_ROWS = 1500


def with_least_size(
    clusters: Clusters, space: Floats, least: int, is_free: Bools, *, keeps_count: bool
) -> Clusters:
    """Only `is_free` rows move. A cluster stays too small if there are not enough of those.

    A small cluster's rows join the nearest others. If it `keeps_count`, a large cluster is then halved.
    One that cannot go, since pairs hold it or no other can take its place, takes in the nearest rows.
    """
    clusters = clusters.tidied()
    labels, is_named = clusters.labels.copy(), np.array([bool(name) for name in clusters.names])
    # A lock takes no rows in, and its own are never free.
    is_open = ~is_named | (np.bincount(labels, is_free) > 0)
    for small in np.argsort(np.bincount(labels), kind="stable").tolist():
        members = np.flatnonzero(labels == small)
        if is_named[small] or len(members) >= least:
            continue
        sizes = np.bincount(labels, minlength=len(clusters))
        homes = np.flatnonzero(is_open & (sizes > 0) & (np.arange(len(sizes)) != small))
        if is_free[members].all() and len(homes):
            shared = labels.copy()
            shared[members] = homes[_distances(space, labels, members)[:, homes].argmin(axis=1)]
            if not keeps_count or _halve_one(shared, small, space, least, is_free, is_named):
                labels = shared
                continue
        _fill(labels, small, space, least, is_free, is_named)
    return Clusters(labels, clusters.names).tidied()


def _distances(space: Floats, labels: Ints, rows: Ints) -> Floats:
    """To each label's centre."""
    used, codes = np.unique(labels, return_inverse=True)
    means, distances = cluster_means(space, codes), np.full((len(rows), used[-1] + 1), np.inf)
    distances[:, used] = squared_distances(space[rows] - means[0], means - means[0])
    return distances


def _halve_one(
    labels: Ints, empty: int, space: Floats, least: int, is_free: Bools, is_named: Bools
) -> bool:
    """Give the empty label a part of the widest cluster that has rows enough for two."""
    own = _distances(space, labels, np.arange(len(labels)))[np.arange(len(labels)), labels]
    sizes, n_free, widths = (np.bincount(labels, w, len(is_named)) for w in (None, is_free, own))
    can_give = ~is_named & (sizes >= 2 * least) & (n_free >= least) & (widths > 0)
    if not can_give.any():
        return False
    rows = np.flatnonzero(labels == np.where(can_give, widths, -1).argmax())
    points = space[rows] - space[rows[0]]
    sample = points[:: 1 + len(points) // SAMPLE_ROWS]
    # Without its outermost rows, which would be a half of their own.
    radii = np.linalg.norm(sample - np.median(sample, axis=0), axis=1)
    sample = sample[radii <= np.quantile(radii, 0.95)]
    halves = k_means_labels(sample, 2, n_starts=3, seed=0)
    if halves.min() == halves.max():
        return False
    leads = np.subtract(*squared_distances(points, cluster_means(sample, halves)).T)
    n_going = np.clip(np.count_nonzero(leads < 0), least, len(rows) - least)
    order = rows[np.argsort(leads, kind="stable")]
    labels[order[is_free[order]][:n_going]] = empty
    return True


def _fill(
    labels: Ints, small: int, space: Floats, least: int, is_free: Bools, is_named: Bools
) -> None:
    """With the rows that lose least by moving. Her groups give none, and no other falls below the size."""
    spare = np.where(is_named, 0, np.bincount(labels, minlength=len(is_named)) - least)
    rows = np.flatnonzero(is_free & (spare[labels] > 0))
    distances = _distances(space, labels, rows)
    losses = distances[:, small] - distances[np.arange(len(rows)), labels[rows]]
    lacking = least - np.count_nonzero(labels == small)
    for row in rows[np.argsort(losses, kind="stable")].tolist():
        if not lacking:
            break
        if spare[labels[row]] > 0:
            spare[labels[row]] -= 1
            labels[row], lacking = small, lacking - 1
