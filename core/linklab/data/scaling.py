"""Putting columns on comparable scales."""

import numpy as np

from linklab.arrays import Bools, Floats, varying_columns
from linklab.metric.preferences import Attributes

SCALINGS = {
    "none": "As they are",
    "standard": "Equal spread (z-scores)",
    "range": "From 0 to 1",
}


def scaled(X: Floats, scaling: str, attributes: Attributes, is_level: Bools) -> Floats:
    """The levels of a category are scaled together, so that it weighs as one column."""
    if scaling == "none":
        return X
    if scaling == "standard":
        origin, unit = (
            X.mean(axis=0),
            np.sqrt(attributes.total(X.var(axis=0)))[attributes.of_column],
        )
    else:
        origin, unit = X.min(axis=0), np.where(is_level, 1, np.ptp(X, axis=0))
    result: Floats = X - origin
    result /= np.where(varying_columns(X), unit, np.inf)
    return result
