"""A pair set in the form that the kernels read."""

from dataclasses import dataclass

import numpy as np

from linklab.arrays import Ints
from linklab.guidance.pairset import PairSet


@dataclass(frozen=True)
class Links:
    """The rows that appear in a pair, sorted by must-link group, and the groups' cannot-links.

    Group g is rows[starts[g]:starts[g + 1]]; it is parted from foes[foe_starts[g]:foe_starts[g + 1]].
    """

    pairs: PairSet
    rows: Ints
    starts: Ints
    sizes: Ints
    foe_starts: Ints
    foes: Ints

    @classmethod
    def of(cls, pairs: PairSet) -> "Links":
        if not len(pairs):
            none, first = np.empty(0, dtype=np.int64), np.zeros(1, dtype=np.int64)
            return cls(pairs, none, first, none, first, none)
        linked = np.zeros(pairs.n_rows, dtype=bool)
        linked[pairs.must_link] = linked[pairs.cannot_link] = True
        rows = np.flatnonzero(linked)
        leaders = rows[pairs.groups[rows] == rows]
        group = np.searchsorted(leaders, pairs.groups[rows])
        sizes = np.bincount(group, minlength=len(leaders))
        a, b = np.searchsorted(leaders, pairs.groups[pairs.cannot_link]).T
        n = len(leaders)
        edges = np.array(sorted({*(a * n + b).tolist(), *(b * n + a).tolist()}), dtype=np.int64)
        return cls(
            pairs,
            rows=rows[np.argsort(group, kind="stable")],
            starts=np.concatenate([[0], sizes.cumsum()]),
            sizes=sizes,
            foe_starts=np.searchsorted(edges, np.arange(n + 1) * n),
            foes=edges % max(n, 1),
        )

    @property
    def graph(self) -> tuple[Ints, Ints, Ints]:
        return self.starts, self.foe_starts, self.foes

    def members(self, group: int) -> Ints:
        return self.rows[self.starts[group] : self.starts[group + 1]]

    def foes_of(self, group: int) -> Ints:
        return self.foes[self.foe_starts[group] : self.foe_starts[group + 1]]
