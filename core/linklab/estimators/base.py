"""What LinkLab's scikit-learn estimators have in common."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from linklab.arrays import SMALLEST_SPREAD, Floats, check_kind, check_values
from linklab.errors import InputError, InputTypeError
from linklab.estimators.fitting import Fitting
from linklab.guidance.checks import PairsLike, check_positions
from linklab.guidance.group_pairs import GroupsLike, with_groups


class Estimator(Fitting, BaseEstimator):  # type: ignore[misc]
    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        *,
        must_link: PairsLike = None,
        cannot_link: PairsLike = None,
        groups: GroupsLike = None,
    ) -> Self:
        """Fit to X. Pairs are (m, 2) row positions from 0; `y` is ignored.

        `groups` maps names to example rows: those of one group are must-linked, and those of different
        groups cannot-linked. If this fails, the estimator is left as it was.
        """
        check_positions(X, must_link, cannot_link, groups)
        with self._fitting(X, y) as matrix:
            if groups is not None:
                must_link, cannot_link = with_groups(must_link, cannot_link, groups, len(matrix))
            self._fit(matrix, must_link, cannot_link)
        return self

    def _fit(self, X: Floats, must_link: PairsLike, cannot_link: PairsLike) -> None:
        raise NotImplementedError

    def _validated(self, X: ArrayLike, *, fitting: bool) -> Floats:
        if not fitting:
            check_is_fitted(self)
        # scikit-learn's conversion costs as much as a small fit, so skip it for a ready array.
        ready = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0
        if ready and fitting:
            matrix: Any = X
            self.__dict__.pop("feature_names_in_", None)
            self.n_features_in_ = matrix.shape[1]
        else:
            check_kind(X)
            try:
                matrix = validate_data(
                    self, X, reset=fitting, dtype=np.float64, ensure_all_finite=False
                )
            except TypeError as error:
                raise InputTypeError(f"X must be a table of numbers ({error}).") from error
        check_values(matrix, getattr(self, "feature_names_in_", None))
        return np.asarray(matrix)


def centred(X: Floats) -> tuple[Floats, Floats]:
    """A C-ordered copy of X around its mean, so that a large offset costs no precision."""
    # Via the first row, because the mean of a large constant column is not exactly that constant.
    result = np.subtract(X, X[0], order="C")
    mean = np.einsum("ij->j", result) / len(X)
    result -= mean
    if 0 < max(result.max(), -result.min()) < SMALLEST_SPREAD:
        raise InputError(
            "The rows of X differ by amounts too small to square. Rescale the columns."
        )
    return result, X[0] + mean
