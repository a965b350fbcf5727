"""What goes round every fit, with scikit-learn or without."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Floats, as_matrix
from linklab.errors import InputError
from linklab.estimators.folds import check_rows_keep_their_numbers


class Fitting:
    @contextmanager
    def _fitting(self, X: ArrayLike, y: object) -> Iterator[Floats]:
        before = self.__dict__.copy()
        try:
            matrix = self._validated(X, fitting=True)
            check_rows_keep_their_numbers()
            shape = np.asarray(y).shape
            if shape[1:] == (2,) and shape[0] != len(matrix):
                raise InputError("Pass pairs by name: fit(X, must_link=..., cannot_link=...).")
            self.notes_: list[str] = []
            yield matrix
        except BaseException:
            self.__dict__ = before
            raise

    def _validated(self, X: ArrayLike, *, fitting: bool) -> Floats:
        return as_matrix(X)
