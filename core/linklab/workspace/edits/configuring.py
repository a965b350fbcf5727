"""Changing the columns' roles, and what an assignment lets a student change."""

from collections.abc import Iterable
from dataclasses import replace

from linklab.data import vectors
from linklab.data.schema import Schema
from linklab.workspace.settings import MOST_CLUSTERS
from linklab.workspace.workspace import Workspace


def may_configure(workspace: Workspace, names: Iterable[str]) -> bool:
    """Whether these fields of `Settings` are all unlocked."""
    return workspace.terms is None or workspace.terms.locked_settings.isdisjoint(names)


def may_change_data(workspace: Workspace) -> bool:
    return workspace.terms is None or "data" not in workspace.terms.locked


def relabel(workspace: Workspace, schema: Schema) -> None:
    """Change the true label. A k that was the number of classes stays that."""
    old, new = workspace.dataset.labels, workspace.dataset.with_schema(schema).labels
    settings = workspace.settings
    if old and new and settings.k == len(old[1]):
        settings = replace(settings, k=min(len(new[1]), MOST_CLUSTERS))
    workspace.change(schema=schema, settings=settings)


def take_vectors(workspace: Workspace) -> None:
    """Use those that the table has been given since. The state asked for them, so it is no step."""
    workspace.dataset = workspace.dataset.with_schema(workspace.state.schema)


def run_models(workspace: Workspace) -> None:
    """Here and now, any that the state asks for and that have not been run."""
    vectors.fill(workspace.dataset.whole.table, workspace.state.schema)
    take_vectors(workspace)


def cluster_anew(workspace: Workspace) -> bool:
    """Let go of edited clusters, as a new setting does. Returns whether there were any."""
    state = workspace.state
    if not (state.accepted or state.edited_labels):
        return False
    workspace.adopt(replace(state, accepted=None, edited_labels=None))
    workspace.shown = workspace.shown.before_a_new_clustering()
    return True
