"""Groups that pairs presume, without proving.

Proving k groups distinct takes k(k − 1)/2 answers. Instead, rows that must-links join are taken to
found a new group, an anchor, once the likeliest few anchors have refused them.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linklab.arrays import Ints
from linklab.auto.basis import Features
from linklab.auto.evidence import Evidence, Examples
from linklab.auto.graph import unit_rows
from linklab.guidance.consistent_pairs import ConsistentPairs
from linklab.guidance.pairset import must_link_groups

# From this many clusters on, presuming saves more answers than its mistakes cost.
MANY_CLUSTERS = 5
# The refusals that found an anchor: while some of the k are missing, and otherwise.
REFUSALS, REFUSALS_WHEN_FULL = 3, 5
# While anchors are missing, one that is less alike than this is not worth asking about.
PLAUSIBLE = 0.1
# Pairs in more parts than this were not asked round anchors, and comparing the parts would be slow.
MOST_PARTS = 450
# A named group is described by about this many of its examples.
DESCRIBING_ROWS = 30


@dataclass
class Part:
    """Rows that belong together."""

    rows: list[int]
    keys: set[int]
    foes: set[int]
    """The keys of the parts that cannot-links keep it from."""
    total: Features
    is_named: bool = False

    def may_join(self, other: "Part") -> bool:
        return not (self.is_named and other.is_named) and self.foes.isdisjoint(other.keys)

    def joined(self, other: "Part") -> "Part":
        keys, foes = self.keys | other.keys, self.foes | other.foes
        return Part(self.rows + other.rows, keys, foes, self.total + other.total, self.is_named)


@dataclass
class Anchors:
    anchors: list[Part]
    """The named groups come first."""
    open: list[Part]
    """Those that may yet join an anchor."""

    def examples(self, guidance: Evidence, count: int) -> Examples:
        """The guidance's examples, and the linked rows of the first `count` anchors."""
        given = guidance.examples
        rows = np.array([row for part in self.anchors[:count] for row in part.rows], dtype=np.int64)
        groups = np.repeat(np.arange(count), [len(part.rows) for part in self.anchors[:count]])
        new = ~np.isin(rows, given.rows)
        confirmed = np.isin(rows[new], guidance.pairs[guidance.confirmed_pairs])
        return Examples(
            np.concatenate([given.rows, rows[new]]),
            np.concatenate([given.groups, groups[new]]),
            np.concatenate([given.confirmed, confirmed]),
        )


def find_anchors(
    guidance: Evidence, k: int | None, describe: Callable[[Ints], Features]
) -> Anchors | None:
    """None if the pairs are too scattered. The products of `describe`'s features say how alike rows are."""
    parts = _parts(guidance, describe)
    if parts is None:
        return None
    anchors = [part for part in parts if part.is_named]
    waiting = []
    for part in parts[len(anchors) :]:
        possible = [anchor for anchor in anchors if part.may_join(anchor)]
        is_missing = k is not None and len(anchors) < k
        refusals = REFUSALS_WHEN_FULL if k is not None and not is_missing else REFUSALS
        if (
            not possible
            or len(anchors) - len(possible) >= refusals
            or (is_missing and likeness([part], possible).max() < PLAUSIBLE)
        ):
            anchors.append(part)
        else:
            waiting.append(part)
    while k is not None and len(anchors) > k:
        if closest := alike_anchors(anchors)[:1]:
            _, first, second = closest[0]
            anchors[first] = anchors[first].joined(anchors[second])
            del anchors[second]
        else:
            waiting.append(anchors.pop())
    return Anchors(anchors, waiting)


def likeness(some: list[Part], others: list[Part]) -> Features:
    a, b = (unit_rows(np.array([part.total for part in parts])) for parts in (some, others))
    return a @ b.T


def alike_anchors(anchors: list[Part]) -> list[tuple[float, int, int]]:
    """(likeness, first, second) of the anchors that may be one after all, the most alike first."""
    unnamed = [index for index, anchor in enumerate(anchors) if not anchor.is_named]
    if not unnamed:
        return []
    alike = likeness(anchors, anchors).tolist()
    found = [
        (alike[first][second], first, second)
        for second in unnamed
        for first in range(second)
        if anchors[first].may_join(anchors[second])
    ]
    return sorted(found, reverse=True)


def _parts(guidance: Evidence, describe: Callable[[Ints], Features]) -> list[Part] | None:
    """The named groups, and then the other linked rows, those with the most answers first."""
    pairs, same, examples = guidance.pairs, guidance.same, guidance.examples
    linked, ends = np.unique(pairs, return_inverse=True)
    joined = must_link_groups(len(linked), ends.reshape(-1, 2)[same])
    if len(np.unique(joined)) > MOST_PARTS + np.isin(linked, examples.rows).sum():
        return None
    shown = examples.take(examples.spread_over_groups(DESCRIBING_ROWS * examples.n_groups))
    rows = np.union1d(linked, shown.rows)
    # An example stands for its whole group, by a key that no row has.
    key_of = dict(zip(examples.rows.tolist(), (-1 - examples.groups).tolist(), strict=True))
    known = ConsistentPairs()
    touched = sorted({key_of[row] for row in linked.tolist() if row in key_of})
    for index, a in enumerate(touched):
        for b in touched[:index]:
            known.accept(a, b, False)
    for (a, b), is_same in zip(pairs.tolist(), same.tolist(), strict=True):
        known.accept(key_of.get(a, a), key_of.get(b, b), is_same)

    named = [known.group_of(-1 - group) for group in range(examples.n_groups)]
    places: dict[int, list[int]] = {key: [] for key in named}
    for place, row in enumerate(rows.tolist()):
        places.setdefault(known.group_of(key_of.get(row, row)), []).append(place)
    features = describe(rows)
    parts = [
        Part(rows[at].tolist(), {key}, known.foes_of(key), features[at].sum(axis=0), i < len(named))
        for i, (key, at) in enumerate(places.items())
    ]
    others = sorted(parts[len(named) :], key=lambda part: (-len(part.rows), -len(part.foes)))
    return parts[: len(named)] + others
