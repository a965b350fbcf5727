"""What the guidance says about the nodes: the one step between preparing a table and labelling it.

Examples, and pairs that gather round a few anchors, teach the learner of groups. Scattered pairs
bend the committee. Where there are both, the pairs bend what the examples taught.
"""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.auto.anchors import MANY_CLUSTERS, Anchors, Part, find_anchors
from linklab.auto.basis import Features
from linklab.auto.bending import bend
from linklab.auto.evidence import Evidence, Examples
from linklab.auto.naming import follow_examples
from linklab.auto.prepared import Prepared
from linklab.auto.vote import hold_vote

# No membership counts as less than this, so that a pair can still overturn it.
FLOOR = 1e-4
# Pairs gather round the anchors if this share of them touch one, and each anchor has this many answers.
GATHERED, ANSWERS_PER_ANCHOR = 0.9, 1.5


class Inferred(NamedTuple):
    scores: Features
    """(nodes, clusters): the logarithms of the memberships. The groups come first."""
    leads: Features
    """For each node, how far it is from being in doubt, from 0 to about 1."""
    summary: str
    doubted: Ints
    """The rows that go against the other examples of their group."""


def infer(prepared: Prepared, X: Floats, guidance: Evidence, k: int | None) -> Inferred:
    examples, anchors = guidance.examples, None
    if len(guidance.pairs) and (len(examples) or k is None or k >= MANY_CLUSTERS):
        anchors = find_anchors(guidance, k, prepared.graph_of)
    if anchors:
        count = len(anchors.anchors) if _is_gathered(anchors, guidance) else examples.n_groups
        examples = anchors.examples(guidance, count)
    if len(examples):
        return _by_examples(prepared, X, guidance, examples, k)
    return _by_vote(prepared, X, guidance, k or _count_for_pairs(prepared, anchors))


def _is_gathered(anchors: Anchors, guidance: Evidence) -> bool:
    rows = np.concatenate([guidance.examples.rows, *(part.rows for part in anchors.anchors)])
    n_anchors, n_answers = len(anchors.anchors), len(guidance.pairs) + len(guidance.examples)
    if n_anchors < 2 or n_answers < ANSWERS_PER_ANCHOR * n_anchors:
        return False
    is_touching = np.isin(guidance.pairs, rows).any(axis=1)
    return bool(is_touching.mean() >= GATHERED) and len(anchors.open) <= 1 + n_anchors // 2


def _count_for_pairs(prepared: Prepared, anchors: Anchors | None) -> int:
    """The natural number of clusters, unless more parts than that are all parted from each other."""
    parted: list[Part] = []
    for part in anchors.anchors if anchors else []:
        if not any(part.may_join(other) for other in parted):
            parted.append(part)
    return max(prepared.natural_k, len(parted))


def _by_vote(prepared: Prepared, X: Floats, guidance: Evidence, k: int) -> Inferred:
    committee, memberships, summary = prepared.unguided(k)
    if len(guidance.pairs):
        rows, ends = np.unique(guidance.pairs, return_inverse=True)
        features = prepared.features_of(X, rows)
        vote = hold_vote(committee, features, ends.reshape(-1, 2), guidance.same)
        memberships, summary = vote.memberships(prepared.features), vote.summary
    leads = np.zeros(len(memberships), dtype=np.float32)
    return Inferred(np.log(memberships + FLOOR), leads, summary, np.empty(0, dtype=np.int64))


def _by_examples(
    prepared: Prepared, X: Floats, guidance: Evidence, examples: Examples, k: int | None
) -> Inferred:
    named = follow_examples(prepared, examples, k)
    scores = np.log(named.memberships + FLOOR)
    # A pair between two examples has been learned already.
    further = ~np.isin(guidance.pairs, examples.rows).all(axis=1)
    if further.any():
        rows, ends = np.unique(guidance.pairs[further], return_inverse=True)
        prior = np.log(prepared.nodes.memberships(scores, prepared.rows.take(rows)) + FLOOR)
        features = prepared.features_of(X, rows)
        bent = bend(features, prior.T[:, None], ends.reshape(-1, 2), guidance.same[further])
        scores += prepared.features @ bent.change[:, 0].T
    n_named, n_unnamed = len(guidance.names), scores.shape[1] - len(guidance.names)
    if not n_named:
        summary = "The clusters grow from the rows that your pairs join and part."
    elif n_unnamed:
        summary = "The groups grow from your examples, and rows that fit none stay unnamed."
    else:
        summary = "The groups grow from your examples."
    doubted = named.doubted[np.isin(named.doubted, guidance.examples.rows)]
    return Inferred(scores, named.leads, summary, doubted)
