"""What the guidance says about the nodes: the one step between preparing a table and labelling it."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats
from linklab.auto.basis import Features
from linklab.auto.bending import bend
from linklab.auto.guidance import Guidance
from linklab.auto.naming import group_memberships
from linklab.auto.prepared import Prepared
from linklab.auto.vote import hold_vote

# No membership counts as less than this, so that a pair can still overturn it.
FLOOR = 1e-4


class Inferred(NamedTuple):
    scores: Features
    """(nodes, clusters): the logarithms of the memberships. The groups come first."""
    summary: str
    n_doubted: int = 0


def infer(prepared: Prepared, X: Floats, guidance: Guidance, k: int | None) -> Inferred:
    rows, ends = np.unique(guidance.pairs, return_inverse=True)
    ends = ends.reshape(-1, 2)
    features = prepared.features_of(X, rows) if len(rows) else prepared.features[:0]
    if not len(guidance.examples):
        vote = hold_vote(prepared.committee(k or prepared.natural_k), features, ends, guidance.same)
        return Inferred(np.log(vote.memberships(prepared.features) + FLOOR), vote.summary)
    scores = np.log(group_memberships(prepared, guidance.examples, k) + FLOOR)
    if len(rows):
        prior = np.log(prepared.nodes.memberships(scores, prepared.rows.take(rows)) + FLOOR)
        change = bend(features, prior.T[:, None], ends, guidance.same).change
        scores = scores + prepared.features @ change[:, 0].T
    return Inferred(scores, "The groups follow your examples.")
