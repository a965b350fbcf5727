"""The same guidance for rows that stand elsewhere."""

from collections.abc import Iterable
from dataclasses import replace

from linklab.arrays import Ints
from linklab.guidance.answers import Answer, Example, Pair
from linklab.guidance.groups import Group
from linklab.guidance.guidance import Guidance


def moved(guidance: Guidance, new_rows: Ints) -> Guidance:
    """`new_rows` has each row's new position, or −1. What was said about those is dropped."""

    def rows(some: Iterable[int]) -> tuple[int, ...]:
        return tuple(row for row in new_rows[list(some)].tolist() if row >= 0)

    def answer(old: Answer) -> Answer | None:
        if isinstance(old, Example):
            return Example(new[0], old.group) if (new := rows([old.row])) else None
        return Pair.of(ends[0], ends[1], old.kind) if len(ends := rows(old[:2])) == 2 else None

    def group(old: Group) -> Group:
        return replace(
            old, examples=rows(old.examples), placed=rows(old.placed), outsiders=rows(old.outsiders)
        )

    return replace(
        guidance,
        pairs=tuple(pair for pair in map(answer, guidance.pairs) if isinstance(pair, Pair)),
        skipped=tuple((ends[0], ends[1]) for ends in map(rows, guidance.skipped) if len(ends) == 2),
        skipped_rows=rows(guidance.skipped_rows),
        confirmed=tuple(filter(None, map(answer, guidance.confirmed))),
    ).with_groups(map(group, guidance.groups))
