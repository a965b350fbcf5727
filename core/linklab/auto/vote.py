"""The weighted vote of the bent members."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.basis import Features
from linklab.auto.bending import NOISE, bend, pair_likelihood, scores_of, softmax
from linklab.auto.committee import Committee

# A wider vote picks better questions, but poor members only blur it until pairs have bent them.
FEWEST_VOTERS, PAIRS_PER_VOTER = 8, 2
# A voter with less than this share of the leader's influence is not worth its time.
NEGLIGIBLE_INFLUENCE = 0.02
# Members × pairs that are bent. With many pairs, those that start far behind never catch up.
BENT_PAIRS = 2000


@dataclass(frozen=True)
class Vote:
    weights: Features
    """(k, voters, features), with the clusters in one common order."""
    influence: Features
    summary: str

    def memberships(self, features: Features) -> Features:
        odds = softmax(scores_of(features, self.weights))
        return np.asarray(np.einsum("kmn,m->nk", odds, self.influence))


def hold_vote(committee: Committee, features: Features, ends: Ints, same: Bools) -> Vote:
    """`features` are the linked rows', and `ends` index them."""
    weights, merit = committee.weights, committee.log_prior
    members = np.arange(len(merit))
    if len(ends):
        fit = np.log(pair_likelihood(softmax(scores_of(features, weights)), ends, same)).sum(axis=1)
        members = np.argsort(-(merit + fit), kind="stable")[
            : max(FEWEST_VOTERS // 2, BENT_PAIRS // len(ends))
        ]
        weights = weights[:, members]
        change, energy = bend(features, scores_of(features, weights), ends, same)
        weights = weights + change
        merit = merit[members] - energy
    n_voters = max(FEWEST_VOTERS, len(ends) // PAIRS_PER_VOTER)
    best = np.argsort(-merit, kind="stable")[:n_voters]
    influence = np.exp(merit[best] - merit[best[0]])
    matters = influence > NEGLIGIBLE_INFLUENCE
    best, influence = best[matters], influence[matters]
    weights, influence = weights[:, best], influence / influence.sum()
    memberships = softmax(scores_of(committee.probes, weights))
    for voter in range(1, len(best)):
        order = linear_sum_assignment(memberships[:, 0] @ memberships[:, voter].T, maximize=True)[1]
        weights[:, voter] = weights[order, voter]

    leader = committee.descriptions[members[best[0]]]
    summary = (
        f"{leader[0].upper()}{leader[1:]} fit {'your pairs' if len(ends) else 'the data'} best"
    )
    summary += f". The result blends {len(best)} such clusterings." if len(best) > 1 else "."
    return Vote(np.ascontiguousarray(weights), influence.astype(np.float32), summary)


def credibility(memberships: Features, pairs: Ints, same: Bools) -> Floats:
    """How probable each answer is, given the rows' memberships."""
    together = (memberships[pairs[:, 0]] * memberships[pairs[:, 1]]).sum(axis=1)
    return np.asarray(np.where(same, together, 1 - together))


def with_own_pairs(memberships: Features, pairs: Ints, same: Bools, rounds: int = 3) -> Features:
    """Let each linked row hear its partners, by belief propagation. `memberships` is changed in place."""
    rows, ends = np.unique(pairs, return_inverse=True)
    listener, speaker = ends.reshape(-1, 2).T.ravel(), ends.reshape(-1, 2).T[::-1].ravel()
    own, agree = np.log(memberships[rows] + 1e-9), np.tile(same, 2)[:, None]
    beliefs, messages = own, np.zeros((len(listener), memberships.shape[1]))
    for _ in range(rounds if len(rows) else 0):
        # A speaker leaves out what it heard from this listener.
        spoken = softmax((beliefs[speaker] - np.roll(messages, len(pairs), axis=0)).T).T
        messages = np.log(NOISE + (1 - 2 * NOISE) * np.where(agree, spoken, 1 - spoken))
        beliefs = own.copy()
        np.add.at(beliefs, listener, messages)
        memberships[rows] = softmax(beliefs.T).T
    return memberships
