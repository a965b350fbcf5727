"""One piece of work: data, settings, guidance and its history."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from linklab.analysis import Analysis
from linklab.arrays import Ints, check_choice
from linklab.data.dataset import Dataset
from linklab.data.encoding import Meaning
from linklab.errors import ContradictionError, listed
from linklab.guidance import Guidance, Pair, Preference, as_pair_list
from linklab.limits import check_limit
from linklab.memory import Memory
from linklab.methods import METHODS
from linklab.metric.preferences import checked_preference, ranking_margin
from linklab.pairs.pairset import PairSet
from linklab.pairs.sampling import sample_pairs
from linklab.settings import Settings, View

HISTORY = 200
# With very many pairs, fewer steps are kept.
HISTORY_PAIRS = 1_000_000
REPLACED_KEPT = 5
MOST_CLUSTERS = 50


@dataclass(frozen=True)
class Conflict:
    """Pairs that were not added, and why."""

    wanted: tuple[Pair, ...]
    dropping: tuple[Pair, ...]
    """Existing pairs that are to go when the wanted ones come in."""
    chain: tuple[Pair, ...]
    """The shortest contradiction, made of wanted and existing pairs."""


@dataclass(frozen=True)
class Step:
    """What undo or redo leads to. Settings and roles belong to it only if the step replaced them."""

    guidance: Guidance
    choices: tuple[Settings, Meaning] | None = None


class ImportConflictError(ValueError):
    def __init__(self, message: str, pairs: list[Pair], drop: list[Pair]) -> None:
        super().__init__(message)
        self.pairs, self.drop = pairs, drop


class Workspace:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        n_labels = len(dataset.labels[1]) if dataset.labels else 0
        k = n_labels if 2 <= n_labels <= MOST_CLUSTERS else min(3, len(dataset))
        as_given = dataset.is_built_in or dataset.pictures is not None
        self.settings = Settings(
            k, "cop" if dataset.is_built_in else "auto", scaling="none" if as_given else "standard"
        )
        self.view = View("columns" if dataset.X.shape[1] == 2 else "pca")
        self.guidance = Guidance()
        self.names: dict[int, str] = {}
        self.conflict: Conflict | None = None
        self._past: list[Step] = []
        self._future: list[Step] = []
        self._tried: Guidance | None = None
        self._memory = Memory()

    def analyse(self, *, preview: bool = False) -> Analysis:
        """The results for the work as it is now. `preview` uses no compiled code."""
        names = tuple(sorted(self.names.items()))
        return Analysis(self.dataset, self.settings, self.guidance, self._memory, preview, names)

    def configure(self, **changes: Any) -> None:
        settings = replace(self.settings, **changes)
        check_choice("The method", settings.method, list(METHODS))
        if settings.k > len(self.dataset):
            raise ValueError(
                f"k = {settings.k} is more than the {len(self.dataset)} rows. Ask for fewer clusters."
            )
        self.settings = settings

    def understand(self, meaning: Meaning) -> None:
        """Change roles. The rows stay the same, so the pairs do too."""
        self.dataset = self.dataset.understood(meaning)

    def name_cluster(self, labels: Ints, typical_row: int, name: str) -> None:
        """The name is tied to a typical row, so it follows its cluster through later changes."""
        self.names = {
            row: old for row, old in self.names.items() if labels[row] != labels[typical_row]
        }
        if name := " ".join(name.split()):
            self.names[typical_row] = name

    @property
    def anchors(self) -> list[int]:
        """A row of each cluster as last shown, from which the clusters' numbers can be restored."""
        labels = self._memory.shown_labels
        return (
            [] if labels is None else [int((labels == h).argmax()) for h in range(labels.max() + 1)]
        )

    @anchors.setter
    def anchors(self, rows: list[int]) -> None:
        labels = np.full(len(self.dataset), -1, dtype=np.int64)
        labels[rows] = np.arange(len(rows))
        self._memory.shown_labels = labels if rows else None

    def try_out(
        self,
        pairs: Sequence[Pair],
        label: str | None = None,
        meaning: Meaning | None = None,
        **settings: Any,
    ) -> None:
        """Take the pairs and settings of an experiment's trial, as one step that can be undone."""
        PairSet(len(self.dataset), *Guidance(tuple(pairs)).links)
        before = Step(self.guidance, (self.settings, self.dataset.meaning))
        meaning = meaning or self.dataset.meaning
        self.configure(**settings)
        self.understand(
            replace(meaning, roles=meaning.roles_with({label: "label"} if label else {}))
        )
        # However many sets are looked at in a row, one undo leads back to the user's own.
        if before.guidance is not self._tried or self._future:
            self._record(before)
        self.conflict = None
        self._tried = self.guidance = replace(self.guidance, pairs=tuple(pairs))

    @property
    def replaced(self) -> list[Step]:
        """The latest work that a trial, a link or a file took the place of, oldest first."""
        steps = [step for step in self._past if step.choices and step.guidance != Guidance()]
        return steps[-REPLACED_KEPT:]

    @replaced.setter
    def replaced(self, steps: list[Step]) -> None:
        self._past = steps

    def forget_results(self) -> None:
        self._memory.forget_results()

    def follow(self, earlier: "Workspace") -> None:
        """Take over from another workspace on the same rows, so that undo leads back to its guidance."""
        self._past = earlier._past
        if earlier.guidance not in (Guidance(), self.guidance):
            self._record(Step(earlier.guidance, (earlier.settings, earlier.dataset.meaning)))

    def merge(self, before: Guidance, after: Guidance) -> None:
        """Take in a change that was made elsewhere, as far as it fits the guidance here."""
        known, kept = set(before.pairs), set(after.pairs)
        guidance = self.guidance.with_pairs(remove=known - kept)
        added = [pair for pair in after.pairs if pair not in known]
        guidance = guidance.with_pairs(guidance.compatible(added, len(added)))
        dropped = set(before.preferences) - set(after.preferences)
        preferences = tuple(each for each in guidance.preferences if each not in dropped)
        new = (each for each in after.preferences if each not in before.preferences)
        skipped = tuple(
            dict.fromkeys(
                [*guidance.skipped, *(s for s in after.skipped if s not in before.skipped)]
            )
        )
        self.set_guidance(
            replace(guidance, preferences=preferences, skipped=skipped).with_preferences(new)
        )

    def import_pairs(self, pairs: Sequence[Pair], dropping: Sequence[Pair] = ()) -> None:
        guidance = self.guidance.with_pairs(pairs).with_pairs(remove=dropping)
        try:
            PairSet(len(self.dataset), *guidance.links)
        except ContradictionError as error:
            from linklab.results.asking import pairs_to_drop

            drop = pairs_to_drop(self.analyse().variant("trial", guidance))
            name = self.dataset.row_name
            written = listed(drop, lambda pair: f"({name(pair.a)}, {name(pair.b)}, {pair.kind})")
            message = f"{error.describe(name)} Dropping {written} would settle every contradiction."
            raise ImportConflictError(message, list(pairs), drop) from None
        self.set_guidance(guidance)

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

    def skip(self, a: int, b: int) -> None:
        self.set_guidance(replace(self.guidance, skipped=(*self.guidance.skipped, (a, b))))

    def flip_pair(self, pair: Pair) -> None:
        if pair in self.guidance.pairs:
            self.add_pairs([pair.flipped()], dropping=[pair])

    def remove_pairs(self, pairs: Sequence[Pair]) -> None:
        self.set_guidance(self.guidance.with_pairs(remove=pairs))

    def add_true_pairs(self, count: int) -> int:
        """Add up to `count` new random pairs from the true labels; return how many were added.

        One that would contradict the user's own pairs is passed over.
        """
        truth = self.dataset.label_codes
        if truth is None:
            raise ValueError("This data has no true labels to draw pairs from.")
        rng = np.random.default_rng([self.settings.seed, len(self.guidance.pairs)])
        known = np.flatnonzero(truth >= 0)
        n_drawn = min(2 * count + len(self.guidance.pairs), len(known) * (len(known) - 1) // 2)
        drawn = as_pair_list(
            *(known[kind] for kind in sample_pairs(truth[known], n_drawn, random_state=rng))
        )
        fresh = self.guidance.compatible([drawn[i] for i in rng.permutation(n_drawn)], count)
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
        self.set_guidance(
            replace(self.guidance, preferences=()).with_preferences(filter(None, edited))
        )

    def _check(self, preferences: Sequence[Preference]) -> None:
        for preference in preferences:
            try:
                checked_preference(preference, self.dataset.attributes)
            except ValueError as error:
                raise ValueError(f"That preference cannot be used: {error}.") from None

    def set_guidance(self, guidance: Guidance) -> None:
        """One step that can be undone."""
        check_limit("pairs", len(guidance.pairs), "Remove some pairs first.")
        self.conflict = None
        if guidance != self.guidance:
            self._record(Step(self.guidance))
            self.guidance = guidance

    def _record(self, step: Step) -> None:
        kept = max(1, min(HISTORY - 1, HISTORY_PAIRS // (len(step.guidance.pairs) + 1)))
        self._past, self._future, self.conflict = [*self._past[-kept:], step], [], None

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

    def _step(self, source: list[Step], target: list[Step]) -> None:
        if source:
            step = source.pop()
            target.append(
                Step(self.guidance, step.choices and (self.settings, self.dataset.meaning))
            )
            self.guidance, self.conflict = step.guidance, None
            if step.choices:
                self.settings = step.choices[0]
                self.understand(step.choices[1])
