"""Bending each member of the committee to the pairs, and weighing it by how little that took.

A member's scores are the mean of a Gaussian prior. Rows take clusters by the softmax of their scores,
and a pair is reported rightly with probability 1 − NOISE. The most probable scores are found by
bounded Newton steps with Nesterov's momentum, in which only the linked rows take part.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import inv

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.numerics import Features, softmax

# The chance that a pair is reported wrongly.
NOISE = 0.03
# The prior variance of a linked row's own departure, which moves no other row.
ROW_VARIANCE = 1.0
# The prior spread of the change in each weight.
GIVE = 0.85
STEPS = 18
# The most curvature that each of a row's pairs adds.
CURVATURE = 0.25


class Bent(NamedTuple):
    change: Features
    """(k, members, features): the weights to add."""
    energy: Floats
    """Per member: minus the log posterior. Lower is better."""
    chances: Features
    """(members, pairs): how probable each answer is now, but for its rows' own departures."""


def scores_of(features: Features, weights: Features) -> Features:
    """(k, members, rows)."""
    # This way round, the product is about twice as quick for many rows.
    scores = features @ np.ascontiguousarray(weights.reshape(-1, features.shape[1]).T)
    return np.ascontiguousarray(scores.T).reshape(*weights.shape[:2], len(features))


def pair_likelihood(memberships: Features, ends: Ints, same: Bools) -> Features:
    """(members, pairs): how probable each answer is, given the rows' memberships."""
    together = (memberships.take(ends[:, 0], axis=2) * memberships.take(ends[:, 1], axis=2)).sum(
        axis=0
    )
    return np.asarray(NOISE + (1 - 2 * NOISE) * np.where(same, together, 1 - together))


class _Ridge:
    """Weighted ridge regression of shifts of the rows' scores on their features, in the smaller space."""

    def __init__(self, features: Features, row_weights: Features) -> None:
        self._features, self._row_weights = features, row_weights
        self._is_dual = len(features) < features.shape[1]
        exact = features.astype(np.float64)
        if self._is_dual:
            solver = inv(exact @ exact.T + np.diag(1 / row_weights), assume_a="pos")
        else:
            weighted = row_weights[:, None] * exact
            solver = weighted @ inv(exact.T @ weighted + np.eye(exact.shape[1]), assume_a="pos")
        self._solver: Features = solver.astype(np.float32)

    def weights(self, shifts: Features) -> Features:
        return shifts @ self._solver @ self._features if self._is_dual else shifts @ self._solver

    def fitted(self, shifts: Features) -> Features:
        if self._is_dual:
            return np.asarray(shifts - shifts @ self._solver / self._row_weights)
        return self.weights(shifts) @ self._features.T


def bend(
    features: Features, prior: Features, ends: Ints, same: Bools, nudge: Features | None = None
) -> Bent:
    """`features` and the `prior` scores are the linked rows', and `ends` index them.

    A `nudge` is where the search begins. It breaks the tie if the prior favours no cluster.
    """
    n, features = len(features), features * np.float32(GIVE)
    # A fixed curvature stands in for the Hessian, so one factorisation serves every step.
    curvature = (CURVATURE * np.bincount(ends.ravel(), minlength=n)).astype(np.float32)
    # Solving for each row's own departure leaves a ridge regression with these smaller weights.
    softened = (curvature / (1 + curvature * ROW_VARIANCE)).astype(np.float32)
    ridge = _Ridge(features, softened)
    # Each pair is listed from both of its ends, sorted by row, so that one reduceat sums a row's pulls.
    by_row = np.argsort(ends.T.ravel(), kind="stable")
    partner, pair = ends.T[::-1].ravel()[by_row], by_row % len(ends)
    starts = np.searchsorted(ends.T.ravel()[by_row], np.arange(n))
    sign = np.where(same, 1 - 2 * NOISE, 2 * NOISE - 1).astype(np.float32)

    shift = last = np.zeros_like(prior) if nudge is None else nudge
    for step in range(STEPS if nudge is None else 3 * STEPS):
        # Nesterov's look-ahead.
        shift, last = shift + np.float32(step / (step + 3)) * (shift - last), shift
        memberships = softmax(prior + shift, axis=0)
        # The log likelihood's gradient by the memberships, and then through the softmax.
        pull = (sign / pair_likelihood(memberships, ends, same))[:, pair]
        gradient = memberships * np.add.reduceat(
            pull * memberships.take(partner, axis=2), starts, axis=2
        )
        gradient -= memberships * gradient.sum(axis=0)
        # Newton's target is split into what the features can express, and the row's own departure.
        target = (shift + gradient / curvature).reshape(-1, n)
        smooth = ridge.fitted(target)
        own = ((target - smooth) * (softened * ROW_VARIANCE)).reshape(prior.shape)
        shift = smooth.reshape(prior.shape) + own
    change = ridge.weights(target).reshape(*prior.shape[:2], -1)
    misfit = -np.log(pair_likelihood(softmax(prior + shift, axis=0), ends, same)).sum(axis=1)
    chances = pair_likelihood(softmax(prior + shift - own, axis=0), ends, same)
    # Minus the log prior: how far the member had to bend.
    effort = (change**2).sum(axis=(0, 2)) + (own**2).sum(axis=(0, 2)) / ROW_VARIANCE
    return Bent(change * np.float32(GIVE), (misfit + effort / 2).astype(np.float64), chances)
