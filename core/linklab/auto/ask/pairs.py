"""The best pair to ask about: a well-chosen row, against the anchor that it is likeliest to join.

So the answers link up into sets, which teach as examples do. Proving k sets distinct would take
k(k − 1)/2 answers. Instead a set is presumed to be a new group, an anchor, once the likeliest few anchors
have refused it. That only steers the questions, and no row's cluster.
"""

from collections.abc import Iterator
from itertools import combinations, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Floats, Ints, check_count
from linklab.auto.ask.rows import best_rows
from linklab.auto.ask.views import ModelView, view_of
from linklab.auto.numerics import Features, unit_rows
from linklab.guidance.checks import PairsLike, as_pairs, check_positions, stacked_pairs
from linklab.guidance.group_pairs import GroupsLike, as_groups
from linklab.guidance.linked_sets import LinkedSets

# The refusals that found an anchor. Once all k are found, it takes two more.
REFUSALS = 3
# While many anchors are missing, one that is less alike than this is not worth asking about.
PLAUSIBLE = 0.1
# With so many clusters, finding each of them pays more than asking along their borders.
MANY = 5
# With fewer, the borders count this many times as much as they do for "which group?".
BORDERS = 3
# Two anchors that are this alike are asked about, since they may be one.
SUSPECT = 0.25
# Of scattered pairs, only the largest sets are looked at.
MOST_SETS = 300
ROWS_OF_A_SET = 30


def suggest_pairs(
    model: Any,
    X: ArrayLike,
    must_link: PairsLike = None,
    cannot_link: PairsLike = None,
    n: int = 1,
    *,
    skipped: PairsLike = None,
    groups: GroupsLike = None,
) -> list[tuple[int, int]]:
    """Up to `n` pairs of rows that are worth asking about, the best first; none when nothing is left.

    No pair is answered, skipped, or implied by the answers and the number of clusters.

    Parameters
    ----------
    model : clusterer
        Fitted to X, best with these pairs. Any with `labels_` serves, and `AutoCluster` serves best.
    skipped : pairs, optional
        Those that the person was not sure about.
    """
    check_positions(X, must_link, cannot_link, skipped, groups)
    check_count("n", n, least=0)
    view = view_of(model, X)
    n_rows = len(view.labels)
    given = getattr(model, "n_clusters", None) or int(view.labels.max()) + 1
    k = None if isinstance(given, str) else int(given)
    if k == 1:
        return []
    named = list(as_groups(groups, n_rows).values())
    sets = LinkedSets(named, *stacked_pairs(must_link, cannot_link, n_rows), k)
    unsure = as_pairs(skipped, n_rows, "skipped")
    return list(islice(_open_ones(_questions(view, sets, k, unsure.ravel()), sets, unsure), n))


class _Set(NamedTuple):
    key: int
    typical_row: int
    direction: Features
    memberships: Floats


def _open_ones(
    questions: Iterator[tuple[_Set, _Set]], sets: LinkedSets, unsure: Ints
) -> Iterator[tuple[int, int]]:
    """Asked of one of a set's rows, a question counts as asked of the whole set."""
    asked = {frozenset(map(sets.key_of, pair)) for pair in unsure.tolist()}
    for a, b in questions:
        if (keys := frozenset((a.key, b.key))) not in asked and sets.is_undecided(a.key, b.key):
            asked.add(keys)
            yield min(a.typical_row, b.typical_row), max(a.typical_row, b.typical_row)


def _questions(
    view: ModelView, sets: LinkedSets, k: int | None, unsure: Ints
) -> Iterator[tuple[_Set, _Set]]:
    keys = list(dict.fromkeys([*sets.distinct, *sets.unnamed]))
    described = _described(view, {key: sets.rows[key] for key in keys[:MOST_SETS]})
    anchors, waiting = _anchors(described, sets, k)

    def likeliest_homes(asked: _Set) -> list[_Set]:
        def merit(anchor: _Set) -> float:
            shared = anchor.memberships @ asked.memberships
            return float(np.log(shared + 1e-9) + anchor.direction @ asked.direction)

        possible = [each for each in anchors if sets.is_open(each.key, asked.key)]
        return sorted(possible, key=merit, reverse=True)

    if len(waiting) <= len(anchors):  # or they are scattered pairs, and not unfinished questions
        for each in waiting:
            if each.typical_row not in unsure:
                yield from ((each, home) for home in likeliest_homes(each)[:1])
    least = PLAUSIBLE if k is not None and len(anchors) > k else SUSPECT
    alike = [(a, b) for a, b in combinations(anchors, 2) if a.direction @ b.direction >= least]
    yield from sorted(alike, key=lambda two: -two[0].direction @ two[1].direction)

    # One question for each row first, since its answer may settle the row's others.
    known = np.array([row for rows in sets.rows.values() for row in rows], dtype=np.int64)
    view = view._replace(leads=view.leads * (BORDERS if view.labels.max() + 1 < MANY else 0))
    for row in best_rows(view, known, np.setdiff1d(unsure, known), near_known=view.is_refuted):
        waiting += _described(view, {row: [row]})
        yield from ((waiting[-1], home) for home in likeliest_homes(waiting[-1])[:1])
        anchors = anchors or [waiting.pop()]
    others = {key: sets.rows[key] for key in keys[MOST_SETS:]}
    waiting += _described(
        view, others | {row: [row] for row in np.setdiff1d(unsure, known).tolist()}
    )
    yield from ((each, home) for each in waiting for home in likeliest_homes(each))
    yield from combinations([*anchors, *waiting], 2)


def _described(view: ModelView, rows_of: dict[int, list[int]]) -> list[_Set]:
    some = [rows[:: 1 + len(rows) // ROWS_OF_A_SET] for rows in rows_of.values()]
    every = np.array([row for rows in some for row in rows], dtype=np.int64)
    features, memberships, found, start = view.describe(every), view.memberships(every), [], 0
    for key, rows in zip(rows_of, some, strict=True):
        own, start = slice(start, start + len(rows)), start + len(rows)
        direction = unit_rows(features[own].sum(axis=0, keepdims=True))[0]
        typical_row = rows[(features[own] @ direction).argmax()]
        found.append(_Set(key, typical_row, direction, memberships[own].mean(axis=0)))
    return found


def _anchors(
    described: list[_Set], sets: LinkedSets, k: int | None
) -> tuple[list[_Set], list[_Set]]:
    """And the other sets."""
    anchors: list[_Set] = []
    waiting: list[_Set] = []
    for each in described:
        likeness = [a.direction @ each.direction for a in anchors if sets.is_open(a.key, each.key)]
        is_full = k is not None and len(anchors) >= k
        is_refused = not likeness or len(anchors) - len(likeness) >= REFUSALS + 2 * is_full
        may_presume = k is not None and k >= MANY and not is_full
        if is_refused or (may_presume and max(likeness) < PLAUSIBLE):
            anchors.append(each)
        else:
            waiting.append(each)
    return anchors, waiting
