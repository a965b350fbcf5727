"""Working inside a group. Each step there is a step of the whole work, and moves no row outside."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from linklab.data.dataset import keeping_only
from linklab.errors import InputError
from linklab.guidance.answers import Example
from linklab.guidance.contradictions import compatible
from linklab.guidance.groups import Group
from linklab.guidance.guidance import Guidance
from linklab.workspace import nesting
from linklab.workspace.analysis import Analysis
from linklab.workspace.edits.draft import Draft
from linklab.workspace.state import State
from linklab.workspace.workspace import Workspace

TWO_LEVELS = "Groups have two levels, so a part cannot have parts. Split it into further parts."


def opened(outer: Workspace, name: str) -> Workspace:
    """To look at. What is done to it counts only within `working_inside`."""
    analysis = nesting.inside(outer.analyse(), name)
    inner = Workspace(analysis.dataset, analysis.state, analysis.cache)
    inner.shown, inner.noun, inner.view = analysis.last_shown, analysis.noun, outer.view
    return inner


@contextmanager
def working_inside(outer: Workspace, name: str) -> Iterator[Workspace]:
    inner = opened(outer, name)
    before = inner.state
    yield inner
    if inner.state != before:
        outer.adopt(_with_inner(outer.analyse(), outer.state, name, inner.analyse()))


def state_with_parts(analysis: Analysis, cluster: int, k: int | str) -> State:
    """A cluster without a name keeps the one that it was shown with."""
    name, rows = analysis.cluster_names[cluster], analysis.labels == cluster
    if analysis.noun == nesting.PART:
        raise InputError(TWO_LEVELS)
    if analysis.state.nested_in(name):
        raise InputError(f"“{name}” has parts already. Open it to change them.")
    if rows.sum() < (2 if isinstance(k, str) else k):
        raise InputError(f"“{name}” has too few rows for so many parts.")
    draft = Draft(analysis)
    if draft.names[cluster] is None:
        name = draft.unused_name(name) if draft.guidance.group(name) else name
        draft.put(cluster, Group(name, typical=(draft.typical_rows(cluster),)))
    draft.group_at(cluster)  # refuses None of these
    dataset = analysis.dataset
    schema = keeping_only(dataset.schema, dataset.positions[rows], len(dataset.whole))
    settings = replace(analysis.settings, k=k, min_size=None)  # type: ignore[arg-type]
    inner = Workspace(
        dataset, State(schema, settings, Guidance(preferences=analysis.guidance.preferences))
    )
    state = draft.state()
    return replace(state, nested=(*state.nested, nesting.as_nested(name, inner.analyse())))


def remove_parts(workspace: Workspace, name: str) -> None:
    workspace.change(nested=tuple(each for each in workspace.state.nested if each.name != name))


def _with_inner(outer: Analysis, state: State, name: str, inner: Analysis) -> State:
    """A row that was spoken of inside is pinned to the group, or a later answer could take it away."""
    rows = outer.dataset.rows_at[inner.dataset.positions[sorted(inner.guidance.answered_rows)]]
    own = outer.guidance.group(name)
    assert own is not None
    if not own.lock and (
        new := compatible(outer.guidance, [Example(row, name) for row in rows.tolist()])
    ):
        pinned = replace(own, placed=(*own.placed, *(each[0] for each in new)))
        guidance = outer.guidance.with_groups(
            pinned if g is own else g for g in outer.guidance.groups
        )
        state = replace(
            state, guidance=guidance, edited_labels=outer.clusters.packed(guidance.groups)
        )
    nested = nesting.as_nested(name, inner)
    return replace(
        state, nested=tuple(nested if each.name == name else each for each in state.nested)
    )
