"""Going on with earlier work on another table. A lock keeps its members, and takes in new rows like them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Ints
from linklab.data import vectors
from linklab.data.dataset import Dataset
from linklab.guidance.groups import Group
from linklab.guidance.guidance import Guidance
from linklab.guidance.per_row import PerRow
from linklab.workspace.applying.applier import Applied, Applier
from linklab.workspace.applying.classifier import Classifier
from linklab.workspace.shown import Shown
from linklab.workspace.storage.carrying import Earlier
from linklab.workspace.workspace import Workspace

# Earlier releases stored the IDs of few rows outside a lock.
FEWEST_OUTSIDERS = 50


class Carried(NamedTuple):
    joined: dict[str, int]
    """For each locked group, how many new rows it took in."""
    applied: Applied | None
    """What applying the earlier work gives, if its data is at hand."""


def carry_over(workspace: Workspace, earlier: Earlier, source: Workspace | None = None) -> Carried:
    """One step. `source` is the earlier work with its data, which the browser does not keep."""
    assert earlier.state is not None
    guidance, dataset = earlier.state.guidance, workspace.dataset.with_schema(earlier.state.schema)
    locks = [group.name for group in guidance.groups if _is_fixed(group)]
    lock_of = np.full(len(dataset), -1)
    for index, group in enumerate(group for group in guidance.groups if _is_fixed(group)):
        lock_of[group.locked_rows] = index
    is_new = ~np.isin(dataset.positions, earlier.known)

    applied = _applied(source, dataset) if source and earlier.by_id else None
    if source and applied:
        names = source.rule().names
        verdicts = np.array([locks.index(name) if name in locks else -1 for name in names])
        lock_of[is_new] = verdicts[applied.decisions.labels[is_new]]
    elif locks and is_new.any():
        lock_of[is_new] = _like_the_known(dataset, lock_of, ~is_new)[is_new]

    guidance = _with_locks(guidance, lock_of, locks)
    workspace.adopt(replace(earlier.state, guidance=guidance))
    if source and applied:  # the clusters keep last month's numbers and colours
        before = source.analyse()
        named = {
            name: int(before.styles[h]) for h, name in enumerate(before.clusters.names) if name
        }
        workspace.shown = Shown(
            np.array(source.rule().numbers)[applied.decisions.labels] - 1, named
        )
    joined = {g.name: int(is_new[g.locked_rows].sum()) for g in guidance.groups if _is_fixed(g)}
    return Carried(joined, applied)


def _is_fixed(group: Group) -> bool:
    """A condition finds its own rows."""
    return bool(group.lock and not group.where)


def _applied(source: Workspace, dataset: Dataset) -> Applied | None:
    """None if that would have to wait for a pretrained model."""
    if source.dataset.awaited or vectors.missing(dataset.table, source.state.schema):
        return None
    return Applier(source.rule())(dataset.table)


def _like_the_known(dataset: Dataset, lock_of: Ints, is_known: Bools) -> Ints:
    """Apply's classifier, learning from the rows that are in both tables."""
    if np.count_nonzero(is_known & (lock_of < 0)) < FEWEST_OUTSIDERS:
        is_known = np.ones_like(is_known)  # most of the others are outsiders too
    Z = dataset.features("blocks" if dataset.table.pictures is None else "none")
    used, codes = np.unique(lock_of[is_known], return_inverse=True)
    return np.asarray(used[Classifier.fit(Z[is_known], codes)(Z).shares.argmax(axis=1)])


def _with_locks(guidance: Guidance, lock_of: Ints, locks: list[str]) -> Guidance:
    groups = (
        replace(group, lock=PerRow.of(lock_of == locks.index(group.name)))
        if _is_fixed(group)
        else group
        for group in guidance.groups
    )
    return guidance.with_groups(groups)
