"""The costs and the facts for new rows. Settling them is the same step as for the work's own rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.numerics import Features, one_hot
from linklab.data.encoders.encoding import Encoded
from linklab.data.encoders.filling import for_few_values
from linklab.data.table import Table
from linklab.guidance.groups import NONE_OF_THESE
from linklab.guidance.settling import Facts, settled
from linklab.workspace.analysis import Analysis
from linklab.workspace.applying.known_rows import Keys, KnownRows, keys_of
from linklab.workspace.applying.rule import Rule
from linklab.workspace.confidence import with_gaps
from linklab.workspace.nesting import PART


class Leanings(NamedTuple):
    """All that is known of each new row by itself."""

    shares: Features
    """(rows, clusters), by the classifier."""
    labels: Ints
    """By its values alone."""
    unfamiliar: Bools
    met: Ints
    """The label of the condition that it meets, or −1."""
    same: Ints
    """The work's own row that it is, or −1."""
    is_blank: Bools
    equal: Ints
    """The work's own row that has its values, or −1."""
    chances: Features
    """(rows, clusters): its confidence, should it go there."""

    @classmethod
    def joined(cls, parts: Sequence["Leanings"]) -> "Leanings":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Decider:
    def __init__(self, rule: Rule, analysis: Analysis, own_keys: Keys, is_blank: Bools) -> None:
        """`own_keys` are those of `own_table(analysis)`."""
        self._rule, self.names, self.numbers = rule, list(rule.names), list(rule.numbers)
        if (
            any(rule.names) and NONE_OF_THESE not in rule.names
        ):  # for a row that no cluster may take
            self.names, self.numbers = [*rule.names, NONE_OF_THESE], [*rule.numbers, 0]
        dataset, guidance, table = analysis.dataset, analysis.guidance, own_table(analysis)
        rows = np.arange(len(dataset)) if analysis.noun == PART else dataset.positions
        labels, is_placed = np.full(len(table), -1), np.zeros(len(table), dtype=bool)
        labels[rows] = np.array([*map(self.numbers.index, analysis.clusters.numbers)])[
            analysis.labels
        ]
        is_placed[rows[list(guidance.group_of)]] = True
        proving = rule.encoding.columns if dataset.whole.ids_need_proof else None
        self.known = KnownRows(
            table, own_keys, labels, is_placed, dataset.column_with("id"), proving
        )

        groups = [group for group in guidance.groups if group.name in self.names]
        self._own_confidence = np.full(len(table) + 1, np.nan)  # the last is what −1 picks
        if rule.sureness and len(rule.sureness.thousandths) == len(rows):
            self._own_confidence[rows] = rule.sureness.thousandths / 1000
        self._locks = [self.names.index(group.name) for group in groups if group.lock]
        self._outsiders = {
            self.names.index(g.name): rows[list(g.outsiders)] for g in groups if g.outsiders
        }
        self._is_blank = is_blank
        self._is_hers = np.zeros(len(table), dtype=bool)
        """She left it out. A row that only had no value may have one now."""
        if analysis.noun != PART:
            self._is_hers[dataset.schema.left_out_by_her()] = True
        self._is_given = is_placed | np.isin(labels, self._locks)
        self._own_confidence[:-1][self._is_given] = np.nan  # it says nothing of a look-alike

    @property
    def has_given_rows(self) -> bool:
        return bool(self._is_given.any() or self._is_hers.any())

    def leanings(self, encoded: Encoded, met: Ints, table: Table, n_before: int) -> Leanings:
        shares, unfamiliar, chances = self._rule.judge(encoded.X)
        n_learned = len(self._rule.names) - len(self._rule.conditions)
        shares = for_few_values(shares, encoded.known_share[:, None], n_learned)
        is_blank, keys = encoded.is_blank, keys_of(encoded.X, met, encoded.is_blank)
        labels = shares.argmax(axis=1)
        if self.names[0] == NONE_OF_THESE:
            labels[unfamiliar], shares[unfamiliar, 0] = 0, 1
        same, equal = self.known.find(table, keys, n_before)
        old = np.where(equal >= 0, self.known.labels[equal], -1)
        labels = np.where((old >= 0) & ~np.isin(old, list(self._rule.conditions)), old, labels)
        if chances is not None:
            chances = with_gaps(chances, encoded.known_share[:, None], len(self._rule.names))
        shares_32, chances_32 = (
            np.pad(each, [(0, 0), (0, len(self.names) - each.shape[1])]).astype(np.float32)
            for each in (shares, shares if chances is None else chances)
        )
        is_odd = (unfamiliar & (old < 0)) | is_blank
        return Leanings(shares_32, labels, is_odd, met, same, is_blank, equal, chances_32)

    def confidence(self, leanings: Leanings, labels: Ints) -> Floats:
        """A row of the work has the very figure that it has in the table."""
        found = leanings.chances[np.arange(len(labels)), labels].astype(np.float64)
        own = self._own_confidence[leanings.equal]
        found = np.where((self.known.labels[leanings.equal] == labels) & (own >= 0), own, found)
        found[self.given(leanings) | (labels == leanings.met)] = 1
        found[labels < 0] = np.nan
        return found.round(3)

    def given(self, leanings: Leanings) -> Bools:
        """The rows that she placed or locked."""
        return np.asarray((leanings.same >= 0) & self._is_given[leanings.same])

    def left_out(self, leanings: Leanings) -> Bools:
        """By her, or for having no value. Of those, one that she placed or the work clustered stays in."""
        same = leanings.same
        was_clustered = self._is_blank[same] & (self.known.labels[same] >= 0)
        stays = (same >= 0) & (was_clustered | self._is_given[same])
        return np.asarray(((same >= 0) & self._is_hers[same]) | (leanings.is_blank & ~stays))

    def labels(self, leanings: Leanings, units: Ints | None) -> Ints:
        """−1 for a row that is left out. Such a row must be a unit by itself."""
        same, k = leanings.same, len(self.names)
        fixed = np.where(self.given(leanings), self.known.labels[same], leanings.met)
        barred = [np.empty((0, 2), dtype=np.int64)]
        # A lock takes in new rows, but none of those that she locked out.
        was_there = (same >= 0) & ((self.known.labels[same] >= 0) | self._is_hers[same])
        is_known = was_there & (np.isin(leanings.labels, self._locks) | (units is not None))
        outsiders = {h: np.flatnonzero(is_known & (fixed < 0)) for h in self._locks}
        for label, old in self._outsiders.items():
            outsiders[label] = np.union1d(
                outsiders.get(label, old[:0]), np.flatnonzero(np.isin(same, old))
            )
        for label, rows in outsiders.items():
            fixed[rows[fixed[rows] == label]] = -1
            barred.append(np.column_stack([rows, np.full(len(rows), label)]))

        rows = np.flatnonzero(fixed >= 0)
        facts = Facts(
            rows,
            fixed[rows],
            np.array(list(self._rule.conditions), dtype=np.int64),
            barred=np.vstack(barred),
            units=units,
            last_resort=self.names.index(NONE_OF_THESE) if any(self.names) else None,
        )

        def costs_of(rows: Ints) -> Floats:
            return -(leanings.shares[rows] + one_hot(leanings.labels[rows], k)).astype(np.float64)

        labels = settled(leanings.labels, k, costs_of, facts, may_add=False)
        return np.where(self.left_out(leanings), -1, labels)


def own_table(analysis: Analysis) -> Table:
    """With the rows that are left out, but inside a group without those that are not in it."""
    return analysis.dataset.table if analysis.noun == PART else analysis.dataset.whole.table
