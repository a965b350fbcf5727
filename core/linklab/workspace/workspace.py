"""One piece of work: its data, its present state and its history. Only `apply` changes the state."""

import copy
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from linklab.arrays import check_choice
from linklab.data.dataset import Dataset
from linklab.data.encoders.places import PlaceEncoder
from linklab.errors import InputError
from linklab.guidance.contradictions import contradiction, with_units
from linklab.guidance.guidance import Guidance
from linklab.limits import check_limit
from linklab.runtime.budget import OverBudgetError
from linklab.wording import count, listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.applying.rule import Rule
from linklab.workspace.fitting.cache import Cache, Key
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.fitting.members import closed_members
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.history import History, UndoStep
from linklab.workspace.journal import Calls, Journal
from linklab.workspace.moves import Moves
from linklab.workspace.said import Statement, with_taken_back
from linklab.workspace.settings import MOST_CLUSTERS, Settings, View
from linklab.workspace.shown import Shown
from linklab.workspace.state import State
from linklab.workspace.terms import Terms

RULE = Key[Rule]()


class Command(ABC):
    """Something that a person asks for, as a value. They are in commands/."""

    @abstractmethod
    def change(self, workspace: "Workspace") -> "Change":
        """What it leads to, or an InputError. The workspace is only read."""

    def calls(self, before: "Workspace", after: "Workspace") -> Calls:
        """How a program would take this step. It is asked at every click, so it must fit nothing."""
        return None


@dataclass(frozen=True)
class Change(Command):
    """It is a command too, so that one that was previewed need not be worked out again."""

    state: State
    notes: tuple[str, ...] = ()
    """What she should be told."""
    is_anew: bool = False
    """It asks for new clusters, which may give her groups other borders."""
    shown: Shown | None = None
    """Clusters to take the numbers from, in place of the last ones."""
    is_from_elsewhere: bool = False
    """Such work is taken as it is, even if the method cannot follow it."""
    is_trial: bool = False
    """It takes the place of her own work, and is no edit of it."""
    command: Command | None = None
    """The one that was previewed."""

    def change(self, workspace: "Workspace") -> "Change":
        return self

    def calls(self, before: "Workspace", after: "Workspace") -> Calls:
        return self.command.calls(before, after) if self.command else None


class MethodError(InputError):
    """The method could not follow the answers after this command. Its remedies are settings."""

    def __init__(self, command: Command, analysis: Analysis, failure: InputError) -> None:
        super().__init__(failure.problem, remedies=failure.remedies)
        self.command, self.infeasible = command, analysis.infeasible


class ConsentError(InputError):
    """The change would move rows of her groups, and she has not yet agreed."""

    def __init__(self, change: Change, moves: Moves) -> None:
        super().__init__(f"That would move {moves}.")
        self.change, self.moves = change, moves


