"""Keeping as many pairs as can hold together."""

from collections import defaultdict

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.guidance.pairset import must_link_groups, root_of


class ConsistentPairs:
    """Pairs taken one at a time, each refused if it contradicts those before."""

    def __init__(self) -> None:
        self._parent: dict[int, int] = {}
        self._foes: defaultdict[int, set[int]] = defaultdict(set)

    def group_of(self, row: int) -> int:
        return root_of(self._parent, row)

    def foes_of(self, group: int) -> set[int]:
        return self._foes[group]

    def accept(self, a: int, b: int, same: bool) -> bool:
        a, b = sorted(
            (self.group_of(a), self.group_of(b)), key=lambda group: -len(self._foes[group])
        )
        if a == b or b in self._foes[a]:
            return same == (a == b)
        if same:
            self._parent[b] = a
            for foe in self._foes.pop(b):
                self._foes[foe].discard(b)
                self._part(a, foe)
        else:
            self._part(a, b)
        return True

    def _part(self, a: int, b: int) -> None:
        self._foes[a].add(b)
        self._foes[b].add(a)


def consistent_subset(n_rows: int, pairs: Ints, same: Bools, trust: Floats) -> Bools:
    """Which pairs to keep, taking the most trusted first. No dropped pair could be put back."""
    kept = np.ones(len(pairs), dtype=bool)
    ends = must_link_groups(n_rows, pairs[same])[pairs[~same]]
    if (ends[:, 0] == ends[:, 1]).any():
        consistent = ConsistentPairs()
        for index in np.argsort(-trust, kind="stable"):
            kept[index] = consistent.accept(int(pairs[index, 0]), int(pairs[index, 1]), same[index])
    return kept
