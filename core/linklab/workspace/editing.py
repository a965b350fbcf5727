"""One piece of work: its data, its present state, and the edits that lead to the next."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from linklab.arrays import check_choice
from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.errors import InputError
from linklab.limits import check_limit
from linklab.metric.preferences import Preference, checked_preference, ranking_margin
from linklab.pairs.pair import Answer, Example, Pair, as_pair_list
from linklab.pairs.pairset import PairSet
from linklab.pairs.sampling import sample_pairs
from linklab.workspace.analysis import Analysis
from linklab.workspace.cache import Cache, Key
from linklab.workspace.cluster_edits import examples_for, with_rows_moved
from linklab.workspace.conflicts import Conflict, check_import
from linklab.workspace.consistency import check_locks, compatible, contradiction
from linklab.workspace.groups import tidy_name
from linklab.workspace.guidance import Guidance
from linklab.workspace.history import History
from linklab.workspace.merging import merged_state
from linklab.workspace.methods import METHODS
from linklab.workspace.rule import Rule
from linklab.workspace.settings import MOST_CLUSTERS, Settings, View
from linklab.workspace.shown import Shown
from linklab.workspace.state import State
from linklab.workspace.terms import Terms

GUESSES_KEPT = 20

RULE = Key[Rule]()


class Workspace:
    """Each edit is one step that can be undone. An edit that is refused changes nothing."""

    def __init__(self, dataset: Dataset, state: State | None = None) -> None:
        self.dataset = dataset
        self.conflict: Conflict | None = None
        self.terms: Terms | None = None
        self._enter(state or State.first(dataset))
        self.history = History()
        self.view = View("columns" if self.dataset.X.shape[1] == 2 else "auto")
        self.shown = Shown()
        self.cache = Cache()
        self._tried: State | None = None
        self.branch = ""
        """It changes when other work replaces this, lest a second tab take that for an edit."""
        self.saved_rule: tuple[State, Rule] | None = None
        """From a workspace file, with the state that it is the rule of."""

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def guidance(self) -> Guidance:
        return self.state.guidance

    @property
    def locked_settings(self) -> frozenset[str]:
        """The fields of `Settings` that an assignment keeps `configure` from changing."""
        return self.terms.locked_settings if self.terms else frozenset()

    @property
    def locks_data(self) -> bool:
        return self.terms is not None and "data" in self.terms.locked

    def may_configure(self, names: Iterable[str]) -> bool:
        return self.locked_settings.isdisjoint(names)

    @property
    def offers_true_pairs(self) -> bool:
        return self.dataset.labels is not None and (not self.terms or self.terms.offers_true_pairs)

    def bind(self, terms: Terms) -> None:
        """Keep to an assignment's terms from now on."""
        terms.check(self.state)
        self.terms = terms

    def analyse(self, *, preview: bool = False) -> Analysis:
        """The results for the work as it is now. `preview` uses no compiled code."""
        return Analysis(self.dataset, self.state, self.cache, self.shown, preview)

    def rule(self) -> Rule:
        if self.saved_rule and self.saved_rule[0] == self.state:
            return self.saved_rule[1]
        analysis = self.analyse()
        return self.cache.recall(RULE, analysis.key, lambda: Rule.of(analysis))

    def mark_shown(self, analysis: Analysis) -> None:
        """Later clusters will be coloured like these."""
        if not analysis.preview:
            inputs = analysis.features_key, replace(analysis.settings, k="auto")
            self.shown = self.shown.followed_by(
                analysis.clusters, analysis.styles, analysis.guidance.n_answers, inputs
            )

    def adopt(self, state: State) -> None:
        before = self.state
        self._enter(state)
        if self.state != before:
            self.history.record(before, took_away=not self.state.guidance.covers(before.guidance))

    def change(self, **parts: Any) -> None:
        """Replace parts of the state. If that can move a row, the rows are no longer held."""
        state = replace(self.state, **parts)
        if state.fit_inputs != self.state.fit_inputs:
            state = replace(state, held=None)
        self.adopt(state)

    def undo(self) -> None:
        self._enter(self.history.undo(self.state))

    def redo(self) -> None:
        self._enter(self.history.redo(self.state))

    def _enter(self, state: State) -> None:
        check_limit("pairs", state.guidance.n_answers, "Remove some pairs or examples first.")
        check_choice("The method", state.settings.method, list(METHODS))
        k, n_groups = state.settings.k, len(state.guidance.groups)
        if n_groups > MOST_CLUSTERS:
            raise InputError(
                f"That would make {n_groups} groups, and {MOST_CLUSTERS} is the most. Merge some."
            )
        if k != "auto" and k > len(self.dataset):
            raise InputError(
                f"k = {k} is more than the {len(self.dataset)} rows. Ask for fewer clusters."
            )
        if k != "auto" and k < n_groups:
            state = replace(state, settings=replace(state.settings, k=n_groups))
        if self.terms:
            self.terms.check(state)
        self.dataset = self.dataset.with_schema(state.schema)
        # The data has filled in any roles that were left open.
        self.state: State = replace(state, schema=self.dataset.schema)
        self.conflict = None

    def configure(self, **changes: Any) -> None:
        self.change(settings=replace(self.settings, **changes))
        self.shown = replace(self.shown, inputs=None)  # the movements were under other settings

    def set_schema(self, schema: Schema) -> None:
        """Change roles. The rows stay the same, so the pairs do too."""
        self.change(schema=schema)

    def relabel(self, schema: Schema) -> None:
        """Change the true label. A k that was the number of classes stays that."""
        old, new = (each.labels for each in (self.dataset, self.dataset.with_schema(schema)))
        settings = self.settings
        if old and new and settings.k == len(old[1]):
            settings = replace(settings, k=min(len(new[1]), MOST_CLUSTERS))
        self.change(schema=schema, settings=settings)

    def take_vectors(self) -> None:
        """Use those that the table has been given since. The state asked for them, so it is no step."""
        self.dataset = self.dataset.with_schema(self.state.schema)

    def set_guidance(self, guidance: Guidance) -> None:
        self.change(guidance=guidance)

    def try_out(
        self,
        pairs: Sequence[Pair],
        label: str | None = None,
        schema: Schema | None = None,
        **settings: Any,
    ) -> None:
        """Take the pairs and settings of an experiment's trial, in place of all answers."""
        if self.terms:
            raise InputError("An assignment takes only your own answers. Choose other data first.")
        before = self.state
        guidance = Guidance(tuple(pairs), self.guidance.preferences)
        PairSet(len(self.dataset), *guidance.links)
        schema = schema or before.schema
        if label:
            schema = replace(schema, roles=schema.roles_with({label: "label"}))
        self._enter(State(schema, replace(self.settings, **settings), guidance))
        # However many sets are looked at in a row, one undo leads back to the user's own.
        if before is not self._tried:
            self.history.record(before, was_replaced=True)
        self._tried, self.branch = self.state, secrets.token_hex(4)
        self.shown = replace(self.shown, inputs=None)  # the movements were of other answers

    def follow(self, earlier: "Workspace") -> None:
        """Take over from another workspace on the same rows, so that undo leads back to its state."""
        self.history, self.branch = earlier.history, secrets.token_hex(4)
        is_untouched = not (earlier.history.can_undo or earlier.state.says_anything)
        if earlier.state != self.state and not is_untouched:
            self.history.record(earlier.state, was_replaced=True)

    def take_in(self, before: State, after: State, *, is_other_work: bool) -> bool:
        """Merge what another tab did. Returns whether some of it did not fit, and is one Undo away."""
        if is_other_work:
            self.history.elsewhere = after
            return False
        self.adopt(merged_state(self.state, before, after))
        said = set(after.guidance.answers) - set(before.guidance.answers)
        if said <= set(self.guidance.answers):
            return False
        self.history.record(after, was_replaced=True)
        return True

    def import_answers(
        self,
        answers: Sequence[Answer],
        schema: Schema | None = None,
        dropping: Sequence[Answer] = (),
    ) -> None:
        check_locks(self.guidance, answers)
        guidance = self.guidance.with_answers(answers, dropping)
        check_import(self.analyse(), guidance, list(answers))
        self.change(guidance=guidance, schema=schema or self.state.schema)

    def add(self, answers: Sequence[Answer], dropping: Sequence[Answer] = (), **parts: Any) -> bool:
        """Add all the answers as one step, or none of them and set `conflict`."""
        if not (guidance := self._agreeing(answers, dropping)):
            return False
        # A later pair leaves the conflict true, and someone clicking fast has not seen it yet.
        conflict = None if dropping else self.conflict
        self.change(guidance=guidance, **parts)
        self.conflict = conflict
        return True

    def _agreeing(
        self, answers: Sequence[Answer], dropping: Sequence[Answer] = ()
    ) -> Guidance | None:
        check_locks(self.guidance, answers)
        guidance = self.guidance.with_answers(answers, dropping)
        if chain := contradiction(guidance, len(self.dataset)):
            self.conflict = Conflict(tuple(answers), tuple(dropping), tuple(chain))
            return None
        return guidance

    def resolve_conflict(self, drop: Answer) -> None:
        """Try the refused answers again in place of one link of the chain."""
        if conflict := self.conflict:
            wanted = [answer for answer in conflict.wanted if answer != drop]
            self.add(wanted, [*conflict.dropping, drop])

    def answer(self, answer: Answer, *, is_spot_check: bool = False) -> None:
        """Add the answer to a question, noting whether the clusters already gave it."""
        analysis = self.analyse().affordable()
        if analysis.refusal:  # there is no guess to note, but the answer must not be lost
            self.add([answer if isinstance(answer, Pair) else self._spelled_as_known(answer)])
            return
        clusters, guesses = analysis.clusters, self.state.guesses
        if isinstance(answer, Pair):
            together = clusters.labels[answer.a] == clusters.labels[answer.b]
            guessed, is_test = bool(together) == (answer.kind == "must"), True
        else:
            answer = self._spelled_as_known(answer)
            group = self.guidance.group(answer.group)
            guess = clusters.names[clusters.labels[answer.row]]
            # Nobody could have guessed the name that an unnamed cluster is now given.
            guessed, is_test = guess == answer.group, bool(group or guess)
        if is_spot_check:
            self.add([answer], spot_checks=(*self.state.spot_checks, guessed))
        else:
            self.add([answer], guesses=(*guesses, guessed)[-GUESSES_KEPT:] if is_test else guesses)

    def _spelled_as_known(self, example: Example) -> Example:
        group = self.guidance.group(tidy_name(example.group))
        return Example(example.row, group.name if group else tidy_name(example.group))

    def moves(self, rows: Sequence[int], target: int | str, *, alone: bool) -> State | None:
        """The state with these rows in a cluster or a named group, or None and a `conflict`."""
        analysis = self.analyse()
        if not self._agreeing(examples_for(analysis, rows, target)):
            return None
        return with_rows_moved(analysis, rows, target, alone=alone)

    def put_in(self, rows: Sequence[int], target: int | str) -> None:
        if self.terms:  # the examples alone, without the edit that holds the other rows
            self.add(examples_for(self.analyse(), rows, target))
        elif state := self.moves(rows, target, alone=False):
            self.adopt(state)

    def remove_group(self, name: str) -> None:
        self.set_guidance(
            self.guidance.with_groups(g for g in self.guidance.groups if g.name != name)
        )

    def confirm(self, answer: Answer) -> None:
        self.set_guidance(replace(self.guidance, confirmed=(*self.guidance.confirmed, answer)))

    def skip(self, *rows: int) -> None:
        """Say "not sure" about a row, or about a pair."""
        guidance = self.guidance
        if len(rows) == 1:
            self.set_guidance(replace(guidance, skipped_rows=(*guidance.skipped_rows, rows[0])))
        else:
            self.set_guidance(replace(guidance, skipped=(*guidance.skipped, (rows[0], rows[1]))))

    def flip_pair(self, pair: Pair) -> None:
        if pair in self.guidance.pairs:
            self.add([pair.flipped()], dropping=[pair])

    def remove(self, answers: Sequence[Answer]) -> None:
        self.set_guidance(self.guidance.with_answers(remove=answers))

    def add_true_pairs(self, count: int) -> int:
        """Add up to `count` new random pairs from the true labels; return how many were added.

        One that would contradict the user's own pairs is passed over.
        """
        truth = self.dataset.label_codes
        if truth is None:
            raise InputError("This data has no true labels to draw pairs from.")
        if not self.offers_true_pairs:
            raise InputError("This assignment does not give away true pairs.")
        rng = np.random.default_rng([self.settings.seed, len(self.guidance.pairs)])
        known = np.flatnonzero(truth >= 0)
        n_drawn = min(2 * count + len(self.guidance.pairs), len(known) * (len(known) - 1) // 2)
        drawn = as_pair_list(
            *(known[kind] for kind in sample_pairs(truth[known], n_drawn, random_state=rng))
        )
        fresh = compatible(self.guidance, [drawn[i] for i in rng.permutation(n_drawn)], count)
        self.add(fresh)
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
        if new and any(each[:2] == new[:2] for each in self.guidance.preferences if each != old):
            raise InputError(
                f"You already prefer “{new.more}” to “{new.less}”. Delete one of the two instead."
            )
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
