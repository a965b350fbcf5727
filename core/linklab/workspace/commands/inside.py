"""Working inside a group. Each step there is a step of the whole work, and moves no row outside."""

from dataclasses import dataclass, replace
from typing import Literal

from linklab.data.left_out import keeping_only
from linklab.errors import InputError
from linklab.guidance.answers import Example
from linklab.guidance.groups import Group
from linklab.guidance.guidance import Guidance
from linklab.wording import count
from linklab.workspace import nesting
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.conflicts import fitting_answers
from linklab.workspace.commands.draft import Draft, base_of
from linklab.workspace.journal import Call, Calls, Journal
from linklab.workspace.state import Nested, State
from linklab.workspace.workspace import Change, Command, Workspace

TWO_LEVELS = "Groups have two levels, so a part cannot have parts. Split it into further parts."


class Inside(Workspace):
    """The parts of a group, as work of their own. It lasts for one step of the whole work."""

    def __init__(self, outer: Workspace, name: str) -> None:
        analysis = nesting.inside(outer.analyse(), name)
        super().__init__(analysis.dataset, analysis.state, analysis.cache)
        self.outer, self.name, self.noun, self.view = outer, name, analysis.noun, outer.view
        self.mark_shown(analysis)

    def apply(self, command: Command, *, ask_first: bool = False) -> list[str]:
        before, self.journal = self.state, None
        notes = super().apply(command, ask_first=ask_first)
        if self.state != before:
            self.outer.apply(KeepParts(self.name, self.analyse(), self.journal))
        return notes


@dataclass(frozen=True)
class AddParts(Command):
    """A cluster without a name keeps the one that it was shown with."""

    number: int
    k: int | Literal["auto"]

    def change(self, workspace: Workspace) -> Change:
        draft, dataset = Draft(workspace), workspace.dataset
        cluster = draft.analysis.cluster_numbered(self.number)
        name, rows = draft.analysis.cluster_names[cluster], draft.labels == cluster
        if workspace.noun == nesting.PART:
            raise InputError(TWO_LEVELS)
        if workspace.state.nested_in(name):
            raise InputError(f"“{name}” has parts already. Open it to change them.")
        if rows.sum() < (2 if self.k == "auto" else self.k):
            raise InputError(f"“{name}” has too few rows for so many parts.")
        if draft.names[cluster] is None:
            draft.put(cluster, Group(name, origin="shaped", is_typed=False))
        draft.group_at(cluster)  # refuses None of these
        schema = keeping_only(dataset.schema, dataset.positions[rows], len(dataset.whole))
        settings = replace(workspace.settings, k=self.k, min_size=None)
        inner = Workspace(
            dataset, State(schema, settings, Guidance(preferences=workspace.guidance.preferences))
        )
        state = draft.state()
        state = replace(state, nested=(*state.nested, _as_nested(name, inner.analyse())))
        return Change(state, (f"“{name}” has {count(len(inner.analyse().clusters), 'part')} now.",))

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("split", (self.number, self.k), {"nested": True})]


@dataclass(frozen=True)
class RemoveParts(Command):
    name: str

    def change(self, workspace: Workspace) -> Change:
        return workspace.changed(
            nested=tuple(n for n in workspace.state.nested if n.name != self.name)
        )

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        return [Call("unsplit", (self.name,))]


@dataclass(frozen=True)
class KeepParts(Command):
    """A row that was spoken of inside is pinned to the group, or a later answer could take it away."""

    name: str
    inner: Analysis
    journal: Journal | None = None
    """Of the step inside."""

    def change(self, workspace: Workspace) -> Change:
        state, inner, name = workspace.state, self.inner, self.name
        rows = workspace.dataset.rows_at[
            inner.dataset.positions[sorted(inner.guidance.answered_rows)]
        ]
        group = workspace.guidance.group(name)
        assert group is not None
        pins = fitting_answers(workspace, [Example(row, name) for row in rows.tolist()])
        if pins and not group.is_closed:
            draft = Draft(workspace)
            pinned = replace(group, placed=(*group.placed, *(pin[0] for pin in pins)))
            draft.put(draft.names.index(name), pinned)
            state = draft.state()
        nested = tuple(_as_nested(name, inner) if n.name == name else n for n in state.nested)
        return Change(replace(state, nested=nested))

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        if self.journal is None:
            return None
        return [replace(call, inside=self.name) for call in self.journal.calls]


def _as_nested(name: str, inner: Analysis) -> Nested:
    return Nested(name, replace(inner.state, base=base_of(inner, inner.clusters)))
