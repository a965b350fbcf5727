"""What a browser remembers of the Learn page: goals reached, assignments set, and rooms joined."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from linklab.errors import InputError
from linklab.guidance.pairset import Kind
from linklab.teaching.lessons import GOALS
from linklab.workspace.storage.stored import inflated, packed, refusing_damage

VERSION = 1
ASSIGNMENTS_KEPT = 20
TICKETS_KEPT = 10


class Ticket(NamedTuple):
    """A student's seat in a live class."""

    token: str
    """Her secret."""
    name: str
    number: int
    code: str
    """Of the assignment's link, if it has one."""
    ballot: tuple[float, Kind] | None = None
    """When the last vote began, and her answer."""


@dataclass
class Notebook:
    reached: set[tuple[str, int]] = field(default_factory=set)
    """Each is a lesson and the position of one of its goals. What has once been done stays done."""
    assignments: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By ID, the title and the code of each link that was handed out. The newest is last."""
    name: str = ""
    """As she last gave it."""
    tickets: dict[str, Ticket] = field(default_factory=dict)
    """By the room's ID."""

    @property
    def lessons_done(self) -> tuple[str, ...]:
        return tuple(
            lesson
            for lesson, goals in GOALS.items()
            if all((lesson, index) in self.reached for index in range(len(goals)))
        )

    def note_assignment(self, id: str, title: str, code: str) -> None:
        self.assignments[id] = title, code
        self.assignments = dict(list(self.assignments.items())[-ASSIGNMENTS_KEPT:])

    def note_ticket(self, room_id: str, ticket: Ticket) -> None:
        self.name, self.tickets[room_id] = ticket.name, ticket
        self.tickets = dict(list(self.tickets.items())[-TICKETS_KEPT:])

    def packed(self) -> str:
        record: dict[str, object] = {
            "reached": sorted(self.reached),
            "assignments": self.assignments,
        }
        if self.name:
            record |= {"name": self.name, "tickets": self.tickets}
        return packed({"format": "notebook", "version": VERSION, **record})

    def take_in(self, text: str) -> None:
        """Add what an earlier visit or another tab wrote, if it can be read."""
        with suppress(InputError), refusing_damage(""):
            record = json.loads(inflated(text))
            self.reached |= {(str(lesson), int(index)) for lesson, index in record["reached"]}
            for id, (title, code) in record["assignments"].items():
                self.note_assignment(id, str(title), str(code))
            for id, (token, name, number, code, ballot) in record.get("tickets", {}).items():
                is_cast = ballot and ballot[1] in ("must", "cannot")
                vote = (float(ballot[0]), ballot[1]) if is_cast else None
                self.note_ticket(id, Ticket(str(token), str(name), int(number), str(code), vote))
            self.name = str(record.get("name", self.name))
