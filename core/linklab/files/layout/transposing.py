"""Tables that have their samples in columns."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from linklab.data.cells.values import Numbers, matches
from linklab.data.table import Table, as_text
from linklab.errors import InputError
from linklab.files.chunks import turned
from linklab.files.columns import Column, check_shape, table_of, text_cells

_MEASURED = (
    r"genes?|probes?|probeset|id.ref|transcript|protein|metabolite|otu|asv|taxon|feature|variable"
)
_MEASURED_NAME = rf"(?i)#?({_MEASURED}|attribute|indicator|measure)([ _.]?(id|name|symbol))?"
_MEASURED_CELL = rf"(?i)({_MEASURED}|ens[a-z]*[gt]|ilmn|cg)[ _.-]?\d.*|.*_at"
_SAMPLE_NAME = (
    r"(?i)(sample|mouse|rat|patient|subject|participant|respondent|customer|donor|cell|control|ctrl"
    r"|treated|tumou?r|normal|wt|ko|gsm|[se]rr|tcga)[ _.-]?(rep)?\d.*"
)
_HINT = (
    "This table looks as if each column is a sample and each row a measurement. "
    "To cluster the columns, transpose it with the transpose option."
)


def has_samples_in_columns(table: Table) -> bool:
    """Names down the side, numbers elsewhere, and names of the kind that belong on the other edge."""
    first, *others = table.columns
    if len(others) < 3 or table.pictures is not None or table.options.get("transpose"):
        return False
    names = as_text(table.frame[first].head(200))
    n_samples = sum(bool(re.fullmatch(_SAMPLE_NAME, name)) for name in others[:200])
    rows_are_measured = (
        re.fullmatch(_MEASURED_NAME, first) or matches(names, _MEASURED_CELL).mean() > 0.5
    )
    if not (rows_are_measured or 2 * n_samples > len(others[:200])):
        return False
    some = (as_text(table.frame[name].head(200)) for name in others[-3:])
    return all(Numbers(cells).readable.mean() > 0.5 for cells in some)


def with_hint(table: Table) -> Table:
    return replace(table, notes=(*table.notes, _HINT)) if has_samples_in_columns(table) else table


def names_down_the_side(table: Table, wanted: Collection[str]) -> bool:
    """Whether the columns that are wanted are this table's rows."""
    side = table.text(table.columns[0])
    return side[side.isin(wanted)].nunique() > max(len(set(table.columns).intersection(wanted)), 1)


def transposed(table: Table) -> Table:
    """The first column becomes the header, unless it holds measurements. The header becomes the IDs."""
    first = table.text(table.columns[0])
    is_named = bool(re.fullmatch(_MEASURED_NAME, table.columns[0]))
    has_names = is_named or Numbers(first).readable.mean() <= 0.5 or _are_codes(table)
    samples = table.columns[1:] if has_names else table.columns
    if not samples:
        raise InputError("A table of one column cannot be transposed. Leave that option out.")
    check_shape(len(samples), len(table))
    stacked = pd.concat([table.text(name) for name in samples], ignore_index=True)
    cells = turned(pa.array(stacked, pa.large_string()), len(samples))
    columns = [
        Column(name, text_cells(cells.slice(row * len(samples), len(samples))))
        for row, name in enumerate(first.tolist() if has_names else [""] * len(table))
    ]
    if table.has_header:
        ids = text_cells(pa.array(samples, pa.large_string()))
        columns.insert(0, Column("sample", ids, "id"))
    notes = [
        *table.notes,
        "Transposed: each row is a column of the file, and a “line” is its number.",
    ]
    lines = np.arange(len(samples)) + 1 + has_names
    about = {"separator": table.separator, "options": table.options, "has_header": has_names}
    return table_of(table.title, columns, notes, lines, **about)


def _are_codes(table: Table) -> bool:
    """Whether a first column of numbers names the rows, as wavelengths or years do."""
    steps = np.diff(Numbers(table.text(table.columns[0])).values("."))
    is_sorted = (steps > 0).all() or (steps < 0).all()
    # A sample's name is like the next one's, but for its digits.
    stems = {re.sub(r"\d+", "", name) for name in table.columns[:2]}
    return bool(table.has_header and is_sorted and len(stems) == 2)
