"""A page of the table of all rows: searched, filtered by cluster and sorted."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from linklab.arrays import Ints, squared_distances
from linklab.data.columns import Column
from linklab.data.conditions.parsing import looks_like_one, parsed
from linklab.data.dataset import Dataset
from linklab.data.phrases import phrase_vectors, text_features
from linklab.errors import InputError
from linklab.models.catalogue import MODELS, is_fetched
from linklab.results.describe.comparing import readable_cells, visible_columns
from linklab.wording import agreeing
from linklab.workspace.analysis import Analysis
from linklab.workspace.confidence import UNSURE, confidence
from linklab.workspace.fitting.cache import Key
from linklab.workspace.fitting.members import rows_meeting
from linklab.workspace.kept import shown_data
from linklab.workspace.placing import BY_MODEL, PLACERS, placers

PAGE_ROWS = 50
MOST_COLUMNS = 12
# A text is found by meaning if its cosine with the search is this share of the best one's, and this high.
CLOSE = 0.7
LEAST_COSINE = 0.3
# The confidence that a row must be under.
UNDER = {"under 90": 0.9, "under 75": 0.75, "unsure": UNSURE}
FILTERS = {
    "": "All rows",
    **{key: f"Under {share:.0%} sure" for key, share in UNDER.items()},
    "hers": "Placed by you",
    "model": "Placed by the model",
}


@dataclass(frozen=True)
class Query:
    search: str = ""
    style: int | None = None
    """Only the cluster that has it."""
    sort: str = "row"
    """Or "cluster", "confidence", "odd" for the oddest first, or "column"."""
    column: str = ""
    """The one to sort by."""
    only: str = ""
    """One of FILTERS."""
    descending: bool = False
    page: int = 0
    first: tuple[int, ...] = ()
    """Rows to bring to the top."""
    like: int | None = None
    """A row. The others are put in the order of their likeness to it."""
    by_meaning: bool = False
    """A search also finds texts that have other words."""


class Found(NamedTuple):
    rows: Ints
    unknown: list[str]
    """Pasted IDs that name no row."""
    remark: str = ""


class Page(NamedTuple):
    number: int
    n_matching: int
    rows: list[int]
    confidence: list[float]
    placed_by: list[str]
    columns: list[str]
    cells: list[list[str]]
    """By column."""
    unknown: list[str]
    texts: list[bool]
    """For each column, whether it is to be shown in full."""
    remark: str
    further: list[str]
    """The columns that there is no room for. One that is sorted by gets some."""
    filters: dict[str, str] = FILTERS


NO_PAGE = Page(0, 0, [], [], [], [], [], [], [], "The table could not be shown.", [])

FOUND = Key[Found]()
ORDER = Key[tuple[Ints, int]]()


def matching_rows(analysis: Analysis, query: Query) -> Found:
    dataset = shown_data(analysis)
    inputs = dataset.fingerprint, query.search, query.by_meaning and can_search_by_meaning(dataset)
    rows, unknown, remark = analysis.cache.recall(FOUND, inputs, lambda: _search(analysis, query))
    if query.style is not None:
        rows = rows[analysis.row_styles[rows] == query.style]
    if query.only in UNDER:
        rows = rows[confidence(analysis)[rows] < UNDER[query.only]]
    elif query.only:
        rows = rows[(placers(analysis)[rows] == BY_MODEL) == (query.only == "model")]
    return Found(rows, unknown, remark)


def page_of(analysis: Analysis, query: Query) -> Page:
    dataset = shown_data(analysis)
    visible = visible_columns(dataset)
    visible = [each.name for each in analysis.state.kept if each.name not in visible] + visible
    by_column = query.column if query.sort == "column" and query.column in visible else None
    rows, unknown, remark = matching_rows(analysis, query)
    if query.like is not None and query.like < len(dataset):
        gaps = squared_distances(analysis.X, analysis.X[[query.like]])[rows, 0]
        rows = rows[np.argsort(gaps - (rows == query.like), kind="stable")]
        remark = f"Most like row {dataset.row_name(query.like)} first. {remark}"
    elif query.sort == "odd":
        rows = rows[np.argsort(-analysis.oddness[rows], kind="stable")]
    elif query.sort in ("confidence", "cluster"):
        by = confidence(analysis) if query.sort == "confidence" else analysis.labels
        rows = rows[np.argsort(by[rows], kind="stable")]
    elif by_column:
        rows = _sorted_by(analysis, by_column, rows, descending=query.descending)
    if query.descending and not by_column:
        rows = rows[::-1]
    if query.first:
        on_top = np.isin(rows, query.first)
        rows = np.concatenate([rows[on_top], rows[~on_top]])
    number = max(0, min(query.page, (len(rows) - 1) // PAGE_ROWS))
    shown = rows[number * PAGE_ROWS : (number + 1) * PAGE_ROWS].tolist()
    columns = visible[:MOST_COLUMNS]
    if by_column and by_column not in columns:
        columns = [by_column, *columns[:-1]]
    cells = [readable_cells(dataset, name, shown) for name in columns]
    texts = [dataset.schema.roles[name] == "text" for name in columns]
    sure = confidence(analysis, np.array(shown, dtype=np.int64)).round(2).tolist()
    placed_by = [PLACERS[each] for each in placers(analysis)[shown]]
    further = [name for name in visible if name not in columns]
    return Page(
        number, len(rows), shown, sure, placed_by, columns, cells, unknown, texts, remark, further
    )


def _sorted_by(analysis: Analysis, name: str, rows: Ints, *, descending: bool) -> Ints:
    """Numbers, dates and ordered answers by their values, and words by the alphabet. Gaps come last."""
    dataset = shown_data(analysis)

    def compute() -> tuple[Ints, int]:
        column = Column(name, dataset.table, dataset.encoding)
        if column.kind == "words":
            codes, names = column.levels
            ranks = pd.Series(names, dtype="str").str.casefold().rank().to_numpy()
            values = np.append(ranks, np.nan)[codes]
        else:
            values = column.values
        return np.argsort(values, kind="stable"), int(np.count_nonzero(~np.isnan(values)))

    order, n_filled = analysis.cache.recall(ORDER, (dataset.fingerprint, name), compute)
    if descending:
        order = np.append(order[:n_filled][::-1], order[n_filled:])
    is_wanted = np.zeros(len(dataset), dtype=bool)
    is_wanted[rows] = True
    return order[is_wanted[order]]


def can_search_by_meaning(dataset: Dataset) -> bool:
    """Saved work brings its texts' vectors without the model, and typing must start no download."""
    model = dataset.schema.text or ""
    return model in MODELS and not dataset.awaited and is_fetched(model)


