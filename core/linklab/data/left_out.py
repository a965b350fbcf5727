"""The rows that a schema leaves out."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from linklab.arrays import Ints
from linklab.data.schema import BLANK, BY_HER, Schema
from linklab.errors import InputError
from linklab.guidance.per_row import PerRow


def kept_rows(schema: Schema, n_rows: int) -> Ints:
    """The positions, in a table of so many rows, of those that are not left out."""
    if not schema.left_out:
        return np.arange(n_rows)
    is_out = PerRow(schema.left_out).values()
    if len(is_out) != n_rows:
        raise InputError("The rows that are left out are those of another table.")
    return np.flatnonzero(is_out == 0)


def keeping_only(schema: Schema, positions: Ints, n_rows: int, blank: Iterable[int] = ()) -> Schema:
    marks = np.full(n_rows, BY_HER)
    marks[list(blank)], marks[positions] = BLANK, 0
    return replace(schema, left_out=PerRow.of(marks).text if marks.any() else None)
