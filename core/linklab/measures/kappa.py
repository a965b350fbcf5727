"""Cohen's kappa: how far two coders agree, beyond what their habits would give by chance."""

import math
from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats

Z_95 = 1.959964
# So many rows that agree, and as many that do not, are added for the interval alone.
ADDED_ROWS = 2


class Kappa(NamedTuple):
    """With its 95% interval. All are NaN if the two gave every row one and the same group."""

    kappa: float
    low: float
    high: float


def kappa(counts: Floats) -> Kappa:
    """`counts[i, j]` is how many rows the first coder put in group i, and the second in j.

    The usual interval shrinks to a point when all rows agree, however few they are. Adding rows
    first, as Agresti and Coull do for a share, mends that.
    """
    if counts.sum() == counts.diagonal().max(initial=0):
        return Kappa(math.nan, math.nan, math.nan)
    k, found = len(counts), with_error(counts)[0]
    added = np.where(np.eye(k, dtype=bool), ADDED_ROWS / k, ADDED_ROWS / (k * (k - 1)))
    centre, error = with_error(counts + added)
    low, high = max(centre - Z_95 * error, -1.0), min(centre + Z_95 * error, 1.0)
    return Kappa(found, min(low, found), max(high, found))


def with_error(counts: Floats) -> tuple[float, float]:
    """Kappa, and its large-sample standard error by the delta method."""
    n = counts.sum()
    shares = counts / n
    first, second = shares.sum(axis=1), shares.sum(axis=0)
    chance = first @ second
    value = (counts.trace() / n - chance) / (1 - chance)
    slopes = (np.eye(len(counts)) - (1 - value) * np.add.outer(second, first)) / (1 - chance)
    variance = (shares * (slopes - (shares * slopes).sum()) ** 2).sum() / n
    return float(value), math.sqrt(variance)


def against_the_rest(counts: Floats, group: int) -> Floats:
    """The counts for "this group, or any other"."""
    both = counts[group, group]
    first, second = counts[group].sum() - both, counts[:, group].sum() - both
    return np.array([[both, first], [second, counts.sum() - both - first - second]])
