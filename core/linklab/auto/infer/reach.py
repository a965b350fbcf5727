"""How far a group reaches, by the size principle (Tenenbaum 1999).

Examples that all lie in one small extent are unlikely to have been drawn from a larger one. So each
example inside an extent multiplies its odds by about the inverse of its size.
"""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.auto.prepare.extents import Extents, clusters
from linklab.auto.prepare.prepared import Prepared

# The chance that an example lies outside its group's extent.
STRAY = 0.25
# A group that nothing competes with is taken to hold no more of the table than this.
LONE_SHARE = 0.5
# This many examples outside a group's extent are a further part of it, and no longer strays.
FURTHER_PART = 3


class Reached(NamedTuple):
    chances: Floats
    """For each node, that it belongs with the examples."""
    coherence: float
    """The log odds that the examples come from some extent, rather than from all over the table."""


class Reach:
    """Beforehand, a group is as likely to be one of the present clusters as any other extent.

    No extent is over `most_share` of the table, and under `least_share` smallness counts for little.
    """

    def __init__(
        self, prepared: Prepared, node_clusters: Ints, most_share: float, least_share: float = 1e-9
    ) -> None:
        parts = (clusters(node_clusters), 0.5), (prepared.extents, 0.5)
        self._prepared, self._extents = prepared, Extents.joined(parts)
        share, prior = self._extents.share, self._extents.prior
        self._log_prior = np.log(prior * (share <= most_share) + 1e-300)
        # Moved apart by their order, the places in all the orders can be searched at once.
        places, order, start, end, *_ = self._extents
        self._width = max(int(end.max()), int(places.max())) + 1
        self._bounds = order * self._width + np.array([start, end])
        self._gain = np.log1p((1 - STRAY) / STRAY / (share + least_share))

    def of(self, rows: Ints) -> Reached:
        nodes = self._prepared.rows.nearest[rows, 0].astype(np.int64)
        chances, coherence = self._of_nodes(nodes)
        while FURTHER_PART <= len(left := nodes[chances[nodes] < 0.5]) < len(nodes):
            nodes, chances = left, np.maximum(chances, self._of_nodes(left).chances)
        return Reached(chances, coherence)

    def _of_nodes(self, nodes: Ints) -> Reached:
        places, order, start, end, *_ = self._extents
        width = self._width
        keys = np.sort((places[:, nodes] + width * np.arange(len(places))[:, None]).ravel())
        before, through = keys.searchsorted(self._bounds)
        inside = through - before
        merit = np.where(inside > 0, self._log_prior + inside * self._gain, -1000)
        posterior = np.exp(np.maximum(merit - merit.max(), -50))
        coherence = merit.max() + np.log(posterior.sum()) + len(nodes) * np.log(STRAY)
        posterior /= posterior.sum()
        chances = np.zeros(places.shape[1])
        for each in np.flatnonzero(np.bincount(order, posterior) > 0.003):
            own = slice(*order.searchsorted([each, each + 1]))
            steps = np.bincount(start[own], posterior[own], width)
            steps -= np.bincount(end[own], posterior[own], width)
            chances += steps.cumsum()[places[each]]
        return Reached(chances.clip(0, 1), float(coherence))
