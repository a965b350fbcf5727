"""Kernels that give each must-link group a cluster so that no cannot-link is broken.

This is graph colouring at least cost: costs[g, h] is the cost of colour h for group g, whose
neighbours are foes[foe_starts[g]:foe_starts[g + 1]]. Trees hanging off the graph are folded into
their roots, which is exact. What remains is the *core*, taken one connected *part* at a time.
"""

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.cluster.kernels import kernel

# Parts of up to this many groups are searched exhaustively, for at most this many steps.
EXACT_PART = 24
EXACT_STEPS = 50_000
BREAKOUT_SWEEPS = 200
# As plain literals, these would each compile another version of the kernel that they are passed to.
NONE = np.int64(-1)
FIRST = np.int64(0)


@kernel
def peel(foe_starts: Ints, foes: Ints, order: Ints, parents: Ints, parts: Ints) -> tuple[int, int]:
    """Order the groups: leaves before their parents, then each part of the core breadth first.

    parents[g] is a peeled group's remaining neighbour (−1 for a root), or the group from which a
    core group was reached. Part p is order[parts[p]:parts[p + 1]]. Returns (peeled, parts).
    """
    n = len(order)
    degree = np.empty(n, np.int64)
    count = 0
    for g in range(n):
        parents[g] = -2
        degree[g] = foe_starts[g + 1] - foe_starts[g]
        if degree[g] <= 1:
            order[count] = g
            count += 1
    done = 0
    while done < count:
        g = order[done]
        parents[g] = -1
        done += 1
        for edge in range(foe_starts[g], foe_starts[g + 1]):
            foe = foes[edge]
            if parents[foe] == -2:
                parents[g] = foe
                degree[foe] -= 1
                if degree[foe] == 1:
                    order[count] = foe
                    count += 1
    n_peeled, n_parts = count, 0
    for root in range(n):
        if parents[root] != -2:
            continue
        parts[n_parts], order[count], parents[root] = count, root, -1
        n_parts += 1
        count += 1
        while done < count:
            g = order[done]
            done += 1
            for edge in range(foe_starts[g], foe_starts[g + 1]):
                if parents[foes[edge]] == -2:
                    parents[foes[edge]], order[count] = g, foes[edge]
                    count += 1
    parts[n_parts] = count
    return n_peeled, n_parts


@kernel
def _cheapest(costs: Floats, g: int | np.int64, barred: int | np.int64) -> int:
    best = -1
    for h in range(costs.shape[1]):
        if h != barred and (best < 0 or costs[g, h] < costs[g, best]):
            best = h
    return best


@kernel
def fold_trees(costs: Floats, peeled: Ints, parents: Ints) -> None:
    """Charge each parent what its subtree loses when the parent takes its favourite colour."""
    for g in peeled:
        if parents[g] >= 0:
            favourite = _cheapest(costs, g, NONE)
            second = _cheapest(costs, g, favourite)
            costs[parents[g], favourite] += costs[g, second] - costs[g, favourite]


@kernel
def unfold_trees(costs: Floats, peeled: Ints, parents: Ints, colours: Ints) -> None:
    for position in range(len(peeled) - 1, -1, -1):
        g = peeled[position]
        colours[g] = _cheapest(costs, g, colours[parents[g]] if parents[g] >= 0 else NONE)


@kernel
def _break_out(
    costs: Floats, part: Ints, foe_starts: Ints, foes: Ints, trial: Ints, tolls: Floats
) -> int:
    """From the cheapest colours, raise a toll on each broken link until one end gives way.

    Returns the number of sweeps that it took, or −1 if links are still broken.
    """
    k = costs.shape[1]
    step = 0.0
    for g in part:
        trial[g] = _cheapest(costs, g, NONE)
        step += costs[g, _cheapest(costs, g, trial[g])] - costs[g, trial[g]]
        for edge in range(foe_starts[g], foe_starts[g + 1]):
            tolls[edge] = 0.0
    step = step / (16 * len(part)) if step > 0 else 1.0
    tolled = np.empty((1, k))
    for sweep in range(BREAKOUT_SWEEPS):
        broken = False
        for g in part:
            for edge in range(foe_starts[g], foe_starts[g + 1]):
                if trial[foes[edge]] == trial[g]:
                    tolls[edge] += step + tolls[edge] / 2
                    broken = True
        if not broken:
            return sweep
        for g in part:
            for h in range(k):
                tolled[0, h] = costs[g, h]
            for edge in range(foe_starts[g], foe_starts[g + 1]):
                if trial[foes[edge]] >= 0:
                    tolled[0, trial[foes[edge]]] += tolls[edge]
            trial[g] = _cheapest(tolled, FIRST, NONE)
    return -1


