"""Tables that tempt a clusterer to divide by zero."""

import numpy as np

import linklab

_IRIS = linklab.load_dataset("iris").X

AWKWARD = {
    "duplicate columns": _IRIS[::10, [0, 0, 2, 2]],
    "duplicate rows": np.repeat(_IRIS[::50], 4, axis=0),
    "wide": np.random.default_rng(0).normal(size=(8, 300)),
    "mixed units": _IRIS[::10] * [1e-9, 1, 1e9, 0],
    "one column": _IRIS[::10, :1],
}
