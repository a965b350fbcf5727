"""Taking in work from elsewhere: a trial, a link or a file, or a second tab."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from linklab.data.schema import Schema
from linklab.errors import InputError
from linklab.guidance.answers import Pair
from linklab.guidance.guidance import Guidance
from linklab.guidance.pairset import PairSet
from linklab.workspace.commands.other_tab import merged_state
from linklab.workspace.history import UndoStep
from linklab.workspace.state import State
from linklab.workspace.workspace import Change, Command, Workspace


@dataclass(frozen=True)
class TryOut(Command):
    """Take the pairs and settings of an experiment's trial, in place of all answers."""

    pairs: Sequence[Pair]
    settings: Mapping[str, Any] = field(default_factory=dict)
    label: str | None = None
    schema: Schema | None = None

    def change(self, workspace: Workspace) -> Change:
        if workspace.terms:
            raise InputError("An assignment takes only your own answers. Choose other data first.")
        guidance, own = (
            Guidance(tuple(self.pairs), workspace.guidance.preferences),
            workspace.state.schema,
        )
        PairSet(len(workspace.dataset), *guidance.links)  # raises if they contradict each other
        schema = replace(self.schema or own, left_out=own.left_out)
        if self.label:
            schema = replace(schema, roles=schema.roles_with({self.label: "label"}))
        state = State(schema, replace(workspace.settings, **self.settings), guidance)
        return Change(state, is_anew=True, is_from_elsewhere=True, is_trial=True)


def take_over(workspace: Workspace, earlier: Workspace) -> None:
    """From another workspace on the same rows, so that undo leads back to its state."""
    workspace.history = earlier.history
    workspace.history.start_branch()
    is_untouched = not (earlier.history.can_undo or earlier.state.says_anything)
    if earlier.state != workspace.state and not is_untouched:
        workspace.history.record(UndoStep(earlier.state, was_replaced=True))


def merge_other_tab(
    workspace: Workspace, before: State, after: State, *, is_other_work: bool
) -> bool:
    """Returns whether some of what that tab did does not fit, and is one Undo away."""
    # With other rows left out, the same positions mean other rows.
    rows = {state.schema.left_out for state in (workspace.state, before, after)}
    if is_other_work or (len(rows) > 1 and workspace.state != before):
        workspace.history.elsewhere = after
        return False
    workspace.apply(Change(merged_state(workspace.state, before, after), is_from_elsewhere=True))
    said = set(after.guidance.answers) - set(before.guidance.answers)
    inside = set(after.nested) - set(before.nested)
    if said <= set(workspace.guidance.answers) and inside <= set(workspace.state.nested):
        return False
    workspace.history.record(UndoStep(after, was_replaced=True))
    return True
