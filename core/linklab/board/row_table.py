"""A page of the table of all rows: searched, filtered by cluster and sorted."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linklab.arrays import Ints
from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.results.advise.confidence import confidence
from linklab.results.describe.comparing import readable_cells, visible_columns
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key

PAGE_ROWS = 50
MOST_COLUMNS = 12


@dataclass(frozen=True)
class Query:
    search: str = ""
    style: int | None = None
    """Only the cluster that has it."""
    sort: str = "row"
    """Or "cluster", or "confidence"."""
    descending: bool = False
    page: int = 0
    first: tuple[int, ...] = ()
    """Rows to bring to the top."""


class Found(NamedTuple):
    rows: Ints
    unknown: list[str]
    """Pasted IDs that name no row."""


class Page(NamedTuple):
    number: int
    n_matching: int
    rows: list[int]
    confidence: list[float]
    columns: list[str]
    cells: list[list[str]]
    """By column."""
    unknown: list[str]
    texts: list[bool]
    """For each column, whether it is to be shown in full."""


FOUND = Key[Found]()


def matching_rows(analysis: Analysis, query: Query) -> Found:
    dataset = analysis.dataset
    inputs = dataset.fingerprint, query.search
    rows, unknown = analysis.cache.recall(FOUND, inputs, lambda: _search(dataset, query.search))
    if query.style is not None:
        rows = rows[analysis.row_styles[rows] == query.style]
    return Found(rows, unknown)


def page_of(analysis: Analysis, query: Query) -> Page:
    dataset, sure = analysis.dataset, confidence(analysis)
    rows, unknown = matching_rows(analysis, query)
    if query.sort != "row":
        by = sure if query.sort == "confidence" else analysis.labels
        rows = rows[np.argsort(by[rows], kind="stable")]
    if query.descending:
        rows = rows[::-1]
    if query.first:
        on_top = np.isin(rows, query.first)
        rows = np.concatenate([rows[on_top], rows[~on_top]])
    number = max(0, min(query.page, (len(rows) - 1) // PAGE_ROWS))
    shown = rows[number * PAGE_ROWS : (number + 1) * PAGE_ROWS].tolist()
    columns = visible_columns(dataset)[:MOST_COLUMNS]
    cells = [readable_cells(dataset, name, shown) for name in columns]
    texts = [dataset.schema.roles[name] == "text" for name in columns]
    sure = sure[shown].round(2)
    return Page(number, len(rows), shown, sure.tolist(), columns, cells, unknown, texts)


def _search(dataset: Dataset, text: str) -> Found:
    """A list of IDs gives those rows. Anything else is looked for in the cells."""
    if not (text := text.strip()):
        return Found(np.arange(len(dataset)), [])
    # An ID may have a space in it, so spaces part IDs only if that finds more of them.
    listed = max(
        (_by_id(dataset, re.split(separators, text)) for separators in (r"[,;\t\r\n]", r"[,;\s]")),
        key=lambda found: len(found.rows),
    )
    if len(listed.rows) > len(listed.unknown):
        return listed

    found = np.zeros(len(dataset), dtype=bool)
    for column in [*filter(None, [dataset.column_with("id")]), *visible_columns(dataset)]:
        found |= dataset.table.text(column).str.contains(text, case=False, regex=False).to_numpy()
    return Found(np.flatnonzero(found), [])


def _by_id(dataset: Dataset, names: list[str]) -> Found:
    rows, unknown = [], []
    for name in dict.fromkeys(filter(None, map(str.strip, names))):
        try:
            rows.append(dataset.find_row(name))
        except InputError:
            unknown.append(name)
    return Found(np.array(list(dict.fromkeys(rows)), dtype=np.int64), unknown)
