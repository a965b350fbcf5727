"""Notes on what may not be as the user thinks, though the table could be read."""

from collections.abc import Iterator

import numpy as np

from linklab.arrays import Floats
from linklab.data.encoders.base import Source
from linklab.data.encoders.embedding import embedding_name
from linklab.data.encoding import Encoding
from linklab.data.roles import is_mostly_empty
from linklab.data.table import Table
from linklab.data.values import levels
from linklab.wording import listed


def cautions(table: Table, encoding: Encoding, X: Floats) -> Iterator[str]:
    roles = encoding.schema.roles
    shown = (name for name, role in roles.items() if role == "shown")
    if sparse := [f"“{name}”" for name in shown if is_mostly_empty(table, name)]:
        yield f"Mostly empty, so shown but not clustered on: {listed(sparse)}."

    if columns := encoding.schema.columns_with("embedding"):
        yield (
            f"The {len(columns):,} columns “{embedding_name(columns)}” are taken as one embedding. They "
            "weigh as one column, and are z-scored one by one only if you choose that scaling."
        )

    for name in encoding.schema.columns_with("label"):
        unlabelled = levels(table.text(name))[0] < 0
        if written := Source(table, encoding.schema).spellings(name, unlabelled):
            yield f"“{name}”: {written} counts as no label. If it is a class, rename it in the file."

    amounts = X[:, [roles.get(name) == "number" for name in encoding.column_groups]]
    last, above = amounts[-1], amounts[:-1].sum(axis=0)
    if len(X) > 4 and last.any() and np.allclose(last, above, rtol=1e-3):
        yield f"Line {table.lines[-1]} is the sum of the rows above it. If it is a total, delete it."
