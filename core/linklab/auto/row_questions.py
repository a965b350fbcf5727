"""The best row about which to ask "which group is this?"."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import check_count
from linklab.auto.questions import memberships_of
from linklab.pairs.checks import as_rows
from linklab.pairs.groups import GroupsLike, as_groups


def suggest_rows(
    model: Any,
    X: ArrayLike,
    groups: GroupsLike = None,
    n: int = 1,
    skipped: Iterable[Any] | None = None,
) -> list[int]:
    """Up to `n` rows that are worth asking "which group is this?" about, the best first."""
    check_count("n", n, least=0)
    memberships = memberships_of(model, X)
    worth = 1 - memberships.max(axis=1)
    for rows in *as_groups(groups, len(worth)).values(), as_rows(skipped, len(worth), "skipped"):
        worth[rows] = -1
    best = np.argsort(-worth, kind="stable")[:n]
    return [int(row) for row in best if worth[row] >= 0]
