"""What a teacher's browser keeps of her marking: the hand-ins as she added them, and her choices.

Its record is a stored format.
"""

import json
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import NamedTuple

from linklab.errors import InputError
from linklab.teaching.assignment import Assignment
from linklab.teaching.collecting import Entry, NamedFile, handin_entries
from linklab.teaching.formats import assignment_code
from linklab.teaching.marking import Mark
from linklab.teaching.marksheet import Choices, Marksheet, key_of
from linklab.wording import count
from linklab.workspace.storage.migrations import Record
from linklab.workspace.storage.stored import inflated, packed, refusing_damage

VERSION = 1


class Batch(NamedTuple):
    """One paste, or the files of one upload."""

    added: float
    id: str
    title: str
    entries: list[Entry]


class Markbook:
    """Call `touch` after changing a choice, or the browser will not get it."""

    def __init__(self) -> None:
        self.batches: list[Batch] = []
        self.chosen: str | None = None
        """The assignment's ID, if she has chosen one."""
        self.assignments: dict[str, tuple[str, str]] = {}
        """Those that she marked by: the title and the link's code. One on her own table has no code."""
        self.choices: dict[str, Choices] = {}
        """By assignment."""
        self.changed = 0.0
        # With these two, another tab does not bring back what she removed.
        self._forgotten = 0.0
        self._taken_back: set[str] = set()
        self._text: str | None = ""

    @property
    def entries(self) -> list[Entry]:
        return [entry for batch in self.batches for entry in batch.entries]

    def touch(self) -> None:
        self.changed, self._text = max(time.time(), self.changed + 0.001), None

    def add(self, sources: Sequence[NamedFile]) -> None:
        if entries := handin_entries(sources):
            self.touch()
            title = sources[0][0] if len(sources) == 1 else count(len(sources), "file")
            self.batches.append(Batch(self.changed, secrets.token_hex(4), title, entries))

    def take_back(self) -> None:
        """What she added last."""
        if self.batches:
            self._taken_back.add(self.batches.pop().id)
            self.touch()

    def forget(self) -> None:
        self.touch()
        self.batches, self.chosen, self.assignments, self.choices = [], None, {}, {}
        self._forgotten, self._taken_back = self.changed, set()

    def note_assignment(self, assignment: Assignment) -> None:
        if assignment.id not in self.assignments:
            self.assignments[assignment.id] = assignment.brief.title, assignment_code(assignment)
            self._text = None

    def mark(self, sheet: Marksheet) -> dict[int, Mark]:
        """Bring the sheet up to date. Gives the marks that count, by number."""
        self.note_assignment(sheet.assignment)
        choices = self.choices.setdefault(sheet.assignment.id, Choices())
        before = asdict(choices)
        sheet.update(self.entries, choices)
        # A line that was taken back leaves its name to the next, who must not be dropped for it.
        keys = set(map(key_of, sheet.all_lines))
        choices.dropped = [key for key in choices.dropped if key in keys]
        numbered = sheet.numbered()
        if asdict(choices) != before:
            self.touch()
        return numbered

    def packed(self) -> str:
        """Empty if she has never marked."""
        if self._text is None:
            self._text = packed(
                {
                    "format": "marking",
                    "version": VERSION,
                    "changed": self.changed,
                    "forgotten": self._forgotten,
                    "taken_back": sorted(self._taken_back),
                    "batches": self.batches,
                    "chosen": self.chosen,
                    "assignments": self.assignments,
                    "choices": {id: asdict(each) for id, each in self.choices.items()},
                }
            )
        return self._text

    def take_in(self, text: str) -> None:
        """Add what an earlier visit or another tab wrote, if it can be read. The later choices count."""
        with suppress(InputError), refusing_damage(""):
            record = json.loads(inflated(text))
            if record["format"] == "marking" and record["version"] == VERSION:
                self._merge(record)

    def _merge(self, record: Record) -> None:
        # All is read first, so that a damaged record changes nothing.
        changed, forgotten = float(record["changed"]), float(record["forgotten"])
        taken_back = set(map(str, record["taken_back"]))
        batches = [
            Batch(float(added), str(id), str(title), [Entry(*map(str, each)) for each in entries])
            for added, id, title, entries in record["batches"]
        ]
        chosen = str(record["chosen"]) if record["chosen"] else None
        known = {id: (str(title), str(code)) for id, (title, code) in record["assignments"].items()}
        choices = {id: _choices_in(each) for id, each in record["choices"].items()}

        if changed > self.changed:
            self.changed, self.chosen = changed, chosen
            self.assignments, self.choices = known, choices
        self._forgotten = max(self._forgotten, forgotten)
        self._taken_back |= taken_back
        by_id = {batch.id: batch for batch in (*self.batches, *batches)}
        self.batches = [
            batch
            for batch in sorted(by_id.values())
            if batch.added > self._forgotten and batch.id not in self._taken_back
        ]
        self._text = None


def _choices_in(record: Record) -> Choices:
    return Choices(
        {given: str(person) for given, person in record["joined"].items()},
        {person: None if name is None else str(name) for person, name in record["counted"].items()},
        [str(key) for key in record["dropped"]],
        {name: int(number) for name, number in record["numbers"].items()},
    )
