"""Repairing a nearly valid colouring by tabu search (Hertz and de Werra, 1987)."""

import numpy as np

from linklab.arrays import Ints
from linklab.cluster.kernels import kernel


@kernel
def repair(part: Ints, foe_starts: Ints, foes: Ints, k: int, draws: Ints, colours: Ints) -> bool:
    """Recolour one group a step, for a step per random draw, until no link in `part` is broken.

    Groups outside the part must have colour −1.
    """
    foes_with = np.zeros((len(colours), k), np.int64)
    barred_until = np.zeros((len(colours), k), np.int64)
    for g in part:
        for edge in range(foe_starts[g], foe_starts[g + 1]):
            foes_with[foes[edge], colours[g]] += 1
    for step in range(len(draws)):
        n_broken, least, mover, target = 0, len(foes), -1, -1
        for offset in range(len(part)):
            g = part[(offset + draws[step]) % len(part)]  # a random start breaks ties
            if foes_with[g, colours[g]]:
                n_broken += 1
                for h in range(k):
                    change = foes_with[g, h] - foes_with[g, colours[g]]
                    if h != colours[g] and change < least and barred_until[g, h] <= step:
                        least, mover, target = change, g, h
        if n_broken == 0:
            return True
        if mover >= 0:
            barred_until[mover, colours[mover]] = step + 2 + draws[step] % 11 + n_broken
            for edge in range(foe_starts[mover], foe_starts[mover + 1]):
                foes_with[foes[edge], colours[mover]] -= 1
                foes_with[foes[edge], target] += 1
            colours[mover] = target
    return False
