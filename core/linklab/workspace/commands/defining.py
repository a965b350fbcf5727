"""Groups from a name or a condition, and saying that there are no others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linklab.data.conditions.meeting import check_values
from linklab.data.phrases import text_features
from linklab.errors import InputError
from linklab.guidance.groups import Definition, Group
from linklab.guidance.guidance import Guidance
from linklab.wording import count, listed
from linklab.workspace.commands.conflicts import check_agreement
from linklab.workspace.commands.sorting import SortAgain
from linklab.workspace.fitting.members import closed_members, columns_in, rows_meeting
from linklab.workspace.fitting.themes import name_vectors
from linklab.workspace.journal import Call, Calls
from linklab.workspace.workspace import Change, Command, Workspace


@dataclass(frozen=True)
class Define(Command):
    """A group that exists gets the new description or condition, and keeps its rows."""

    definitions: Sequence[Definition]
    is_complete: bool | None = None

    def change(self, workspace: Workspace) -> Change:
        guidance, dataset = workspace.guidance, workspace.dataset
        for definition in self.definitions:
            guidance = _with_definition(workspace, guidance, definition)
        if self.is_complete is not None:
            guidance = replace(guidance, is_complete=self.is_complete)
        state = workspace.state.changed(guidance=guidance)
        if workspace.terms:  # before a model is run
            workspace.terms.check(state)
        check_agreement(workspace, guidance, "Change the condition, or delete the pairs first.")
        if len(text_features(dataset)):  # if the model cannot be had, the step is refused
            name_vectors(dataset, [group for group in guidance.groups if not group.is_closed])
        if (
            state.settings.k != "auto" and state.is_accepted
        ):  # the clusters that she shaped all stay
            k = state.settings.k + len(guidance.groups) - len(workspace.guidance.groups)
            state = replace(state, settings=replace(state.settings, k=k))
        rewritten = [
            group.name
            for group in guidance.groups
            if (old := workspace.guidance.group(group.name))
            and old.about not in (None, group.about)
        ]
        if rewritten and state.is_accepted:  # otherwise the next fit sorts by the names anyway
            state = SortAgain(rewritten).change(workspace.after(Change(state))).state
        # When the unnamed clusters go, her groups are numbered from 1 without gaps.
        shown = workspace.shown
        ends_unnamed = self.is_complete and shown.clusters and None in shown.clusters.names
        return Change(state, shown=replace(shown, closes_gaps=True) if ends_unnamed else None)

    def calls(self, before: Workspace, after: Workspace) -> Calls:
        calls = []
        for name, about, where in self.definitions:
            given = {key: value for key, value in (("about", about), ("where", where)) if value}
            calls.append(Call("add_group", (name,), given))
        if self.is_complete is not None:
            calls.append(Call("only_groups", (bool(self.is_complete),)))
        return calls


def _with_definition(workspace: Workspace, guidance: Guidance, definition: Definition) -> Guidance:
    name, about, where = definition
    group = guidance.group(name) or Group(name)
    # Naming a group again must not wipe out its description.
    group = replace(group, about=about or (about if group.about is None else group.about))
    if where and where != group.where:
        if group.lock:
            raise InputError(f"“{group.name}” is locked. Unlock it first.")
        group = replace(group, where=where)
        _check_condition(workspace, guidance, group.name, where)
    return guidance.with_group(group)


def _check_condition(workspace: Workspace, guidance: Guidance, name: str, where: str) -> None:
    dataset, cache = workspace.dataset, workspace.cache
    try:
        check_values(where, dataset.table.columns, columns_in(dataset, cache))
        met = rows_meeting(where, dataset, cache, name).copy()
    except InputError as error:
        raise InputError(f"“{name}”: {error.problem}") from None
    met[list(guidance.group_of)] = False
    members = closed_members(guidance, dataset, cache)
    for index in np.unique(members[met & (members >= 0)]):
        if (other := guidance.groups[index]).name == name:
            continue
        shared, way_out = np.flatnonzero(met & (members == index)), "Unlock that first."
        if other.where:
            way_out = f"Narrow one of them, for example by adding: and not ({other.where})"
        raise InputError(
            f"“{name}” contradicts “{other.name}”: {count(len(shared), 'row')} would be in both "
            f"({listed(shared.tolist(), dataset.row_name, most=3)}). {way_out}"
        )
