"""One piece of work: data, settings, guidance and its history."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linklab.analysis import Analysis, Memory
from linklab.data.dataset import Dataset
from linklab.guidance import Guidance, Pair, as_pair_list
from linklab.pairs.sampling import sample_pairs
from linklab.settings import Settings

HISTORY = 200


@dataclass(frozen=True)
class Conflict:
    """Pairs that were not added, and why."""

    wanted: tuple[Pair, ...]
    dropping: tuple[Pair, ...]
    """Existing pairs that are to go when the wanted ones come in."""
    chain: tuple[Pair, ...]
    """The shortest contradiction, made of wanted and existing pairs."""


class Workspace:
    def __init__(self, dataset: Dataset, settings: Settings | None = None) -> None:
        self.dataset = dataset
        truth = dataset.label_codes
        self.settings = settings or Settings(k=3 if truth is None else int(truth.max()) + 1)
        self.guidance = Guidance()
        self.conflict: Conflict | None = None
        self._past: list[Guidance] = []
        self._future: list[Guidance] = []
        self._memory = Memory()

    def analyse(self, *, preview: bool = False) -> Analysis:
        """The results for the work as it is now. `preview` uses no compiled code."""
        return Analysis(self.dataset, self.settings, self.guidance, self._memory, preview)

    def configure(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)

    def add_pairs(self, pairs: Sequence[Pair], dropping: Sequence[Pair] = ()) -> bool:
        """Add all the pairs as one step, or none of them and set `conflict`."""
        guidance = self.guidance.with_pairs(pairs, dropping)
        if chain := guidance.contradiction(len(self.dataset)):
            self.conflict = Conflict(tuple(pairs), tuple(dropping), tuple(chain))
            return False
        # A later pair leaves the conflict true, and someone clicking fast has not seen it yet.
        conflict = None if dropping else self.conflict
        self.set_guidance(guidance)
        self.conflict = conflict
        return True

    def resolve_conflict(self, drop: Pair) -> None:
        """Try the refused pairs again in place of one link of the chain."""
        if conflict := self.conflict:
            wanted = [pair for pair in conflict.wanted if pair != drop]
            self.add_pairs(wanted, [*conflict.dropping, drop])

    def flip_pair(self, pair: Pair) -> None:
        if pair in self.guidance.pairs:
            self.add_pairs([pair.flipped()], dropping=[pair])

    def remove_pairs(self, pairs: Sequence[Pair]) -> None:
        self.set_guidance(self.guidance.with_pairs(remove=pairs))

    def add_true_pairs(self, count: int) -> int:
        """Add up to `count` new random pairs from the true labels; return how many were added.

        One that would contradict the user's own pairs is passed over.
        """
        truth, n = self.dataset.label_codes, len(self.dataset)
        if truth is None:
            raise ValueError("This data has no true labels to draw pairs from.")
        rng = np.random.default_rng([self.settings.seed, len(self.guidance.pairs)])
        taken = {pair[:2] for pair in self.guidance.pairs}
        n_drawn = min(2 * count + len(taken), n * (n - 1) // 2)
        drawn = as_pair_list(*sample_pairs(truth, n_drawn, random_state=rng))
        fresh = [drawn[i] for i in rng.permutation(len(drawn)) if drawn[i][:2] not in taken]
        while chain := self.guidance.with_pairs(fresh[:count]).contradiction(n):
            fresh.remove(next(pair for pair in chain if pair[:2] not in taken))
        self.add_pairs(fresh[:count])
        return len(fresh[:count])

    def set_guidance(self, guidance: Guidance) -> None:
        """One step that can be undone."""
        self.conflict = None
        if guidance != self.guidance:
            self._past = [*self._past[1 - HISTORY :], self.guidance]
            self._future = []
            self.guidance = guidance

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        self._step(self._past, self._future)

    def redo(self) -> None:
        self._step(self._future, self._past)

    def _step(self, source: list[Guidance], target: list[Guidance]) -> None:
        if source:
            target.append(self.guidance)
            self.guidance, self.conflict = source.pop(), None
