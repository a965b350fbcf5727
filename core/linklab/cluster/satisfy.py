"""The complete search, for the rare part of a cannot-link graph that local search cannot colour.

A SAT solver either finds valid colours or proves that there are none, and says which groups the
proof needed.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from linklab.arrays import Floats, Ints, cheapest
from linklab.cluster.links import Links
from linklab.errors import InfeasibleError

# Trimming a proof is a courtesy, so it gets little time: this many groups, this many dead ends each.
TRIM_GROUPS = 200
TRIM_BUDGET = 1000
CLIQUE_STARTS = 200
# The solver settles a part of this many groups sooner than guessing would.
SMALL_PART = 40


def find_colouring(
    links: Links, part: Ints, costs: Floats, budget: int, guess: Callable[[Ints, int], Ints | None]
) -> Ints:
    """Valid colours for the groups in `part`, or InfeasibleError. `guess` gets a try first."""
    from pysat.solvers import Solver
    from scipy.optimize import linear_sum_assignment

    n, k = costs.shape
    place = {group: i for i, group in enumerate(part.tolist())}
    foes = [{place[foe] for foe in links.foes_of(g).tolist() if foe in place} for g in place]
    clique = _large_clique(foes)
    if len(clique) > k:
        raise impossible(links, part[clique[: k + 1]].tolist(), k)
    if n > SMALL_PART and (guessed := guess(part, k)) is not None:
        return guessed

    has = np.arange(1, n * k + 1).reshape(n, k)  # has[i, h]: group i may take colour h
    counts = (n * k + 1 + np.arange(n)).tolist()  # counts[i]: group i needs a colour at all
    with Solver(name="glucose42") as solver:
        colours = has.tolist()
        for i in range(n):
            solver.add_clause([-counts[i], *colours[i]])
            for foe in foes[i]:
                if foe < i:
                    for mine, theirs in zip(colours[i], colours[foe], strict=True):
                        solver.add_clause([-mine, -theirs])
        # Colours are interchangeable, so fixing a clique's loses no solution and spares k! proofs.
        for i, h in zip(clique, linear_sum_assignment(costs[clique])[1], strict=True):
            solver.add_clause([colours[i][h]])
        solver.set_phases(
            np.where(costs == costs.min(1, keepdims=True), has, -has).ravel().tolist()
        )

        solved = _solve(solver, counts, budget)
        if solved:
            allowed = np.array(solver.get_model()[: n * k]).reshape(n, k) > 0
            return cheapest(np.where(allowed, costs, np.inf))
        if solved is None:
            raise InfeasibleError(
                _rows_between(links, part.tolist()),
                k,
                gave_up=f"The search used up its budget of {budget:,} dead ends. "
                "Raise search_budget or n_clusters, or use PCKMeans.",
            )
        needed = {literal - counts[0] for literal in _trimmed_core(solver)}
    needed |= {i for i in clique if foes[i] & needed}
    raise impossible(links, part[sorted(needed)].tolist(), k)


def impossible(links: Links, groups: list[int], k: int) -> InfeasibleError:
    return InfeasibleError(_rows_between(links, groups), k)


def _rows_between(links: Links, groups: list[int]) -> list[int]:
    """The ends of the user's cannot-links among these groups, one link for each two groups."""
    cannot = links.pairs.cannot_link
    ends = np.sort(links.pairs.groups[cannot], axis=1)
    among = np.isin(ends, links.rows[links.starts[groups]]).all(axis=1)
    first = np.unique(ends[among], axis=0, return_index=True)[1]
    return [int(row) for row in np.unique(cannot[among][first])]


def _solve(solver: Any, assumptions: Iterable[int], budget: int) -> bool | None:
    solver.conf_budget(budget)
    # expect_interrupt makes the solver release the GIL.
    result: bool | None = solver.solve_limited(list(assumptions), expect_interrupt=True)
    return result


def _trimmed_core(solver: Any) -> set[int]:
    core = set(solver.get_core())
    for literal in sorted(core)[:TRIM_GROUPS]:
        if literal in core and _solve(solver, sorted(core - {literal}), TRIM_BUDGET) is False:
            core = set(solver.get_core())
    return core


def _large_clique(foes: list[set[int]]) -> list[int]:
    """Groups that are all parted from each other, grown greedily from the busiest ones."""
    best: list[int] = []
    for start in sorted(range(len(foes)), key=lambda i: -len(foes[i]))[:CLIQUE_STARTS]:
        clique, candidates = [start], foes[start]
        while candidates:
            clique.append(max(sorted(candidates), key=lambda i: len(foes[i] & candidates)))
            candidates = candidates & foes[clique[-1]]
        best = max(best, clique, key=len)
    return best
