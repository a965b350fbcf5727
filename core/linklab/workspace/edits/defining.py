"""Groups from a name or a condition, and saying that there are no others."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linklab.data.conditions.meeting import check_values
from linklab.data.phrases import text_features
from linklab.errors import InputError
from linklab.guidance.contradictions import lock_against
from linklab.guidance.groups import Definition, Group
from linklab.guidance.guidance import Guidance
from linklab.wording import count, listed
from linklab.workspace.edits.conflicts import written_out
from linklab.workspace.fitting.stated import rows_meeting, with_conditions
from linklab.workspace.fitting.themes import name_vectors
from linklab.workspace.workspace import Workspace


def define_groups(
    workspace: Workspace, definitions: Sequence[Definition], is_complete: bool | None = None
) -> None:
    """One step. A group that exists gets the new description or condition, and keeps its rows."""
    state, dataset = workspace.state, workspace.dataset
    guidance = state.guidance
    for definition in definitions:
        guidance = _with_definition(workspace, guidance, definition)
    if is_complete is not None:
        guidance = replace(guidance, is_complete=is_complete)
    if workspace.terms:  # before a model is run
        workspace.terms.check(replace(state, guidance=guidance))
    if len(text_features(dataset)):  # if the model cannot be had, the step is refused
        name_vectors(dataset, [group for group in guidance.groups if not group.lock])
    state = replace(state, guidance=guidance).after(state)
    if state.settings.k != "auto" and state.accepted:  # the clusters that she has shaped all stay
        k = state.settings.k + len(guidance.groups) - len(workspace.guidance.groups)
        state = replace(state, settings=replace(state.settings, k=k))
    workspace.adopt(state)


def _with_definition(workspace: Workspace, guidance: Guidance, definition: Definition) -> Guidance:
    name, about, where = definition
    old = guidance.group(name)
    group = old or Group(name)
    # Naming a group again must not wipe out its description.
    group = replace(group, about=about or (about if group.about is None else group.about))
    if where and where != group.where:
        if group.lock and not group.where:
            raise InputError(f"“{group.name}” is locked. Unlock it first.")
        group = replace(group, where=where)
        _check_condition(workspace, guidance, group, where)
    return guidance.with_groups(
        [*(group if g is old else g for g in guidance.groups), *([] if old else [group])]
    )


def _check_condition(workspace: Workspace, guidance: Guidance, group: Group, where: str) -> None:
    dataset, cache = workspace.dataset, workspace.cache
    try:
        check_values(where, dataset.whole.table, dataset.whole.encoding)
        met = rows_meeting(where, dataset, cache).copy()
    except InputError as error:
        raise InputError(f"“{group.name}”: {error.problem}") from None
    met[list(guidance.group_of)] = False
    others = [each for each in guidance.groups if each.name != group.name]
    for other in others:
        if other.where:
            shared = np.flatnonzero(met & rows_meeting(other.where, dataset, cache, other.name))
            way_out = f"Narrow one of them, for example by adding: and not ({other.where})"
        else:
            shared, way_out = other.locked_rows[met[other.locked_rows]], "Unlock that first."
        if len(shared):
            raise InputError(
                f"“{group.name}” contradicts “{other.name}”: {count(len(shared), 'row')} would be in both "
                f"({listed(shared.tolist(), dataset.row_name, most=3)}). {way_out}"
            )
    locked = with_conditions(guidance.with_groups([*others, group]), dataset, cache).groups[-1]
    alone = Guidance(groups=(locked,))
    if against := [pair for pair in guidance.pairs if lock_against(alone, pair)]:
        pairs = listed(against, lambda pair: written_out(pair, dataset.row_name), most=3)
        raise InputError(
            f"“{group.name}” contradicts {count(len(against), 'pair')}: {pairs}. Change the condition, "
            "or delete the pairs first."
        )
