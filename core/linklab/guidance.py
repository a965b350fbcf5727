"""What a person has told the clustering. It never changes in place, which makes undo trivial."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from linklab.arrays import Ints
from linklab.errors import ContradictionError
from linklab.pairs.consistent import Ledger
from linklab.pairs.pairset import Kind, PairSet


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
    skipped: tuple[tuple[int, int], ...] = ()
    """Questions that were answered with "not sure"."""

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

    def compatible(self, candidates: list[Pair], most: int) -> list[Pair]:
        """The first candidates that are new and contradict nothing."""
        taken = {pair[:2] for pair in self.pairs}
        ledger = Ledger()
        for a, b, kind in self.pairs:
            ledger.accept(a, b, kind == "must")
        fresh = (pair for pair in candidates if pair[:2] not in taken)
        return list(islice((p for p in fresh if ledger.accept(p.a, p.b, p.kind == "must")), most))

    def contradiction(self, n_rows: int) -> list[Pair]:
        """The shortest set of pairs that cannot all hold (a chain, then its cannot-link), if any."""
        try:
            PairSet(n_rows, *self.links)
        except ContradictionError as error:
            chain = [Pair.of(a, b, "must") for a, b in error.chain]
            return [*chain, Pair.of(*error.cannot_link, "cannot")]
        return []
