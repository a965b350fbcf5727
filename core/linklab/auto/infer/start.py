"""The clustering that the model starts from: regions of the table, shared out among the groups.

The regions are the clusters that the person accepted, and where she has not, those of the vote. A group
takes the regions that it reaches, or a part of one. What is left of the others stays unnamed.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.evidence import Evidence, Examples
from linklab.auto.infer.counting import likeliest_count
from linklab.auto.infer.linked import n_lacking
from linklab.auto.infer.reach import FURTHER_PART, LONE_SHARE, Reach
from linklab.auto.infer.vote import hold_vote
from linklab.auto.numerics import Features, one_hot
from linklab.auto.prepare.prepared import Prepared
from linklab.guidance.group_pairs import counted_pairs

# A region is not left as a cluster of its own with less than this share of its rows.
LEAST_REMNANT = 0.2
# The vote hears so many examples at most.
MOST_HEARD = 200
# Past so many regions, further ones are found in lots, or each new group would cost a new vote.
MANY_REGIONS = 100
REGIONS_AT_ONCE = 16
# Below these log odds that the groups are extents at all, they are taken to cut across the whole table.
LEAST_COHERENCE = -1.5


class Start(NamedTuple):
    memberships: Features
    """(nodes, clusters), the groups first. Only their ratios count."""
    accepted: Ints | None
    """Each row's cluster, where it starts from one that the person accepted; otherwise −1."""
    is_foreseen: Bools
    """False for an example that alone brought a further region to its group."""
    summary: str
    chances: Floats
    """For each pair, how probable the vote finds it. 1 if it was not heard."""


class _Regions(NamedTuple):
    memberships: Features
    """(nodes, regions): first one for each group, which may be empty, then the unnamed ones."""
    sizes: Floats
    """In nodes, before any went to the groups."""
    accepted: Ints | None
    summary: str
    chances: Floats


def starting_point(
    prepared: Prepared, X: Floats, evidence: Evidence, examples: Examples, k: int | None
) -> Start:
    """`examples` are those to be trusted."""
    accepted, n_groups = evidence.edits.accepted, len(evidence.names)
    heard = evidence
    if hears_examples(prepared, evidence, k):
        heard = _with_examples_as_pairs(evidence, examples)
    count = k or prepared.natural_k
    if k is None and accepted is None:
        count = likeliest_count(prepared, evidence.pairs, evidence.same)
    start = _shared_out(prepared, _regions(prepared, X, heard, accepted, count), examples, k)
    n_clusters = start.memberships.shape[1]
    if lacking := k - n_clusters if k else n_lacking(evidence, n_clusters):
        if accepted is not None:  # the unnamed clusters are found anew
            accepted = np.where(accepted < n_groups, accepted, -1)
        count += lacking
        if k and n_groups and count > MANY_REGIONS:
            count += -count % REGIONS_AT_ONCE
        count = min(count, len(X))
        start = _shared_out(prepared, _regions(prepared, X, heard, accepted, count), examples, k)
    return start._replace(chances=start.chances[: len(evidence.pairs)])


def hears_examples(prepared: Prepared, evidence: Evidence, k: int | None) -> bool:
    """Without a k, a group may span several regions. A lone group says little of its border.

    Among many columns the vote can bend to anything, and would leave the correction nothing to learn.
    """
    is_voted = evidence.edits.accepted is None
    return is_voted and k is not None and len(evidence.names) > 1 and not prepared.is_wide


def count_for_sets(prepared: Prepared, X: Floats, given: Evidence, examples: Examples) -> int:
    """Sets that pairs have made take whole regions: she has not said that any is a group by itself."""
    unguided = hold_vote(prepared, X, prepared.natural_k, given.pairs[:0], given.same[:0])
    region = unguided.memberships.argmax(axis=1)
    if _reached(prepared, region, examples, np.zeros(examples.n_groups, dtype=bool)).min() == 1:
        return examples.n_groups  # they cut across the whole table
    count = max(likeliest_count(prepared, given.pairs, given.same), examples.n_groups)
    return count + n_lacking(given, count)


def _with_examples_as_pairs(evidence: Evidence, examples: Examples) -> Evidence:
    """Always the same pairs, in whatever order the examples were given."""
    groups = examples.take(examples.spread_over_groups(MOST_HEARD)).by_group()
    must, cannot = counted_pairs(sorted(map(np.sort, groups), key=min))
    same = np.concatenate([evidence.same, np.arange(len(must) + len(cannot)) < len(must)])
    return replace(evidence, pairs=np.vstack([evidence.pairs, must, cannot]), same=same)


