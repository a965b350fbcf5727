"""Kernels for pairs that may be broken at a price, summed over the closure without listing it.

Rows are the linked rows only, sorted by must-link group: group g owns rows starts[g] up to
starts[g + 1], and cannot-links part it from foes[foe_starts[g]:foe_starts[g + 1]].

PCKMeans and MPCKMeans share one energy. With f(i, j) the squared distance between rows i and j
of Z[h] (of Z[0] if there is only one), and sums over the pairs that share a cluster h:

    Σ_i costs[i, label_i] − Σ_must (reward + f) + Σ_cannot (price[h] − f)

A *cell* is the rows of one group in one cluster. Its size, sum and sum of squares give the total
f from any row to all of it. A group has at most as many cells as rows, so cell tables are indexed
like rows; an unused cell has size 0.
"""

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.cluster.kernels import inlined, kernel

MAX_SWEEPS = 100


@inlined
def _add_row(Z: Floats, i: int, h: int, sign: float, moments: Floats, slot: int) -> None:
    """A row of moments is (size, Σ‖z‖², Σz…)."""
    metric = min(h, Z.shape[0] - 1)
    moments[slot, 0] += sign
    for j in range(Z.shape[2]):
        moments[slot, 1] += sign * Z[metric, i, j] ** 2
        moments[slot, 2 + j] += sign * Z[metric, i, j]


@inlined
def _spread(Z: Floats, i: int, h: int, moments: Floats) -> float:
    """Σ f(i, j) over the rows j summed in moments[h]."""
    metric = min(h, Z.shape[0] - 1)
    total: float = moments[h, 1]
    for j in range(Z.shape[2]):
        total += Z[metric, i, j] * (moments[h, 0] * Z[metric, i, j] - 2 * moments[h, 2 + j])
    return total


@kernel
def iterate_modes(
    costs: Floats,
    Z: Floats,
    reward: float,
    price: Floats,
    starts: Ints,
    foe_starts: Ints,
    foes: Ints,
    sweeps: int,
    labels: Ints,
    cells: Floats,
    cell_clusters: Ints,
    work: Floats,
) -> float:
    """Lower the energy by moving single rows and whole groups until none moves; return it.

    `work` is (3, k, 2 + d) and `cells` is (rows, 2 + d). With `sweeps` 0, only the energy is found.
    """
    k, width = costs.shape[1], cells.shape[1]
    own, parted, whole = work[0], work[1], work[2]
    flat_work = work.reshape(work.size)
    energy, moved = 0.0, True
    # The first pass only fills the cells and the last only adds up the energy.
    for sweep in range(sweeps + 2):
        last = sweep == sweeps + 1 or not moved
        may_move, moved = sweep > 0 and not last, sweep == 0
        for g in range(len(starts) - 1):
            first, stop = starts[g], starts[g + 1]
            for j in range(len(flat_work)):
                flat_work[j] = 0.0
            for i in range(first, stop):
                _add_row(Z, i, labels[i], 1.0, own, labels[i])
            for edge in range(foe_starts[g], foe_starts[g + 1] if sweep else foe_starts[g]):
                for cell in range(starts[foes[edge]], starts[foes[edge] + 1]):
                    if cells[cell, 0] == 0:
                        break
                    for j in range(width):
                        parted[cell_clusters[cell], j] += cells[cell, j]

            if may_move:
                for i in range(first, stop):
                    _add_row(Z, i, labels[i], -1.0, own, labels[i])
                    best, lowest, present = 0, np.inf, 0.0
                    for h in range(k):
                        cost = costs[i, h] + price[h] * parted[h, 0] - _spread(Z, i, h, parted)
                        cost -= reward * own[h, 0] + _spread(Z, i, h, own)
                        if cost < lowest:
                            best, lowest = h, cost
                        if h == labels[i]:
                            present = cost
                    if lowest < present - 1e-12 * abs(present):
                        labels[i], moved = best, True
                    _add_row(Z, i, labels[i], 1.0, own, labels[i])

            present = 0.0
            for i in range(first, stop if last or stop - first > 1 else first):
                h = labels[i]
                friction = price[h] * parted[h, 0] - _spread(Z, i, h, parted)
                pull = reward * (own[h, 0] - 1) + _spread(Z, i, h, own)
                present += costs[i, h] + friction - pull / 2
                if last:  # each cannot-link is met from both of its ends
                    energy += costs[i, h] + (friction - pull) / 2

            # A tight group never leaves a cluster one row at a time, so offer the whole move.
            if may_move and stop - first > 1:
                best, lowest = -1, present - 1e-12 * abs(present)
                for h in range(k):
                    cost = 0.0
                    for i in range(first, stop):
                        cost += costs[i, h] + price[h] * parted[h, 0] - _spread(Z, i, h, parted)
                        cost -= reward * whole[h, 0] + _spread(Z, i, h, whole)
                        _add_row(Z, i, h, 1.0, whole, h)
                    if cost < lowest and own[h, 0] < stop - first:
                        best, lowest = h, cost
                if best >= 0:
                    moved = True
                    for i in range(first, stop):
                        labels[i] = best
                    for h in range(k):
                        for j in range(width):
                            own[h, j] = whole[h, j] if h == best else 0.0

            cell = first
            for h in range(k):
                if own[h, 0] > 0:
                    cell_clusters[cell] = h
                    for j in range(width):
                        cells[cell, j] = own[h, j]
                    cell += 1
            if cell < stop:
                cells[cell, 0] = 0.0
        if last:
            break
    return energy


@kernel
def add_broken_pulls(
    X: Floats,
    labels: Ints,
    h: int,
    starts: Ints,
    foe_starts: Ints,
    foes: Ints,
    inside: Floats,
    out: Floats,
) -> float:
    """Add L·X to `out`, and return the number of cannot-links broken inside cluster h.

    L is the graph Laplacian for which XᵀLX = ½ Σ δδᵀ over broken must-links with one end in h,
    less Σ δδᵀ over broken cannot-links in h, where δ = xi − xj. `inside` is (groups + 2, d + 1).
    """
    n_groups, d = len(starts) - 1, X.shape[1]
    outside, parted = n_groups, n_groups + 1
    for g in range(n_groups):
        for j in range(d + 1):
            inside[g, j] = 0.0
        for i in range(starts[g], starts[g + 1]):
            if labels[i] == h:
                inside[g, d] += 1
                for j in range(d):
                    inside[g, j] += X[i, j]
    n_broken = 0.0
    for g in range(n_groups):
        if inside[g, d] == 0:
            continue
        for j in range(d + 1):
            inside[outside, j] = inside[parted, j] = 0.0
        for i in range(starts[g], starts[g + 1]):
            if labels[i] != h:
                inside[outside, d] += 1
                for j in range(d):
                    inside[outside, j] += X[i, j]
                    out[i, j] += (inside[g, d] * X[i, j] - inside[g, j]) / 2
        for edge in range(foe_starts[g], foe_starts[g + 1]):
            for j in range(d + 1):
                inside[parted, j] += inside[foes[edge], j]
        n_broken += inside[g, d] * inside[parted, d] / 2
        for i in range(starts[g], starts[g + 1]):
            if labels[i] == h:
                for j in range(d):
                    out[i, j] += (inside[outside, d] * X[i, j] - inside[outside, j]) / 2
                    out[i, j] -= inside[parted, d] * X[i, j] - inside[parted, j]
    return n_broken
