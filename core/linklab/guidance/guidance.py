"""What a person has told the clustering."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from linklab.arrays import Bools, Ints
from linklab.caching import cached_property
from linklab.guidance.answers import Answer, Example, Pair
from linklab.guidance.group_pairs import counted_pairs, distinct
from linklab.guidance.groups import NONE_OF_THESE, Group
from linklab.guidance.preferences import Preference


@dataclass(frozen=True)
class Guidance:
    pairs: tuple[Pair, ...] = ()
    preferences: tuple[Preference, ...] = ()
    skipped: tuple[tuple[int, int], ...] = ()
    """Pairs that were answered with "not sure"."""
    groups: tuple[Group, ...] = ()
    skipped_rows: tuple[int, ...] = ()
    confirmed: tuple[Answer, ...] = ()
    """Answers that were doubted, and that the person stands by."""
    is_complete: bool = False
    """The person has no other groups, so no cluster stays unnamed."""

    @cached_property
    def real_groups(self) -> tuple[Group, ...]:
        """Without None of these."""
        return tuple(group for group in self.groups if not group.is_none)

    @property
    def misfits(self) -> tuple[int, ...]:
        """The examples of None of these, which set how odd a row must be to follow them."""
        group = self.group(NONE_OF_THESE)
        return group.examples if group else ()

    @cached_property
    def links(self) -> tuple[Ints, Ints]:
        """The pairs as (must-links, cannot-links), which is how the estimators take them."""
        must, cannot = (
            np.array([p[:2] for p in self.pairs if p.kind == kind], dtype=np.int64).reshape(-1, 2)
            for kind in ("must", "cannot")
        )
        return must, cannot

    @cached_property
    def stacked(self) -> tuple[Ints, Bools]:
        """All the pairs, and which of them are must-links."""
        pairs = np.vstack(self.links)
        return pairs, np.arange(len(pairs)) < len(self.links[0])

    @cached_property
    def scored_links(self) -> tuple[Ints, Ints]:
        """`links`, followed by the pairs that are counted for the groups."""
        given = [np.array(group.given) for group in self.groups if group.given]
        if not given:
            return self.links
        must, cannot = counted_pairs(given)
        if none := self.group(NONE_OF_THESE):
            must = must[~np.isin(must[:, 0], none.given)]
        return distinct([self.links[0], must]), distinct([self.links[1], cannot])

    @property
    def n_scored(self) -> int:
        return sum(map(len, self.scored_links))

    @cached_property
    def group_of(self) -> dict[int, str]:
        """For each row that the person put in a group."""
        return {row: group.name for group in self.groups for row in group.given}

    @property
    def answers(self) -> list[Answer]:
        return [*self.pairs, *(Example(row, name) for row, name in self.group_of.items())]

    @property
    def n_answers(self) -> int:
        return len(self.pairs) + len(self.group_of)

    @property
    def answered_rows(self) -> set[int]:
        return {row for pair in self.pairs for row in pair[:2]} | self.group_of.keys()

    @property
    def all_rows(self) -> list[int]:
        """Every row that it names. The locks are not among them."""
        rows = [*sorted(self.answered_rows), *self.skipped_rows, *chain.from_iterable(self.skipped)]
        rows += [row for group in self.groups for row in group.outsiders]
        return list(dict.fromkeys(rows))

    @cached_property
    def _groups_by_key(self) -> dict[str, Group]:
        return {group.name.casefold(): group for group in self.groups}

    def group(self, name: str) -> Group | None:
        """Case makes no difference."""
        return self._groups_by_key.get(name.casefold())

    def covers(self, other: "Guidance") -> bool:
        """Whether it still says all that the other does."""
        # The usual step only adds a pair, and there may be very many.
        has_pairs = self.pairs[: len(other.pairs)] == other.pairs or set(other.pairs) <= set(
            self.pairs
        )
        return (
            has_pairs
            and other.group_of.items() <= self.group_of.items()
            and all(self._defines(group) for group in other.groups)
            and set(other.preferences) <= set(self.preferences)
        )

    def _defines(self, other: Group) -> bool:
        own = self.group(other.name)
        if own is None or other.where not in (None, own.where):
            return False
        return set(other.outsiders) <= set(own.outsiders)

    def with_answers(self, add: Iterable[Answer] = (), remove: Iterable[Answer] = ()) -> "Guidance":
        """A new example leaves the group that it was in. A group that is left with no row goes."""
        add, gone = list(add), set(remove)
        kept = [pair for pair in self.pairs if pair not in gone]
        pairs = tuple(dict.fromkeys([*kept, *(each for each in add if isinstance(each, Pair))]))

        joining = {each.row: each.group for each in add if isinstance(each, Example)}
        leaving = {
            e.row for e in gone if isinstance(e, Example) and e.group == self.group_of.get(e.row)
        }
        leaving |= joining.keys()
        groups = dict(self._groups_by_key)
        for name in {self.group_of[row] for row in leaving if row in self.group_of}:
            groups[name.casefold()] = groups[name.casefold()].without(leaving)
        by_name: dict[str, list[int]] = {}
        for row, name in joining.items():
            by_name.setdefault(name, []).append(row)
        for name, rows in by_name.items():
            group = groups.get(name.casefold(), Group(name))
            outsiders = tuple(row for row in group.outsiders if row not in rows)
            groups[name.casefold()] = replace(
                group, examples=(*group.examples, *rows), outsiders=outsiders
            )
        return replace(self, pairs=pairs).with_groups(groups.values())

    def with_groups(self, groups: Iterable[Group]) -> "Guidance":
        """These groups in place of the present ones."""
        standing_groups = tuple(g for g in groups if g.placed or not g.holds_only_its_rows)
        changed = replace(self, groups=standing_groups)
        if not self.confirmed:
            return changed
        standing = set(changed.answers)
        return replace(changed, confirmed=tuple(e for e in self.confirmed if e in standing))

    def with_group(self, group: Group) -> "Guidance":
        """In the place of the one of that name, or else last."""
        return self.with_groups((self._groups_by_key | {group.name.casefold(): group}).values())

    def with_preferences(self, add: Iterable[Preference]) -> "Guidance":
        """A new preference takes the place of an earlier one with the same `more` and `less`."""
        merged = {preference[:2]: preference for preference in (*self.preferences, *add)}
        return replace(self, preferences=tuple(merged.values()))
