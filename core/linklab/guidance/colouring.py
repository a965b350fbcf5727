"""Choosing clusters for sets of rows, so that the sets which cannot-links part get different ones."""

from collections import deque

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.guidance.pairset import must_link_groups

# The dead ends after which the complete search gives up.
SEARCH_BUDGET = 20_000


def coloured(costs: Floats, parted: Ints, may_add: Bools) -> Ints:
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
