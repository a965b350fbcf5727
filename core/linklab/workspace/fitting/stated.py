"""What holds whatever the method found: conditions, rows kept together, a complete list, misfits."""

from dataclasses import replace

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.data.conditions.meeting import meeting
from linklab.data.dataset import Dataset
from linklab.data.together import unit_links
from linklab.guidance.groups import NONE_OF_THESE, Group
from linklab.guidance.guidance import Guidance
from linklab.guidance.pairset import must_link_groups
from linklab.guidance.per_row import PerRow
from linklab.guidance.settling import holds
from linklab.workspace.fitting.cache import Cache, Key
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.fitting.edited import keeping

TYPICAL_ROWS = 4

MEETING = Key[Bools]()


def rows_meeting(where: str, dataset: Dataset, cache: Cache, part: str = "") -> Bools:
    """Cells are read as in the whole table, so leaving rows out changes no other row's answer."""
    whole = dataset.whole
    inputs = whole.fingerprint, where
    met = cache.recall(MEETING, inputs, lambda: meeting(where, whole.table, whole.encoding), part)
    return met[dataset.positions] if dataset.part_of else met


def with_conditions(guidance: Guidance, dataset: Dataset, cache: Cache) -> Guidance:
    """Each group that is a condition is locked on the rows that meet it, but for those placed by hand."""
    if not any(group.where for group in guidance.groups):
        return guidance
    is_free = np.ones(len(dataset), dtype=bool)
    is_free[list(guidance.group_of)] = False
    for group in guidance.groups:
        is_free[[] if group.where else group.locked_rows] = False

    def locked(group: Group, where: str) -> Group:
        is_member = is_free & rows_meeting(where, dataset, cache, group.name)
        is_free[is_member] = False
        others = np.flatnonzero(is_member)
        others = others[:: 1 + len(others) // 1000]
        others = others[~np.isin(others, list(guidance.answered_rows))]
        typical = tuple(others[:: 1 + len(others) // TYPICAL_ROWS].tolist())
        is_member[list(group.given)] = True
        return replace(group, lock=PerRow.of(is_member), typical=(typical,) if typical else ())

    return replace(
        guidance, groups=tuple(locked(g, g.where) if g.where else g for g in guidance.groups)
    )


def with_members(clusters: Clusters, guidance: Guidance) -> Clusters:
    """The rows of each condition are in its group."""
    ruled = [group for group in guidance.groups if group.where]
    if not ruled:
        return clusters
    clusters = clusters.with_names([group.name for group in ruled])
    labels = clusters.labels.copy()
    for group in ruled:
        labels[group.locked_rows] = clusters.names.index(group.name)
    return Clusters(labels, clusters.names).tidied()


def conditions_hold(clusters: Clusters, guidance: Guidance) -> bool:
    return all(
        np.array_equal(np.flatnonzero(clusters.labels == clusters.label_of(g.name)), g.locked_rows)
        for g in guidance.groups
        if g.where
    )


def with_hard_facts(
    clusters: Clusters, guidance: Guidance, units: Ints | None, space: Floats, *, may_add: bool
) -> Clusters:
    """No pair that holds is broken for these, unless they leave no choice."""
    is_complete = guidance.is_complete and bool(guidance.real_groups)
    kept = holds(clusters.labels, *guidance.stacked)
    if is_complete and None in clusters.names:
        is_unnamed = np.array([name is None for name in clusters.names])
        clusters = clusters.without(is_unnamed, space, avoiding=_closed(clusters, guidance))
    elif conditions_hold(clusters, guidance) and (
        units is None or (clusters.labels == clusters.labels[units]).all()
    ):
        return clusters
    links = None if units is None else unit_links(units)
    clusters = keeping(clusters, guidance, kept, space, may_add and not is_complete, links).tidied()
    if is_complete and None in clusters.names:  # every group is closed to these rows
        return as_misfits(
            clusters, np.array([name is None for name in clusters.names])[clusters.labels]
        )
    return clusters


def with_misfits(
    clusters: Clusters, guidance: Guidance, units: Ints | None, odds: Floats
) -> Clusters:
    """Rows that are tied together go together, and one that the person placed or paired stays."""
    is_said = np.isin(np.arange(len(odds)), guidance.misfits)
    stays = np.isin(np.arange(len(odds)), list(guidance.answered_rows))
    for group in guidance.groups:
        stays[group.locked_rows] = True
    chains = np.arange(len(odds)) if units is None else units
    chains = must_link_groups(len(odds), chains[guidance.links[0]])[chains]
    is_likely = (np.bincount(chains, odds) > 0) & (np.bincount(chains, stays) == 0)
    return as_misfits(clusters, ((np.bincount(chains, is_said) > 0) | is_likely)[chains])


def as_misfits(clusters: Clusters, rows: Bools) -> Clusters:
    clusters = clusters.with_names([NONE_OF_THESE])
    labels = np.where(rows, clusters.names.index(NONE_OF_THESE), clusters.labels)
    return Clusters(labels, clusters.names).tidied()


def without_misfits(clusters: Clusters, guidance: Guidance, space: Floats) -> Clusters:
    """They are found anew after each fit, so they must not count as a cluster that was accepted."""
    is_none = np.array([name == NONE_OF_THESE for name in clusters.names])
    clusters = clusters.without(is_none, space, avoiding=_closed(clusters, guidance))
    return Clusters(
        clusters.labels, tuple(None if n == NONE_OF_THESE else n for n in clusters.names)
    )


def _closed(clusters: Clusters, guidance: Guidance) -> list[int]:
    closed = {NONE_OF_THESE, *(group.name for group in guidance.groups if group.lock)}
    return [h for h, name in enumerate(clusters.names) if name in closed]
