"""The one step in which hard facts overrule a method: rows put in a group, locks, and pairs."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.guidance.pairset import must_link_groups

# The dead ends after which the complete search gives up.
SEARCH_BUDGET = 20_000


def no_rows() -> Ints:
    return np.empty(0, dtype=np.int64)


@dataclass(frozen=True)
class Facts:
    rows: Ints = field(default_factory=no_rows)
    clusters: Ints = field(default_factory=no_rows)
    """Where each of those rows must be."""
    closed: Ints = field(default_factory=no_rows)
    """The clusters that take no other row."""
    pairs: Ints = field(default_factory=lambda: no_rows().reshape(0, 2))
    same: Bools = field(default_factory=lambda: np.empty(0, dtype=bool))


def holds(labels: Ints, pairs: Ints, same: Bools) -> Bools:
    return np.asarray((labels[pairs[:, 0]] == labels[pairs[:, 1]]) == same)


def settled(
    labels: Ints, k: int, costs_of: Callable[[Ints], Floats], facts: Facts, *, may_add: bool
) -> Ints:
    """`labels` with as few changes as the facts need. `costs_of(rows)` says how ill they fit each cluster.

    If the cannot-links need more than the k clusters, labels from k on are used, or else, without
    `may_add`, few of them are broken.
    """
    labels = labels.copy()
    is_free = np.ones(len(labels), dtype=bool)
    labels[facts.rows], is_free[facts.rows] = facts.clusters, False
    is_open = ~np.isin(np.arange(k), facts.closed)
    if len(facts.closed) and len(strangers := np.flatnonzero(is_free & ~is_open[labels])):
        if is_open.any():
            labels[strangers] = np.where(is_open, costs_of(strangers), np.inf).argmin(axis=1)
        else:
            labels[strangers] = k
    if holds(labels, facts.pairs, facts.same).all():
        return labels

    rows, ends = np.unique(facts.pairs, return_inverse=True)
    ends, now, is_fixed = ends.reshape(-1, 2), labels[rows], ~is_free[rows]
    allowed = np.where(is_fixed[:, None], now[:, None] == np.arange(k), is_open)
    costs = np.where(allowed, costs_of(rows).clip(max=1e100), np.inf)
    if not is_open.any():
        costs, k = np.column_stack([costs, np.where(is_fixed, np.inf, 0)]), k + 1
    costs[np.arange(len(rows)), now] = costs.min(axis=1) - 1e-6  # other things equal, a row stays
    # A must-link that the facts rule out is left to break.
    joins = facts.same & np.isfinite(costs[ends[:, 0]] + costs[ends[:, 1]]).any(axis=1)
    _, unit = np.unique(must_link_groups(len(rows), ends[joins]), return_inverse=True)
    unit_costs = np.zeros((unit.max() + 1, k))
    np.add.at(unit_costs, unit, costs)
    movable = np.bincount(unit, is_fixed) == 0
    chosen = _coloured(unit_costs, unit[ends[~facts.same]], movable & may_add)
    labels[rows] = np.where(is_fixed, now, chosen[unit])
    return labels


def _coloured(costs: Floats, parted: Ints, may_add: Bools) -> Ints:
    """A cheap cluster for each unit, so that the `parted` ones differ. Each tangle is solved alone."""
    chosen = costs.argmin(axis=1)
    parted = parted[parted[:, 0] != parted[:, 1]]
    tangle_of = must_link_groups(len(costs), parted)
    for tangle in np.unique(tangle_of[parted[chosen[parted[:, 0]] == chosen[parted[:, 1]], 0]]):
        units = np.flatnonzero(tangle_of == tangle)
        edges = np.searchsorted(units, parted[tangle_of[parted[:, 0]] == tangle])
        own = costs[units]
        found = _solved(own, edges)
        while may_add[units].any() and (found[edges[:, 0]] == found[edges[:, 1]]).any():
            dearest = own[np.isfinite(own)].max() + 1
            own = np.column_stack([own, np.where(may_add[units], dearest, np.inf)])
            found = _solved(own, edges)
            if not (found == own.shape[1] - 1).any():
                break
        chosen[units] = found
    return np.asarray(chosen)


def _solved(costs: Floats, edges: Ints) -> Ints:
    foes: list[list[int]] = [[] for _ in costs]
    for a, b in edges.tolist():
        foes[a].append(b)
        foes[b].append(a)

    def improved(chosen: Ints, order: list[int]) -> Ints:
        """Each unit in turn takes the cheapest of the clusters that hold the fewest of its foes."""
        for unit in order:
            clashes = np.bincount(chosen[foes[unit]] + 1, minlength=costs.shape[1] + 1)[1:]
            chosen[unit] = np.lexsort((costs[unit], clashes, np.isinf(costs[unit])))[0]
        return chosen

    def badness(chosen: Ints) -> tuple[int, float]:
        n_broken = int((chosen[edges[:, 0]] == chosen[edges[:, 1]]).sum())
        return n_broken, float(costs[np.arange(len(costs)), chosen].sum())

    ranked = np.sort(np.column_stack([costs, np.full(len(costs), np.inf)]).clip(max=1e200), axis=1)
    by_sureness = np.argsort(ranked[:, 0] - ranked[:, 1], kind="stable").tolist()
    orders = by_sureness, _outwards(foes, by_sureness[0])
    best = min((improved(np.full(len(costs), -1), order) for order in orders), key=badness)
    if badness(best)[0] and (searched := _searched(np.isfinite(costs), edges, best)) is not None:
        best = searched
    return improved(best, by_sureness[::-1])


def _outwards(foes: list[list[int]], first: int) -> list[int]:
    """Breadth first, which with two clusters never fails."""
    seen, waiting = {first: None}, deque([first])
    while waiting:
        fresh = [foe for foe in foes[waiting.popleft()] if foe not in seen]
        seen |= dict.fromkeys(fresh)
        waiting += fresh
    return list(seen)


def _searched(allowed: Bools, edges: Ints, guess: Ints) -> Ints | None:
    """By a SAT solver, which starts from the guess. None if there is no way."""
    from pysat.solvers import Solver

    has = np.arange(1, allowed.size + 1).reshape(allowed.shape)
    with Solver(name="glucose42") as solver:
        for choices, is_allowed in zip(has, allowed, strict=True):
            solver.add_clause(choices[is_allowed].tolist())
        solver.append_formula((-has[edges]).transpose(0, 2, 1).reshape(-1, 2).tolist())
        is_guessed = guess[:, None] == np.arange(allowed.shape[1])
        solver.set_phases(np.where(is_guessed, has, -has).ravel().tolist())
        solver.conf_budget(SEARCH_BUDGET)
        if not solver.solve_limited(expect_interrupt=True):  # which releases the GIL
            return None
        return np.asarray((np.isin(has, solver.get_model()) & allowed).argmax(axis=1))
