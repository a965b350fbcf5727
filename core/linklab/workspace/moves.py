"""The rows that other clusters would move: how many, and from where to where."""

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
    def between(cls, before: Analysis, after: Clusters, *, unnamed: bool = False) -> "Moves | None":
        """None if no row's group would change. With `unnamed`, a change of number counts too."""
        old, shared = before.clusters, before.clusters.overlaps(after)
        names = display_names(after.names, after.numbers, before.noun)
        was, will_be = (before.cluster_names, names) if unnamed else (old.names, after.names)
        ways = [
            (int(shared[a, b]), before.cluster_names[a], names[b])
            for a, b in zip(*np.nonzero(shared), strict=True)
            if was[a] != will_be[b]
        ]
        return cls(after, tuple(sorted(ways, key=lambda way: -way[0]))) if ways else None

    @property
    def n_rows(self) -> int:
        return sum(way[0] for way in self.ways)

    @property
    def lines(self) -> list[str]:
        return [f"{n_rows:,} from “{old}” to “{new}”" for n_rows, old, new in self.ways]

    def largest(self, most: int = MOST_LISTED) -> list[str]:
        """The first lines, and one for the rest."""
        n_more = len(self.ways) - most
        if n_more < 2:
            return self.lines
        n_rows = sum(way[0] for way in self.ways[most:])
        return [*self.lines[:most], f"{n_rows:,} in {n_more:,} smaller moves"]

    def __str__(self) -> str:
        if len(self.ways) == 1:
            n_rows, old, new = self.ways[0]
            return f"{count(n_rows, 'row')} from “{old}” to “{new}”"
        return f"{count(self.n_rows, 'row')}: {listed(self.lines, most=MOST_LISTED)}"
