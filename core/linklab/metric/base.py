"""The frame shared by the transformers."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from linklab.arrays import Floats, Ints
from linklab.estimators.base import Estimator, centred
from linklab.estimators.offers import LearnsSpace
from linklab.guidance.checks import PairsLike
from linklab.guidance.pairset import PairSet
from linklab.metric.scatter import is_positive_definite


class MetricTransformer(LearnsSpace, OneToOneFeatureMixin, TransformerMixin, Estimator):  # type: ignore[misc]
    """Rescales X so that Euclidean distance there is the learned distance."""

    def _fit(self, X: Floats, must_link: PairsLike, cannot_link: PairsLike) -> None:
        factor = self._learn(centred(X)[0], PairSet(len(X), must_link, cannot_link), self.notes_)
        self._turn: Floats | None = None
        if factor.ndim == 2 and not _is_own_root(factor):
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
        if self._factor.ndim == 1:
            return X * self._factor
        return X @ self._factor if self._turn is None else X @ self._factor @ self._turn

    def column_weights(self) -> Floats:
        return np.asarray(np.linalg.norm(self._factor.reshape(len(self._factor), -1), axis=1))

    def _metric(self, *, diagonal: bool) -> Floats:
        check_is_fitted(self)
        if self._factor.ndim == 2:
            return self._factor @ self._factor.T
        return self._factor**2 if diagonal else np.diag(self._factor**2)


def _is_own_root(factor: Floats) -> bool:
    """Whether F is A^½ already, as RCA's is for columns of equal spread."""
    if factor.shape[0] != factor.shape[1]:
        return False
    is_symmetric = np.abs(factor - factor.T).max() <= 1e-12 * np.abs(factor.diagonal()).min()
    return bool(is_symmetric) and is_positive_definite(factor)


def differences(X: Floats, pairs: Ints) -> Floats:
    return np.asarray(X[pairs[:, 0]] - X[pairs[:, 1]])
