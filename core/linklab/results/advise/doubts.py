"""The answers that are most likely to be mistakes."""

from typing import NamedTuple

from linklab.guidance.answers import Answer, Example
from linklab.runtime.progress import Progress
from linklab.workspace.analysis import Analysis
from linklab.workspace.judging import doubted_answers, judge, pair_doubts


class Doubt(NamedTuple):
    answer: Answer
    doubt: float
    likelier: str | None
    """For an example, the group that it would rather be in."""
    is_unlearned: bool
    """The method on show has learned nothing from it."""


def ranked_doubts(analysis: Analysis, progress: Progress = lambda _: None) -> list[Doubt]:
    """Those that were not learned from come first. Those that she has confirmed are left out."""
    of_examples, likelier = example_doubts(analysis)
    doubts = pair_doubts(analysis, progress) | of_examples
    unlearned = set(doubted_answers(analysis))
    ranked = sorted(
        doubts.keys() - set(analysis.guidance.confirmed),
        key=lambda answer: (answer not in unlearned, -doubts[answer], str(answer)),
    )
    return [Doubt(each, doubts[each], likelier.get(each), each in unlearned) for each in ranked]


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
