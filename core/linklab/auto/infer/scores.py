"""Each row's score for each cluster: about 1 for its own, and 0 for the others."""

from dataclasses import dataclass

import numpy as np

from linklab.arrays import Ints
from linklab.auto.numerics import Features, blocks, softmax
from linklab.auto.prepare.nodes import Surface
from linklab.auto.prepare.prepared import Prepared
from linklab.caching import cached_property

# A score of 1 stands for these log odds, until the answers show how sure the model may be.
SHARPNESS = 9.2


@dataclass(frozen=True)
class Scores:
    prepared: Prepared
    of_nodes: Features
    accepted: Ints | None
    """Each row's accepted cluster, or −1. It is the row's own, and does not come from its nodes."""
    trust: float = 1.0
    """The starting clustering's share in the scores."""
    sharpness: float = SHARPNESS

    @classmethod
    def of(cls, prepared: Prepared, memberships: Features, accepted: Ints | None) -> "Scores":
        shares = memberships / (memberships.max(axis=1, keepdims=True) + 1e-6)
        of_nodes = np.maximum(1 + np.log(shares + 1e-30) / np.float32(SHARPNESS), 0)
        return cls(prepared, of_nodes, accepted)

    @property
    def n_clusters(self) -> int:
        return int(self.of_nodes.shape[1])

    def at(self, rows: Ints | slice) -> Features:
        scores = self._surface.at(self.prepared.rows.take(rows))
        if self.accepted is not None:
            scores += self._for_accepted[self.accepted[rows]]
        return scores

    def memberships(self, rows: Ints) -> Features:
        return softmax(np.float32(self.sharpness) * self.at(rows))

    def likeliest(self) -> Ints:
        """For every row."""
        first_equal = self.prepared.first_equal
        labels = np.empty(len(first_equal), dtype=np.int64)
        for block in blocks(len(labels), self.n_clusters):
            labels[block] = self.at(block).argmax(axis=1)
        # Rounding must not part equal rows, though the person may have.
        return labels[first_equal] if self.accepted is None else labels

    @cached_property
    def _for_accepted(self) -> Features:
        """A line for each cluster, and a last one of zeros."""
        return self.trust * np.eye(self.n_clusters + 1, self.n_clusters, dtype=np.float32)

    @cached_property
    def _surface(self) -> Surface:
        smooth = self.of_nodes
        if self.accepted is not None:
            smooth = smooth - self._for_accepted[self.accepted[self.prepared.node_rows]]
        return self.prepared.nodes.surface(smooth)
