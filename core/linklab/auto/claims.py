"""Which of the unguided clusters the examples claim for their groups, and which stay unnamed."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.basis import Features
from linklab.auto.evidence import Examples
from linklab.auto.prepared import Prepared

# A cluster is claimed by this many typical examples, or by fewer if on the graph they are this alike
# to its rows. An example on its fringe counts as the last share of a typical one.
TYPICAL_EXAMPLES, LIKENESS, FRINGE = 2.5, 0.3, 0.4
# A single group that would get more of the table than this is matched with finer clusters.
MOST_OF_TABLE = 0.8
# Each further number of clusters that is tried costs a committee.
TRIES = 3
# When more groups than this fill k, the natural clusters serve, or each new group would cost one too.
MANY_GROUPS = 20
# Answers cover the table once the clusters with an example hold this share of it.
COVERED = 0.75


class Claims(NamedTuple):
    clusters: Features
    """(nodes, clusters): the unguided memberships."""
    homes: Ints
    """Each example's cluster."""
    strength: Floats
    """For each cluster: from 1 on, it is claimed."""
    unnamed: Bools


def find_claims(prepared: Prepared, examples: Examples, k: int | None) -> Claims:
    """With a k, exactly as many clusters stay unnamed as the groups leave of it."""
    if k is None:
        return _sparing_the_table(prepared, examples)
    wanted = k - examples.n_groups
    if not wanted:
        claims = _claims_among(prepared, examples, prepared.natural_k if k > MANY_GROUPS else k)
        return claims._replace(unnamed=np.zeros_like(claims.unnamed))
    # Groups that split a cluster need fewer than k unguided ones, and groups that merge need more.
    tried: dict[int, Claims] = {}
    count = k
    while count not in tried and len(tried) < TRIES:
        tried[count] = _claims_among(prepared, examples, count)
        count += wanted - int(tried[count].unnamed.sum())
        count = max(wanted + 1, min(count, 2 * k, len(prepared.nodes)))
    claims = min(tried.values(), key=lambda each: abs(each.unnamed.sum() - wanted))
    weakest = np.lexsort((-claims.clusters.sum(axis=0), claims.strength))[:wanted]
    return claims._replace(unnamed=np.isin(np.arange(len(claims.strength)), weakest))


def _sparing_the_table(prepared: Prepared, examples: Examples) -> Claims:
    count = prepared.natural_k
    claims = _claims_among(prepared, examples, count)
    if examples.n_groups > 1:
        return claims
    for _ in range(TRIES):
        claimed = ~claims.unnamed[claims.clusters.argmax(axis=1)]
        if claimed.mean() <= MOST_OF_TABLE or count == len(prepared.nodes):
            return claims
        count = min(2 * count, len(prepared.nodes))
        claims = _claims_among(prepared, examples, count)
    if claims.unnamed.any() or count == 1:
        return claims
    return claims._replace(unnamed=claims.strength < np.median(claims.strength))


def _claims_among(prepared: Prepared, examples: Examples, count: int) -> Claims:
    clusters = prepared.unguided(count).memberships
    placed = prepared.rows.take(examples.rows)
    homes = prepared.nodes.memberships(np.log(clusters + 1e-4), placed).argmax(axis=1)
    members = np.eye(count, dtype=np.float32)[clusters.argmax(axis=1)]
    centres = members.T @ prepared.graph / np.maximum(members.sum(axis=0), 1)[:, None]
    tightness = (centres**2).sum(axis=1) + 1e-6
    likeness = (placed.mean_of(prepared.graph) * centres[homes]).sum(axis=1)
    likeness = np.maximum(likeness, FRINGE * tightness[homes])
    shares = np.zeros((examples.n_groups, count))
    needed = np.minimum(TYPICAL_EXAMPLES * tightness, LIKENESS)
    np.add.at(shares, (examples.groups, homes), likeness / needed[homes])
    strength = shares.sum(axis=0)
    # However few its examples, a group has the cluster where they count most.
    strength[shares.argmax(axis=1)] += 1
    strength += _is_covered(shares > 0, members.mean(axis=0))
    return Claims(clusters, homes, strength, strength < 1)


def _is_covered(present: Bools, sizes: Floats) -> Bools:
    """The clusters that are unlikely to hide a further group. `present` is (groups, clusters).

    Naming and merging whole clusters say nothing of the others. But once the examples cover the
    table and cut across its clusters, those are only regions of the known groups.
    """
    is_visited = present.any(axis=0)
    if not crossing_groups(present).any() or sizes[is_visited].sum() < COVERED:
        return np.zeros_like(is_visited)
    # Good and Turing: a further cluster shows a new group as often as groups were met in just one.
    novelty = ((present.sum(axis=1) == 1).sum() + 1) / (is_visited.sum() + 1)
    return np.asarray(is_visited | (novelty < 0.5))


def crossing_groups(present: Bools) -> Bools:
    """Those that lie in several clusters and share one of them with another group."""
    is_shared = present.sum(axis=0) > 1
    return np.asarray((present.sum(axis=1) > 1) & present[:, is_shared].any(axis=1))
