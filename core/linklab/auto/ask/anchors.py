"""Pair questions for many clusters: a well-chosen row, against the anchors that it is likeliest to join.

Proving k groups distinct takes k(k − 1)/2 answers. Instead, rows that must-links join are presumed to
found a new group, an anchor, once the likeliest few anchors have refused them. That only steers the
questions, and no row's cluster.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.auto.ask.rows import best_rows
from linklab.auto.ask.views import ModelView
from linklab.auto.evidence import Evidence
from linklab.auto.numerics import Features, unit_rows
from linklab.guidance.consistent_pairs import ConsistentPairs

# The refusals that found an anchor. Once all k are found, it takes two more.
REFUSALS = 3
# While anchors are missing, one that is less alike than this is not worth asking about.
PLAUSIBLE = 0.1
# Two anchors that are this alike are asked about, since they may be one.
SUSPECT = 0.25
# Pairs in more parts than this were not asked round anchors, and comparing the parts would be slow.
MOST_PARTS = 450


class _Part(NamedTuple):
    """Rows that belong together."""

    key: int
    foes: set[int]
    """The keys of the parts that it is known to differ from."""
    typical_row: int
    direction: Features
    memberships: Floats

    @classmethod
    def of(
        cls, key: int, foes: set[int], rows: Ints, features: Features, memberships: Floats
    ) -> "_Part":
        direction = unit_rows(features.sum(axis=0, keepdims=True))[0]
        return cls(
            key,
            foes,
            int(rows[(features @ direction).argmax()]),
            direction,
            memberships.mean(axis=0),
        )


def anchor_questions(
    view: ModelView, evidence: Evidence, k: int | None, skipped: Ints
) -> Iterator[tuple[int, int]]:
    """The best first. Some may be settled or skipped already."""
    parts = _parts(view, evidence)
    if parts is None:
        return
    anchors, waiting = parts[: len(evidence.names)], []
    for part in parts[len(anchors) :]:
        likeness = [
            each.direction @ part.direction for each in anchors if each.key not in part.foes
        ]
        is_full = k is not None and len(anchors) >= k
        is_refused = not likeness or len(anchors) - len(likeness) >= REFUSALS + 2 * is_full
        if is_refused or (k is not None and not is_full and max(likeness) < PLAUSIBLE):
            anchors.append(part)
        else:
            waiting.append(part)

    if len(waiting) <= len(anchors):  # or they are scattered pairs, and not unfinished questions
        for part in waiting:
            if part.typical_row not in skipped:
                yield from _against_likeliest(part, anchors)
    alike = [
        (a.direction @ b.direction, a.typical_row, b.typical_row)
        for a, b in combinations(anchors, 2)
        if a.key not in b.foes
    ]
    are_too_many = k is not None and len(anchors) > k
    for likeness_of_two, a, b in sorted(alike, reverse=True):
        if likeness_of_two < (PLAUSIBLE if are_too_many else SUSPECT):
            break
        yield a, b
    known = np.union1d(evidence.examples.rows, evidence.pairs)
    for row in best_rows(view, known, np.setdiff1d(skipped, known)):
        rows = np.array([row])
        part = _Part.of(row, set(), rows, view.describe(rows), view.memberships(rows))
        yield from _against_likeliest(part, anchors)
        anchors = anchors or [part]


def _against_likeliest(part: _Part, anchors: list[_Part]) -> Iterator[tuple[int, int]]:
    def merit(anchor: _Part) -> float:
        shared = anchor.memberships @ part.memberships
        return float(np.log(shared + 1e-9) + anchor.direction @ part.direction)

    if possible := [anchor for anchor in anchors if anchor.key not in part.foes]:
        yield part.typical_row, max(possible, key=merit).typical_row


def _parts(view: ModelView, evidence: Evidence) -> list[_Part] | None:
    """The named groups, and then the other linked rows, those with the most answers first."""
    examples, known = evidence.examples, ConsistentPairs()
    # An example stands for its whole group, by a key that no row has.
    key_of = dict(zip(examples.rows.tolist(), (-1 - examples.groups).tolist(), strict=True))
    named = range(-1, -1 - examples.n_groups, -1)
    for a, b in combinations(named, 2):
        known.accept(a, b, False)
    for (a, b), is_same in zip(evidence.pairs.tolist(), evidence.same.tolist(), strict=True):
        known.accept(key_of.get(a, a), key_of.get(b, b), is_same)

    shown = examples.rows[examples.spread_over_groups(30 * examples.n_groups)]
    rows = np.union1d(evidence.pairs, shown)
    places: dict[int, list[int]] = {known.group_of(key): [] for key in named}
    for place, row in enumerate(rows.tolist()):
        places.setdefault(known.group_of(key_of.get(row, row)), []).append(place)
    if len(places) > MOST_PARTS + len(named):
        return None
    others = list(places)[len(named) :]
    others.sort(key=lambda key: (-len(places[key]), -len(known.foes_of(key))))
    features, memberships = view.describe(rows), view.memberships(rows)
    parts = []
    for key in [*list(places)[: len(named)], *others]:
        at = places[key]
        parts.append(_Part.of(key, known.foes_of(key), rows[at], features[at], memberships[at]))
    return parts
