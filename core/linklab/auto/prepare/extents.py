"""The sets of nodes that a person may mean by a group: branches of trees, and tails of columns.

Each is a run of places in some order of the nodes, so thousands cost little to hold and to test.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import leaves_list

from linklab.arrays import Floats, Ints
from linklab.auto.numerics import Features


class Extents(NamedTuple):
    places: NDArray[np.int16]
    """(orders, nodes)."""
    order: Ints
    """For each extent, the order in which it runs from `start` to just before `end`."""
    start: Ints
    end: Ints
    share: Floats
    """Of the nodes."""
    prior: Floats

    @classmethod
    def along(cls, places: Ints, start: Ints, end: Ints, prior: Floats) -> "Extents":
        """In a single order."""
        share = np.diff(np.searchsorted(np.sort(places), [start, end]), axis=0)[0] / len(places)
        order = np.zeros(len(start), dtype=np.int64)
        return cls(places[None].astype(np.int16), order, start, end, share, prior * (share > 0))

    @classmethod
    def joined(cls, parts: Iterable[tuple["Extents", float]]) -> "Extents":
        """Each part comes with its total prior."""
        renumbered, n_orders = [], 0
        for part, total in parts:
            prior = total * part.prior / (part.prior.sum() or 1)
            renumbered.append(part._replace(order=part.order + n_orders, prior=prior))
            n_orders += len(part.places)
        return cls(*map(np.concatenate, zip(*renumbered, strict=True)))


def branches(tree: Floats, leaf_of_node: Ints) -> Extents:
    """Of a SciPy linkage. A branch is likelier the larger it is, and the longer it stays apart."""
    n, children = len(tree) + 1, tree[:, :2].astype(np.int64)
    place = np.argsort(leaves_list(tree))
    starts = place.tolist()
    for left, right in children.tolist():
        starts.append(min(starts[left], starts[right]))
    heights, sizes = tree[:, 2], tree[:, 3].astype(np.int64)
    ends_at = np.full(2 * n - 1, heights[-1])
    ends_at[children] = heights[:, None]
    lifetime = 1 - heights / (ends_at[n:] + 1e-12)
    start = np.array(starts[n:])
    return Extents.along(place[leaf_of_node], start, start + sizes, sizes * lifetime)


def tails(column: Features) -> Extents:
    """The nodes above some value, and those below it."""
    places, n = np.sort(column).searchsorted(column), len(column)
    shares = np.geomspace(0.005, 0.5, 20)
    wanted = (n * np.concatenate([shares, 1 - shares])).astype(np.int64)
    cuts = np.setdiff1d(np.sort(places)[wanted], [0])
    start, end = np.append(0 * cuts, cuts), np.append(cuts, 0 * cuts + n)
    return Extents.along(places, start, end, (end - start) / n * (end - start <= 0.6 * n))


def clusters(labels: Ints) -> Extents:
    sizes = np.bincount(labels)
    each = np.arange(len(sizes))
    return Extents.along(labels, each, each + 1, sizes.astype(np.float64))
