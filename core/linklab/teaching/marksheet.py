"""A class's marks under the teacher's choices: which lines are one person, and which of them counts."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from linklab.teaching.assignment import Assignment
from linklab.teaching.collecting import Entry, Pile, pile_of
from linklab.teaching.handin import Unmarked
from linklab.teaching.marking import Line, Mark, Marker, marks_table


@dataclass
class Choices:
    """A hand-in goes by the name that it is listed as, and a person by a name that she gave, folded."""

    joined: dict[str, str] = field(default_factory=dict)
    """For a person, the other one that she is."""
    counted: dict[str, str | None] = field(default_factory=dict)
    """For a person, the hand-in that counts in place of her last. None: they are by different people."""
    dropped: list[str] = field(default_factory=list)
    numbers: dict[str, int] = field(default_factory=dict)
    """On the projector, by hand-in. None is given twice."""


def key_of(line: Line) -> str:
    """What a line is dropped by."""
    return line.note if isinstance(line, Unmarked) else line.handin.name


class Marksheet:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.choices = assignment, Choices()
        self.marker = Marker(assignment.dataset, assignment.marking_truth(), assignment.brief)
        self.all_lines: list[Line] = []
        """With those that she dropped."""
        self._entries: Sequence[Entry] = ()
        self._pile = Pile()

    def update(self, entries: Sequence[Entry], choices: Choices) -> None:
        self.choices = choices
        if entries != self._entries:
            pile = pile_of(entries, self.assignment)
            self.all_lines = self.marker.mark_lines(pile.lines)
            self._entries, self._pile = entries, pile

    @property
    def lines(self) -> list[Line]:
        return [line for line in self.all_lines if key_of(line) not in self.choices.dropped]

    @property
    def marks(self) -> list[Mark]:
        return [line for line in self.lines if isinstance(line, Mark)]

    @property
    def notes(self) -> list[str]:
        failures = [line.note for line in self.all_lines if isinstance(line, Unmarked)]
        notes = dict.fromkeys([*self._pile.notes, *failures])
        return [note for note in notes if note not in self.choices.dropped]

    @property
    def people(self) -> dict[str, list[str]]:
        """Each one's marked hand-ins. The one that was added last is last."""
        marked = {mark.handin.name for mark in self.marks}
        found: dict[str, list[str]] = {}
        for name in self._pile.given_names:
            if name in marked:
                found.setdefault(self._person(name), []).append(name)
        return found

    @property
    def counted(self) -> dict[str, list[str]]:
        """Each hand-in that counts, with all that are by the same person."""
        found: dict[str, list[str]] = {}
        for person, names in self.people.items():
            chosen = self.choices.counted.get(person, names[-1])
            if chosen is None:
                found |= {name: [name] for name in names}
            else:
                found[chosen if chosen in names else names[-1]] = names
        return found

    def join(self, names: Sequence[str]) -> None:
        """These hand-ins are by one person, and so are any others under their names."""
        people = {self._person(name) for name in names}
        first = self._person(names[0])
        for given in self._pile.given_names.values():
            if given != first and self.choices.joined.get(given, given) in people:
                self.choices.joined[given] = first
        for person in people:
            self.choices.counted.pop(person, None)

    def count(self, person: str, name: str | None) -> None:
        """None says that her hand-ins are by different people. If she was joined, that undoes it."""
        joined = {given: to for given, to in self.choices.joined.items() if to != person}
        if name is None and joined != self.choices.joined:
            self.choices.joined = joined
            self.choices.counted.pop(person, None)
        else:
            self.choices.counted[person] = name

    def numbered(self) -> dict[int, Mark]:
        """The marks that count, by number. A newcomer gets the next one, which goes into the choices."""
        numbers, marks = self.choices.numbers, {mark.handin.name: mark for mark in self.marks}
        found = {}
        # In an order that tells neither the alphabet nor who handed in first.
        for name, own in sorted(self.counted.items(), key=lambda each: self._shuffled(each[0])):
            if not numbers.keys() & set(own):
                numbers[name] = self._earlier_number(name) or max(numbers.values(), default=0) + 1
            found[min(numbers[each] for each in own if each in numbers)] = marks[name]
        return dict(sorted(found.items()))

    def table(self) -> pd.DataFrame:
        superseded = {mark.handin.name for mark in self.marks} - self.counted.keys()
        return marks_table(self.lines, superseded)

    def _earlier_number(self, name: str) -> int | None:
        """She takes it over from a hand-in of hers that was dropped."""
        for other in self.choices.dropped:
            is_numbered = other in self.choices.numbers and other in self._pile.given_names
            if is_numbered and self._person(other) == self._person(name):
                return self.choices.numbers.pop(other)
        return None

    def _person(self, name: str) -> str:
        given = self._pile.given_names[name]
        return self.choices.joined.get(given, given)

    def _shuffled(self, name: str) -> bytes:
        return hashlib.sha256((name + self.assignment.id).encode()).digest()
