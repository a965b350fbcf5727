"""What a browser remembers of the Learn page: the goals reached, and the assignments set."""

import json
from contextlib import suppress
from dataclasses import dataclass, field

from linklab.errors import InputError
from linklab.teaching.lessons import GOALS
from linklab.workspace.storage.stored import inflated, packed, refusing_damage

VERSION = 1
ASSIGNMENTS_KEPT = 20


@dataclass
class Notebook:
    reached: set[tuple[str, int]] = field(default_factory=set)
    """Each is a lesson and the position of one of its goals. What has once been done stays done."""
    assignments: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By ID, the title and the code of each link that was handed out. The newest is last."""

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

    def packed(self) -> str:
        record = {"reached": sorted(self.reached), "assignments": self.assignments}
        return packed({"format": "notebook", "version": VERSION, **record})

    def take_in(self, text: str) -> None:
        """Add what an earlier visit or another tab wrote, if it can be read."""
        with suppress(InputError), refusing_damage(""):
            record = json.loads(inflated(text))
            self.reached |= {(str(lesson), int(index)) for lesson, index in record["reached"]}
            for id, (title, code) in record["assignments"].items():
                self.note_assignment(id, str(title), str(code))
