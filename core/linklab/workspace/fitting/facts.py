"""What she said, as the facts of settling."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints, centre_distances
from linklab.guidance.groups import NONE_OF_THESE
from linklab.guidance.guidance import Guidance
from linklab.guidance.least_size import LeastSize
from linklab.guidance.pairset import must_link_groups
from linklab.guidance.settling import CostsOf, Facts, settled
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.settings import Settings


class Proposed(NamedTuple):
    """What a method, or an edit, would like the clusters to be."""

    clusters: Clusters
    points: Callable[[], Floats]
    """Where the rows lie. It is called only if some must move."""
    kept: Bools
    """The pairs that are to hold. A method that may break pairs asks only for those that it kept."""
    misfit_odds: Floats | None = None
    """Each row's log odds of being none of these. By default, those are that are so already."""
    costs_of: CostsOf | None = None
    """By default, the squared distances to the clusters' means."""


def settle(
    proposed: Proposed, guidance: Guidance, settings: Settings, members: Ints, units: Ints | None
) -> Clusters:
    """The proposed clusters keep their labels. Every group has one, which may have no rows."""
    wanted = [*(group.name for group in guidance.groups), NONE_OF_THESE]
    clusters = proposed.clusters.with_names(dict.fromkeys(wanted))
    least = least_size(clusters, guidance, settings, proposed.points)
    facts = replace(_facts(proposed, clusters, guidance, members, units), least=least)

    def costs_of(rows: Ints) -> Floats:
        if proposed.costs_of is None:
            return centre_distances(proposed.points(), clusters.labels, len(clusters))(rows)
        costs = proposed.costs_of(rows)
        n_added = len(clusters) - costs.shape[1]
        return np.pad(costs, [(0, 0), (0, n_added)], constant_values=2 * costs.max() + 1)

    may_add = settings.k == "auto" and facts.last_resort is None
    labels = settled(clusters.labels, len(clusters), costs_of, facts, may_add=may_add)
    return Clusters.padded(labels, clusters.names)


def least_size(
    clusters: Clusters, guidance: Guidance, settings: Settings, points: Callable[[], Floats]
) -> LeastSize | None:
    if (n_rows := settings.least_rows(len(clusters.labels))) == 1:
        return None
    named = np.flatnonzero([name is not None for name in clusters.names])
    return LeastSize(n_rows, named, np.array(list(guidance.answered_rows), np.int64), points())


def _facts(
    proposed: Proposed, clusters: Clusters, guidance: Guidance, members: Ints, units: Ints | None
) -> Facts:
    groups, none = guidance.groups, clusters.names.index(NONE_OF_THESE)
    labels = [clusters.names.index(group.name) for group in groups]
    fixed = np.array([*labels, -1])[members]
    barred = [(row, h) for g, h in zip(groups, labels, strict=True) for row in g.outsiders]
    for group, label in zip(groups, labels, strict=True):
        fixed[list(group.given)] = label

    odds = proposed.misfit_odds
    if odds is None and NONE_OF_THESE in proposed.clusters.names:
        odds = np.where(clusters.labels == none, 1.0, -1.0)
    bare = [h for g, h in zip(groups, labels, strict=True) if g.holds_only_its_rows or g.is_none]
    if bare or odds is not None:
        _fix_partners(fixed, bare, barred, odds, none, guidance, units)

    rows = np.flatnonzero(fixed >= 0)
    is_closed = np.bincount(clusters.labels, minlength=len(clusters)) == 0
    is_closed[fixed[rows]] = False  # a group without a row takes no stranger
    is_closed[[none, *bare, *(h for g, h in zip(groups, labels, strict=True) if g.is_closed)]] = (
        True
    )
    is_complete = guidance.is_complete and bool(guidance.real_groups)
    is_closed[[is_complete and name is None for name in clusters.names]] = True
    pairs, same = guidance.stacked
    return Facts(
        rows,
        fixed[rows],
        np.flatnonzero(is_closed),
        pairs[proposed.kept],
        same[proposed.kept],
        np.array(barred, dtype=np.int64).reshape(-1, 2),
        units,
        last_resort=none if is_complete else None,
    )


def _fix_partners(
    fixed: Ints,
    bare: list[int],
    barred: list[tuple[int, int]],
    odds: Floats | None,
    none: int,
    guidance: Guidance,
    units: Ints | None,
) -> None:
    """The `bare` clusters take no row by likeness, but do take those that are tied to their own.

    None of these also takes the odd rows, if nothing was said about them or those tied to them.
    """
    chains = np.arange(len(fixed)) if units is None else units
    chains = must_link_groups(len(fixed), chains[guidance.links[0]])[chains]
    of_chain, own = np.full(len(fixed), -1), np.flatnonzero(np.isin(fixed, bare))
    if odds is not None:
        stays = fixed >= 0
        stays[list(guidance.answered_rows)] = True
        is_odd = (np.bincount(chains, odds) > 0) & (np.bincount(chains, stays) == 0)
        of_chain[np.flatnonzero(is_odd)] = none
    of_chain[chains[own]] = fixed[own]
    follows = np.where(fixed < 0, of_chain[chains], fixed)
    follows[[row for row, h in barred if follows[row] == h]] = -1
    fixed[:] = follows
