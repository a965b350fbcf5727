"""A student's hand-in: her name, answers and choices. It holds no score, and no row of the data."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from linklab.errors import InputError
from linklab.teaching.assignment import Assignment
from linklab.teaching.formats import MOST_BYTES, VERSION, checked_record
from linklab.teaching.lessons import GOALS
from linklab.workspace.state import State
from linklab.workspace.storage.migrations import Record
from linklab.workspace.storage.records import state_in, state_record
from linklab.workspace.storage.stored import inflated, packed, refusing_damage

LONGEST_NAME = 80
# With the data unlocked, these parts of the state are the student's to choose.
DATA_CHOICES = ("meaning", "preferences")


@dataclass(frozen=True)
class HandIn:
    name: str
    state: State
    lessons: tuple[str, ...] = ()
    """As the student's browser reports them. They cannot be computed again."""


class Unmarked(NamedTuple):
    """What stands in the marks for someone whose work could not be read or fitted."""

    name: str
    """Hers if it can be read, or else the first words of her row."""
    note: str


def handin_code(assignment: Assignment, handin: HandIn) -> str:
    """What follows `?handin=`."""
    own, start = state_record(handin.state), state_record(assignment.start)
    choices = {name: own[name] for name in DATA_CHOICES if own[name] != start[name]}
    settings = {
        name: new for name, new in own["settings"].items() if new != start["settings"][name]
    }
    record = {
        "format": "hand-in",
        "version": VERSION,
        "assignment": assignment.id,
        "name": tidy_name(handin.name),
        "lessons": handin.lessons,
        "pairs": own["pairs"],
        "groups": [[group.name, group.examples] for group in handin.state.guidance.groups],
    }
    optional = {"confirmed": own["confirmed"], "settings": settings}
    return packed(record | choices | {name: part for name, part in optional.items() if part})


def read_handin(code: str, assignment: Assignment) -> HandIn:
    """Whatever it says about a locked setting is passed over."""
    with refusing_damage("The hand-in"):
        record = checked_record(inflated(code, MOST_BYTES), "hand-in", "The hand-in")
        if not record["name"].strip():  # `tidy_name` would speak to the student
            raise InputError("it needs a name")
        name, belongs_to = tidy_name(record["name"]), record["assignment"]
    if belongs_to != assignment.id:
        raise InputError(f"The hand-in of {name} is for another assignment.")
    with refusing_damage(f"The hand-in of {name}"):
        return HandIn(name, _state_in(record, assignment), known_lessons(record["lessons"]))


def assignment_of(code: str) -> str:
    """The ID of the assignment that a hand-in is for."""
    with refusing_damage("The hand-in"):
        return str(checked_record(inflated(code, MOST_BYTES), "hand-in", "")["assignment"])


def name_in(code: str) -> str:
    with refusing_damage("The hand-in"):
        return tidy_name(json.loads(inflated(code, MOST_BYTES))["name"])


def tidy_name(name: str) -> str:
    name = "".join(filter(str.isprintable, " ".join(name.split()))).strip()
    if not name:
        raise InputError("Type your name, so that your teacher knows whose work this is.")
    return name[:LONGEST_NAME]


def known_lessons(numbers: Iterable[object]) -> tuple[str, ...]:
    given = list(numbers)
    return tuple(number for number in GOALS if number in given)


def _state_in(record: Record, assignment: Assignment) -> State:
    terms, whole = assignment.terms, state_record(assignment.start)
    for name, value in record.get("settings", {}).items():
        if name not in terms.locked_settings:
            whole["settings"][name] = value
    if "data" not in terms.locked:
        whole |= {name: record[name] for name in DATA_CHOICES if name in record}
    whole["pairs"], whole["confirmed"] = record["pairs"], record.get("confirmed", [])
    whole["groups"] = [{"name": name, "examples": rows} for name, rows in record["groups"]]
    state = state_in(whole, len(assignment.dataset))
    if state.schema.roles.keys() != assignment.start.schema.roles.keys():
        raise InputError("it has other columns")
    # Too many answers still get a line in the table, which says so.
    replace(terms, most_answers=state.guidance.n_answers).check(state)
    return state
