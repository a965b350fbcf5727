"""From examples to the nodes' memberships: of the groups, and then of the clusters left unnamed."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.auto.basis import Features
from linklab.auto.bending import softmax
from linklab.auto.claims import Claims, crossing_groups, find_claims
from linklab.auto.evidence import Examples
from linklab.auto.learner import MOST_EXAMPLES, Learner
from linklab.auto.nodes import leads_of
from linklab.auto.prepared import Prepared

# A lead of this much in the scores makes a group e times as likely.
TEMPERATURE = 0.15
# The unlabelled rows' share in the scores, and the temperature of the guesses that they learn from.
SELF_TAUGHT, WIDE_SELF_TAUGHT, GUESSING = 0.3, 0.5, 0.1
ROUNDS = 3
# The head start of a cluster's own groups, while no examples go against the clusters.
LOYALTY = 1.0
# It falls with this power of the share of groups that keep to the clusters.
FADING = 4
# Of the regression by which an example in an unnamed cluster draws its neighbours out.
DRAWING_RIDGE = 0.1
# The groups keep this much of an unnamed cluster's rows, so that they can still be ranked there.
LEAST_NAMED = 0.02


class Named(NamedTuple):
    memberships: Features
    """(nodes, clusters)."""
    leads: Features
    """For each node, its best group's lead over the next, by the examples alone."""
    doubted: Ints
    """The rows of the examples that were not learned from."""


def follow_examples(prepared: Prepared, examples: Examples, k: int | None) -> Named:
    examples = examples.take(examples.spread_over_groups(MOST_EXAMPLES))
    learner = Learner(prepared, examples)
    scores = learner.node_scores().T.copy()
    trusted = examples.take(~learner.doubted)
    claims = find_claims(prepared, trusted, k)
    unnamed = _unnamed_memberships(prepared, trusted, claims)
    named = np.maximum(1 - unnamed.max(axis=1, initial=0), LEAST_NAMED)

    leads = np.zeros_like(named)
    if examples.n_groups > 1:
        leads = leads_of(scores.T) * named
    scores = _self_taught(prepared, scores, named) + _head_starts(trusted, claims)
    shares = softmax(scores / np.float32(TEMPERATURE))
    # A row is named if all the groups together outweigh its cluster, so the best one stands for them.
    memberships = np.hstack([(shares / shares.max(axis=0) * named).T, unnamed])
    memberships /= memberships.sum(axis=1, keepdims=True)
    return Named(memberships, leads, examples.rows[learner.doubted])


def _self_taught(prepared: Prepared, scores: Features, named: Features) -> Features:
    """Blend in a linear fit to all the nodes' guesses, which evens out the luck of the examples."""
    share, blended = WIDE_SELF_TAUGHT if prepared.is_wide else SELF_TAUGHT, scores
    for _ in range(ROUNDS):
        guesses = softmax(blended / np.float32(GUESSING))
        # Or a large group would grow with each round, at the cost of the small ones.
        guesses /= (guesses @ named / named.sum() + 1e-6)[:, None]
        guesses *= named / guesses.sum(axis=0)
        guesses -= guesses.mean(axis=1, keepdims=True)
        blended = (1 - share) * scores + share * (guesses @ prepared.axes) @ prepared.axes.T
    return blended


def _head_starts(examples: Examples, claims: Claims) -> Features:
    """(groups, nodes): keeps a cluster's rows among the groups that have examples in it.

    So naming, merging and splitting clusters leave the borders where they were. It fades as the
    examples show that the clusters are not the groups.
    """
    present = np.zeros((examples.n_groups, len(claims.strength)), dtype=bool)
    present[examples.groups, claims.homes] = True
    loyalty = LOYALTY * float(1 - crossing_groups(present).mean()) ** FADING
    return np.asarray(loyalty * present.astype(np.float32) @ claims.clusters.T)


def _unnamed_memberships(prepared: Prepared, examples: Examples, claims: Claims) -> Features:
    """Those of the unclaimed clusters, less the rows that stray examples draw out of them."""
    left = claims.clusters[:, claims.unnamed]
    if not claims.unnamed.any():
        return left
    # Claimed clusters count as one, by the likeliest, or together they would outvote an unnamed one.
    claimed = claims.clusters[:, ~claims.unnamed].max(axis=1, initial=0)
    left = left / (left.max(axis=1) + claimed + 1e-9)[:, None]
    stray = claims.unnamed[claims.homes]
    if stray.any():
        own = prepared.rows.take(examples.rows).mean_of(prepared.graph)
        pulls: Floats = np.linalg.solve(own @ own.T + DRAWING_RIDGE * np.eye(len(own)), stray)
        drawn = (prepared.graph @ (own.T @ pulls).astype(np.float32)).clip(0, 1)
        left = left * (1 - drawn)[:, None]
    return np.asarray(left)
