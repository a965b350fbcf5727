"""A named group of rows."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from linklab.arrays import Ints
from linklab.caching import cached_property
from linklab.errors import InputError
from linklab.guidance.per_row import PerRow

LONGEST_NAME = 200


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
        return not self.examples and sum(map(len, self.typical)) == 1

    def without(self, rows: Collection[int]) -> "Group":
        examples = tuple(row for row in self.examples if row not in rows)
        placed = tuple(row for row in self.placed if row not in rows)
        if not (examples or self.typical):  # something must guide the fit
            examples, placed = placed, ()
        return replace(self, examples=examples, placed=placed)


def tidy_name(name: str) -> str:
    name = " ".join(name.split())
    if not name:
        raise InputError("A group needs a name.")
    return name[:LONGEST_NAME]
