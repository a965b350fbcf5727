"""How edits of the clusters count in later fits.

AutoCluster takes them as evidence. Any other method is fitted with all the answers, and with only those
that agree with the accepted clusters. The rows on which the two fits differ move, and no others.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linklab.arrays import Bools, Floats, Ints, squared_distances
from linklab.auto.evidence import Edits
from linklab.guidance.answers import Example
from linklab.guidance.groups import NONE_OF_THESE, Group
from linklab.guidance.guidance import Guidance
from linklab.guidance.settling import Facts, no_rows, settled
from linklab.measures.separation import cluster_means
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.state import Accepted


def clusters_of(accepted: Accepted, guidance: Guidance) -> Clusters:
    names = [group.name if group else None for group in map(guidance.group, accepted.names)]
    return Clusters.padded(accepted.labels.values(), names)


def for_auto(
    accepted: Clusters | None, guidance: Guidance, names: list[str], n_rows: int
) -> Edits | None:
    """With the groups of these names as the first clusters."""
    groups = [group for group in guidance.groups if group.name in names]
    if not (accepted or any(group.placed or group.lock for group in groups)):
        return None
    facts = _facts_of(Clusters(no_rows(), tuple(names)), groups)
    if accepted:
        unnamed = iter(range(len(names), len(names) + len(accepted)))
        own = [names.index(name) if name in names else next(unnamed) for name in accepted.names]
        return Edits(np.array(own)[accepted.labels], facts)
    is_locked, labels = np.isin(facts.clusters, facts.closed), np.full(n_rows, -1)
    labels[facts.rows[is_locked]] = facts.clusters[is_locked]
    return Edits(labels if is_locked.any() else None, facts)


def agreeing(guidance: Guidance, accepted: Clusters) -> Guidance:
    """Without the answers that go against those clusters."""
    labels, names = accepted.labels, accepted.names
    pairs = [p for p in guidance.pairs if (labels[p.a] == labels[p.b]) != (p.kind == "must")]
    examples = [
        Example(row, name)
        for row, name in guidance.group_of.items()
        if name not in (names[labels[row]], NONE_OF_THESE)
    ]
    return guidance.with_answers(remove=[*pairs, *examples]) if pairs or examples else guidance


def with_changes(accepted: Clusters, before: Clusters, after: Clusters) -> Clusters:
    """`accepted`, but for the rows that a method has moved between two of its fits."""
    before = before.numbered_like(accepted)
    after = after.numbered_like(before)
    return Clusters(
        np.where(after.labels == before.labels, accepted.labels, after.labels), after.names
    )


def keeping(
    clusters: Clusters,
    guidance: Guidance,
    kept: Bools,
    space: Floats,
    may_add: bool,
    links: Ints | None = None,
) -> Clusters:
    """Those clusters, changed so that the groups' rows, the locks, the `kept` pairs and `links` hold."""
    clusters = clusters.tidied().with_names([group.name for group in guidance.groups])
    pairs, same = guidance.stacked[0][kept], guidance.stacked[1][kept]
    if links is not None:
        pairs, same = np.vstack([pairs, links]), np.append(same, np.ones(len(links), dtype=bool))
    facts = replace(_facts_of(clusters, guidance.groups), pairs=pairs, same=same)

    def costs_of(rows: Ints) -> Floats:
        used, codes = np.unique(clusters.labels, return_inverse=True)
        means = cluster_means(space, codes)
        distances = squared_distances(space[rows] - means[0], means - means[0])
        costs = np.full((len(rows), len(clusters)), 2 * distances.max() + 1)
        costs[:, used] = distances
        return costs

    # A group without a row, such as a theme that no text fits, takes no stranger.
    is_empty = np.bincount(np.append(clusters.labels, facts.clusters), minlength=len(clusters)) == 0
    facts = replace(facts, closed=np.union1d(facts.closed, np.flatnonzero(is_empty)))
    labels = settled(clusters.labels, len(clusters), costs_of, facts, may_add=may_add)
    return Clusters.padded(labels, clusters.names)


def _facts_of(clusters: Clusters, groups: Sequence[Group]) -> Facts:
    """The rows that the person put in a group or locked there. Each such group is among the clusters."""
    rows = [np.array(group.given, dtype=np.int64) for group in groups]
    rows = [np.append(given, group.locked_rows) for given, group in zip(rows, groups, strict=True)]
    own = np.array([clusters.names.index(group.name) for group in groups], dtype=np.int64)
    closed = own[[bool(group.lock) for group in groups]]
    return Facts(np.concatenate([no_rows(), *rows]), np.repeat(own, list(map(len, rows))), closed)
