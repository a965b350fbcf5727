"""How far clusters stand apart."""

import numpy as np

from linklab.arrays import Floats, Ints, cluster_means, safe_ratio, varying_columns


def between_and_total(X: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """Each column's sum of squares between the clusters, and in all. Both are 0 if it is constant."""
    deviations = (X - X.mean(axis=0)) * varying_columns(X)
    between = np.bincount(labels) @ cluster_means(deviations, labels) ** 2
    return between, (deviations**2).sum(axis=0)


def explained_shares(X: Floats, labels: Ints) -> Floats:
    """η²: the share of each column's variance that lies between the clusters."""
    return safe_ratio(*between_and_total(X, labels))
