"""What a person has told the clustering."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from linklab.arrays import Ints
from linklab.errors import ContradictionError
from linklab.metric.preferences import Preference
from linklab.pairs.consistent import ConsistentPairs
from linklab.pairs.pair import Pair
from linklab.pairs.pairset import PairSet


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

    def merged(self, before: "Guidance", after: "Guidance") -> "Guidance":
        """With the change from `before` to `after`, as far as that contradicts nothing here."""
        known = set(before.pairs)
        guidance = self.with_pairs(remove=known - set(after.pairs))
        added = [pair for pair in after.pairs if pair not in known]
        guidance = guidance.with_pairs(guidance.compatible(added, len(added)))

        dropped = set(before.preferences) - set(after.preferences)
        kept = tuple(each for each in self.preferences if each not in dropped)
        new = (each for each in after.preferences if each not in before.preferences)
        newly_skipped = (each for each in after.skipped if each not in before.skipped)
        skipped = tuple(dict.fromkeys([*self.skipped, *newly_skipped]))
        return replace(guidance, preferences=kept, skipped=skipped).with_preferences(new)

    def compatible(self, candidates: list[Pair], most: int) -> list[Pair]:
        """The first candidates that are new and contradict nothing."""
        taken = {pair[:2] for pair in self.pairs}
        consistent = ConsistentPairs()
        for a, b, kind in self.pairs:
            consistent.accept(a, b, kind == "must")
        fresh = (pair for pair in candidates if pair[:2] not in taken)
        return list(
            islice((p for p in fresh if consistent.accept(p.a, p.b, p.kind == "must")), most)
        )

    def contradiction(self, n_rows: int) -> list[Pair]:
        """The shortest set of pairs that cannot all hold (a chain, then its cannot-link), if any."""
        try:
            PairSet(n_rows, *self.links)
        except ContradictionError as error:
            chain = [Pair.of(a, b, "must") for a, b in error.chain]
            return [*chain, Pair.of(*error.cannot_link, "cannot")]
        return []
