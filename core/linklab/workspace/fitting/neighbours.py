"""Each row's nearest rows, found within a sample so that the cost stays linear."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.auto.numerics import Features, nearest_of
from linklab.data.maps.projection import drawn_rows

SAMPLE_ROWS = 4000
# Rows × sampled rows.
MOST_COMPARISONS = 400_000_000


class Neighbours(NamedTuple):
    rows: Ints
    squares: Features

    @classmethod
    def of(cls, X: Floats | Features, count: int) -> "Neighbours":
        """No row is its own neighbour."""
        sample = drawn_rows(len(X), min(SAMPLE_ROWS, MOST_COMPARISONS // len(X)))
        points = np.subtract(X, X[sample].mean(axis=0), dtype=np.float32)
        nearest, squares = nearest_of(points, points[sample], count + 1)
        is_own = sample[nearest] == np.arange(len(X))[:, None]
        order = np.argsort(is_own, axis=1, kind="stable")[:, : max(1, nearest.shape[1] - 1)]
        return cls(
            sample[np.take_along_axis(nearest, order, 1)], np.take_along_axis(squares, order, 1)
        )

    def mean_of(self, values: Features) -> Features:
        total = sum(values[column] for column in self.rows.T)
        return np.asarray(total / np.float32(self.rows.shape[1]))
