"""The model: a row's scores are those of a starting clustering, plus what the answers correct in it.

1. `start` makes that clustering from the person's edits, the vote of the committee and the groups' reach.
2. `correction` learns what it gets wrong about the examples, and spreads that to similar rows.
3. The pairs then place their own rows, and step 2 is repeated with those rows as further examples.
"""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.evidence import Evidence, Examples
from linklab.auto.infer.correction import Lesson, corrected
from linklab.auto.infer.linked import Linked
from linklab.auto.infer.scores import Scores
from linklab.auto.infer.start import starting_point
from linklab.auto.numerics import wins
from linklab.auto.prepare.prepared import Prepared

# The trust in the start is the share of examples that it gets right, to this power.
FADING = 16
PART_MARK = 0.5
# A row with more pairs than this is a hub, round which questions were asked.
HUB_PAIRS = 4
# The right answers that the start is credited with: for each cluster, and if the person accepted it.
CREDIT = 4
ACCEPTED_CREDIT = 100


class Inferred(NamedTuple):
    scores: Scores
    summary: str
    doubted: Ints
    """The rows that go against the other examples of their group."""


def infer(prepared: Prepared, X: Floats, evidence: Evidence, k: int | None) -> Inferred:
    lesson = Lesson.of(prepared, X, evidence.examples)
    start = starting_point(prepared, X, evidence, lesson.examples, k)
    begun = Scores.of(prepared, start.memberships, start.accepted)
    is_spoken_for = np.arange(begun.n_clusters) < len(evidence.names)
    trust = _trust(begun, lesson.examples, start.is_foreseen)
    scores = corrected(begun, trust, lesson, is_spoken_for)

    is_voted = start.accepted is None
    # The vote has learned what scattered pairs can teach. Pairs that meet in a row tell more.
    n_gathered = (np.bincount(evidence.pairs.ravel()) - HUB_PAIRS).clip(0).sum()
    if len(evidence.pairs) and (trust < 1 or n_gathered or not is_voted):
        # Only a start that has heard the pairs can tell which are slips.
        linked = Linked.of(evidence, scores.memberships, judge=is_voted and trust > 0.5)
        placed, joined = linked.placed(evidence)
        examples = evidence.examples.then(placed)
        if is_voted:
            trust *= 1 - n_gathered / (2 * n_gathered + 10)
        else:
            trust = _trust(begun, examples, True)
        is_spoken_for[joined] = True
        scores = corrected(begun, trust, Lesson.of(prepared, X, examples), is_spoken_for)
    return Inferred(scores, start.summary, lesson.doubted)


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
