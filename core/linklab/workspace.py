"""One piece of work: data, settings, guidance and its history."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from linklab.analysis import Analysis, Memory
from linklab.data.dataset import Dataset
from linklab.guidance import Guidance, Pair, Preference, as_pair_list
from linklab.metric.preferences import checked_preference, ranking_margin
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
        n_drawn = min(2 * count + len(self.guidance.pairs), n * (n - 1) // 2)
        drawn = as_pair_list(*sample_pairs(truth, n_drawn, random_state=rng))
        fresh = self.guidance.compatible([drawn[i] for i in rng.permutation(n_drawn)], n, count)
        self.add_pairs(fresh)
        return len(fresh)

    def add_preferences(self, preferences: Sequence[Preference]) -> None:
        self._check(preferences)
        self.set_guidance(self.guidance.with_preferences(preferences))

    def rank_columns(self, names: Sequence[str]) -> None:
        """Prefer each column to the next."""
        if len(names) < 2:
            raise ValueError("Pick at least two columns to rank.")
        margin = ranking_margin(len(names), len(self.dataset.attributes))
        self.add_preferences([Preference(more, less, margin) for more, less in pairwise(names)])

    def edit_preference(self, old: Preference, new: Preference | None) -> None:
        """Change a preference where it stands in the list, or delete it."""
        self._check([new] if new else [])
        edited = (new if each == old else each for each in self.guidance.preferences)
        self.set_guidance(Guidance(self.guidance.pairs).with_preferences(filter(None, edited)))

    def _check(self, preferences: Sequence[Preference]) -> None:
        for preference in preferences:
            try:
                checked_preference(preference, self.dataset.attributes)
            except ValueError as error:
                raise ValueError(f"That preference cannot be used: {error}.") from None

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
