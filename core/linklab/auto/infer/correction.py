"""Learning what the starting clustering gets wrong, and spreading that to similar rows.

What is learned is the difference between an example's answer and the start's scores for it. An answer
that the start already gives leaves no difference, and so moves nothing.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import inv

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.evidence import Examples
from linklab.auto.infer.forest import forest_predictions
from linklab.auto.infer.kernel import Kernel, doubts, held_out
from linklab.auto.infer.scores import SHARPNESS, Scores
from linklab.auto.numerics import Features, one_hot, softmax, wins
from linklab.auto.prepare.prepared import Described, Prepared

# The cost grows with the cube of the examples, so at most this many are learned from.
MOST_LEARNED = 600
# So many random nodes bear witness for the start, with this much more noise than an example.
WITNESSES = 192
WITNESS_NOISE = 0.4
# The forest's share before the examples show what it is worth.
FOREST_SHARE = 0.3
# More clusters than this are seldom rules, and their trees would take most of a click.
MOST_RULES = 12


class Lesson(NamedTuple):
    """Examples to learn from, and the kernel that they set."""

    examples: Examples
    described: Described
    kernel: Kernel
    doubted: Ints
    """The rows that were left out, since they go against the others."""

    @classmethod
    def of(cls, prepared: Prepared, X: Floats, examples: Examples) -> "Lesson":
        examples = examples.take(examples.spread_over_groups(MOST_LEARNED))
        described = prepared.describe(X, examples.rows)
        without_gaps = replace(examples, groups=np.unique(examples.groups, return_inverse=True)[1])
        kernel = Kernel(prepared, described, without_gaps)
        doubted = doubts(inv(kernel.among(described)), without_gaps)
        return cls(
            examples.take(~doubted), described.take(~doubted), kernel, examples.rows[doubted]
        )


def corrected(begun: Scores, trust: float, lesson: Lesson, is_spoken_for: Bools) -> Scores:
    """`trust` is the start's share. `is_spoken_for` marks the clusters that have examples."""
    prepared, k = begun.prepared, begun.n_clusters
    examples, described, kernel, _ = lesson
    said, started = one_hot(examples.groups, k), begun.at(examples.rows)
    started = np.where(wins(started, examples.groups)[:, None], said, started)
    missed = said - trust * started
    if not missed.any():
        return begun

    # Witnesses keep a correction local. In a cluster that has examples they count for far less.
    witnessed = begun.of_nodes[:WITNESSES]
    weights = np.where(is_spoken_for, trust / 10, 1)
    weights = weights[witnessed.argmax(axis=1)]
    witnesses = np.flatnonzero(weights > 0.01)
    seen = described.then(prepared.described.take(witnesses))
    missed = np.vstack([missed, (1 - trust) * witnessed[witnesses]])
    noise = np.append(np.zeros(len(examples)), WITNESS_NOISE / weights[witnesses])

    inverse = inv(kernel.among(seen) + np.diag(noise))
    change = kernel.spread(inverse @ missed, seen, prepared.described)
    errors = (missed - held_out(inverse, missed))[: len(examples)]
    if not prepared.is_wide and k <= MOST_RULES:
        say = kernel.weights.noise / (kernel.weights.noise + noise)
        by_rules, left_out = forest_predictions(seen.z_scores, missed, say, prepared.nodes.z_scores)
        # The share that fits the held-out examples best, by least squares.
        gains = errors - (missed - left_out)[: len(examples)]
        share = float(
            np.clip((np.vdot(gains, errors) + FOREST_SHARE) / (np.vdot(gains, gains) + 1), 0, 1)
        )
        change, errors = change + share * (by_rules - change), errors - share * gains
    scores = trust * begun.of_nodes + change

    # As in a probit: the odds rise with a lead, measured in the held-out errors of one score.
    sharpness = 2 * np.sqrt(k / (np.mean(errors**2) * k * k / max(k - 1, 1) + 0.05))
    # Squared errors hardly tell a near miss from a near hit, so the held-out hits count too.
    sharpness *= 0.6 + 0.7 * np.mean(wins(said - errors, examples.groups))
    if prepared.is_wide:
        share = (1 - trust) * kernel.weights.graph / (kernel.weights.graph + kernel.weights.within)
        scores, sharpness = _self_taught(prepared, scores, share), sharpness * (1 + share)
    return Scores(
        prepared, scores, begun.accepted, trust, trust * SHARPNESS + (1 - trust) * sharpness
    )


def _self_taught(prepared: Prepared, scores: Features, share: float) -> Features:
    """Blend in a linear fit to all the nodes' guesses, which evens out the luck of the examples."""
    blended = scores
    for _ in range(3):
        guesses = softmax(np.float32(SHARPNESS) * blended)
        # Or a large group would grow with each round, at the cost of the small ones.
        guesses /= guesses.mean(axis=0) + 1e-6
        guesses /= guesses.sum(axis=1, keepdims=True)
        fitted = prepared.axes @ (prepared.axes.T @ (guesses - guesses.mean(axis=0)))
        blended = (1 - share) * scores + share * fitted
    return blended
