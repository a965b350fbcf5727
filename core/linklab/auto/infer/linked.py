"""The rows that are in pairs: which pairs can hold, and where they put their rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.evidence import Evidence, Examples
from linklab.auto.infer.bending import NOISE
from linklab.auto.numerics import Features, one_hot, softmax
from linklab.guidance.consistent_pairs import consistent_subset
from linklab.guidance.settling import Facts, settled


class Linked(NamedTuple):
    rows: Ints
    memberships: Features
    """Once the rows have heard their pairs."""
    consistent: Bools
    """False for the pairs that must give way for the rest to hold."""

    @classmethod
    def of(cls, evidence: Evidence, memberships_of: Callable[[Ints], Features]) -> "Linked":
        rows, ends = np.unique(evidence.pairs, return_inverse=True)
        ends, same, facts = ends.reshape(-1, 2), evidence.same, evidence.facts
        memberships = memberships_of(rows)
        _, at, among_facts = np.intersect1d(rows, facts.rows, return_indices=True)
        memberships[:, facts.closed] = 1e-20
        memberships[at] = one_hot(facts.clusters[among_facts], memberships.shape[1])
        memberships /= memberships.sum(axis=1, keepdims=True)
        heard = _with_own_pairs(memberships, ends, same)
        return cls(rows, heard, _consistent(evidence, credibility(heard, ends, same)))

    def facts(self, evidence: Evidence) -> Facts:
        """All that must hold."""
        kept = self.consistent
        return replace(evidence.facts, pairs=evidence.pairs[kept], same=evidence.same[kept])

    def placed(self, evidence: Evidence) -> tuple[Examples, Ints]:
        """The rows as examples of the clusters that suit their pairs, and the clusters with a must-link."""
        facts, costs = self.facts(evidence), -np.log(self.memberships + 1e-30, dtype=np.float64)
        labels = _settled_among(self.rows, costs, facts, may_add=False)
        is_new = np.isin(self.rows, np.setdiff1d(facts.pairs, facts.rows)) & (
            labels < costs.shape[1]
        )
        confirmed = np.isin(self.rows, evidence.pairs[evidence.confirmed_pairs])
        is_joined = is_new & np.isin(self.rows, facts.pairs[facts.same])
        return Examples(self.rows, labels, confirmed).take(is_new), labels[is_joined]


def n_lacking(evidence: Evidence, k: int) -> int:
    """How many clusters beyond k the cannot-links need."""
    if evidence.same.all():
        return 0
    kept, rows = _consistent(evidence, np.zeros(len(evidence.pairs))), np.unique(evidence.pairs)
    facts = replace(evidence.facts, pairs=evidence.pairs[kept], same=evidence.same[kept])
    labels = _settled_among(rows, np.zeros((len(rows), k)), facts, may_add=True)
    return max(int(labels.max()) + 1 - k, 0)


def credibility(memberships: Features, ends: Ints, same: Bools) -> Floats:
    """How probable each answer is, given the rows' memberships."""
    together = (memberships[ends[:, 0]] * memberships[ends[:, 1]]).sum(axis=1)
    return np.asarray(np.where(same, together, 1 - together))


def _settled_among(rows: Ints, costs: Floats, facts: Facts, *, may_add: bool) -> Ints:
    """The labels of these sorted rows alone, which include all that are in pairs."""
    _, at, among_facts = np.intersect1d(rows, facts.rows, return_indices=True)
    own = Facts(
        at, facts.clusters[among_facts], facts.closed, rows.searchsorted(facts.pairs), facts.same
    )
    return settled(costs.argmin(axis=1), costs.shape[1], costs.__getitem__, own, may_add=may_add)


def _with_own_pairs(memberships: Features, ends: Ints, same: Bools, rounds: int = 3) -> Features:
    """Let each row hear its partners, by belief propagation."""
    listener, speaker = ends.T.ravel(), ends.T[::-1].ravel()
    own, agree = np.log(memberships + 1e-30), np.tile(same, 2)[:, None]
    beliefs, messages = own, np.zeros((len(listener), memberships.shape[1]), dtype=np.float32)
    for _ in range(rounds):
        # A speaker leaves out what it heard from this listener.
        spoken = softmax(beliefs[speaker] - np.roll(messages, len(ends), axis=0))
        messages = np.log(NOISE + (1 - 2 * NOISE) * np.where(agree, spoken, 1 - spoken))
        beliefs = own.copy()
        np.add.at(beliefs, listener, messages)
    return softmax(beliefs)


def _consistent(evidence: Evidence, trust: Floats) -> Bools:
    """Of pairs that contradict each other, the least trusted give way. The groups never do."""
    pairs, facts = evidence.pairs, evidence.facts
    is_linked = np.isin(facts.rows, pairs)
    rows = facts.rows[is_linked]
    _, first, group = np.unique(facts.clusters[is_linked], return_index=True, return_inverse=True)
    must = np.column_stack([rows[first][group], rows])
    cannot = rows[first][np.column_stack(np.triu_indices(len(first), 1))]
    every = np.vstack([pairs, must, cannot])
    same = np.concatenate([evidence.same, np.arange(len(must) + len(cannot)) < len(must)])
    trust = np.append(trust + evidence.confirmed_pairs, np.full(len(must) + len(cannot), np.inf))
    linked, ends = np.unique(every, return_inverse=True)
    return consistent_subset(len(linked), ends.reshape(-1, 2), same, trust)[: len(pairs)]
