"""What a person has told the clustering. It never changes in place, which makes undo trivial."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linklab.arrays import Ints
from linklab.errors import ContradictionError
from linklab.pairs.pairset import Kind, PairSet, must_link_groups


class Pair(NamedTuple):
    a: int
    b: int
    kind: Kind

    @classmethod
    def of(cls, a: int, b: int, kind: Kind) -> "Pair":
        return cls(min(a, b), max(a, b), kind)

    def flipped(self) -> "Pair":
        return Pair(self.a, self.b, "cannot" if self.kind == "must" else "must")


class Preference(NamedTuple):
    more: str
    less: str
    margin: float | str


def as_pair_list(must: Ints, cannot: Ints) -> list[Pair]:
    return [Pair.of(a, b, "must") for a, b in must.tolist()] + [
        Pair.of(a, b, "cannot") for a, b in cannot.tolist()
    ]


@dataclass(frozen=True)
class Guidance:
    pairs: tuple[Pair, ...] = ()
    preferences: tuple[Preference, ...] = ()

    @cached_property
    def links(self) -> tuple[Ints, Ints]:
        """(must-links, cannot-links), as the estimators take them."""
        must, cannot = (
            np.array([p[:2] for p in self.pairs if p.kind == kind], dtype=np.int64).reshape(-1, 2)
            for kind in ("must", "cannot")
        )
        return must, cannot

    def with_pairs(self, add: Iterable[Pair] = (), remove: Iterable[Pair] = ()) -> "Guidance":
        gone = set(remove)
        kept = [pair for pair in self.pairs if pair not in gone]
        return replace(self, pairs=tuple(dict.fromkeys([*kept, *add])))

    def with_preferences(self, add: Iterable[Preference]) -> "Guidance":
        """A new preference takes the place of an earlier one with the same `more` and `less`."""
        merged = {preference[:2]: preference for preference in (*self.preferences, *add)}
        return replace(self, preferences=tuple(merged.values()))

    def compatible(self, candidates: list[Pair], n_rows: int, most: int) -> list[Pair]:
        """The first candidates that are new and contradict nothing."""
        taken = {pair[:2] for pair in self.pairs}
        groups = must_link_groups(n_rows, self.links[0])
        cannot = groups[self.links[1]]
        chosen: list[Pair] = []
        for pair in candidates:
            a, b = groups[[pair.a, pair.b]]
            if len(chosen) == most:
                break
            if pair[:2] in taken or (pair.kind == "cannot" and a == b):
                continue
            if pair.kind == "cannot":
                cannot = np.vstack([cannot, [a, b]])
            elif ((cannot == a) | (cannot == b)).all(axis=1).any():
                continue
            else:
                groups[groups == b], cannot[cannot == b] = a, a
            chosen.append(pair)
        return chosen

    def contradiction(self, n_rows: int) -> list[Pair]:
        """The shortest set of pairs that cannot all hold (a chain, then its cannot-link), if any."""
        try:
            PairSet(n_rows, *self.links)
        except ContradictionError as error:
            chain = [Pair.of(a, b, "must") for a, b in error.chain]
            return [*chain, Pair.of(*error.cannot_link, "cannot")]
        return []
