"""Refusing pairs that cross-validation has parted from their rows.

This is the one place that leans on scikit-learn's internals, because its public interface shows an
estimator no sign of a fold. `fit` gets a plain array, and pairs pass through unsliced since they are not one
to a row. Metadata routing slices no more than that, tags can forbid only all searches or none, and a clone
is not told why it was made. A frame's index has holes in a fold, but so it has after `dropna()`.
"""

import inspect

import numpy as np

from linklab.errors import InputError

_GUIDANCE = ("must_link", "cannot_link", "groups")


def check_rows_keep_their_numbers() -> None:
    """A fold renumbers the rows, while the pairs that were given to the search pass through unchanged.

    The fold is read from the caller's stack frame. If a later release renames those variables, nothing is
    refused, and a test fails.
    """
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name not in ("_fit_and_score", "_fit_and_predict"):
        frame = frame.f_back
    if frame is None or not {"train", "test", "fit_params"} <= frame.f_locals.keys():
        return
    train, test, given = (frame.f_locals[name] for name in ("train", "test", "fit_params"))
    guidance = (value for name, value in (given or {}).items() if name.split("__")[-1] in _GUIDANCE)
    if not any(value is not None and len(value) for value in guidance):
        return
    rows = np.arange(max(np.max(train), np.max(test, initial=0)) + 1)
    if not np.array_equal(train, rows):
        raise InputError(
            "Cross-validation fits on some of the rows and renumbers them, so the pairs would name "
            "other rows. Keep all rows with cv=[(rows, rows)], where rows = numpy.arange(len(X)), "
            "and score on pairs that you held out."
        )
