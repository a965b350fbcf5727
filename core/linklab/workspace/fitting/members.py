"""The members of the closed groups: those that are locked, and those that are conditions."""

import numpy as np

from linklab.arrays import Bools, Ints
from linklab.data.columns import Columns, columns_of
from linklab.data.conditions.meeting import meeting_in
from linklab.data.conditions.parsing import parsed
from linklab.data.dataset import Dataset
from linklab.guidance.answers import Answer, Pair
from linklab.guidance.groups import Group
from linklab.guidance.guidance import Guidance
from linklab.workspace.fitting.cache import Cache, Key

COLUMNS = Key[Columns]()
MEETING = Key[Bools]()
CLOSED = Key[Ints]()


def columns_in(dataset: Dataset, cache: Cache) -> Columns:
    """Cells are read as in the whole table, so leaving rows out changes no other row's value."""
    whole = dataset.whole
    return cache.recall(COLUMNS, whole.fingerprint, lambda: columns_of(whole.table, whole.encoding))


def rows_meeting(where: str, dataset: Dataset, cache: Cache, part: str = "") -> Bools:
    def compute() -> Bools:
        return meeting_in(parsed(where, dataset.table.columns), columns_in(dataset, cache))

    met = cache.recall(MEETING, (dataset.whole.fingerprint, where), compute, part)
    return met[dataset.positions] if dataset.part_of else met


def closed_members(guidance: Guidance, dataset: Dataset, cache: Cache) -> Ints:
    """For each row, the place of its closed group among the groups, or −1."""
    closed = {index: group for index, group in enumerate(guidance.groups) if group.is_closed}
    if not closed:
        return np.broadcast_to(-1, len(dataset))

    def compute() -> Ints:
        members = np.full(len(dataset), -1)
        for index, group in reversed(closed.items()):
            if group.where:
                members[rows_meeting(group.where, dataset, cache, group.name)] = index
        for index, group in reversed(closed.items()):
            if group.lock:
                members[group.lock.values()[dataset.positions] > 0] = index
        return members

    inputs = dataset.fingerprint, [(index, g.where, g.lock) for index, g in closed.items()]
    members = cache.recall(CLOSED, inputs, compute).copy()
    for index, group in enumerate(guidance.groups):
        if group.given or group.outsiders:
            members[[row for row in group.outsiders if members[row] == index]] = -1
            members[list(group.given)] = index if group.is_closed else -1
    return members


def in_the_way(guidance: Guidance, members: Ints, answer: Answer) -> Group | None:
    """The closed group whose members would have to change for this answer to hold."""
    if isinstance(answer, Pair):
        a, b = members[answer.a], members[answer.b]
        is_against = (a != b) if answer.kind == "must" else (a == b >= 0)
        return guidance.groups[max(a, b)] if is_against else None
    # A row that is placed by hand is an exception to a condition, but not to a lock.
    home = guidance.groups[members[answer.row]] if members[answer.row] >= 0 else None
    wanted = guidance.group(answer.group)
    locks = (group for group in (home, wanted) if group and group.lock)
    return None if home is wanted else next(locks, None)
