"""The clusters as they were last shown, so that colours stay and each answer's effect is known."""

from dataclasses import dataclass, field

import numpy as np

from linklab.arrays import Ints
from linklab.pairs.pair import Pair


@dataclass(frozen=True, eq=False)
class Shown:
    labels: Ints | None = None
    """−1 for a row whose cluster is not known."""
    pairs: tuple[Pair, ...] = ()
    inputs: object = None
    """All else that the clusters depended on."""
    movements: dict[int, int] = field(default_factory=dict)
    """For the n-th pair, how many rows changed cluster when it was added."""

    @classmethod
    def numbered_by(cls, rows: list[int], n_rows: int) -> "Shown":
        """The inverse of `numbering_rows`."""
        if not rows:
            return cls()
        labels = np.full(n_rows, -1, dtype=np.int64)
        labels[rows] = np.arange(len(rows))
        return cls(labels)

    @property
    def numbering_rows(self) -> list[int]:
        """A row of each cluster, in order: enough to give the clusters their numbers again."""
        if self.labels is None:
            return []
        return [int((self.labels == h).argmax()) for h in range(self.labels.max() + 1)]

    def followed_by(self, labels: Ints, pairs: tuple[Pair, ...], inputs: object) -> "Shown":
        """The movements start anew with other `inputs`, or when pairs change or come in bulk."""
        n_added, n_common = len(pairs) - len(self.pairs), min(len(pairs), len(self.pairs))
        goes_on = inputs == self.inputs and pairs[:n_common] == self.pairs[:n_common]
        if not (goes_on and pairs and n_added <= 1):
            return Shown(labels, pairs, inputs)
        movements = dict(self.movements)
        if n_added == 1:
            movements[len(pairs)] = int(np.count_nonzero(labels != self.labels))
        return Shown(labels, pairs, inputs, movements)
