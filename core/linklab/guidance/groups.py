"""A named group of rows."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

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
    outsiders: tuple[int, ...] = ()
    """The rows of which she said that they are not in it."""
    lock: PerRow | None = None
    """1 for each member, over the whole table, so that it also remembers rows that are left out."""
    about: str | None = None
    """A description, which may be empty. With one, its name draws texts in: it is a theme."""
    where: str | None = None
    """A condition."""
    origin: Literal["named", "shaped"] | None = None
    """If it began as a cluster on show: whether she only named that, or drew its border too."""
    is_typed: bool = True
    """False if LinkLab made the name up."""

    @property
    def is_defined(self) -> bool:
        return self.about is not None or self.where is not None

    @property
    def is_closed(self) -> bool:
        """Whether its members are given, so that no method has a say in them."""
        return self.lock is not None or self.where is not None

    @property
    def holds_only_its_rows(self) -> bool:
        """Rows were placed in it, and nothing says which others are like them."""
        return not (self.examples or self.origin or self.is_defined or self.lock)

    @property
    def is_none(self) -> bool:
        return self.name == NONE_OF_THESE

    @property
    def given(self) -> tuple[int, ...]:
        return self.examples + self.placed

    def without(self, rows: Collection[int]) -> "Group":
        examples = tuple(row for row in self.examples if row not in rows)
        placed = tuple(row for row in self.placed if row not in rows)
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


class Listed(NamedTuple):
    """What a group had where its codebook was written. It finds its texts here, and is not kept."""

    name: str
    words: str
    """Its description, or else its keywords."""
    quotes: tuple[str, ...]
    n_rows: int


class Misfits(NamedTuple):
    """What a codebook says of None of these."""

    quotes: tuple[str, ...]
    share: float
    """Of all the rows, or of the parent's."""


@dataclass(frozen=True)
class Complete:
    """These are all the groups."""


GroupItem = Definition | Example | Listed | Misfits | Complete


class Within(NamedTuple):
    """Something said about the parts of a group."""

    parent: str
    item: GroupItem


def is_made_up(name: str) -> bool:
    """Whether it is like the names that LinkLab gives, which say nothing of the rows."""
    return bool(re.fullmatch(r"(Cluster|Part) \d+|Group ([A-Z]|\d+)", name))
