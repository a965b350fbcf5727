"""Editing the clusters on show. A cluster goes by the number that people see."""

from collections.abc import Sequence

from linklab.errors import InputError
from linklab.workspace.analysis import Analysis
from linklab.workspace.edits import cluster_edits
from linklab.workspace.edits.answering import add_answers
from linklab.workspace.edits.conflicts import agreeing_guidance
from linklab.workspace.state import State
from linklab.workspace.terms import ONLY_ANSWERS
from linklab.workspace.workspace import Workspace


def rename_cluster(workspace: Workspace, number: int, name: str) -> None:
    analysis = _editable(workspace)
    workspace.adopt(cluster_edits.renamed(analysis, analysis.cluster_numbered(number), name))


def lock_cluster(workspace: Workspace, number: int, *, on: bool = True) -> None:
    analysis = _editable(workspace)
    workspace.adopt(cluster_edits.locked(analysis, analysis.cluster_numbered(number), on=on))


def merge_clusters(workspace: Workspace, number: int, into: int) -> int:
    """Returns how many cannot-links between the two were taken back."""
    analysis = _editable(workspace)
    gone, kept = analysis.cluster_numbered(number), analysis.cluster_numbered(into)
    workspace.mark_shown(analysis)
    workspace.adopt(cluster_edits.merged(analysis, gone, kept))
    workspace.shown = workspace.shown.after_merging(analysis.styles[gone], analysis.styles[kept])
    return len(analysis.guidance.pairs) - len(workspace.guidance.pairs)


def state_after_split(workspace: Workspace, number: int, n_parts: int) -> State:
    analysis = _editable(workspace)
    return cluster_edits.split(analysis, analysis.cluster_numbered(number), n_parts)


def state_after_move(
    workspace: Workspace, rows: Sequence[int], target: int | str, *, similar: bool
) -> State:
    """`target` is a cluster's number, or a group's name, which may be new."""
    analysis = _editable(workspace)
    cluster = _label_or_name(analysis, target)
    examples = cluster_edits.examples_for(analysis, rows, cluster)
    agreeing_guidance(workspace.guidance, workspace.dataset, examples)  # raises if they cannot hold
    return cluster_edits.with_rows_moved(analysis, rows, cluster, alone=not similar)


def put_in(
    workspace: Workspace, rows: Sequence[int], target: int | str, *, similar: bool = True
) -> None:
    if (
        workspace.terms and similar
    ):  # the examples alone, without the edit that fixes the other rows
        analysis = workspace.analyse()
        cluster = _label_or_name(analysis, target)
        add_answers(workspace, cluster_edits.examples_for(analysis, rows, cluster))
    else:
        workspace.adopt(state_after_move(workspace, rows, target, similar=similar))


def remove_group(workspace: Workspace, name: str) -> None:
    others = (group for group in workspace.guidance.groups if group.name != name)
    workspace.change(guidance=workspace.guidance.with_groups(others))


def _editable(workspace: Workspace) -> Analysis:
    if workspace.terms:
        raise InputError(ONLY_ANSWERS)
    return workspace.analyse()


def _label_or_name(analysis: Analysis, target: int | str) -> int | str:
    return target if isinstance(target, str) else analysis.cluster_numbered(target)
