"""One piece of work: its data, its present state, and its history. The edits are in edits/."""

import copy
from dataclasses import replace
from typing import Any

from linklab.arrays import check_choice
from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.guidance.contradictions import contradiction, with_units
from linklab.guidance.guidance import Guidance
from linklab.limits import check_limit
from linklab.wording import count, listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.applying.rule import Rule
from linklab.workspace.fitting.cache import Cache, Key
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.fitting.stated import with_conditions
from linklab.workspace.history import History, UndoStep
from linklab.workspace.settings import MOST_CLUSTERS, Settings, View
from linklab.workspace.shown import Shown
from linklab.workspace.state import State
from linklab.workspace.terms import Terms

RULE = Key[Rule]()


class Workspace:
    """Each new state is one step that can be undone. A state that is refused changes nothing."""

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
        self.view = self._first_view = View("columns" if self.dataset.X.shape[1] == 2 else "auto")
        self.is_kept = False
        """It was stored before, or began with something of the person's own."""
        self.saved: State | None = None
        """The state that she has in a file."""
        self.saved_rule: tuple[State, Rule] | None = None
        """From a workspace file, with the state that it is the rule of."""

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

    def bind(self, terms: Terms) -> None:
        """Keep to an assignment's terms from now on."""
        terms.check(self.state)
        self.terms = terms

    def analyse(self, *, preview: bool = False) -> Analysis:
        """The results for the work as it is now. `preview` uses no compiled code."""
        return Analysis(self.dataset, self.state, self.cache, self.shown, preview, noun=self.noun)

    def rule(self) -> Rule:
        if self.saved_rule and self.saved_rule[0] == self.state:
            return self.saved_rule[1]
        analysis = self.analyse()
        return self.cache.recall(RULE, analysis.key, lambda: Rule.of(analysis))

    def mark_shown(self, analysis: Analysis) -> None:
        """Later clusters will be numbered and coloured like these."""
        if not analysis.preview:
            inputs = analysis.features_key, replace(analysis.settings, k="auto")
            self.shown = self.shown.followed_by(
                analysis.state, analysis.clusters, analysis.styles, inputs
            )

    def adopt(self, state: State, *, is_trial: bool = False) -> None:
        """A trial's state takes the place of the person's own, and is no edit of it."""
        before = self._present()
        self._enter(state)
        if is_trial:
            self.history.record_trial(before, self.state)
        elif self.state != before.state:
            took_away = not self.state.covers(before.state)
            self.history.record(before._replace(took_away=took_away))

    def change(self, **parts: Any) -> None:
        """Replace parts of the state. If that can move a row, the method places the rows again."""
        state = replace(self.state, **parts).after(self.state)
        is_new_clustering = state.method_inputs != self.state.method_inputs
        self.adopt(state)
        if is_new_clustering:
            self.shown = self.shown.before_a_new_clustering()

    def configure(self, **changes: Any) -> None:
        self.change(settings=replace(self.settings, **changes))

    def undo(self) -> None:
        self._return_to(self.history.undo(self._present()))

    def redo(self) -> None:
        self._return_to(self.history.redo(self._present()))

    def _present(self) -> UndoStep:
        was_shown = self.shown.state is self.state
        return UndoStep(self.state, self.shown.style_rows if was_shown else ())

    def _return_to(self, step: UndoStep) -> None:
        if step.state is self.state:
            return
        self._enter(step.state)
        if step.style_rows:
            self.shown = Shown.from_style_rows(step.style_rows, len(self.dataset))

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
            state = replace(state, settings=replace(state.settings, k=n_groups))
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
        guidance = with_conditions(state.guidance, dataset, self.cache)
        nested = tuple(each for each in state.nested if guidance.group(each.name))
        if dataset.schema.left_out != self.dataset.schema.left_out:
            self.shown = self.shown.on_rows(self.dataset.rows_at[dataset.positions])
        self.dataset = dataset
        # The data has filled in any roles that were left open.
        self.state: State = replace(state, schema=dataset.schema, guidance=guidance, nested=nested)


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
