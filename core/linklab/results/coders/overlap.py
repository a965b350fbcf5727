"""How much several people's answers have in common, and whether that is enough to judge by."""

from collections.abc import Mapping
from typing import NamedTuple

from linklab.guidance.answers import Answer
from linklab.results.coders.reliability import LEAST_ROWS
from linklab.wording import count


class Overlap(NamedTuple):
    n_questions: int
    n_rows: int
    """That those are about. A few rows can imply many pairs."""

    @property
    def is_enough(self) -> bool:
        return min(self.n_questions, self.n_rows) >= LEAST_ROWS

    @property
    def warning(self) -> str:
        if self.is_enough:
            return ""
        shared = "no question in common"
        if self.n_questions:
            shared = (
                f"only {count(self.n_questions, 'question')} in common, about "
                f"{count(self.n_rows, 'row')}"
            )
        return (
            f"They have {shared}, which is too few to tell how far they agree. That takes at least "
            f"{LEAST_ROWS} of each: hand out a sample under “Two coders”."
        )

    def in_words(self, agreed: int, compared: int) -> str:
        if not compared:
            return "no question in common"
        return f"{agreed:,} of {compared:,}{'' if self.is_enough else ' (too few to tell)'}"


def overlap(
    votes: Mapping[tuple[int, ...], Mapping[Answer, list[int]]], person: int | None = None
) -> Overlap:
    """The questions that several people have answered, or that this one and another have."""
    shared = []
    for question, answers in votes.items():
        voters = [voter for each in answers.values() for voter in each]
        if len(voters) > 1 and (person is None or person in voters):
            shared.append(question)
    return Overlap(len(shared), len({row for question in shared for row in question}))
