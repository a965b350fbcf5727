"""Saying that one column matters more than another, or that one should not matter."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from linklab.data.avoiding import is_like_a_batch
from linklab.errors import InputError
from linklab.guidance.preferences import Preference, checked_preference, ranking_margin
from linklab.workspace.analysis import Analysis
from linklab.workspace.settings import Settings
from linklab.workspace.workspace import Workspace


def add_preferences(workspace: Workspace, preferences: Sequence[Preference]) -> None:
    for preference in preferences:
        check_preference(workspace, preference)
    workspace.change(guidance=workspace.guidance.with_preferences(preferences))


def rank_columns(workspace: Workspace, names: Sequence[str]) -> None:
    """Prefer each column to the next."""
    if len(names) < 2:
        raise InputError("Pick at least two columns to rank.")
    margin = ranking_margin(len(names), len(workspace.dataset.attributes))
    add_preferences(workspace, [Preference(more, less, margin) for more, less in pairwise(names)])


def edit_preference(workspace: Workspace, old: Preference, new: Preference | None) -> None:
    """Change a preference where it stands in the list, or delete it."""
    guidance = workspace.guidance
    if new:
        check_preference(workspace, new)
        if any(each[:2] == new[:2] for each in guidance.preferences if each != old):
            raise InputError(
                f"You already prefer “{new.more}” to “{new.less}”. Delete one of the two instead."
            )
    edited = (new if each == old else each for each in guidance.preferences)
    workspace.change(
        guidance=replace(guidance, preferences=()).with_preferences(filter(None, edited))
    )


def clear_preferences(workspace: Workspace) -> None:
    workspace.change(guidance=replace(workspace.guidance, preferences=()))


def relying_less(analysis: Analysis, names: Sequence[str], trace: bool | None) -> Settings:
    """The settings that do, with as many clusters as now. See `Work.rely_less` for `trace`."""
    dataset = analysis.dataset
    avoided = dict(analysis.settings.avoided)
    avoided |= {name: is_like_a_batch(dataset, name) if trace is None else trace for name in names}
    if avoided.keys() >= set(dataset.attributes.names):
        raise InputError("Leave at least one column to rely on.")
    return replace(analysis.settings, avoided=tuple(avoided.items()), k=len(analysis.clusters))


def rely_again(workspace: Workspace, name: str) -> None:
    workspace.configure(
        avoided=tuple(each for each in workspace.settings.avoided if each[0] != name)
    )


def check_preference(workspace: Workspace, preference: Preference) -> None:
    try:
        checked_preference(preference, workspace.dataset.attributes)
    except InputError as error:
        raise InputError(f"That preference cannot be used: {error}.") from None
