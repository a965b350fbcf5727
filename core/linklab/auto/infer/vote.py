"""The weighted vote of the committee's members, each bent to the pairs."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.infer.bending import bend, pair_likelihood, scores_of
from linklab.auto.numerics import Features, one_hot, softmax
from linklab.auto.prepare.committee import Committee
from linklab.auto.prepare.prepared import Prepared

# Before any pair, the poorer members would only blur the vote.
UNBENT_VOTERS = 12
LEAST_INFLUENCE = 0.005
# Members × pairs that are bent. With many pairs, those that start far behind never catch up.
BENT_PAIRS = 4000
# Among many members, one fits a few pairs by luck. So the fit is believed only so far.
BELIEF = 0.7
# The members that start from no clustering at all, and their prior in log odds.
BLANKS = 8
BLANK_PRIOR = -2.0
# If she clicks what looks wrong, her silence says that the rest is right. These are the log odds
# against a voter for differing from the first clusters on every pair of rows.
SILENCE = 18.0
# The shares of her pairs that go against those clusters, if she does and if she does not.
AGAINST = np.array([0.8, 0.3])


class Vote(NamedTuple):
    memberships: Features
    """(nodes, k)."""
    summary: str
    chances: Floats
    """For each pair, how probable its answer is once the voters have bent to it."""


class _Voters(NamedTuple):
    memberships: Features
    """(k, voters, nodes)."""
    merit: Floats
    chances: Features
    """(voters, pairs)."""
    descriptions: list[str]


def hold_vote(prepared: Prepared, X: Floats, k: int, pairs: Ints, same: Bools) -> Vote:
    """While every pair agrees with the first clusters, those stay as they are."""
    first = prepared.remembered(("vote", k), lambda: _counted(_unbent(prepared, X, k), "the data"))
    rows, ends = np.unique(pairs, return_inverse=True)
    ends = ends.reshape(-1, 2)
    labels = prepared.rows.take(rows).mean_of(first.memberships).argmax(axis=1)
    against = (labels[ends[:, 0]] == labels[ends[:, 1]]) != same
    if not against.any():
        return first._replace(chances=np.ones(len(pairs)))
    voters = _bent(prepared, X, k, rows, ends, same)
    if prepared.is_wide and k > 1 and len(pairs) > 2 * BLANKS:
        blank = _blank(prepared, k, rows, ends, same)
        voters = _Voters(
            np.hstack([voters.memberships, blank.memberships]),
            np.append(voters.merit, blank.merit),
            np.vstack([voters.chances, blank.chances]),
            voters.descriptions + blank.descriptions,
        )
    differing = _differing(voters.memberships, first.memberships)
    merit = voters.merit - SILENCE * _is_correcting(against) * differing
    return _counted(voters._replace(merit=merit), "your answers")


def _unbent(prepared: Prepared, X: Floats, k: int) -> _Voters:
    committee = (
        prepared.broad_committee if prepared.columns.has_preferences else prepared.committee
    )(X, k)
    members = np.argsort(-committee.log_prior, kind="stable")[:UNBENT_VOTERS]
    memberships = _at_nodes(prepared, committee, members, committee.weights[:, members])
    descriptions = [committee.descriptions[each] for each in members]
    return _Voters(
        memberships,
        committee.log_prior[members],
        np.empty((len(members), 0), np.float32),
        descriptions,
    )


def _bent(prepared: Prepared, X: Floats, k: int, rows: Ints, ends: Ints, same: Bools) -> _Voters:
    committee, features = prepared.broad_committee(X, k), prepared.features_of(X, rows)
    weights = committee.weights
    prior = scores_of(features, weights)
    if committee.islands is not None:
        prior[:, -1] += prepared.rows.take(rows).mean_of(committee.islands).T
    fit = np.log(pair_likelihood(softmax(prior, axis=0), ends, same)).sum(axis=1)
    n_bent = np.clip(BENT_PAIRS // len(ends), 4, 48)
    members = np.argsort(-(committee.log_prior + fit), kind="stable")[:n_bent]
    change, energy, chances = bend(features, prior[:, members], ends, same)
    return _Voters(
        _at_nodes(prepared, committee, members, weights[:, members] + change),
        committee.log_prior[members] - BELIEF * energy,
        chances,
        [committee.descriptions[each] for each in members],
    )


def _at_nodes(
    prepared: Prepared, committee: Committee, members: Ints, weights: Features
) -> Features:
    scores = scores_of(prepared.features.astype(np.float32), weights)
    if committee.islands is not None:
        scores[:, members == len(committee.descriptions) - 1] += committee.islands.T[:, None]
    return softmax(scores, axis=0)


def _blank(prepared: Prepared, k: int, rows: Ints, ends: Ints, same: Bools) -> _Voters:
    """For a grouping that is not the obvious one, such as pose among faces that cluster by person."""
    Z = prepared.unobvious
    features, rng = prepared.rows.take(rows).mean_of(Z), np.random.default_rng(0)
    nudge = scores_of(
        features, rng.standard_normal((k, BLANKS, Z.shape[1]), np.float32) / np.float32(10)
    )
    weights, energy, chances = bend(features, 0 * nudge, ends, same, nudge)
    words = "the ways in which rows differ from those around them"
    return _Voters(
        softmax(scores_of(Z, weights), axis=0),
        BLANK_PRIOR - BELIEF * energy,
        chances,
        [words] * BLANKS,
    )


def _is_correcting(against: Bools) -> float:
    """The chance that she picks her pairs for looking wrong."""
    logs = against.sum() * np.log(AGAINST) + (~against).sum() * np.log(1 - AGAINST)
    return float(softmax(logs)[0])


def _differing(memberships: Features, shown: Features) -> Floats:
    """For each voter, the share of the pairs of some nodes that only one of the two puts together."""
    own, old = memberships[:, :, :300], one_hot(shown[:300].argmax(axis=1), len(memberships))
    in_both = ((own @ old) ** 2).sum(axis=(0, 2))
    in_either = (own.sum(axis=2) ** 2).sum(axis=0) + (old.sum(axis=0) ** 2).sum()
    return np.asarray((in_either - 2 * in_both) / len(old) ** 2, dtype=np.float64)


def _counted(voters: _Voters, fitted: str) -> Vote:
    influence = np.exp(voters.merit - voters.merit.max())
    best = np.argsort(-influence, kind="stable")[: np.count_nonzero(influence > LEAST_INFLUENCE)]
    influence = (influence[best] / influence[best].sum()).astype(np.float32)
    leader = voters.memberships[:, best[0]]
    total = np.zeros_like(leader)
    for index, weight in zip(best, influence, strict=True):
        voter = voters.memberships[:, index]
        total += weight * voter[linear_sum_assignment(leader @ voter.T, maximize=True)[1]]

    words = voters.descriptions[best[0]]
    summary = f"{words[0].upper()}{words[1:]} fit {fitted} best"
    summary += f". The result blends {len(best)} such clusterings." if len(best) > 1 else "."
    return Vote(np.ascontiguousarray(total.T), summary, influence @ voters.chances[best])