def _regions(
    prepared: Prepared, X: Floats, evidence: Evidence, accepted: Ints | None, count: int
) -> _Regions:
    n_nodes, n_groups = len(prepared.nodes), len(evidence.names)
    kept, pairs, same = np.zeros((n_nodes, n_groups), np.float32), evidence.pairs, evidence.same
    chances, is_heard = np.ones(len(pairs)), np.ones(len(pairs), dtype=bool)
    if accepted is not None:
        kept = one_hot(accepted[prepared.node_rows] + 1, max(accepted.max() + 1, n_groups) + 1)[
            :, 1:
        ]
        if accepted.min() >= 0:
            summary = "The clusters are as you left them, changed only by later answers."
            # A trace of the neighbours' clusters tells which would be a row's second choice.
            around = prepared.graph @ (prepared.graph.T @ kept / np.maximum(kept.sum(axis=0), 1))
            trace = 1e-4 * np.exp(3 * around.clip(-1, 1))
            return _Regions(
                kept + trace * kept.any(axis=0), kept.sum(axis=0), accepted, summary, chances
            )
        is_heard[:] = (accepted[pairs] < 0).all(axis=1)
    voted, summary, chances[is_heard] = hold_vote(
        prepared, X, count, pairs[is_heard], same[is_heard]
    )
    sizes = np.append(kept.sum(axis=0), np.bincount(voted.argmax(axis=1), minlength=count))
    return _Regions(
        np.hstack([kept, voted * (1 - kept.sum(axis=1, keepdims=True))]),
        sizes,
        accepted,
        summary,
        chances,
    )


def _shared_out(prepared: Prepared, regions: _Regions, examples: Examples, k: int | None) -> Start:
    memberships, sizes, accepted, summary, chances = regions
    n_groups, n_regions = examples.n_groups, len(sizes)
    if not n_groups:
        return Start(memberships, accepted, np.empty(0, dtype=bool), summary, chances)
    region = memberships.argmax(axis=1)
    homes = _homes(prepared.rows.take(examples.rows).mean_of(memberships), examples)
    if accepted is not None:
        homes = np.where(accepted[examples.rows] < 0, homes, accepted[examples.rows])
    counts = np.zeros((n_regions, n_groups))
    np.add.at(counts, (homes, examples.groups), 1)
    is_visited = counts.sum(axis=1) > 0

    reached = np.zeros((len(region), n_groups), dtype=np.float32)
    if n_regions > n_groups and k != n_groups:
        reached = _reached(prepared, region, examples.take(homes >= n_groups), sizes[:n_groups] > 0)
    # With a number for k, a group gets no region but those of its examples.
    named = reached.max(axis=1) * (is_visited[region] | (k is None))
    remnants = np.bincount(region, named < 0.5, n_regions) / np.maximum(sizes, 1)
    # The more of the table the groups reach, the less likely it is that they have missed a part.
    remnants[is_visited] *= np.mean(named < 0.5)
    if k and accepted is None:  # or one example would undo a vote that has left a region empty
        remnants[(sizes == 0) & ~is_visited] = LEAST_REMNANT
    remnants[:n_groups] = 0
    stays = remnants >= LEAST_REMNANT
    if k:  # no cluster is to spare for a remnant, so the groups take whole regions
        stays[np.lexsort((-sizes, -remnants))[k - n_groups :]] = False

    takers = one_hot(region, n_regions).T @ reached / np.maximum(sizes, 1)[:, None]
    takers[is_visited] = counts[is_visited] > 0
    takers[:n_groups] = np.eye(n_groups)
    left, carved = memberships[:, stays], reached * (k is None)
    of_groups = (
        memberships[:, ~stays] @ takers[~stays] + left.max(axis=1, initial=0)[:, None] * carved
    )
    shares = np.hstack([of_groups, left * (1 - carved.max(axis=1))[:, None]], dtype=np.float32)
    if accepted is not None:
        sole_taker = np.where((takers == 1).sum(axis=1) == 1, takers.argmax(axis=1), -1)
        cluster_of = np.where(stays, n_groups + stays.cumsum() - 1, sole_taker)
        accepted = np.append(cluster_of, -1)[accepted]
    else:
        summary = "The groups grow from your examples"
        summary += ", and rows that fit none stay unnamed." if stays.any() else "."
    is_foreseen = counts[homes, examples.groups] > 1
    return Start(shares, accepted, is_foreseen | (homes < n_groups), summary, chances)


def _homes(memberships: Features, examples: Examples) -> Ints:
    """Each example's region. One on a border counts for the side where its group has others."""
    own = one_hot(memberships.argmax(axis=1), memberships.shape[1])
    counts = one_hot(examples.groups, examples.n_groups).T @ own
    has_others = counts[examples.groups] - own > 0
    return np.asarray((memberships * np.where(has_others, 20, 1)).argmax(axis=1))


def _reached(prepared: Prepared, region: Ints, examples: Examples, is_shaped: Bools) -> Features:
    """(nodes, groups): over a half where the group reaches. `is_shaped` marks those that she accepted."""
    reach = Reach(prepared, region, LONE_SHARE if len(is_shaped) == 1 else 1)
    chances, coherence = np.zeros((len(is_shaped), len(region))), 0.0
    for group, has_rows in enumerate(is_shaped):
        rows = examples.rows[examples.groups == group]
        # For a group that she has shaped, an example elsewhere is a correction, and claims nothing.
        if len(rows) >= (FURTHER_PART if has_rows else 1):
            chances[group], own = reach.of(rows)
            coherence += own if len(rows) > 1 else 0
    n_several = np.count_nonzero(np.bincount(examples.groups) > 1)
    if n_several > 1 and coherence < LEAST_COHERENCE and not is_shaped.any():
        chances[:] = 1
    # Squaring the odds keeps an unlikely extent from nibbling at the borders of a likely one.
    return np.asarray((chances**2 / (chances**2 + (1 - chances) ** 2)).T, dtype=np.float32)
