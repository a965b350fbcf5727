"""Editing the clusters on show. A cluster goes by the number that people see."""

from collections.abc import Sequence

from linklab.caching import cached_property
from linklab.errors import InputError
from linklab.guidance.groups import NONE_OF_THESE, tidy_name
from linklab.workspace.analysis import Analysis
from linklab.workspace.edits import cluster_edits
from linklab.workspace.edits.answering import add_answers
from linklab.workspace.edits.conflicts import agreeing_guidance
from linklab.workspace.edits.following import Following, following
from linklab.workspace.edits.inside import state_with_parts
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


def state_after_split(
    workspace: Workspace, number: int, n_parts: int, *, nested: bool = False
) -> State:
    analysis = _editable(workspace)
    if nested:
        return state_with_parts(analysis, analysis.cluster_numbered(number), n_parts)
    return cluster_edits.split(analysis, analysis.cluster_numbered(number), n_parts)


class Move:
    """Rows that are to go to a cluster, given by its number, or to a group, whose name may be new."""

    def __init__(self, workspace: Workspace, rows: Sequence[int], target: int | str) -> None:
        self._analysis = analysis = _editable(workspace)
        self.rows, self._target = list(dict.fromkeys(rows)), _label_or_name(analysis, target)
        examples = cluster_edits.examples_for(analysis, self.rows, self._target)
        agreeing_guidance(
            workspace.guidance, workspace.dataset, examples
        )  # raises if they cannot hold
        self.name, known = examples[0].group, analysis.clusters.label_of(examples[0].group)
        self.cluster = self._target if isinstance(self._target, int) else known
        """Its label now, unless the group is new."""

    @cached_property
    def following(self) -> Following:
        return following(self._analysis, self.rows, self.name, self.cluster)

    def state(self, n_followers: int | None) -> State:
        """With None, the rows go alone and are no examples."""
        followers = None if n_followers is None else self.following.order[:n_followers]
        return cluster_edits.with_rows_moved(self._analysis, self.rows, self._target, followers)


def put_in(
    workspace: Workspace, rows: Sequence[int], target: int | str, *, similar: bool | int = True
) -> None:
    """`similar` may be how many rows go in all."""
    # The examples alone, without the edit.
    if (workspace.terms and similar is True) or means_none(target):
        analysis = workspace.analyse()
        cluster = NONE_OF_THESE if means_none(target) else _label_or_name(analysis, target)
        add_answers(workspace, cluster_edits.examples_for(analysis, rows, cluster))
        return
    move = Move(workspace, rows, target)
    if isinstance(similar, bool):
        workspace.adopt(move.state(move.following.n_usual if similar else None))
        return
    least, most = len(move.rows), len(move.rows) + len(move.following.order)
    if not least <= similar <= most:
        raise InputError(
            f"similar counts these rows and those that follow, so it must be from {least:,} to "
            f"{most:,}, not {similar:,}."
        )
    workspace.adopt(move.state(similar - least))


def means_none(target: int | str) -> bool:
    return target == 0 if isinstance(target, int) else tidy_name(target) == NONE_OF_THESE


def remove_group(workspace: Workspace, name: str) -> None:
    others = (group for group in workspace.guidance.groups if group.name != name)
    workspace.change(guidance=workspace.guidance.with_groups(others))


def _editable(workspace: Workspace) -> Analysis:
    if workspace.terms:
        raise InputError(ONLY_ANSWERS)
    return workspace.analyse()


def _label_or_name(analysis: Analysis, target: int | str) -> int | str:
    return target if isinstance(target, str) else analysis.cluster_numbered(target)
