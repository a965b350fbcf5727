"""One piece of work: its data, its present state, and the edits that lead to the next."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from linklab.arrays import Ints, check_choice
from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.errors import InputError
from linklab.limits import check_limit
from linklab.metric.preferences import Preference, checked_preference, ranking_margin
from linklab.pairs.pair import Pair, as_pair_list
from linklab.pairs.pairset import PairSet
from linklab.pairs.sampling import sample_pairs
from linklab.workspace.analysis import Analysis
from linklab.workspace.cache import Cache
from linklab.workspace.conflicts import Conflict, check_import
from linklab.workspace.guidance import Guidance
from linklab.workspace.history import History
from linklab.workspace.methods import METHODS
from linklab.workspace.settings import Settings, View
from linklab.workspace.shown import Shown
from linklab.workspace.state import State


class Workspace:
    """Each edit is one step that can be undone. An edit that is refused changes nothing."""

    def __init__(self, dataset: Dataset, state: State | None = None) -> None:
        self.dataset = dataset
        self.conflict: Conflict | None = None
        self._enter(state or State.first(dataset))
        self.history = History()
        self.view = View("columns" if self.dataset.X.shape[1] == 2 else "pca")
        self.shown = Shown()
        self.cache = Cache()
        self._tried: State | None = None

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def guidance(self) -> Guidance:
        return self.state.guidance

    def analyse(self, *, preview: bool = False) -> Analysis:
        """The results for the work as it is now. `preview` uses no compiled code."""
        return Analysis(self.dataset, self.state, self.cache, self.shown.labels, preview)

    def mark_shown(self, analysis: Analysis) -> None:
        """Later clusters will be numbered like these."""
        if not analysis.preview:
            self.shown = self.shown.followed_by(
                analysis.labels, analysis.guidance.pairs, analysis.baseline_key
            )

    def change(self, **parts: Any) -> None:
        """Replace parts of the state."""
        before = self.state
        self._enter(replace(before, **parts))
        if self.state != before:
            self.history.record(before)

    def undo(self) -> None:
        self._enter(self.history.undo(self.state))

    def redo(self) -> None:
        self._enter(self.history.redo(self.state))

    def _enter(self, state: State) -> None:
        check_limit("pairs", len(state.guidance.pairs), "Remove some pairs first.")
        check_choice("The method", state.settings.method, list(METHODS))
        if state.settings.k > len(self.dataset):
            raise InputError(
                f"k = {state.settings.k} is more than the {len(self.dataset)} rows. "
                "Ask for fewer clusters."
            )
        self.dataset = self.dataset.with_schema(state.schema)
        # The data has filled in any roles that were left open.
        self.state: State = replace(state, schema=self.dataset.schema)
        self.conflict = None

    def configure(self, **changes: Any) -> None:
        self.change(settings=replace(self.settings, **changes))

    def set_schema(self, schema: Schema) -> None:
        """Change roles. The rows stay the same, so the pairs do too."""
        self.change(schema=schema)

    def set_guidance(self, guidance: Guidance) -> None:
        self.change(guidance=guidance)

    def name_cluster(self, labels: Ints, typical_row: int, name: str) -> None:
        """The name is tied to a typical row, so it follows its cluster through later changes."""
        names = {row: old for row, old in self.state.names if labels[row] != labels[typical_row]}
        if name := " ".join(name.split()):
            names[typical_row] = name
        self.change(names=tuple(sorted(names.items())))

    def try_out(
        self,
        pairs: Sequence[Pair],
        label: str | None = None,
        schema: Schema | None = None,
        **settings: Any,
    ) -> None:
        """Take the pairs and settings of an experiment's trial."""
        before = self.state
        guidance = replace(self.guidance, pairs=tuple(pairs))
        PairSet(len(self.dataset), *guidance.links)
        schema = schema or before.schema
        if label:
            schema = replace(schema, roles=schema.roles_with({label: "label"}))
        self._enter(State(schema, replace(self.settings, **settings), guidance, before.names))
        # However many sets are looked at in a row, one undo leads back to the user's own.
        if before is not self._tried:
            self.history.record(before, was_replaced=True)
        self._tried = self.state

    def follow(self, earlier: "Workspace") -> None:
        """Take over from another workspace on the same rows, so that undo leads back to its state."""
        self.history = earlier.history
        is_untouched = not (earlier.history.can_undo or earlier.state.says_anything)
        if earlier.state != self.state and not is_untouched:
            self.history.record(earlier.state, was_replaced=True)

    def import_pairs(self, pairs: Sequence[Pair], dropping: Sequence[Pair] = ()) -> None:
        guidance = self.guidance.with_pairs(pairs).with_pairs(remove=dropping)
        check_import(self.analyse(), guidance, list(pairs))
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
            raise InputError("This data has no true labels to draw pairs from.")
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
            raise InputError("Pick at least two columns to rank.")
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
            except InputError as error:
                raise InputError(f"That preference cannot be used: {error}.") from None
