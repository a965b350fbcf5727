"""The frame shared by the transformers."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from linklab.arrays import Floats, Ints
from linklab.estimators.base import Estimator, centred
from linklab.estimators.offers import LearnsSpace
from linklab.pairs.checks import PairsLike
from linklab.pairs.pairset import PairSet


class MetricTransformer(LearnsSpace, OneToOneFeatureMixin, TransformerMixin, Estimator):  # type: ignore[misc]
    """Rescales X so that Euclidean distance there is the learned distance."""

    def _fit(self, X: Floats, must_link: PairsLike, cannot_link: PairsLike) -> None:
        factor = self._learn(centred(X)[0], PairSet(len(X), must_link, cannot_link), self.notes_)
        if factor.ndim == 2:
            # Turning back to the columns makes the map A^½, without ever holding a d × d matrix.
            left, _, right = np.linalg.svd(factor, full_matrices=False)
            self._turn = (left @ right).T
        self._factor = factor

    def transform(self, X: ArrayLike) -> Floats:
        return self.learned_space(self._validated(X, fitting=False))

    def _learn(self, X: Floats, pairs: PairSet, notes: list[str]) -> Floats:
        """F with A = F·Fᵀ: the diagonal (d,), or (d, rank)."""
        raise NotImplementedError

    def learned_space(self, X: Floats) -> Floats:
        return X * self._factor if self._factor.ndim == 1 else X @ self._factor @ self._turn

    def column_weights(self) -> Floats:
        return np.asarray(np.linalg.norm(self._factor.reshape(len(self._factor), -1), axis=1))

    def _metric(self, *, diagonal: bool) -> Floats:
        check_is_fitted(self)
        if self._factor.ndim == 2:
            return self._factor @ self._factor.T
        return self._factor**2 if diagonal else np.diag(self._factor**2)


def differences(X: Floats, pairs: Ints) -> Floats:
    return np.asarray(X[pairs[:, 0]] - X[pairs[:, 1]])
