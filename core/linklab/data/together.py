"""Rows that a column ties together, such as the members of a household."""

import numpy as np

from linklab.arrays import Floats, Ints, cluster_means
from linklab.data.cells.values import spellings_of
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.guidance.pairset import must_link_groups


def units_of(table: Table, schema: Schema) -> Ints | None:
    """For each row, the first row of its unit. A gap ties nothing, and several columns tie in a chain."""
    links = []
    for name in schema.columns_with("together"):
        if name not in table.frame:
            continue
        # Case and spacing count, as they do in an ID.
        codes = spellings_of(table.text(name), schema.gap_keys(name, table.text(name)))[0]
        rows = np.flatnonzero(codes >= 0)
        first = rows[np.unique(codes[rows], return_index=True)[1]]
        links.append(np.column_stack([first[codes[rows]], rows]))
    if not links:
        return None
    chains = must_link_groups(len(table), np.vstack(links))
    _, first, unit = np.unique(chains, return_index=True, return_inverse=True)
    return np.asarray(first[unit])


def pooled(X: Floats, units: Ints) -> Floats:
    codes = np.unique(units, return_inverse=True)[1]
    return np.asarray(cluster_means(X, codes)[codes])
