"""From memberships to labels that keep the guidance."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Ints
from linklab.auto.basis import Features
from linklab.auto.evidence import Evidence, Examples
from linklab.auto.vote import credibility, with_own_pairs
from linklab.cluster.links import Links
from linklab.cluster.lloyd import refilled
from linklab.cluster.penalties import Penalties
from linklab.guidance.consistent_pairs import consistent_subset
from linklab.guidance.pairset import PairSet

# In log odds: so high that a pair is broken only where the others leave no choice.
PRICE = 30.0
# Pairs that the vote gives less than this probability are slips, if they are this many and this share.
LEAST_CREDIBILITY, SLIPS, SLIP_SHARE = 0.3, 4, 0.03


class Labelled(NamedTuple):
    labels: Ints
    notes: list[str]


def label_rows(
    memberships: Features, guidance: Evidence, first_equal: Ints, *, fill: bool
) -> Labelled:
    """The guided rows' `memberships` are changed in place. With `fill`, empty clusters get rows."""
    pairs, same, examples = guidance.pairs, guidance.same, guidance.examples
    n_rows, k = memberships.shape
    _pin(memberships, examples)
    # Doubt is judged before a row hears its own pairs, which would always vouch for themselves.
    doubted = credibility(memberships, pairs, same) < LEAST_CREDIBILITY
    doubted &= ~guidance.confirmed_pairs
    # One odd pair is news. Several among many that fit well are more likely slips.
    doubted &= doubted.sum() >= max(SLIPS, SLIP_SHARE * len(pairs))
    with_own_pairs(memberships, pairs[~doubted], same[~doubted])
    _pin(memberships, examples)

    consistent = consistent_pairs(memberships, guidance)
    kept = consistent & ~doubted
    labels = memberships.argmax(axis=1)
    units = np.arange(n_rows)
    if kept.any():
        links = Links.of(PairSet(n_rows, pairs[kept & same], pairs[kept & ~same]))
        labels[links.rows] = _linked_labels(memberships, links, examples)
        units = links.pairs.groups
    guided = np.concatenate([examples.rows, pairs[kept].ravel()])
    _join_equal_rows(labels, memberships, guided, first_equal)

    notes = []
    if fill and np.bincount(labels, minlength=k).min() == 0:
        labels = _filled(labels, memberships, examples, units, first_equal, guided)
        if (n_used := len(np.unique(labels))) < k:
            notes.append(
                f"There are too few different rows for {k} clusters, so there are {n_used}: "
                "equal rows stay together."
            )
        else:
            notes.append("The rows suggest fewer clusters, so one is very small.")
    if doubted.any():
        notes.append(
            f"{doubted.sum()} pairs go against the rest, and were not enforced. Check them."
        )
    if n_dropped := int((~consistent).sum()):
        against = "each other or the groups" if len(examples) else "each other"
        notes.append(f"The pairs contradict {against}, so {n_dropped} of them cannot hold.")
    return Labelled(labels, notes)


def consistent_pairs(memberships: Features, guidance: Evidence) -> Bools:
    """Of pairs that contradict each other, the least credible give way. The groups never do."""
    pairs, same = guidance.pairs, guidance.same
    trust = credibility(memberships, pairs, same) + guidance.confirmed_pairs
    implied, implied_same = pairs_among(guidance.examples, pairs)
    kept = consistent_subset(
        len(memberships),
        np.vstack([pairs, implied]),
        np.concatenate([same, implied_same]),
        np.concatenate([trust, np.full(len(implied), np.inf)]),
    )
    return kept[: len(pairs)]


def pairs_among(examples: Examples, pairs: Ints) -> tuple[Ints, Bools]:
    """Pairs whose closure is what the groups say about the rows of these pairs."""
    linked = examples.take(np.isin(examples.rows, pairs))
    _, first, group = np.unique(linked.groups, return_index=True, return_inverse=True)
    leaders = linked.rows[first]
    must = np.column_stack([leaders[group], linked.rows])
    must = must[must[:, 0] != must[:, 1]]
    cannot = leaders[np.column_stack(np.triu_indices(len(leaders), 1))]
    return np.vstack([must, cannot]), np.arange(len(must) + len(cannot)) < len(must)


def _pin(memberships: Features, examples: Examples) -> None:
    memberships[examples.rows] = 0
    memberships[examples.rows, examples.groups] = 1


def _linked_labels(memberships: Features, links: Links, examples: Examples) -> Ints:
    """The memberships only lean towards the pairs. Here the linked rows are made to keep them."""
    costs = -np.log(memberships[links.rows].astype(np.float64) + 1e-6)
    is_example = np.isin(links.rows, examples.rows)
    costs[is_example] *= PRICE * len(links.rows) ** 2  # more than all their pairs could repay
    return Penalties.flat(links, memberships.shape[1], PRICE).assign(costs, None)


def _join_equal_rows(labels: Ints, memberships: Features, guided: Ints, first_equal: Ints) -> None:
    """A row without guidance goes with an equal row that has some, or else with the first of them."""
    leader = np.arange(len(labels))
    leader[first_equal[guided[::-1]]] = guided[::-1]
    leader = leader[first_equal]
    leader[guided] = guided
    followers = np.flatnonzero(leader != np.arange(len(labels)))
    labels[followers] = labels[leader[followers]]
    memberships[followers] = memberships[leader[followers]]


def _filled(
    labels: Ints,
    memberships: Features,
    examples: Examples,
    units: Ints,
    first_equal: Ints,
    guided: Ints,
) -> Ints:
    """scikit-learn expects every label to be used. Equal rows are not parted for that."""
    together = np.where(np.isin(first_equal, first_equal[guided]), units, first_equal)
    choices = [together, first_equal] if len(guided) else [together]
    misfit = 1 - memberships.max(axis=1).astype(np.float64)
    free = np.flatnonzero(~np.isin(units, units[examples.rows]))
    if not len(examples):
        return refilled(labels, misfit, memberships.shape[1], choices)
    n_empty = int((np.bincount(labels, minlength=memberships.shape[1]) == 0).sum())
    if len(free) < n_empty:
        free = np.setdiff1d(np.arange(len(labels)), examples.rows)
    # One stand-in for each group keeps its cluster from counting as empty. It fits too well to be taken.
    stand_ins = np.arange(examples.n_groups)
    among = []
    for choice in choices:
        _, first, inverse = np.unique(choice[free], return_index=True, return_inverse=True)
        among.append(np.concatenate([first[inverse], len(free) + stand_ins]))
    labels = labels.copy()
    labels[free] = refilled(
        np.concatenate([labels[free], stand_ins]),
        np.concatenate([misfit[free], np.full(len(stand_ins), -2.0)]),
        memberships.shape[1],
        among,
    )[: len(free)]
    return labels
