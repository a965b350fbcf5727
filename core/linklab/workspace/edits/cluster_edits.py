"""The state that each edit of the clusters leads to.

An edit does two things. It fixes every row exactly where the edit leaves it, so nothing else moves. And
it leaves groups behind, with typical rows, through which it still counts after the next answer.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.errors import InputError
from linklab.guidance.answers import Example
from linklab.guidance.contradictions import contradiction
from linklab.guidance.groups import Group, tidy_name
from linklab.guidance.pairset import must_link_groups
from linklab.guidance.per_row import PerRow
from linklab.workspace.analysis import Analysis
from linklab.workspace.edits.draft import Draft
from linklab.workspace.fitting.cache import Purpose
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.state import State

# An unnamed cluster that would keep less than this share of its rows goes into the group whole.
LEAST_REMNANT = 0.2


def renamed(analysis: Analysis, cluster: int, name: str) -> State:
    """No name takes the name away, which only a group without examples can do."""
    draft = Draft(analysis)
    group = draft.group_at(cluster)
    if not name.strip() and group.is_only_a_name and not (group.placed or group.lock):
        draft.put(cluster, None)
        return draft.state()
    name = tidy_name(name)
    if draft.guidance.group(name) not in (None, group):
        raise InputError(f"There is already a group “{name}”. To join the two, merge them.")
    draft.put(cluster, replace(group, name=name))
    return draft.state()


def locked(analysis: Analysis, cluster: int, *, on: bool) -> State:
    draft = Draft(analysis)
    group = replace(draft.group_at(cluster), lock=None)
    if on:
        typical = group.typical if len(group.typical) > 1 else (draft.typical_rows(cluster),)
        group = replace(group, typical=typical, lock=PerRow.of(draft.labels == cluster))
    draft.put(cluster, group)
    return draft.state()


def merged(analysis: Analysis, cluster: int, into: int) -> State:
    """Cannot-links between the two are taken back."""
    if cluster == into:
        raise InputError("Choose two different clusters to merge.")
    draft = Draft(analysis)
    if draft.names[into] is None:  # the name that a person gave is the one to keep
        cluster, into = into, cluster
    kept, other = draft.unlocked_group_at(into), draft.unlocked_group_at(cluster)
    parts: list[tuple[int, ...]] = []
    for group, h in (kept, into), (other, cluster):
        parts += group.typical if len(group.typical) > 1 else [draft.typical_rows(h)]
    examples, placed = kept.examples + other.examples, kept.placed + other.placed
    draft.put(cluster, None)
    draft.put(into, Group(kept.name, examples, placed, tuple(parts)))

    labels = analysis.labels
    between = [
        pair
        for pair in draft.guidance.pairs
        if pair.kind == "cannot" and {labels[pair.a], labels[pair.b]} == {cluster, into}
    ]
    draft.guidance = draft.guidance.with_answers(remove=between)
    draft.labels[labels == cluster] = into
    return draft.state()


def split(analysis: Analysis, cluster: int, n_parts: int) -> State:
    """By clustering its rows alone, keeping must-links. The largest part keeps the name."""
    draft = Draft(analysis)
    stem, group = draft.names[cluster], draft.unlocked_group_at(cluster)
    rows = draft.rows_of(cluster)
    chain_of = must_link_groups(len(draft.labels), draft.guidance.links[0])[rows]
    _, heads, chain = np.unique(chain_of, return_index=True, return_inverse=True)
    points = analysis.space[rows]
    if n_parts < 2 or len(np.unique(points[heads], axis=0)) < n_parts:
        raise InputError(f"This cluster has too few different rows for {n_parts} parts.")
    must = [(head, index) for index, head in enumerate(heads[chain].tolist()) if head != index]
    parts = _parts_of(analysis, points, must, n_parts)

    for rank, part in enumerate(np.argsort(-np.bincount(parts), kind="stable")):
        members = rows[parts == part]
        h = draft.new_cluster() if rank else cluster
        name = draft.unused_name(stem) if rank else group.name
        draft.labels[members] = h
        if not rank:
            draft.labels[rows[parts != part]] = -1  # or they would count among its typical rows
        examples, placed = (_among(each, members) for each in (group.examples, group.placed))
        draft.put(h, Group(name, examples, placed, (draft.typical_rows(h),)))
    return draft.state()


def _parts_of(
    analysis: Analysis, points: Floats, must: list[tuple[int, int]], n_parts: int
) -> Ints:
    from linklab.auto.estimator import AutoCluster
    from linklab.cluster.cop import COPKMeans

    seed = analysis.settings.seed
    if analysis.method.knows_groups:  # k-means would cut along any yes/no column
        auto = AutoCluster(n_parts, column_groups=analysis.dataset.column_groups, random_state=seed)
        return auto.fit(points, must_link=must, confirmed=must).labels_
    return COPKMeans(n_parts, n_init=5, random_state=seed).fit(points, must_link=must).labels_


def with_rows_moved(
    analysis: Analysis, rows: Sequence[int], target: int | str, *, alone: bool
) -> State:
    """Put rows in a cluster, or in the group of that name. Unless they go `alone`, similar rows follow."""
    draft = Draft(analysis)
    cluster, name = _target(draft, target)
    draft.guidance = draft.guidance.with_answers(Example(row, name) for row in rows)
    if alone:
        group = draft.guidance.group(name)
        assert group is not None
        if (before := group.without(set(rows))).examples or before.typical:
            draft.put(cluster, replace(before, placed=(*before.placed, *rows)))
    elif not contradiction(draft.guidance, len(draft.labels)):
        _draw_in(draft, rows, cluster)
    draft.labels[list(rows)] = cluster
    return draft.state()


def examples_for(analysis: Analysis, rows: Iterable[int], target: int | str) -> list[Example]:
    """What `with_rows_moved` would say."""
    name = _target(Draft(analysis), target)[1]
    return [Example(row, name) for row in rows]


def _target(draft: Draft, target: int | str) -> tuple[int, str]:
    if isinstance(target, int):
        return target, draft.group_at(target).name
    known = draft.guidance.group(tidy_name(target))
    name = known.name if known else tidy_name(target)
    return draft.names.index(name) if name in draft.names else draft.new_cluster(name), name


def _draw_in(draft: Draft, rows: Sequence[int], cluster: int) -> None:
    """The rows that the method now gives the group join it. No row moves between other clusters."""
    old, name = draft.analysis.clusters, draft.names[cluster] or ""
    refit = _refitted(draft, rows, is_new=cluster >= len(old))
    if refit is None or (wanted := refit.label_of(name)) is None:
        return
    drawn = refit.labels == wanted
    sizes = np.bincount(old.labels)
    remnants = np.bincount(old.labels[~drawn], minlength=len(old))
    swallowed = [
        h for h in range(len(old)) if not old.names[h] and remnants[h] < LEAST_REMNANT * sizes[h]
    ]
    draft.labels[drawn | np.isin(old.labels, swallowed)] = cluster

    # A row that a pair keeps out of the group goes to the cluster of its new fellows.
    for row in draft.guidance.answered_rows:
        if draft.labels[row] == cluster and not drawn[row]:
            fellows = draft.labels[(refit.labels == refit.labels[row]) & (draft.labels != cluster)]
            open_ones = [h for h in np.unique(fellows) if not _is_locked(draft, h)]
            if open_ones:
                draft.labels[row] = max(open_ones, key=np.bincount(fellows).__getitem__)


def _is_locked(draft: Draft, cluster: int) -> bool:
    group = draft.guidance.group(draft.names[cluster] or "")
    return bool(group and group.lock)


def _refitted(draft: Draft, rows: Sequence[int], *, is_new: bool) -> Clusters | None:
    analysis, k = draft.analysis, draft.analysis.settings.k
    home = np.bincount(analysis.labels[list(rows)]).argmax()
    # A new group in an unnamed cluster names it. In a named one, it needs a cluster of its own.
    if is_new and k != "auto" and analysis.clusters.names[home]:
        k = min(k + 1, len(analysis.labels))
    refit = analysis.variant(Purpose.SHOWN, draft.guidance, k=k)
    return None if refit.failure else refit.clusters


def _among(rows: tuple[int, ...], members: Ints) -> tuple[int, ...]:
    return tuple(np.array(rows, dtype=np.int64)[np.isin(rows, members)].tolist())
