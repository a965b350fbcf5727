"""The sets of rows that groups and must-links join, and which of them are known to differ."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from linklab.arrays import Bools, Ints
from linklab.guidance.colouring import coloured
from linklab.guidance.consistent_pairs import ConsistentPairs

# The largest family of distinct sets is sought greedily, from so many of them.
STARTS = 5
# Among more clusters, the search for what follows by elimination can take seconds.
MOST_SEARCHED = 4


class LinkedSets:
    """Each goes by a key. A pair that contradicts earlier ones is passed over.

    With a number `k`, a set that has only one place left is joined to the set that is there.
    """

    def __init__(self, groups: Sequence[Ints], pairs: Ints, same: Bools, k: int | None) -> None:
        self._known, self._k, self._n_groups = ConsistentPairs(), k, len(groups)
        # An example stands for its whole group, by a key that no row has.
        self._stand_in = {row: -1 - j for j, rows in enumerate(groups) for row in rows.tolist()}
        for a, b in combinations(range(-len(groups), 0), 2):
            self._known.accept(a, b, False)
        accepted = [
            self._known.accept(self.key_of(a), self.key_of(b), is_same)
            for (a, b), is_same in zip(pairs.tolist(), same.tolist(), strict=True)
        ]
        self.are_consistent = all(accepted)
        self._linked = sorted({*self._stand_in, *pairs.ravel().tolist()})
        self._gather()
        while self._join_by_elimination():
            self._gather()

    def key_of(self, row: int) -> int:
        return self._known.group_of(self._stand_in.get(row, row))

    def is_open(self, a: int, b: int) -> bool:
        """Whether these two could be either together or apart."""
        if a == b or b in self._known.foes_of(a):
            return False
        return len(self.distinct) != self._k or not self._homes(a).isdisjoint(self._homes(b))

    def is_undecided(self, a: int, b: int) -> bool:
        """As `is_open`, but slower, since it sees through longer chains of elimination."""
        k, foes_of = self._k, self._known.foes_of
        if not self.is_open(a, b):
            return False
        if k is None or k > MOST_SEARCHED or not (foes_of(a) and foes_of(b)):
            return True
        parted = np.array([(key, foe) for key in self.rows for foe in foes_of(key) if key < foe])
        if_apart, if_together = np.vstack([parted, (a, b)]), np.where(parted == b, a, parted)
        return _can_hold(if_apart, k) == _can_hold(if_together, k)

    def _gather(self) -> None:
        named = [self._known.group_of(-1 - j) for j in range(self._n_groups)]
        self.rows: dict[int, list[int]] = {key: [] for key in named}
        for row in self._linked:
            self.rows.setdefault(self.key_of(row), []).append(row)
        foes_of, rows = self._known.foes_of, self.rows
        self.unnamed = sorted(
            list(rows)[len(named) :], key=lambda key: (-len(rows[key]), -len(foes_of(key)))
        )
        """Those with the most answers first."""
        starts = [named] if named else [[key] for key in self.unnamed[:STARTS] if foes_of(key)]
        self.distinct = max(
            map(self._grown, starts),
            key=lambda keys: sum(len(rows[key]) for key in keys),
            default=[],
        )
        """The groups, and then as many large sets as differ from them and from each other."""

    def _grown(self, found: list[int]) -> list[int]:
        for key in self.unnamed:
            if len(found) != self._k and self._known.foes_of(key).issuperset(found):
                found.append(key)
        return found

    def _homes(self, key: int) -> set[int]:
        return {key} if key in self.distinct else set(self.distinct) - self._known.foes_of(key)

    def _join_by_elimination(self) -> bool:
        if self._k == 2:  # whatever differs from the same set is alike
            foes = [sorted(self._known.foes_of(key)) for key in self.rows]
            joins = [(each[0], other) for each in foes for other in each[1:]]
        elif len(self.distinct) == self._k:
            homes = {key: self._homes(key) for key in self.unnamed if key not in self.distinct}
            joins = [(key, min(left)) for key, left in homes.items() if len(left) == 1]
        else:
            return False
        accepted = [self._known.accept(a, b, True) for a, b in joins]
        self.are_consistent &= all(accepted)
        return any(accepted)


def _can_hold(parted: Ints, k: int) -> bool:
    keys, ends = np.unique(parted, return_inverse=True)
    ends = ends.reshape(-1, 2)
    chosen = coloured(np.zeros((len(keys), k)), ends, np.zeros(len(keys), dtype=bool))
    return bool((chosen[ends[:, 0]] != chosen[ends[:, 1]]).all())
