"""The rows that other clusters would take out of her groups, or put into them."""

from dataclasses import dataclass

import numpy as np

from linklab.wording import count, listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.clusters import Clusters, display_names

MOST_LISTED = 6


@dataclass(frozen=True)
class Moves:
    after: Clusters
    ways: tuple[tuple[int, str, str], ...]
    """How many rows, from where, and to where. The most come first."""

    @classmethod
    def between(cls, before: Analysis, after: Clusters) -> "Moves | None":
        """None if no row's group would change."""
        old, shared = before.clusters, before.clusters.overlaps(after)
        names = display_names(after.names, after.numbers, before.noun)
        ways = [
            (int(shared[a, b]), before.cluster_names[a], names[b])
            for a, b in zip(*np.nonzero(shared), strict=True)
            if old.names[a] != after.names[b]
        ]
        return cls(after, tuple(sorted(ways, key=lambda way: -way[0]))) if ways else None

    @property
    def n_rows(self) -> int:
        return sum(way[0] for way in self.ways)

    @property
    def lines(self) -> list[str]:
        return [f"{n_rows:,} from “{old}” to “{new}”" for n_rows, old, new in self.ways]

    def __str__(self) -> str:
        if len(self.ways) == 1:
            n_rows, old, new = self.ways[0]
            return f"{count(n_rows, 'row')} from “{old}” to “{new}”"
        return f"{count(self.n_rows, 'row')}: {listed(self.lines, most=MOST_LISTED)}"
