"""From scores to labels that keep the hard facts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.auto.evidence import Evidence
from linklab.auto.infer.linked import Linked, n_lacking
from linklab.auto.infer.scores import Scores
from linklab.guidance.pairset import must_link_groups
from linklab.guidance.settling import Facts, settled
from linklab.wording import count, listed


class Labelled(NamedTuple):
    labels: Ints
    notes: list[str]
    linked: Linked


def label_rows(scores: Scores, evidence: Evidence, k: int | None) -> Labelled:
    """With a k, an empty cluster is given a row. Without, cannot-links may open further ones."""
    linked, first_equal = Linked.of(evidence, scores.memberships), scores.prepared.first_equal
    facts, n_clusters = linked.facts(evidence), max(k or 0, scores.n_clusters)

    def costs_of(rows: Ints) -> Floats:
        memberships = np.zeros((len(rows), n_clusters))
        memberships[:, : scores.n_clusters] = scores.memberships(rows)
        _, at, among_linked = np.intersect1d(rows, linked.rows, return_indices=True)
        memberships[at, : scores.n_clusters] = linked.memberships[among_linked]
        return np.asarray(-np.log(memberships + 1e-20))

    labels = scores.likeliest()
    if scores.accepted is None:  # or a pair could move a row that it agrees with
        labels[linked.rows] = linked.memberships.argmax(axis=1)
    labels = settled(labels, n_clusters, costs_of, facts, may_add=k is None)
    guided = np.append(evidence.examples.rows, facts.pairs)
    _join_equal_rows(labels, guided, facts, first_equal, scores.accepted)

    notes = []
    if k and np.count_nonzero(np.bincount(labels)) < k:
        notes.append(_fill(labels, k, costs_of, facts, first_equal))
    return Labelled(labels, notes, linked)


def broken_pair_notes(labels: Ints, evidence: Evidence, linked: Linked) -> list[str]:
    notes, k = [], int(labels.max()) + 1
    if n_dropped := (~linked.consistent).sum():
        against = "each other or the groups" if evidence.names else "each other"
        notes.append(f"The pairs contradict {against}, so {n_dropped} of them cannot hold.")
    pairs, same = evidence.pairs[linked.consistent], evidence.same[linked.consistent]
    if broken := pairs[(labels[pairs[:, 0]] == labels[pairs[:, 1]]) != same].tolist():
        named = listed([f"({a}, {b})" for a, b in broken])
        notes.append(
            f"With {count(k, 'cluster')}, {named} cannot hold. "
            f"Pass n_clusters={k + max(n_lacking(evidence, k), 1)}."
        )
    return notes


def _join_equal_rows(
    labels: Ints, guided: Ints, facts: Facts, first_equal: Ints, accepted: Ints | None
) -> None:
    """A row without guidance goes with an equal row that has some, unless the person parted them."""
    leaders = guided[~np.isin(labels[guided], facts.closed)]
    keys, first = np.unique(first_equal[leaders], return_index=True)
    followers = np.flatnonzero(np.isin(first_equal, keys, kind="table" if len(keys) else None))
    followers = np.setdiff1d(followers, np.append(guided, facts.rows))
    leaders = leaders[first][keys.searchsorted(first_equal[followers])]
    follows = slice(None) if accepted is None else accepted[followers] == accepted[leaders]
    labels[followers[follows]] = labels[leaders[follows]]


def _fill(
    labels: Ints, k: int, costs_of: Callable[[Ints], Floats], facts: Facts, first_equal: Ints
) -> str:
    """scikit-learn expects every label to be used. Rows that are equal or must-linked move together."""
    guided = np.append(facts.rows, facts.pairs)
    units = must_link_groups(len(labels), facts.pairs[facts.same])
    units = np.where(np.isin(first_equal, first_equal[guided]), units, first_equal)
    is_stuck = np.isin(units, units[facts.rows])
    is_stuck |= np.isin(first_equal, first_equal[guided]) & ~np.isin(np.arange(len(labels)), guided)
    misfit = costs_of(np.arange(len(labels))).min(axis=1)
    for empty in np.flatnonzero(np.bincount(labels, minlength=k) == 0):
        can_go = ~is_stuck & (np.bincount(units)[units] < np.bincount(labels)[labels])
        if not can_go.any():
            return (
                f"There are too few different rows for {k} clusters, so there are "
                f"{len(np.unique(labels))}: equal rows stay together."
            )
        labels[units == units[np.where(can_go, misfit, -np.inf).argmax()]] = empty
    return "The rows suggest fewer clusters, so one is very small."
