"""Putting columns on comparable scales."""

import numpy as np

from linklab.arrays import Floats, varying_columns

SCALINGS = {
    "none": "As they are",
    "standard": "Equal spread (z-scores)",
    "range": "From 0 to 1",
}


def scaled(X: Floats, scaling: str) -> Floats:
    if scaling == "none":
        return X
    if scaling == "standard":
        origin, unit = X.mean(axis=0), X.std(axis=0)
    else:
        origin, unit = X.min(axis=0), np.ptp(X, axis=0)
    return np.asarray((X - origin) / np.where(varying_columns(X), unit, np.inf))
