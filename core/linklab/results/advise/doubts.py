"""The answers that are most likely to be mistakes, and what hangs on each."""

from typing import NamedTuple

import numpy as np

from linklab.guidance.answers import Answer, Example
from linklab.measures.agreement import renumber_like
from linklab.runtime.progress import Progress
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key, Purpose
from linklab.workspace.judging import doubted_answers, judge, pair_doubts


class Doubt(NamedTuple):
    answer: Answer
    doubt: float
    rows_moved: int
    """If it were removed."""
    likelier: str | None
    """For an example, the group that it would rather be in."""
    is_unlearned: bool
    """The method on show has learned nothing from it."""


DOUBTS = Key[list[Doubt]]()


def doubtful_answers(
    analysis: Analysis, most: int, progress: Progress = lambda _: None
) -> list[Doubt]:
    """Those that were not learned from come first. Those that she has confirmed are left out."""
    guidance = analysis.guidance

    def compute() -> list[Doubt]:
        of_examples, likelier = example_doubts(analysis)
        doubts = pair_doubts(analysis) | of_examples
        unlearned = set(doubted_answers(analysis))
        ranked = sorted(
            doubts.keys() - set(guidance.confirmed),
            key=lambda answer: (answer not in unlearned, -doubts[answer], str(answer)),
        )
        found: list[Doubt] = []
        for answer in ranked[:most]:
            progress((len(found) + 1) / (most + 1))
            moved = _rows_moved(analysis, answer)
            found.append(
                Doubt(answer, doubts[answer], moved, likelier.get(answer), answer in unlearned)
            )
        return found

    inputs = analysis.features_key, analysis.state.cluster_inputs, most
    return analysis.cache.recall(DOUBTS, inputs, compute)


def example_doubts(analysis: Analysis) -> tuple[dict[Answer, float], dict[Answer, str | None]]:
    from linklab.auto.check.answers import check_examples

    guidance = analysis.guidance
    if not (examples := {row for group in guidance.real_groups for row in group.examples}):
        return {}, {}
    table = check_examples(judge(analysis), analysis.X, analysis.example_rows, *guidance.links)
    doubts: dict[Answer, float] = {}
    likelier: dict[Answer, str | None] = {}
    for row, group, doubt, other in (
        table[["row", "group", "doubt", "likelier"]].to_numpy().tolist()
    ):
        if row in examples:  # the others are stand-ins, which nobody vouched for
            doubts[Example(row, group)] = doubt
            likelier[Example(row, group)] = other if isinstance(other, str) else None
    return doubts, likelier


def _rows_moved(analysis: Analysis, answer: Answer) -> int:
    without = analysis.variant(Purpose.TRIAL, analysis.guidance.with_answers(remove=[answer]))
    labels = analysis.labels
    return int(np.count_nonzero(renumber_like(without.labels, labels) != labels))
