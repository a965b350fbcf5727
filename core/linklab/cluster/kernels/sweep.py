"""The assignment step of the authors' protocol. Rows and groups are laid out as in soft.py."""

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.cluster.kernels import inlined, kernel


@inlined
def _squared_gap(Z: Floats, i: int, j: int) -> float:
    total = 0.0
    for column in range(Z.shape[1]):
        total += (Z[i, column] - Z[j, column]) ** 2
    return total


@kernel
def sweep(
    costs: Floats,
    Z: Floats,
    price: float,
    order: Ints,
    group_of: Ints,
    starts: Ints,
    foe_starts: Ints,
    foes: Ints,
    labels: Ints,
) -> None:
    """Give each row, in `order`, its cheapest cluster against the others' latest `labels` (−1: none).

    With f the squared distance in Z, a broken must-link costs f and a broken cannot-link price − f.
    `costs` is overwritten. The work grows with the size of the closure.
    """
    for i in order:
        g = group_of[i]
        for j in range(starts[g], starts[g + 1]):
            if j != i and labels[j] >= 0:
                # Sparing the partner's cluster is the same as charging all the others.
                costs[i, labels[j]] -= _squared_gap(Z, i, j)
        for edge in range(foe_starts[g], foe_starts[g + 1]):
            for j in range(starts[foes[edge]], starts[foes[edge] + 1]):
                if labels[j] >= 0:
                    costs[i, labels[j]] += price - _squared_gap(Z, i, j)
        least = np.inf
        for h in range(costs.shape[1]):
            if costs[i, h] < least:
                least, labels[i] = costs[i, h], h
