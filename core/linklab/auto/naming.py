"""From examples to memberships: the groups first, then the clusters that no group claims."""

import numpy as np

from linklab.arrays import Ints
from linklab.auto.basis import Features
from linklab.auto.bending import softmax
from linklab.auto.guidance import Examples
from linklab.auto.learner import learn
from linklab.auto.prepared import Prepared

MOST_EXAMPLES = 800
TEMPERATURE = 0.15
CLAIMED = 0.5


def group_memberships(prepared: Prepared, examples: Examples, k: int | None) -> Features:
    """(nodes, clusters). With no k, as many clusters stay unnamed as the examples leave."""
    examples = examples.take(spread_over_groups(examples, MOST_EXAMPLES))
    clusters = prepared.unguided(k or prepared.natural_k)
    placed = prepared.rows.take(examples.rows)
    claims = np.bincount(placed.mean_of(clusters).argmax(axis=1), minlength=clusters.shape[1])
    n_unnamed = int((claims < CLAIMED).sum()) if k is None else k - examples.n_groups
    unnamed = np.sort(np.argsort(claims, kind="stable")[:n_unnamed])
    shares = softmax(learn(prepared, examples, clusters).scores.T / TEMPERATURE).T
    left = clusters[:, unnamed]
    return np.hstack([shares * (1 - left.sum(axis=1, keepdims=True)).clip(0), left])


def spread_over_groups(examples: Examples, count: int) -> Ints:
    """The positions of at most `count` examples, to which small groups give all of theirs."""
    if len(examples) <= count:
        return np.arange(len(examples))
    # By a hash of the row, so that one more example changes the choice by one at most.
    lot = examples.rows * 2654435761 % 2**32
    order = np.lexsort((lot, examples.groups))
    turn = np.arange(len(order)) - np.searchsorted(examples.groups[order], examples.groups[order])
    return np.sort(order[np.argsort(turn, kind="stable")[: max(count, examples.n_groups)]])
