"""Whose work is on the projector. Everyone goes by a number."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from linklab.guidance.pairset import Kind
from linklab.teaching.marking import Mark
from linklab.teaching.rooms.room import Room

# What assets/web/projector.js draws. It holds no name, and no true label.
Screen = dict[str, Any]
Rows = tuple[int, int]


@dataclass(frozen=True)
class Audience:
    marks: Mapping[int, Mark]
    """By number, in order."""
    unmarked: Mapping[int, str] = field(default_factory=dict)
    """The names of those in a room whose work cannot be marked."""
    is_live: bool = False
    vote: Rows | None = None
    tally: Mapping[Kind, list[int]] = field(default_factory=dict)

    @classmethod
    def in_room(cls, room: Room) -> "Audience":
        seats = room.marked_seats()
        with room.lock:
            vote, tally = room.vote, room.tally()
        return cls(
            {seat.number: seat.mark for seat in seats if seat.mark},
            {seat.number: seat.handin.name for seat in seats if not seat.mark},
            not room.is_ended,
            vote.rows if vote else None,
            tally,
        )

    @property
    def numbers(self) -> list[int]:
        return sorted([*self.marks, *self.unmarked])

    @property
    def names(self) -> dict[int, str]:
        return {**{n: mark.handin.name for n, mark in self.marks.items()}, **self.unmarked}

    @property
    def n_answers(self) -> int:
        return sum(mark.guidance.n_answers for mark in self.marks.values())

    @property
    def sets(self) -> dict[int, Mark]:
        """Of those who have answered, within the rules and so that the method could follow."""
        return {n: m for n, m in self.marks.items() if m.guidance.n_answers and not m.remark}


def gain_of(mark: Mark) -> float:
    """At the three decimals that everyone is shown, so that sets which look equal are."""
    return round(mark.gain, 3) + 0.0


def signed(number: float, form: str = ".3f") -> str:
    return format(number, f"+{form}").replace("-", "−")


def decimal(number: float) -> str:
    return f"{round(number, 3) + 0.0:.3f}".replace("-", "−")


def group(title: str, tone: str, numbers: list[int]) -> Screen:
    """Some students under a heading. The tone is "good", "bad" or "plain", or a kind of pair."""
    return {"title": title, "tone": tone, "numbers": numbers}


def without_sets(audience: Audience) -> Screen:
    if audience.n_answers:
        return {"answer": "No set is within the rules and usable by the method."}
    return {"answer": "Nobody has answered yet." if audience.is_live else "Nobody gave an answer."}
