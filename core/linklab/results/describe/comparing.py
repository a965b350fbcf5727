"""Rows side by side, in the columns that matter for telling the clusters apart."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, safe_ratio
from linklab.data.dataset import Dataset
from linklab.data.encoders.encoding import ENCODERS
from linklab.data.maps.projection import drawn_rows
from linklab.data.table import cell_as_text
from linklab.measures.separation import between_and_total
from linklab.results.describe.units import in_excel_format
from linklab.workspace.analysis import Analysis

COLUMNS_COMPARED = 6
OTHER_COLUMNS = 60
SAMPLE_ROWS = 2000
# In standard deviations: two rows differ notably in a column from here on.
NOTABLE_GAP = 1.0
# A column that the clusters do not follow yet can still be the one that the person goes by.
LEAST_RELEVANCE = 0.1


class Line(NamedTuple):
    column: str
    cells: list[str]
    differs: list[bool]
    """For each row, whether it is notably unlike the first."""
    is_text: bool = False


def comparison(analysis: Analysis, rows: Sequence[int]) -> list[Line]:
    """The columns in which the clusters differ and these rows do too, the most telling first."""
    dataset = analysis.dataset
    if dataset.pictures is not None:
        return []
    texts = [
        Line(name, readable_cells(dataset, name, rows), [False] * len(rows), is_text=True)
        for name in _telling_texts(dataset)
    ]
    readable = dataset.attributes.any(dataset.is_readable)
    if not readable.any():
        return texts
    relevance, variances = _relevance(analysis)
    X, is_gap = dataset.X[list(rows)], dataset.is_gap[list(rows)]
    squares = np.where(is_gap | is_gap[0], 0, (X - X[0]) ** 2)
    gaps = np.sqrt(safe_ratio(dataset.attributes.total(squares), variances))
    merit = (LEAST_RELEVANCE + relevance) * (0.5 + np.minimum(gaps.max(axis=0), 3))
    ranked = [j for j in np.argsort(-merit, kind="stable") if readable[j]][:COLUMNS_COMPARED]
    names = dataset.attributes.names
    return texts + [
        Line(
            names[j], readable_cells(dataset, names[j], rows), (gaps[:, j] >= NOTABLE_GAP).tolist()
        )
        for j in ranked
    ]


def _telling_texts(dataset: Dataset) -> list[str]:
    """An embedding cannot be read, but the columns beside it say what it is of."""
    schema = dataset.schema
    if schema.columns_with("embedding"):
        return schema.columns_with("text") + schema.columns_with("shown")[:COLUMNS_COMPARED]
    return schema.columns_with("text")


def rest_of_row(dataset: Dataset, row: int, compared: list[Line]) -> list[tuple[str, str]]:
    """Its other filled cells."""
    done = {line.column for line in compared}
    names = [name for name in visible_columns(dataset) if name not in done]
    cells = ((name, readable_cells(dataset, name, [row])[0]) for name in names[:OTHER_COLUMNS])
    return [(name, cell) for name, cell in cells if cell]


def visible_columns(dataset: Dataset) -> list[str]:
    """Texts first. A true label would give answers away, and so may a picture's columns."""
    if dataset.pictures is not None:
        return []
    schema = dataset.schema
    plain = [name for name, role in schema.roles.items() if role in (*ENCODERS, "cyclic", "place")]
    beside = schema.columns_with("together") + schema.columns_with("shown")
    return schema.columns_with("text") + beside + plain


def telling_first(analysis: Analysis, columns: list[str]) -> list[str]:
    """Texts and a few columns that are only shown, and then those that tell the clusters apart best."""
    schema = analysis.dataset.schema
    merit = dict(zip(analysis.dataset.attributes.names, _relevance(analysis)[0], strict=True))
    merit |= dict.fromkeys(schema.columns_with("text") + schema.columns_with("shown")[:2], 2)
    return sorted(columns, key=lambda name: -merit.get(name, -1))


def readable_cells(dataset: Dataset, column: str, rows: Sequence[int]) -> list[str]:
    """As the sheet has them, but without the long tail of a computed number."""
    whole = dataset.table.frame[column].array
    # One at a time: `take` would first join all the blocks in which a long column was read.
    cells = [cell_as_text(whole[row]) for row in rows]
    return [as_shown(dataset, column, cell) for cell in cells]


def as_shown(dataset: Dataset, column: str, cell: str) -> str:
    if not re.fullmatch(r"-?\d+(\.\d+)?(e-\d+)?", cell):
        return cell
    if shown := in_excel_format(float(cell), dataset.table.number_formats.get(column, "")):
        return shown
    return _rounded(cell) if dataset.schema.roles[column] in ("number", "log") else cell


def _rounded(cell: str) -> str:
    if not re.fullmatch(r"-?\d+\.\d{5,}", cell):
        return cell
    value = float(cell)
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _relevance(analysis: Analysis) -> tuple[Floats, Floats]:
    """For each column, the share of its variance that lies between the clusters, and that variance."""
    sample = drawn_rows(len(analysis.dataset), most=SAMPLE_ROWS)
    codes = np.unique(analysis.labels[sample], return_inverse=True)[1]
    sums = between_and_total(analysis.dataset.X[sample], codes, analysis.dataset.is_gap[sample])
    between, total = map(analysis.dataset.attributes.total, sums)
    return safe_ratio(between, total), total / len(sample)