@kernel
def _swap_chains(
    costs: Floats, part: Ints, foe_starts: Ints, foes: Ints, colours: Ints, seen: Ints, chain: Ints
) -> float:
    """Swap two colours along any connected run of them (a Kempe chain) while that pays.

    A swap never breaks a link. With two colours the whole part is one chain, so this is exact.
    Returns the cost of the part.
    """
    k = costs.shape[1]
    improved = True
    while improved:
        improved = False
        for a in range(k):
            for b in range(a):
                for g in part:
                    seen[g] = 0
                for root in part:
                    if seen[root] or (colours[root] != a and colours[root] != b):
                        continue
                    chain[0], seen[root] = root, 1
                    done, size, before, after = 0, 1, 0.0, 0.0
                    while done < size:
                        g = chain[done]
                        done += 1
                        before += costs[g, colours[g]]
                        after += costs[g, a + b - colours[g]]
                        for edge in range(foe_starts[g], foe_starts[g + 1]):
                            foe = foes[edge]
                            if colours[foe] == a + b - colours[g] and not seen[foe]:
                                chain[size], seen[foe] = foe, 1
                                size += 1
                    if after < before * (1 - 1e-12):
                        improved = True
                        for position in range(size):
                            colours[chain[position]] = a + b - colours[chain[position]]
    total = 0.0
    for g in part:
        total += costs[g, colours[g]]
    return total


@kernel
def _search(
    costs: Floats,
    part: Ints,
    foe_starts: Ints,
    foes: Ints,
    total: float,
    colours: Ints,
    trial: Ints,
) -> None:
    """Branch and bound: replace `colours`, which cost `total`, by anything cheaper."""
    size, k = len(part), costs.shape[1]
    # excess[depth]: what the groups before `depth` cost above their cheapest colours.
    excess, floor = np.empty(size + 1), np.empty(size)
    excess[0] = 0.0
    for depth in range(size):
        g = part[depth]
        trial[g] = -1
        floor[depth] = costs[g, _cheapest(costs, g, trial[g])]
        total -= floor[depth]
    depth = 0
    for _ in range(EXACT_STEPS):
        g = part[depth]
        trial[g] += 1
        if trial[g] == k:
            trial[g] = -1
            depth -= 1
            if depth < 0:
                return
            continue
        excess[depth + 1] = excess[depth] + costs[g, trial[g]] - floor[depth]
        allowed = excess[depth + 1] < total * (1 - 1e-9)
        for edge in range(foe_starts[g], foe_starts[g + 1] if allowed else 0):
            allowed = allowed and trial[foes[edge]] != trial[g]
        if allowed and depth + 1 < size:
            depth += 1
        elif allowed:
            total = excess[size]
            for member in part:
                colours[member] = trial[member]


@kernel
def colour_core(
    costs: Floats,
    order: Ints,
    parts: Ints,
    foe_starts: Ints,
    foes: Ints,
    colours: Ints,
    work: Ints,
    tolls: Floats,
) -> int:
    """Improve the valid `colours` of each part, or find some where they are −1.

    Peeled groups must be −1, as must all of `work`, which is (3, groups). Returns the first part
    for which nothing valid was found, or −1.
    """
    trial, seen, chain = work[0], work[1], work[2]
    for p in range(len(parts) - 1):
        part = order[parts[p] : parts[p + 1]]
        total, sweeps = np.inf, -1
        if colours[part[0]] >= 0:
            total = _swap_chains(costs, part, foe_starts, foes, colours, seen, chain)
        if costs.shape[1] > 2:
            sweeps = _break_out(costs, part, foe_starts, foes, trial, tolls)
        if sweeps >= 0:
            trial_total = _swap_chains(costs, part, foe_starts, foes, trial, seen, chain)
            if trial_total < total * (1 - 1e-12):
                total = trial_total
                for g in part:
                    colours[g] = trial[g]
        if total == np.inf:
            return p
        if costs.shape[1] > 2 and sweeps != 0 and len(part) <= EXACT_PART:
            _search(costs, part, foe_starts, foes, total, colours, trial)
    return -1


@kernel
def colour_greedily(costs: Floats, foe_starts: Ints, foes: Ints, colours: Ints) -> int:
    """Wagstaff et al.: each group in turn takes its cheapest free colour.

    Returns the first group that has none, or −1. `costs` is overwritten.
    """
    for g in range(len(colours)):
        for edge in range(foe_starts[g], foe_starts[g + 1]):
            if foes[edge] < g:
                costs[g, colours[foes[edge]]] = np.inf
        colours[g] = _cheapest(costs, g, NONE)
        if costs[g, colours[g]] == np.inf:
            return g
    return -1
