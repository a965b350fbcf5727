"""Preferences made from true labels, as in section 4.1 of the attribute preferences paper."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import as_codes, as_matrix, check_count, varying_columns
from linklab.errors import InputError
from linklab.measures.separation import explained_shares

# The paper's stand-in for a distortion of 0.
TINY_DISTORTION = 1e-4


def simulate_preferences(
    X: ArrayLike, labels: ArrayLike, n: int | None = None, *, disjoint: bool = False
) -> list[tuple[int, int, float]]:
    """The `n` (default ⌊d/4⌋) preferences with the largest margins, as (more, less, margin).

    Each sets a column from the tighter half, within the classes, over one from the looser half.
    With `disjoint`, no column appears twice. Constant columns are left out, also from d.
    These use the true labels: say so in any comparison with a method that does not.
    """
    matrix, codes = as_matrix(X), as_codes(labels)
    if len(codes) != len(matrix):
        raise InputError(f"labels has {len(codes)} rows, but X has {len(matrix)}.")
    columns = np.flatnonzero(varying_columns(matrix))
    n = len(columns) // 4 if n is None else n
    check_count("n", n, least=0)
    if len(columns) < 2:
        return []
    distortion = len(matrix) * (1 - explained_shares(matrix[:, columns], codes))  # Θ
    distortion = np.maximum(distortion, TINY_DISTORTION)
    inverse = (distortion.sum() - distortion) / distortion  # Γ
    weights = inverse / inverse.sum()
    ranked, half = np.argsort(-weights, kind="stable"), len(columns) // 2
    high, low = ranked[:half], ranked[::-1][:half]
    pairs = zip(high, low, strict=True) if disjoint else product(high[:n], low[:n])
    made = [(int(columns[s]), int(columns[t]), float(weights[s] - weights[t])) for s, t in pairs]
    return sorted(made, key=lambda preference: -preference[2])[:n]
