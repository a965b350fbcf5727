"""The guidance of one fit, checked and in arrays."""

import numbers
from collections.abc import Iterable
from dataclasses import astuple, dataclass, field, replace
from typing import Any

import numpy as np

from linklab.arrays import Bools, Ints
from linklab.errors import InputError
from linklab.guidance.checks import PairsLike, as_pairs, as_rows, stacked_pairs
from linklab.guidance.group_pairs import GroupsLike, as_groups
from linklab.guidance.settling import Facts


@dataclass(frozen=True)
class Examples:
    rows: Ints
    groups: Ints
    """Each row's cluster."""
    confirmed: Bools

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def n_groups(self) -> int:
        return int(self.groups.max(initial=-1)) + 1

    def take(self, which: Ints | Bools) -> "Examples":
        return Examples(self.rows[which], self.groups[which], self.confirmed[which])

    def by_group(self) -> list[Ints]:
        return [self.rows[self.groups == group] for group in range(self.n_groups)]

    def then(self, others: "Examples") -> "Examples":
        return Examples(*map(np.append, astuple(self), astuple(others)))

    def spread_over_groups(self, count: int) -> Ints:
        """The positions of about `count` examples at most. The groups take turns, confirmed ones first."""
        if len(self) <= count:
            return np.arange(len(self))
        # By Knuth's hash of the row, so that one more example changes the choice by one at most.
        order = np.lexsort((self.rows * 2654435761 % 2**32, ~self.confirmed, self.groups))
        turn = np.arange(len(self)) - np.searchsorted(self.groups[order], self.groups[order])
        return np.sort(order[np.argsort(turn, kind="stable")[: max(count, 2 * self.n_groups)]])


@dataclass(frozen=True)
class Edits:
    """What a workspace adds to the answers. The clusters count from 0, the groups first."""

    accepted: Ints | None = None
    """Each row's cluster as the person last left it, or −1 if that is open."""
    facts: Facts = field(default_factory=Facts)
    """The rows that were placed singly, and the locks."""


@dataclass(frozen=True)
class Evidence:
    names: list[Any]
    examples: Examples
    pairs: Ints
    same: Bools
    confirmed_pairs: Bools
    edits: Edits

    @classmethod
    def of(
        cls,
        n_rows: int,
        must_link: PairsLike,
        cannot_link: PairsLike,
        groups: GroupsLike,
        confirmed: Iterable[Any] | None = None,
        edits: Edits | None = None,
    ) -> "Evidence":
        pairs, same = stacked_pairs(must_link, cannot_link, n_rows)
        named = as_groups(groups, n_rows)
        rows = np.concatenate([np.empty(0, dtype=np.int64), *named.values()])
        group = np.repeat(np.arange(len(named)), [len(each) for each in named.values()])
        sure_rows, sure_pairs = _confirmed(confirmed, n_rows)
        keys = np.array([n_rows, 1])
        examples = Examples(rows, group, np.isin(rows, sure_rows))
        is_sure = np.isin(pairs @ keys, sure_pairs @ keys)
        return cls(list(named), examples, pairs, same, is_sure, edits or Edits())

    @property
    def facts(self) -> Facts:
        """All that must hold, other than the pairs."""
        by_hand = self.edits.facts
        rows = np.concatenate([self.examples.rows, by_hand.rows])
        return Facts(rows, np.concatenate([self.examples.groups, by_hand.clusters]), by_hand.closed)

    def with_pairs(self, which: Bools) -> "Evidence":
        pairs, same, confirmed = self.pairs[which], self.same[which], self.confirmed_pairs[which]
        return replace(self, pairs=pairs, same=same, confirmed_pairs=confirmed)


def _confirmed(confirmed: Iterable[Any] | None, n_rows: int) -> tuple[Ints, Ints]:
    if confirmed is None:
        confirmed = []
    if isinstance(confirmed, str) or not isinstance(confirmed, Iterable):
        raise InputError(
            f"confirmed must list rows and pairs, such as [3, (0, 1)], not {confirmed!r}."
        )
    rows: list[Any] = []
    pairs: list[Any] = []
    for each in confirmed:
        (rows if isinstance(each, int | numbers.Real) else pairs).append(each)
    return as_rows(rows, n_rows, "confirmed"), as_pairs(pairs, n_rows, "confirmed")
