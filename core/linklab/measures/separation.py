"""How far clusters stand apart."""

import numpy as np

from linklab.arrays import Bools, Floats, Ints, cluster_means, safe_ratio, varying_columns


def between_and_total(
    X: Floats, labels: Ints, is_gap: Bools | None = None
) -> tuple[Floats, Floats]:
    """Each column's sum of squares between the clusters, and in all. Both are 0 if it is constant."""
    if is_gap is not None and is_gap.any():
        return _of_real_values(X, labels, ~is_gap)
    deviations = (X - X.mean(axis=0)) * varying_columns(X)
    between = np.bincount(labels) @ cluster_means(deviations, labels) ** 2
    return between, (deviations**2).sum(axis=0)


def _of_real_values(X: Floats, labels: Ints, is_real: Bools) -> tuple[Floats, Floats]:
    """A filled value goes with the rest of its row, and would make any column look telling."""
    means = safe_ratio(X.sum(axis=0, where=is_real), is_real.sum(axis=0).astype(np.float64))
    deviations = np.where(is_real, X - means, 0) * varying_columns(np.where(is_real, X, means))
    real_shares = cluster_means(is_real.astype(np.float64), labels)
    squares = safe_ratio(cluster_means(deviations, labels) ** 2, real_shares)
    return np.bincount(labels) @ squares, (deviations**2).sum(axis=0)


def explained_shares(X: Floats, labels: Ints) -> Floats:
    """η²: the share of each column's variance that lies between the clusters."""
    return safe_ratio(*between_and_total(X, labels))
