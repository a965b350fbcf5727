"""Compiled loops over every row of a table. They take float32, and follow cluster/kernels."""

import numpy as np
from numpy.typing import NDArray

from linklab.arrays import Ints
from linklab.auto.basis import Features
from linklab.cluster.kernels import kernel


@kernel
def find_largest(values: Features, columns: Ints, largest: Features) -> None:
    """Fill each row of `columns` with where that row's largest values are, the largest first."""
    last = columns.shape[1] - 1
    for i in range(values.shape[0]):
        for place in range(last + 1):
            largest[place], columns[i, place] = -np.inf, 0
        least = largest[last]
        for j in range(values.shape[1]):
            value = values[i, j]
            if value > least:
                place = last
                while place > 0 and largest[place - 1] < value:
                    largest[place], columns[i, place] = largest[place - 1], columns[i, place - 1]
                    place -= 1
                largest[place], columns[i, place] = value, j
                least = largest[last]


@kernel
def add_from_nodes(
    nearest: NDArray[np.int16], weights: Features, of_nodes: Features, scores: Features
) -> None:
    """Add to each row's scores the weighted mean of its nodes', and make the highest score 0."""
    for i in range(scores.shape[0]):
        for place in range(nearest.shape[1]):
            node, weight = nearest[i, place], weights[i, place]
            for h in range(scores.shape[1]):
                scores[i, h] += weight * of_nodes[node, h]
        highest = scores[i, 0]
        for h in range(scores.shape[1]):
            highest = max(highest, scores[i, h])
        for h in range(scores.shape[1]):
            # The floor keeps the exponentials clear of denormal numbers, which are slow.
            scores[i, h] = max(scores[i, h] - highest, np.float32(-30))
