"""The rows that stand for each group in a fit."""

from collections.abc import Sequence

import numpy as np

from linklab.arrays import Floats, cheapest, squared_distances
from linklab.guidance.groups import Group

# For each group, the rows of each of its parts.
GroupRows = dict[str, list[list[int]]]


def rows_of_groups(groups: Sequence[Group], answered_rows: set[int], X: Floats) -> GroupRows:
    """Each group's examples and typical rows.

    A typical row that the person has given an answer about, or that a condition claims, hands over to its
    nearest free neighbour, so it can never contradict her. A group that is then left with no row is left out.
    """
    taken = answered_rows | {row for group in groups for part in group.typical for row in part}
    used = set(answered_rows)

    ruled = [group for group in groups if group.where]

    def stand_in(row: int, own: Group) -> list[int]:
        others = [group for group in ruled if group is not own]
        if row not in used and not any(group.holds_locked(row) for group in others):
            used.add(row)
            return [row]
        gaps = ((X - X[row]) ** 2).sum(axis=1)
        gaps[list(taken)] = np.inf
        for group in others:
            gaps[group.locked_rows] = np.inf
        if np.isinf(gaps).all():
            return []
        taken.add(nearest := int(gaps.argmin()))
        return [nearest]

    group_rows = {}
    for group in groups:
        parts = [[free for row in part for free in stand_in(row, group)] for part in group.typical]
        parts = [part for part in parts if part] or [[]]
        for row, part in zip(group.examples, _nearest_parts(group, parts, X), strict=True):
            parts[part].append(row)
        if parts[0]:
            group_rows[group.name] = parts
    return group_rows


def _nearest_parts(group: Group, parts: list[list[int]], X: Floats) -> list[int]:
    if len(parts) == 1 or not group.examples:
        return [0] * len(group.examples)
    means = np.array([X[part].mean(axis=0) for part in parts])
    nearest: list[int] = cheapest(
        squared_distances(X[list(group.examples)] - means[0], means - means[0])
    ).tolist()
    return nearest
