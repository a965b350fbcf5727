"""Taking rows out of the scaling, the fit and the figures, and bringing them back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linklab.arrays import Ints
from linklab.data.dataset import Dataset, without_blank_rows
from linklab.data.left_out import kept_rows
from linklab.wording import count
from linklab.workspace.journal import Call, Calls, Rows
from linklab.workspace.nesting import on_rows
from linklab.workspace.state import State
from linklab.workspace.workspace import Change, Command, Workspace


@dataclass(frozen=True)
class LeaveOut(Command):
    rows: Sequence[int]

    def change(self, workspace: Workspace) -> Change:
        state = _keeping(workspace, np.delete(workspace.dataset.positions, list(self.rows)))
        n_answers = workspace.guidance.n_answers - state.guidance.n_answers
        went = f", with {count(n_answers, 'answer')} about them" if n_answers else ""
        return Change(
            state, (f"Left out {count(len(self.rows), 'row')}{went}. Undo takes that back.",)
        )

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("exclude", (Rows.of(before.dataset, self.rows),))]


@dataclass(frozen=True)
class BringBack(Command):
    positions: Sequence[int] | None = None
    """In the whole table. None is all."""

    def change(self, workspace: Workspace) -> Change:
        dataset = workspace.dataset
        back = range(len(dataset.whole)) if self.positions is None else self.positions
        return Change(_keeping(workspace, np.union1d(dataset.positions, np.array(back, np.int64))))

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        if self.positions is None:
            return [Call("include")]
        return [Call("include", (Rows.of(before.dataset.whole, self.positions),))]


def for_its_roles(state: State, dataset: Dataset) -> State:
    """With other columns in use, or other codes for a gap, other rows are blank."""
    dataset = dataset.whole.with_schema(replace(state.schema, left_out=None))
    return _on(state, dataset, np.delete(np.arange(len(dataset)), state.schema.left_out_by_her()))


def _keeping(workspace: Workspace, positions: Ints) -> State:
    return _on(workspace.state, workspace.dataset.whole, positions)


def _on(old: State, whole: Dataset, positions: Ints) -> State:
    n_in_table = len(whole)
    earlier = kept_rows(old.schema, n_in_table)
    answered = np.intersect1d(earlier[old.guidance.all_rows], positions)
    schema = without_blank_rows(whole, positions, answered)
    if schema.left_out == old.schema.left_out:
        return old
    positions = kept_rows(schema, n_in_table)
    state = replace(on_rows(old, positions, n_in_table), schema=schema).moved_on(anew=False)
    if state.base and state.base.is_accepted and state.settings.k != "auto":
        # A cluster may go with its rows, and come back with them.
        numbers = state.base.clusters.of_rows(n_in_table)
        before, now = (len(np.setdiff1d(numbers[rows], [-1, 0])) for rows in (earlier, positions))
        state = replace(
            state, settings=replace(state.settings, k=max(state.settings.k + now - before, 1))
        )
    return state
