"""The exact best partition of a few rows."""

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.cluster.kernels import kernel


@kernel
def cheapest_split(cost: Floats, parts: Ints) -> None:
    """Fill `parts` with disjoint non-empty masks that cover all rows at the least total cost."""
    best = np.full((len(parts) + 1, len(cost)), np.inf)
    choice = np.zeros((len(parts) + 1, len(cost)), np.int64)
    best[0, 0] = 0.0
    for used in range(1, len(parts) + 1):
        for rows in range(1, len(cost)):
            part = rows
            while part > rows ^ part:  # the parts that hold the highest row
                total = cost[part] + best[used - 1, rows ^ part]
                if total < best[used, rows]:
                    best[used, rows] = total
                    choice[used, rows] = part
                part = (part - 1) & rows
    rows = len(cost) - 1
    for used in range(len(parts), 0, -1):
        parts[used - 1] = choice[used, rows]
        rows ^= parts[used - 1]
