"""A named group, and the rows through which it steers a fit."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linklab.arrays import Floats, Ints, cheapest, squared_distances
from linklab.caching import cached_property
from linklab.errors import InputError
from linklab.workspace.per_row import PerRow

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

    A merged group has a set for each of its parts. They steer like examples, but are no answers:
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
        if not (examples or self.typical):  # something must steer
            examples, placed = placed, ()
        return replace(self, examples=examples, placed=placed)


def tidy_name(name: str) -> str:
    name = " ".join(name.split())
    if not name:
        raise InputError("A group needs a name.")
    return name[:LONGEST_NAME]


# For each group, the rows of each of its parts.
Steering = dict[str, list[list[int]]]


def steering_rows(groups: Sequence[Group], spoken_of: set[int], X: Floats) -> Steering:
    """Each group's examples and typical rows.

    A typical row that the person has `spoken_of` hands over to its nearest free neighbour, so it can
    never contradict her. A group that is then left with no row is left out.
    """
    taken = spoken_of | {row for group in groups for part in group.typical for row in part}
    used = set(spoken_of)

    def stand_in(row: int) -> list[int]:
        if row not in used:
            used.add(row)
            return [row]
        if len(taken) >= len(X):
            return []
        gaps = ((X - X[row]) ** 2).sum(axis=1)
        gaps[list(taken)] = np.inf
        taken.add(nearest := int(gaps.argmin()))
        return [nearest]

    steering = {}
    for group in groups:
        parts = [[free for row in part for free in stand_in(row)] for part in group.typical]
        parts = [part for part in parts if part] or [[]]
        for row, part in zip(group.examples, _nearest_parts(group, parts, X), strict=True):
            parts[part].append(row)
        if parts[0]:
            steering[group.name] = parts
    return steering


def _nearest_parts(group: Group, parts: list[list[int]], X: Floats) -> list[int]:
    if len(parts) == 1 or not group.examples:
        return [0] * len(group.examples)
    means = np.array([X[part].mean(axis=0) for part in parts])
    nearest: list[int] = cheapest(
        squared_distances(X[list(group.examples)] - means[0], means - means[0])
    ).tolist()
    return nearest