class Workspace:
    def __init__(
        self, dataset: Dataset, state: State | None = None, cache: Cache | None = None
    ) -> None:
        self.dataset = dataset
        self.terms: Terms | None = None
        self.shown, self.cache = Shown(), cache or Cache()
        self.noun = "Cluster"
        """What one without a name is called."""
        self._enter(state or State.first(dataset))
        self.history = History()
        self.journal: Journal | None = None
        """None if no steps are known to lead to the present state."""
        self.taken_back: frozenset[Statement] = frozenset()
        """What it once said, so that `save` can tell that from what it never had."""
        is_flat = self.dataset.X.shape[1] == 2 or _is_one_region(self.dataset)
        self.view = self._first_view = View("columns" if is_flat else "auto")
        self.is_kept = False
        """It was stored before, or began with something of the person's own."""
        self.saved: State | None = None
        """The state that she has in a file."""
        self.saved_clusters: tuple[State, Clusters] | None = None
        """From a workspace file. They stand for that state, whatever this release would find."""
        self.saved_rule: tuple[State, Rule] | None = None

    def __copy__(self) -> "Workspace":
        """One that can be edited without changing this. They share the cache."""
        other = object.__new__(Workspace)
        vars(other).update(vars(self), history=copy.copy(self.history))
        return other

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def guidance(self) -> Guidance:
        return self.state.guidance

    @property
    def is_untouched(self) -> bool:
        """Whether opening its data again would give the same."""
        has_steps = self.history.can_undo or self.history.can_redo
        has_content = self.is_kept or self.terms or self.state.says_anything
        return not (has_steps or has_content or self.view != self._first_view)

    @property
    def is_saved(self) -> bool:
        return self.saved == self.state

    @property
    def held(self) -> Clusters | None:
        """The clusters of the file that it came from, if they stand."""
        state, clusters = self.saved_clusters or (None, None)
        return clusters if state and state.cluster_inputs == self.state.cluster_inputs else None

    def bind(self, terms: Terms) -> None:
        """Keep to an assignment's terms from now on."""
        terms.check(self.state)
        self.terms = terms

    def analyse(self) -> Analysis:
        """The results for the work as it is now."""
        analysis = Analysis(
            self.dataset, self.state, self.cache, last_shown=self.shown, noun=self.noun
        )
        if held := self.held:
            return replace(analysis, last_shown=Shown(held, self.state, analysis.features_key))
        return analysis

    def rule(self) -> Rule:
        if self.saved_rule and self.saved_rule[0] == self.state:
            return self.saved_rule[1]
        analysis = self.analyse()
        return self.cache.recall(RULE, analysis.key, lambda: Rule.of(analysis))

    def mark_shown(self, analysis: Analysis) -> None:
        """Later clusters will be numbered and coloured like these."""
        if not analysis.refusal:
            clusters, features = analysis.clusters, analysis.features_key
            self.shown = self.shown.followed_by(analysis.state, clusters, features)

    def apply(self, command: Command, *, ask_first: bool = False) -> list[str]:
        """One step of Undo, or else an InputError and no change. Returns what she should be told.

        With `ask_first`, new clusters that would move rows of her groups are a ConsentError.
        """
        change = command.change(self)
        after, notes = self.after(change), list(change.notes)
        if after.state == self.state:
            return notes
        # An answer must not be lost because the server has no room to fit it just now.
        with suppress(OverBudgetError):
            moves = None if change.is_from_elsewhere else self._follow(command, change, after)
            if moves and ask_first:
                raise ConsentError(replace(change, command=command), moves)
            notes += [f"That moved {moves}."] if moves else []
        if change.is_trial:
            after.history.record_trial(self._present(), after.state)
        else:
            took_away = not after.state.covers(self.state)
            after.history.record(self._present()._replace(took_away=took_away))
        # Settings that come before any clusters were shown are part of the opening.
        if self.journal or self.shown.anchors or after.state.says_anything:
            journal = self.journal or Journal(self.state, self.shown.anchors)
            after.journal = journal.followed_by(command.calls(self, after))
        after._note_taken_back(self.state)
        vars(self).update(vars(after))
        return notes

    def after(self, command: Command) -> "Workspace":
        """A copy with that change made, and nothing fitted."""
        change, after = command.change(self), copy.copy(self)
        after._enter(change.state)
        if change.shown:
            after.shown = change.shown
        if change.is_anew:
            after.shown = replace(after.shown, closes_gaps=True)
        return after

    def changed(self, *notes: str, **parts: Any) -> Change:
        """For a command: the change to these parts of the state."""
        state = self.state.changed(**parts)
        return Change(state, notes, is_anew=state.choices != self.state.choices)

    def undo(self) -> None:
        self._return_to(self.history.undo(self._present()))

    def redo(self) -> None:
        self._return_to(self.history.redo(self._present()))

    def _follow(self, command: Command, change: Change, after: "Workspace") -> Moves | None:
        """Find the new clusters. Work that the method could not follow before may still be mended."""
        analysis = after.analyse()
        with analysis.room_to_begin():
            if (failure := analysis.failure) and not self.analyse().failure:
                raise MethodError(command, analysis, failure)
            after.mark_shown(analysis)
        is_comparable = change.is_anew and not after.dataset.awaited and change.shown is None
        if not (is_comparable and self.guidance.real_groups):
            return None
        return Moves.between(self.analyse(), analysis.clusters)

    def _present(self) -> UndoStep:
        was_shown = self.shown.state is self.state
        return UndoStep(self.state, self.shown.anchors if was_shown else (), self.journal)

    def _return_to(self, step: UndoStep) -> None:
        if step.state is self.state:
            return
        left = self.state
        self._enter(step.state)
        self.journal = step.journal
        self._note_taken_back(left)
        if step.anchors:
            self.shown = Shown.from_anchors(step.anchors, len(self.dataset))

    def _note_taken_back(self, left: State) -> None:
        n_in_table = len(self.dataset.whole)
        self.taken_back = with_taken_back(self.taken_back, left, self.state, n_in_table)

    def _enter(self, state: State) -> None:
        check_limit("pairs", state.guidance.n_answers, "Remove some pairs or examples first.")
        check_choice("The method", state.settings.method, list(METHODS))
        dataset = self.dataset.with_schema(state.schema)
        k, n_groups, n_rows = state.settings.k, len(state.guidance.real_groups), len(dataset)
        if n_groups > MOST_CLUSTERS:
            raise InputError(
                f"That would make {n_groups} groups, and {MOST_CLUSTERS} is the most. Merge some."
            )
        if k != "auto" and k > n_rows:
            raise InputError(f"k = {k} is more than the {n_rows} rows. Ask for fewer clusters.")
        if k != "auto" and k < n_groups:
            k = min(n_groups, n_rows)
            state = replace(state, settings=replace(state.settings, k=k))
        n_unnamed = 1 if k == "auto" else k - n_groups
        least = state.settings.least_rows(n_rows)
        if n_unnamed * least > n_rows:
            raise InputError(
                f"There are {n_rows:,} rows, which is too few for {count(n_unnamed, 'cluster')} "
                f"of at least {least:,}. Lower the least size, or the number of clusters."
            )
        if self.terms:
            self.terms.check(state)
        _check_units(state.guidance, dataset)
        closed_members(
            state.guidance, dataset, self.cache
        )  # it refuses a condition that cannot be read
        nested = tuple(each for each in state.nested if state.guidance.group(each.name))
        if dataset.schema.left_out != self.dataset.schema.left_out:
            self.shown = self.shown.on_rows(self.dataset.rows_at[dataset.positions])
        self.dataset = dataset
        # The data has filled in any roles that were left open.
        self.state: State = replace(state, schema=dataset.schema, nested=nested)


def _is_one_region(dataset: Dataset) -> bool:
    """Whether the rows are places on one side of the globe, so that east and north make a map."""
    encoder, *others = dataset.encoding.encoders
    return not others and isinstance(encoder, PlaceEncoder) and encoder.are_on_one_side(dataset.X)


def _check_units(guidance: Guidance, dataset: Dataset) -> None:
    if dataset.units is None:
        return
    if chain := contradiction(with_units(guidance, dataset.units), len(dataset)):
        rows = sorted({row for answer in chain for row in answer[:-1]})
        columns = listed([f"“{name}”" for name in dataset.schema.columns_with("together")])
        raise InputError(
            f"Your answers about rows {listed(rows, dataset.row_name)} would part rows that {columns} "
            "keeps together. Take one back, or give the column another role."
        )