def missing_model(dataset: Dataset) -> str | None:
    """The one that a search by meaning still needs."""
    model = dataset.schema.text or ""
    return model if model in MODELS and not dataset.awaited and not is_fetched(model) else None


def _search(analysis: Analysis, query: Query) -> Found:
    """A condition or a list of IDs gives those rows. Anything else is looked for in the cells."""
    dataset, problem = shown_data(analysis), ""
    if not (text := query.search.strip()):
        return Found(np.arange(len(dataset)), [])
    # A true label would give answers away.
    columns = [*filter(None, [dataset.column_with("id")]), *visible_columns(dataset)]
    if looks_like_one(text, columns):
        try:
            parsed(text, columns)
            return Found(np.flatnonzero(rows_meeting(text, dataset, analysis.cache)), [])
        except InputError as error:
            problem = error.problem
    # An ID may have a space in it, so spaces part IDs only if that finds more of them.
    listed = max(
        (_by_id(dataset, re.split(separators, text)) for separators in (r"[,;\t\r\n]", r"[,;\s]")),
        key=lambda found: len(found.rows),
    )
    if len(listed.rows) > len(listed.unknown):
        return listed

    found = np.zeros(len(dataset), dtype=bool)
    for column in columns:
        found |= dataset.table.text(column).str.contains(text, case=False, regex=False).to_numpy()
    if problem and not found.any():
        return Found(np.flatnonzero(found), [], problem)
    if not (query.by_meaning and can_search_by_meaning(dataset)):
        return Found(np.flatnonzero(found), [])
    try:
        meaning = phrase_vectors(dataset, [text], keep=False)[0]
    except InputError as error:
        return Found(np.flatnonzero(found), [], f"These have your words. {error.problem}")
    cosines = dataset.X[:, text_features(dataset)] @ meaning
    close = np.flatnonzero(~found & (cosines >= max(LEAST_COSINE, CLOSE * cosines.max())))
    remark = (
        f"{agreeing(int(found.sum()), 'has', 'have')} these words, "
        f"and {agreeing(len(close), 'more is', 'more are')} close in meaning."
    )
    return Found(np.append(np.flatnonzero(found), close[np.argsort(-cosines[close])]), [], remark)


def _by_id(dataset: Dataset, names: list[str]) -> Found:
    rows, unknown = [], []
    for name in dict.fromkeys(filter(None, map(str.strip, names))):
        try:
            rows.append(dataset.find_row(name))
        except InputError:
            unknown.append(name)
    return Found(np.array(list(dict.fromkeys(rows)), dtype=np.int64), unknown)
