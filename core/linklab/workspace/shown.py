"""The clusters as they were last shown, so that they keep their numbers and each answer's effect is known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linklab.arrays import Ints
from linklab.caching import cached_property
from linklab.workspace.fitting.clusters import Clusters, best_matches
from linklab.workspace.state import State

MOVEMENTS_KEPT = 20


@dataclass(frozen=True, eq=False)
class Shown:
    clusters: Clusters | None = None
    state: State | None = None
    features: object = None
    """With the state, all that the clusters depended on."""
    movements: tuple[int, ...] = ()
    """For each of the last answers, how many rows changed cluster."""
    knows_names: bool = True
    closes_gaps: bool = False
    """The next clusters are a new clustering, whose numbers are to run from 1 to k."""

    @classmethod
    def from_anchors(cls, anchors: Sequence[int | None], n_rows: int) -> "Shown":
        known = {number: row for number, row in enumerate(anchors, 1) if row is not None}
        labels = np.full(n_rows, -1)
        labels[list(known.values())] = np.arange(len(known))
        clusters = Clusters(labels, (None,) * len(known), tuple(known))
        return cls(clusters if known else None, knows_names=False)

    @cached_property
    def anchors(self) -> list[int | None]:
        """For each number from 1, a row that has it: enough to number the clusters again."""
        if (clusters := self.clusters) is None:
            return []
        first = zip(clusters.numbers, clusters.first_rows.tolist(), strict=True)
        rows = {number: row for number, row in first if row < len(clusters.labels)}
        return [rows.get(number) for number in range(1, max(rows, default=0) + 1)]

    def clusters_for(self, state: State, features: object) -> Clusters | None:
        """Its own, if they are those of that state."""
        if self.state is None or features != self.features:
            return None
        is_same = state is self.state or state.cluster_inputs == self.state.cluster_inputs
        return self.clusters if is_same else None

    def numbering(self, clusters: Clusters) -> Clusters:
        """A group keeps its number, and an unnamed cluster takes the one that most of its rows had."""
        if (old := self.clusters) is None:
            real = clusters.numbered({})
            order = [h for h in real.first_rows.argsort().tolist() if real.numbers[h]]
            return real.numbered({h: number for number, h in enumerate(order, 1)})
        kept = {h: old.names.index(n) for h, n in enumerate(clusters.names) if n and n in old.names}
        overlaps = clusters.overlaps(old)
        overlaps[:, [*kept.values(), *np.flatnonzero(np.equal(old.numbers, 0))]] = 0
        if self.knows_names:
            overlaps[[bool(name) for name in clusters.names]] = 0
        wanted = {h: old.numbers[j] for h, j in (best_matches(overlaps) | kept).items()}
        found = clusters.numbered(wanted)
        if self.closes_gaps and found.numbers[-1] > found.n_real:
            return clusters.numbered({h: n for h, n in wanted.items() if n <= found.n_real})
        return found

    def on_rows(self, old_rows: Ints) -> "Shown":
        """For other rows, each given by its earlier position, or −1 if it is new."""
        old = self.clusters
        clusters = old and replace(old, labels=np.append(old.labels, -1)[old_rows])
        return replace(self, clusters=clusters, state=None)

    def followed_by(self, state: State, clusters: Clusters, features: object) -> "Shown":
        """The movements start anew with other choices, or when answers go or come in bulk."""
        old, movements = self.clusters, self.movements
        if old is None or self.state is None or features != self.features:
            return Shown(clusters, state, features)
        n_new = state.guidance.n_answers - self.state.guidance.n_answers
        if self.closes_gaps or n_new not in (0, 1):
            movements = ()
        elif n_new == 1:
            before, now = (np.array(each.numbers)[each.labels] for each in (old, clusters))
            movements = (*movements, int(np.count_nonzero(before != now)))[-MOVEMENTS_KEPT:]
        return Shown(clusters, state, features, movements)
