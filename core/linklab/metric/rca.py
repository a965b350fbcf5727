"""Relevant Component Analysis (Bar-Hillel, Hertz, Shental and Weinshall, 2003)."""

import numpy as np

from linklab.arrays import Floats, cluster_means, varying_columns
from linklab.guidance.pairset import PairSet
from linklab.metric.base import MetricTransformer, differences
from linklab.metric.scatter import low_rank_whitener, whitener


class RCA(MetricTransformer):
    """Whitens X by the covariance inside must-link groups. Cannot-links play no part.

    Attributes
    ----------
    metric_ : ndarray of shape (d, d)
        The inverse of that covariance; the identity if there are no must-links.
    notes_ : list of str
    """

    @property
    def metric_(self) -> Floats:
        return self._metric(diagonal=False)

    def _learn(self, X: Floats, pairs: PairSet, notes: list[str]) -> Floats:
        if not differences(X, pairs.must_link)[:, varying_columns(X)].any():
            if len(pairs):
                notes.append(
                    "RCA needs a must-link between rows that differ, so nothing was learned."
                )
            return np.ones(X.shape[1])
        rows = np.unique(pairs.must_link)
        groups = np.unique(pairs.groups[rows], return_inverse=True)[1]
        residuals = X[rows] - cluster_means(X[rows], groups)[groups]
        residuals /= np.sqrt(len(rows))
        factor = low_rank_whitener(X, residuals, notes)
        return whitener(X, residuals, notes) if factor is None else factor
