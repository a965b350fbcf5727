"""The weighted vote of the committee's members, each bent to the pairs."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.infer.bending import bend, pair_likelihood, scores_of
from linklab.auto.numerics import Features, softmax
from linklab.auto.prepare.prepared import Prepared

# A wider vote picks better questions, but poor members only blur it until pairs have bent them.
FEWEST_VOTERS = 8
# Members × pairs that are bent. With many pairs, those that start far behind never catch up.
BENT_PAIRS = 2000


class Vote(NamedTuple):
    memberships: Features
    """(nodes, k)."""
    summary: str


def hold_vote(prepared: Prepared, X: Floats, k: int, pairs: Ints, same: Bools) -> Vote:
    if len(pairs):
        return _vote(prepared, X, k, pairs, same)
    return prepared.remembered(("vote", k), lambda: _vote(prepared, X, k, pairs, same))


def _vote(prepared: Prepared, X: Floats, k: int, pairs: Ints, same: Bools) -> Vote:
    weights, merit, descriptions, _, islands = prepared.committee(X, k)
    members = np.arange(len(merit))
    if len(pairs):
        rows, ends = np.unique(pairs, return_inverse=True)
        features, ends = prepared.features_of(X, rows), ends.reshape(-1, 2)
        prior = scores_of(features, weights)
        if islands is not None:
            prior[:, -1] += prepared.rows.take(rows).mean_of(islands).T
        fit = np.log(pair_likelihood(softmax(prior, axis=0), ends, same)).sum(axis=1)
        n_bent = max(FEWEST_VOTERS // 2, BENT_PAIRS // len(ends))
        members = np.argsort(-(merit + fit), kind="stable")[:n_bent]
        change, energy = bend(features, prior[:, members], ends, same)
        weights, merit = weights[:, members] + change, merit[members] - energy
    best = np.argsort(-merit, kind="stable")[: max(FEWEST_VOTERS, len(pairs) // 2)]
    influence = np.exp(merit[best] - merit[best[0]]).astype(np.float32)
    best, influence = best[influence > 0.02], influence[influence > 0.02]
    scores = scores_of(prepared.features.astype(np.float32), weights[:, best])
    if islands is not None:
        scores[:, members[best] == len(descriptions) - 1] += islands.T[:, None]
    voters = softmax(scores, axis=0)
    leader = voters[:, 0]
    total = np.zeros_like(leader)
    for index, weight in enumerate(influence / influence.sum()):
        voter = voters[:, index]
        total += weight * voter[linear_sum_assignment(leader @ voter.T, maximize=True)[1]]

    words = descriptions[members[best[0]]]
    summary = f"{words[0].upper()}{words[1:]} fit {'your pairs' if len(pairs) else 'the data'} best"
    summary += f". The result blends {len(best)} such clusterings." if len(best) > 1 else "."
    return Vote(np.ascontiguousarray(total.T), summary)
