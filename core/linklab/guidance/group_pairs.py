"""Named groups of example rows, and the pairs that stand for them.

A group's examples are all must-linked, and examples of different groups are all cannot-linked. That is
about m²/2 pairs for m examples, so a few with the same closure are listed in their place.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from linklab.arrays import Ints
from linklab.errors import InputError
from linklab.guidance.checks import PairsLike, as_pairs, as_rows

GroupsLike = Mapping[Any, Iterable[Any]] | None


def as_groups(groups: GroupsLike, n_rows: int) -> dict[Any, Ints]:
    """Each group's distinct rows, in the order given."""
    if groups is None:
        return {}
    if not isinstance(groups, Mapping):
        raise InputError('groups must map names to rows, such as {"Premium": [3, 17]}.')
    checked = {name: as_rows(rows, n_rows, f"Group {name!r}") for name, rows in groups.items()}
    names, owner = list(checked), np.full(n_rows, -1)
    for index, (name, rows) in enumerate(checked.items()):
        if name is None:
            raise InputError(
                "A group needs a name other than None, which marks an unnamed cluster."
            )
        if not len(rows):
            raise InputError(f"Group {name!r} has no rows. Give it an example, or leave it out.")
        if len(taken := rows[owner[rows] >= 0]):
            raise InputError(
                f"Row {taken[0]} is in two groups, {names[owner[taken[0]]]!r} and {name!r}. "
                "Keep it in one."
            )
        owner[rows] = index
    return checked


def counted_pairs(groups: Sequence[Ints]) -> tuple[Ints, Ints]:
    """The (must, cannot) pairs that informativeness and coherence count: at most two an example.

    Each example is joined to the one before it in its group. It is parted from one example of another
    group, the other groups and their examples taking turns.
    """
    must = [np.column_stack([rows[:-1], rows[1:]]) for rows in groups]
    cannot = []
    if len(groups) > 1:
        everyone = np.concatenate(groups)
        sizes = np.array([len(rows) for rows in groups])
        starts = sizes.cumsum() - sizes
        for index, rows in enumerate(groups):
            turn = np.arange(len(rows))
            other = (index + 1 + turn % (len(groups) - 1)) % len(groups)
            cannot.append(np.column_stack([rows, everyone[starts[other] + turn % sizes[other]]]))
    return distinct(must), distinct(cannot)


def implied_pairs(groups: Sequence[Ints]) -> tuple[Ints, Ints]:
    """The counted pairs, and one between every two groups. Their closure is all that the groups say."""
    must, cannot = counted_pairs(groups)
    between = np.array(list(combinations([rows[0] for rows in groups], 2)), dtype=np.int64)
    return must, distinct([cannot, between.reshape(-1, 2)])


def with_groups(
    must_link: PairsLike, cannot_link: PairsLike, groups: GroupsLike, n_rows: int
) -> tuple[Ints, Ints]:
    """The given pairs, followed by those that the groups imply."""
    must, cannot = implied_pairs(list(as_groups(groups, n_rows).values()))
    return (
        distinct([as_pairs(must_link, n_rows, "must_link"), must]),
        distinct([as_pairs(cannot_link, n_rows, "cannot_link"), cannot]),
    )


def distinct(pair_lists: Sequence[Ints]) -> Ints:
    """One list, lower row first, without repeats."""
    pairs = np.vstack([np.empty((0, 2), dtype=np.int64), *pair_lists])
    return as_pairs(pairs, int(pairs.max(initial=0)) + 1, "pairs")
