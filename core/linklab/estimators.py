"""What LinkLab's scikit-learn estimators have in common."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from linklab.arrays import SMALLEST_SPREAD, Floats, check_values


class Estimator(BaseEstimator):  # type: ignore[misc]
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
            matrix = validate_data(
                self, X, reset=fitting, dtype=np.float64, ensure_all_finite=False
            )
        check_values(matrix, getattr(self, "feature_names_in_", None))
        return np.asarray(matrix)


def centred(X: Floats) -> tuple[Floats, Floats]:
    """A C-ordered copy of X around its mean, so that a large offset costs no precision."""
    # Via the first row, because the mean of a large constant column is not exactly that constant.
    result = np.subtract(X, X[0], order="C")
    mean = np.einsum("ij->j", result) / len(X)
    result -= mean
    if 0 < max(result.max(), -result.min()) < SMALLEST_SPREAD:
        raise ValueError(
            "The rows of X differ by amounts too small to square. Rescale the columns."
        )
    return result, X[0] + mean
