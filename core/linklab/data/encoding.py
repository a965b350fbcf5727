"""From a table to a matrix of features: the fitted encoders of all its columns, side by side."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats
from linklab.data.encoders.base import Block, Encoder, Source
from linklab.data.encoders.categories import CategoryEncoder
from linklab.data.encoders.numbers import DateEncoder, NumberEncoder
from linklab.data.encoders.pictures import PictureEncoder
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.limits import check_limit
from linklab.wording import listed, plural

# The roles that are clustered on. Each makes the encoder for a column.
ENCODERS: dict[str, Callable[[str], Encoder[Any]]] = {
    "number": NumberEncoder,
    "category": CategoryEncoder,
    "date": DateEncoder,
}


class Features(NamedTuple):
    X: Floats
    has_gap: Bools
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Encoding:
    schema: Schema
    encoders: list[Encoder[Any]]

    @classmethod
    def fit(cls, table: Table, schema: Schema) -> tuple["Encoding", Features]:
        """The encoding, and the features of the table that it was fitted to."""
        source = Source(table, schema)
        encoding = cls(schema, _encoders_for(table, schema))
        columns = []
        for encoder in encoding.encoders:
            columns.append(encoder.read(source))
            encoder.learn(columns[-1])
        # Each column is let go once it is encoded, so that the table is not held twice over.
        blocks = (encoder.encode(columns.pop(0), source) for encoder in encoding.encoders)
        return encoding, encoding._side_by_side(blocks, source)

    def transform(self, table: Table) -> Features:
        """The same features for other rows. Columns are found by name."""
        wanted = [name for name, role in self.schema.roles.items() if role in ENCODERS]
        if missing := [name for name in wanted if name not in table.columns]:
            names = listed([f"“{name}”" for name in missing])
            raise InputError(
                f"{table.title} lacks the {plural('column', len(missing))} {names}.",
                columns=missing,
            )
        source = Source(table, self.schema)
        return self._side_by_side((each.transform(source) for each in self.encoders), source)

    @cached_property
    def feature_names(self) -> list[str]:
        return [name for encoder in self.encoders for name in encoder.names]

    @cached_property
    def column_groups(self) -> list[str]:
        return [name for encoder in self.encoders for name in encoder.attributes]

    def _side_by_side(self, blocks: Iterable[Block], source: Source) -> Features:
        n_rows, width = len(source.table), len(self.feature_names)
        if source.table.pictures is None:  # pictures were scaled to fit when they were read
            advice = "Ignore some columns (a category takes one for each level), or use fewer rows."
            check_limit("cells", n_rows * width, advice)
        X, has_gap, start = np.empty((n_rows, width)), np.zeros(n_rows, dtype=bool), 0
        for block in blocks:
            X[:, start : start + len(block.names)] = block.values
            has_gap |= block.gaps
            start += len(block.names)
        return Features(X, has_gap, source.notes)


def _encoders_for(table: Table, schema: Schema) -> list[Encoder[Any]]:
    encoders = [ENCODERS[role](name) for name, role in schema.roles.items() if role in ENCODERS]
    if table.pictures is not None:
        if encoders:
            raise InputError(
                "Pictures are clustered by how they look. Make that column a label or shown only.",
                columns=[encoder.column for encoder in encoders],
            )
        return [PictureEncoder(schema.features or "pixels")]
    if not encoders:
        raise InputError(
            "No column is a number, a category or a date, so there is nothing to cluster."
        )
    return encoders
