"""A named group of rows."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from linklab.arrays import Ints
from linklab.caching import cached_property
from linklab.errors import InputError
from linklab.guidance.answers import Example
from linklab.guidance.per_row import PerRow

LONGEST_NAME = 200
LONGEST_DESCRIPTION = 1000
# The group of rows that are unlike every other group. They need not be like one another.
NONE_OF_THESE = "None of these"


@dataclass(frozen=True)
class Group:
    name: str
    examples: tuple[int, ...] = ()
    """The person's rows, which draw similar ones in."""
    placed: tuple[int, ...] = ()
    """The person's rows, which draw nothing in."""
    typical: tuple[tuple[int, ...], ...] = ()
    """Rows that LinkLab picked to stand for a cluster that was named, split off or locked.

    A merged group has a set for each of its parts. They guide a fit like examples, but are no answers:
    they are not scored, and give way to anything that the person says.
    """
    lock: PerRow | None = None
    """1 for each member."""
    about: str | None = None
    """A description, which may be empty. With one, its name draws texts in: it is a theme."""
    where: str | None = None
    """A condition. The workspace then works out `lock` and `typical` from it."""

    @property
    def is_defined(self) -> bool:
        """Whether it stands without any row."""
        return self.about is not None or self.where is not None

    @property
    def is_none(self) -> bool:
        return self.name == NONE_OF_THESE

    @property
    def given(self) -> tuple[int, ...]:
        return self.examples + self.placed

    @cached_property
    def locked_rows(self) -> Ints:
        return np.flatnonzero(self.lock.values() if self.lock else [])

    def holds_locked(self, row: int) -> bool:
        index = np.searchsorted(self.locked_rows, row)
        return bool(index < len(self.locked_rows) and self.locked_rows[index] == row)

    @property
    def is_only_a_name(self) -> bool:
        return not (self.examples or self.is_defined) and sum(map(len, self.typical)) == 1

    def without(self, rows: Collection[int]) -> "Group":
        examples = tuple(row for row in self.examples if row not in rows)
        placed = tuple(row for row in self.placed if row not in rows)
        if not (examples or self.typical or self.is_defined):  # something must guide the fit
            examples, placed = placed, ()
        return replace(self, examples=examples, placed=placed)


def tidy_name(name: str) -> str:
    name = " ".join(name.split())
    if not name:
        raise InputError("A group needs a name.")
    return NONE_OF_THESE if name.casefold() == NONE_OF_THESE.casefold() else name[:LONGEST_NAME]


class Definition(NamedTuple):
    """A group that is given by its name or by a condition."""

    name: str
    about: str | None = None
    where: str | None = None

    @classmethod
    def of(cls, name: object, about: object = None, where: object = None) -> "Definition":
        for what, value in ("name", name), ("description", about or ""), ("condition", where or ""):
            if not isinstance(value, str):
                raise InputError(f"A group's {what} must be a text, not {value!r}.")
        if (name := tidy_name(str(name))) == NONE_OF_THESE:
            raise InputError(f"“{name}” is an answer, and cannot be defined. Choose another name.")
        about, where = " ".join(str(about or "").split()), str(where or "").strip()
        if len(about) > LONGEST_DESCRIPTION:
            raise InputError(
                f"The description of “{name}” is over {LONGEST_DESCRIPTION:,} characters. Shorten it."
            )
        return cls(name, about or None if where else about, where or None)


class Within(NamedTuple):
    """Something said about a part of a group."""

    parent: str
    item: Definition | Example
