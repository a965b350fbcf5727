"""What makes two rows alike: their values, each value's share of the row's total, or the row's shape."""

import numpy as np

from linklab.arrays import Floats, Ints, safe_ratio
from linklab.errors import InputError

COMPARISONS = {
    "values": "Their values",
    "shares": "Shares of each row's total",
    "shape": "Shape, less each row's level",
}
# The roles of the columns that are compared so.
COMPARED_ROLES = {"values": (), "shares": ("number",), "shape": ("number", "ordinal")}


def compare_rows(X: Floats, features: Ints, way: str, names: list[str]) -> None:
    """In place. A row whose total is 0 has no shares, and gets even ones."""
    if way == "values":
        return
    if len(features) < 2:
        raise InputError(f"Comparing rows by their {way} takes two or more columns of numbers.")
    values = X[:, features]
    if way == "shape":
        X[:, features] = values - values.mean(axis=1, keepdims=True)
        return
    if len(negative := features[(values < 0).any(axis=0)]):
        raise InputError(
            f"“{names[negative[0]]}” has negative values, so it has no share of a total. "
            "Compare by shape, or make that column shown only.",
            columns=[names[negative[0]]],
        )
    totals = values.sum(axis=1, keepdims=True)
    X[:, features] = np.where(totals > 0, safe_ratio(values, totals), 1 / len(features))
