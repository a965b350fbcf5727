"""A line about each column of a table, for the Data page."""

from typing import NamedTuple

import numpy as np

from linklab.data.cells.values import Numbers, levels
from linklab.data.dataset import Dataset
from linklab.data.encoders.embedding import embedding_name
from linklab.data.encoders.encoding import FEATURE_ROLES
from linklab.data.maps.projection import drawn_rows
from linklab.data.roles.guessing import ROLES, guesses
from linklab.data.table import as_text

BARS = 12
SAMPLE_ROWS = 5000


class OverviewLine(NamedTuple):
    """The fields are the headings on the page."""

    Use: bool
    Column: str
    Role: str
    Values: list[int]
    Gaps: int
    Warning: str
    Examples: str
    Why: str


def listed_columns(dataset: Dataset) -> list[list[str]]:
    """The columns that each line stands for: one, or all those of an embedding."""
    embedding = dataset.schema.columns_with("embedding")
    single = [[name] for name, role in dataset.schema.roles.items() if role != "embedding"]
    return [*single, embedding] if embedding else single


def line_for(dataset: Dataset, columns: list[str]) -> OverviewLine:
    name, table = columns[0], dataset.table
    role, guess = dataset.schema.roles[name], guesses(table)[name]
    text = as_text(table.frame[name].iloc[drawn_rows(len(table), SAMPLE_ROWS)])
    codes, names = levels(text, dataset.schema.gap_keys(name, text))
    gaps = dataset.gaps.get(name, np.arange(0))
    n_gaps = (
        len(gaps)
        if role in FEATURE_ROLES and role != "place"
        else int((table.text(name) == "").sum())
    )
    warnings = [
        each.words
        for each in dataset.cautions
        if each.column == name and guess.reason not in each.words
    ]
    if gap_codes := getattr(dataset.encoding.by_column.get(name), "codes", ()):
        warnings.insert(0, f"{', '.join(f'{code:.10g}' for code in gap_codes)} counts as a gap")

    if role in ("number", "log", "date", "ordinal"):
        values = np.delete(
            dataset.X[:, dataset.column_groups.index(name)], dataset.gaps.get(name, np.arange(0))
        )
    else:
        values = Numbers(text).values(".")
        values = values[~np.isnan(values)] if role != "category" else values[:0]
    if 2 * len(values) > np.count_nonzero(codes >= 0):
        bars = np.histogram(values, min(BARS, max(len(names), 1)))[0]
    elif role in ("id", "text"):
        bars = np.arange(0)
    else:
        bars = np.sort(np.bincount(codes[codes >= 0]))[::-1][:BARS]
    return OverviewLine(
        role in FEATURE_ROLES,
        embedding_name(columns) if role == "embedding" else name,
        ROLES[role],
        (100 * bars / max(bars.max(initial=0), 1)).round().astype(int).tolist(),
        n_gaps,
        "; ".join(warnings),
        " | ".join(text[codes >= 0].drop_duplicates().head(4).str.slice(0, 30)),
        guess.reason if guess.role == role else "",
    )
