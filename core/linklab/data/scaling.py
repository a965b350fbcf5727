"""Putting columns on comparable scales."""

from dataclasses import dataclass

import numpy as np

from linklab.arrays import Bools, Floats, varying_columns
from linklab.attributes import Attributes
from linklab.shares import shares_of

SCALINGS = {
    "none": "As they are",
    "standard": "Equal spread (z-scores)",
    "range": "From 0 to 1",
    "blocks": "Equal spread, the embedding as one",
}
# A sum's last bits depend on the order of the rows, so only this many are kept.
BITS = 32


def _rounded(values: Floats) -> Floats:
    mantissas, exponents = np.frexp(values)
    return np.asarray(np.ldexp(np.round(np.ldexp(mantissas, BITS)), exponents - BITS))


@dataclass(frozen=True, eq=False)
class Scaler:
    """Features become (X − origin) / unit. A constant column has an infinite unit, and so becomes 0."""

    origin: Floats
    unit: Floats

    @classmethod
    def fit(cls, X: Floats, scaling: str, attributes: Attributes, is_bounded: Bools) -> "Scaler":
        """An attribute's features are scaled together, so that a category weighs as one column."""
        if scaling == "none":
            return cls(np.zeros(X.shape[1]), np.ones(X.shape[1]))
        if scaling in ("standard", "blocks"):
            spreads = np.sqrt(attributes.total(X.var(axis=0)))
            unit = _rounded(spreads / shares_of(X, attributes))[attributes.of_column]
            step = np.ldexp(1.0, np.frexp(unit)[1] - BITS)
            origin = np.round(X.mean(axis=0) / step) * step
        else:
            origin = X.min(axis=0)
            widest = np.zeros(len(attributes))  # one for a place's features, to keep its distances
            np.maximum.at(widest, attributes.of_column, np.ptp(X, axis=0))
            unit = np.where(is_bounded, 1, widest[attributes.of_column])
        return cls(origin, np.where(varying_columns(X), unit, np.inf))

    def transform(self, X: Floats) -> Floats:
        if not self.origin.any() and (self.unit == 1).all():
            return X  # spares a copy of a large table
        result = X - self.origin
        result /= self.unit
        return result
