"""Taking rows out of the scaling, the fit and the figures, and bringing them back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linklab.arrays import Ints
from linklab.workspace.nesting import on_rows
from linklab.workspace.workspace import Workspace


def leave_out(workspace: Workspace, rows: Sequence[int]) -> int:
    """Returns how many answers were about those rows, and went with them."""
    before = workspace.guidance.n_answers
    _keep(workspace, np.delete(workspace.dataset.positions, list(rows)))
    return before - workspace.guidance.n_answers


def bring_back(workspace: Workspace, positions: Sequence[int] | None = None) -> None:
    """These rows of the whole table, or else all."""
    dataset = workspace.dataset
    back = np.arange(len(dataset.whole)) if positions is None else np.array(positions, np.int64)
    _keep(workspace, np.union1d(dataset.positions, back))


def _keep(workspace: Workspace, positions: Ints) -> None:
    if len(positions) == len(workspace.dataset):
        return
    state = on_rows(
        replace(workspace.state, edited_labels=None), workspace.dataset.whole, positions
    )
    if state.accepted and state.settings.k != "auto":  # a cluster may have gone with its rows
        k = min(state.settings.k, len(np.unique(state.accepted.labels.values())))
        state = replace(state, settings=replace(state.settings, k=k))
    workspace.adopt(state)
