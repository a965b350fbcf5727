"""The state that each edit of the clusters leads to.

The clusters that an edit leaves are accepted: later answers change them only where they disagree. Each
group also gets typical rows, through which it still counts when a setting asks for new clusters.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.errors import InputError
from linklab.guidance.answers import Example
from linklab.guidance.groups import NONE_OF_THESE, Definition, Group, tidy_name
from linklab.guidance.pairset import must_link_groups
from linklab.guidance.per_row import PerRow
from linklab.workspace.analysis import Analysis
from linklab.workspace.edits.draft import Draft
from linklab.workspace.state import State


def renamed(analysis: Analysis, cluster: int, name: str) -> State:
    """No name takes the name away, which only a group without examples can do."""
    draft = Draft(analysis)
    group = draft.group_at(cluster)
    if not name.strip() and group.is_only_a_name and not (group.placed or group.lock):
        draft.put(cluster, None)
        return draft.state()
    name = Definition.of(name).name
    if draft.guidance.group(name) not in (None, group):
        raise InputError(f"There is already a group “{name}”. To join the two, merge them.")
    draft.put(cluster, replace(group, name=name))
    return draft.state()


def locked(analysis: Analysis, cluster: int, *, on: bool) -> State:
    draft = Draft(analysis)
    group = draft.group_at(cluster)
    if on and group.where:
        return analysis.state
    group = replace(group, lock=None, where=None)
    if analysis.guidance.group(group.name) and not (group.typical or group.examples):
        group = replace(group, typical=(draft.typical_rows(cluster),))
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
    draft.put(into, Group(kept.name, examples, placed, tuple(parts), about=kept.about))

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
    """By clustering its rows alone, keeping must-links. The part with most examples keeps the name."""
    draft = Draft(analysis)
    stem, group = draft.names[cluster], draft.unlocked_group_at(cluster)
    rows = draft.rows_of(cluster)
    units = analysis.dataset.units
    units = np.arange(len(draft.labels)) if units is None else units
    chain_of = must_link_groups(len(units), units[draft.guidance.links[0]])[units[rows]]
    _, heads, chain = np.unique(chain_of, return_index=True, return_inverse=True)
    points = analysis.space[rows]
    if n_parts < 2 or len(np.unique(points[heads], axis=0)) < n_parts:
        raise InputError(f"This cluster has too few different rows for {n_parts} parts.")
    must = [(head, index) for index, head in enumerate(heads[chain].tolist()) if head != index]
    parts = _parts_of(analysis, points, must, n_parts)

    n_given = np.bincount(parts, np.isin(rows, group.given))
    for rank, part in enumerate(np.lexsort((-np.bincount(parts), -n_given))):
        members = rows[parts == part]
        h = draft.new_cluster() if rank else cluster
        name = draft.unused_name(stem) if rank else group.name
        draft.labels[members] = h
        if not rank:
            draft.labels[rows[parts != part]] = -1  # or they would count among its typical rows
        examples, placed = (_among(each, members) for each in (group.examples, group.placed))
        about = None if rank else group.about
        draft.put(h, Group(name, examples, placed, (draft.typical_rows(h),), about=about))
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
    analysis: Analysis, rows: Sequence[int], target: int | str, followers: Ints | None
) -> State:
    """Put rows in a cluster, or in the group of that name. With no `followers`, they are no examples."""
    draft = Draft(analysis)
    cluster, name = _target(draft, target)
    draft.guidance = draft.guidance.with_answers(Example(row, name) for row in rows)
    group = draft.guidance.group(name)
    assert group is not None
    draft.labels[list(rows)] = cluster
    if followers is None:
        if (before := group.without(set(rows))).examples or before.typical or before.is_defined:
            draft.put(cluster, replace(before, placed=(*before.placed, *rows)))
    else:
        draft.labels[followers] = cluster
        if len(followers) and not group.typical:
            draft.put(cluster, replace(group, typical=(draft.typical_rows(cluster),)))
    draft.renew_typical_rows()
    return draft.state()


def examples_for(analysis: Analysis, rows: Iterable[int], target: int | str) -> list[Example]:
    """What `with_rows_moved` would say."""
    name = _target(Draft(analysis), target)[1]
    return [Example(row, name) for row in rows]


def _target(draft: Draft, target: int | str) -> tuple[int, str]:
    if isinstance(target, int) and draft.names[target] == NONE_OF_THESE:
        return target, NONE_OF_THESE
    if isinstance(target, int):
        return target, draft.group_at(target).name
    known = draft.guidance.group(tidy_name(target))
    name = known.name if known else tidy_name(target)
    return draft.names.index(name) if name in draft.names else draft.new_cluster(name), name


def _among(rows: tuple[int, ...], members: Ints) -> tuple[int, ...]:
    return tuple(np.array(rows, dtype=np.int64)[np.isin(rows, members)].tolist())
