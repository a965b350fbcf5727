"""What makes two rows alike: their values, each value's share of the row's total, or the row's shape."""

from typing import TYPE_CHECKING

import numpy as np

from linklab.arrays import Bools, Floats, Ints, safe_ratio
from linklab.data.encoders.remarks import Kind
from linklab.errors import InputError
from linklab.wording import count

if TYPE_CHECKING:
    from linklab.data.encoders.base import Source

COMPARISONS = {
    "values": "Their values",
    "shares": "Shares of each row's total",
    "shape": "Shape, less each row's level",
}
# The roles of the columns that are compared so.
COMPARED_ROLES = {"values": (), "shares": ("number",), "shape": ("number", "ordinal")}
# Follows a column's name wherever its compared values are shown.
AS_COMPARED = {"shares": "share of the row", "shape": "less the row's level"}


def rows_without_a_total(
    values: Floats, is_gap: Bools, names: list[str], source: "Source"
) -> Bools:
    """Of the compared columns, before any gap is filled. It refuses what cannot be compared."""
    way = source.schema.compare
    if len(names) < 2:
        raise InputError(
            f"Comparing rows by their {way} takes two or more columns of numbers, and this has "
            f"{'only one' if names else 'none'}. Compare them by their values."
        )
    has_values = ~is_gap.all(axis=1)
    high = values.max(axis=1, where=~is_gap, initial=-np.inf)
    if way == "shape":
        is_flat = has_values & (high == values.min(axis=1, where=~is_gap, initial=np.inf))
        if n_flat := int(is_flat.sum()):
            rows = count(n_flat, "row")
            text = f"The same value in every column, and so a flat shape at any level: {rows}."
            source.note(Kind.COMPARED, "", text)
        return np.zeros(len(values), dtype=bool)
    if len(negative := np.argwhere((values < 0) & ~is_gap)):
        row, name = int(negative[0, 0]), names[negative[0, 1]]
        raise source.question(
            name,
            row,
            "is negative, so it has no share of a total. Correct it, leave that column out, or "
            "compare by shape",
        )
    return np.asarray(has_values & (high == 0))


def on_no_total(n_rows: int) -> str:
    return f"A total of 0, and so no shares: {count(n_rows, 'row')}. Those cells count as gaps."


def compare_rows(X: Floats, features: Ints, way: str) -> None:
    """In place. A row that is still all 0 gets even shares."""
    values = X[:, features]
    if way == "shape":
        X[:, features] = values - values.mean(axis=1, keepdims=True)
    elif way == "shares":
        totals = values.sum(axis=1, keepdims=True)
        X[:, features] = np.where(totals > 0, safe_ratio(values, totals), 1 / len(features))
