"""The one step that decides each row's cluster: what a method would like, overruled by the facts.

The order of precedence is in docs/methods.md, under "What decides a row's cluster".
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.guidance.colouring import coloured
from linklab.guidance.least_size import LeastSize
from linklab.guidance.pairset import root_of

CostsOf = Callable[[Ints], Floats]


def no_rows() -> Ints:
    return np.empty(0, dtype=np.int64)


def no_pairs() -> Ints:
    return np.empty((0, 2), dtype=np.int64)


@dataclass(frozen=True)
class Facts:
    rows: Ints = field(default_factory=no_rows)
    clusters: Ints = field(default_factory=no_rows)
    """Where each of those rows must be."""
    closed: Ints = field(default_factory=no_rows)
    """The clusters that take no other row."""
    pairs: Ints = field(default_factory=no_pairs)
    same: Bools = field(default_factory=lambda: np.empty(0, dtype=bool))
    barred: Ints = field(default_factory=no_pairs)
    """Each line has a row, and a cluster that it may not join."""
    units: Ints | None = None
    """For each row, the first of those that it is kept together with."""
    last_resort: int | None = None
    """The cluster for a row that no other may take. By default that is a new one."""
    least: LeastSize | None = None


class Unmet(NamedTuple):
    broken: Bools
    """For each pair."""
    parted: Ints
    """The units whose rows are in several clusters."""
    too_small: Ints


def holds(labels: Ints, pairs: Ints, same: Bools) -> Bools:
    return np.asarray((labels[pairs[:, 0]] == labels[pairs[:, 1]]) == same)


def settled(labels: Ints, k: int, costs_of: CostsOf, facts: Facts, *, may_add: bool) -> Ints:
    """`labels` with as few changes as the facts need. Settling the result again changes nothing.

    `costs_of(rows)` says how ill they fit each of the k clusters. If the cannot-links need more
    clusters, labels from k on are used, or else, without `may_add`, few of them are broken.
    """
    settling = _Settling(labels, k, costs_of, facts)
    settling.join_units()
    settling.move_misplaced()
    while settling.mend_pairs(may_add):
        pass
    if facts.least:
        settling.reach_least_size(facts.least, keeps_count=not may_add)
    return settling.labels


def unmet(labels: Ints, facts: Facts) -> Unmet:
    """The facts that can give way, and that these labels do not keep."""
    units = facts.units
    return Unmet(
        ~holds(labels, facts.pairs, facts.same),
        no_rows() if units is None else np.unique(units[labels != labels[units]]),
        facts.least.too_small(np.bincount(labels)) if facts.least else no_rows(),
    )


class _Settling:
    """A row is either fixed, or free. The free rows of a unit move as one, and the first is their head."""

    def __init__(self, labels: Ints, k: int, costs_of: CostsOf, facts: Facts) -> None:
        self._k, self._costs_of, self._facts = k, costs_of, facts
        self.labels, self._is_fixed = labels.copy(), np.zeros(len(labels), dtype=bool)
        self.labels[facts.rows], self._is_fixed[facts.rows] = facts.clusters, True
        self._heads: Ints | None = None

    def join_units(self) -> None:
        """A unit follows the first of its rows that is fixed, if that row's cluster takes others."""
        facts, labels, is_fixed = self._facts, self.labels, self._is_fixed
        if (units := facts.units) is None:
            return
        leaders = np.sort(facts.rows[~np.isin(facts.clusters, facts.closed)])[::-1]
        followed = np.full(len(labels), -1)
        followed[units[leaders]] = labels[leaders]
        followed = np.where(is_fixed, -1, followed[units])
        rows, clusters = facts.barred.T
        followed[rows[followed[rows] == clusters]] = -1
        labels[followed >= 0], is_fixed[followed >= 0] = followed[followed >= 0], True

        free, first = np.flatnonzero(~is_fixed), np.full(len(labels), len(labels))
        np.minimum.at(first, units[free], free)
        self._heads = np.where(is_fixed, np.arange(len(labels)), first[units])

    def move_misplaced(self) -> None:
        """Free rows that are where they may not be, or apart from their unit, take the cheapest way out."""
        facts, labels = self._facts, self.labels
        if not (len(facts.closed) or len(facts.barred) or facts.units is not None):
            return
        is_wrong = np.isin(labels, facts.closed)
        rows, clusters = facts.barred.T
        is_wrong[rows[labels[rows] == clusters]] = True
        if self._heads is not None:
            is_wrong |= labels != labels[self._heads]
            is_wrong = np.isin(self._heads, self._heads[is_wrong])
        if not len(rows := np.flatnonzero(is_wrong & ~self._is_fixed)):
            return
        heads, head_of = np.unique(self._head_of(rows), return_inverse=True)
        costs = np.zeros((len(heads), self._k))
        np.add.at(costs, head_of, self._costs_of(rows))
        costs[~self._allowed(heads, self._k)] = np.inf
        labels[rows] = costs.argmin(axis=1)[head_of]
        homeless = rows[np.isinf(costs.min(axis=1))[head_of]]
        labels[homeless] = self._k if facts.last_resort is None else facts.last_resort
        self._is_fixed[homeless] = facts.last_resort is not None

    def mend_pairs(self, may_add: bool) -> bool:
        """Returns whether fewer pairs are broken than before. If not, nothing has moved."""
        labels, pairs, same = self.labels, self._facts.pairs, self._facts.same
        if not (n_broken := np.count_nonzero(~holds(labels, pairs, same))):
            return False
        rows, ends = np.unique(self._head_of(pairs), return_inverse=True)
        ends, now, is_fixed = ends.reshape(-1, 2), labels[rows], self._is_fixed[rows]
        k = max(self._k, int(labels.max()) + 1)
        allowed = np.where(is_fixed[:, None], now[:, None] == np.arange(k), self._allowed(rows, k))
        costs = self._costs_of(rows).clip(max=1e100)
        costs = np.pad(costs, [(0, 0), (0, k - self._k)], constant_values=costs.max())
        costs[~allowed] = np.inf
        costs[np.arange(len(rows)), now] = (
            costs.min(axis=1) - 1e-6
        )  # other things equal, a row stays

        chain = _chains(allowed, ends[same])
        chain_costs = np.zeros((chain.max() + 1, k))
        np.add.at(chain_costs, chain, costs)
        is_movable = np.bincount(chain, is_fixed) == 0
        chosen = coloured(chain_costs, chain[ends[~same]], is_movable & may_add)[chain]
        if np.count_nonzero(~holds(chosen, ends, same)) >= n_broken:
            return False
        labels[rows] = chosen
        self._follow_heads()
        return True

    def reach_least_size(self, least: LeastSize, *, keeps_count: bool) -> None:
        """No row moves that anything else was said about."""
        facts, labels = self._facts, self.labels
        if not len(least.too_small(np.bincount(labels))):
            return
        is_free = ~self._is_fixed
        is_free[self._head_of(np.append(facts.pairs, facts.barred[:, 0]))] = False
        is_free[self._head_of(least.spoken_for)] = False
        heads, sizes = np.unique(self._head_of(np.arange(len(labels))), return_counts=True)
        labels[heads] = least.reached(
            heads, labels[heads], sizes, is_free[heads], facts.closed, keeps_count=keeps_count
        )
        self._follow_heads()

    def _head_of(self, rows: Ints) -> Ints:
        return rows if self._heads is None else self._heads[rows]

    def _follow_heads(self) -> None:
        if self._heads is not None:
            self.labels[:] = self.labels[self._heads]

    def _allowed(self, heads: Ints, k: int) -> Bools:
        """(heads, clusters), for heads in rising order."""
        allowed = np.tile(~np.isin(np.arange(k), self._facts.closed), (len(heads), 1))
        rows, clusters = self._head_of(self._facts.barred[:, 0]), self._facts.barred[:, 1]
        is_here = np.isin(rows, heads)
        allowed[heads.searchsorted(rows[is_here]), clusters[is_here]] = False
        return allowed


def _chains(allowed: Bools, links: Ints) -> Ints:
    """Numbers the sets that must-links join. A link that would leave a set no cluster is passed over."""
    choices = [int.from_bytes(bits.tobytes()) for bits in np.packbits(allowed, axis=1)]
    parent: dict[int, int] = {}
    for ends in links.tolist():
        a, b = sorted(root_of(parent, end) for end in ends)
        if shared := choices[a] & choices[b]:
            parent[b], choices[a] = a, shared
    roots = [root_of(parent, index) for index in range(len(allowed))]
    return np.asarray(np.unique(roots, return_inverse=True)[1], dtype=np.int64)
