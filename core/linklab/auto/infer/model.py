"""The model: a row's scores are those of a starting clustering, plus what the answers correct in it.

1. `implied` turns linked pairs into examples, so that what is learned does not depend on their form.
2. `start` makes that clustering from the person's edits, the vote of the committee and the groups' reach.
3. `correction` learns what it gets wrong about the examples, and spreads that to similar rows.
4. If the start has not heard the other pairs, or is not trusted, their rows serve as examples too.
"""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.evidence import Evidence, Examples
from linklab.auto.infer.correction import Lesson, corrected
from linklab.auto.infer.implied import implied
from linklab.auto.infer.linked import Linked
from linklab.auto.infer.scores import Scores
from linklab.auto.infer.start import count_for_sets, hears_examples, starting_point
from linklab.auto.numerics import wins
from linklab.auto.prepare.prepared import Prepared

# The trust in the start is the share of examples that it gets right, to this power.
FADING = 16
PART_MARK = 0.5
# The right answers that the start is credited with: for each cluster, and if the person accepted it.
CREDIT = 4
ACCEPTED_CREDIT = 100
# What a start loses in trust for having been bent to the very examples that test it.
FLATTERY = 0.25
# A pair is doubted if the other answers keep it this improbable, though the vote has bent to it.
DOUBTED_CHANCE = 0.3


class Inferred(NamedTuple):
    scores: Scores
    summary: str
    doubted: Ints
    """The examples that go against the other answers. Nothing was learned from them."""
    doubted_pairs: Ints
    """The same for pairs."""


def infer(prepared: Prepared, X: Floats, given: Evidence, k: int | None) -> Inferred:
    evidence = implied(given, k)
    lesson = Lesson.of(prepared, X, evidence.examples)
    if k is None and evidence.names and not given.names:
        k = count_for_sets(prepared, X, given, lesson.examples)
    start = starting_point(prepared, X, evidence, lesson.examples, k)
    is_doubted = (start.chances < DOUBTED_CHANCE) & ~evidence.confirmed_pairs
    doubted_pairs, doubted = evidence.pairs[is_doubted], lesson.doubted
    if is_doubted.any():
        evidence = evidence.with_pairs(~is_doubted)
        start = starting_point(prepared, X, evidence, lesson.examples, k)

    begun = Scores.of(prepared, start.memberships, start.accepted)
    is_spoken_for = np.arange(begun.n_clusters) < len(evidence.names)
    trust = _trust(begun, lesson.examples, start.is_foreseen)
    if hears_examples(prepared, evidence, k):
        n_examples = len(evidence.examples)
        trust *= 1 - FLATTERY * n_examples / (n_examples + len(evidence.pairs))
    scores = corrected(begun, trust, lesson, is_spoken_for)

    if len(evidence.pairs) and (trust < 1 or start.accepted is not None):
        placed, joined = Linked.of(evidence, scores.memberships).placed(evidence)
        examples = evidence.examples.then(placed)
        if start.accepted is not None:
            trust = _trust(begun, examples, True)
        is_spoken_for[joined] = True
        again = Lesson.of(prepared, X, examples)
        scores = corrected(begun, trust, again, is_spoken_for)
        doubted = np.union1d(doubted, np.intersect1d(again.doubted, placed.rows))

    is_example = np.isin(doubted, given.examples.rows)
    of_doubted_rows = given.pairs[np.isin(given.pairs, doubted[~is_example]).any(axis=1)]
    doubted_pairs = np.unique(np.vstack([doubted_pairs, of_doubted_rows]), axis=0)
    return Inferred(scores, start.summary, doubted[is_example], doubted_pairs)


def _trust(begun: Scores, examples: Examples, is_foreseen: Bools | bool) -> float:
    scores = begun.at(examples.rows)
    # Part marks are for a near miss at a border, and for a region that two groups share.
    part_marks = PART_MARK * scores[np.arange(len(examples)), examples.groups].clip(0, 1)
    marks = np.where(wins(scores, examples.groups), 1, part_marks) * is_foreseen
    # A group's only example is what put that group in the start, so it cannot count against it.
    if begun.accepted is None:
        marks[np.bincount(examples.groups)[examples.groups] == 1] = 1
    credit = CREDIT * begun.n_clusters + (0 if begun.accepted is None else ACCEPTED_CREDIT)
    return float(((marks.sum() + credit) / (len(examples) + credit)) ** FADING)
