"""What the lists of disagreements share: their pages, and a look at the rows in question."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st

from pages.parts.widgets.text import plain

from linklab.data.dataset import Dataset
from linklab.data.table import as_text
from linklab.results.describe.comparing import visible_columns
from linklab.wording import listed, plural

PER_PAGE = 10
COLUMNS_SHOWN = 40

Item = TypeVar("Item")


def paged(items: Sequence[Item], show: Callable[[Item], None], key: str) -> None:
    lines, n_pages = st.container(), math.ceil(len(items) / PER_PAGE)
    page = st.pagination(n_pages, key=f"{key} page {n_pages}") if n_pages > 1 else 1
    with lines:
        for item in items[(page - 1) * PER_PAGE : page * PER_PAGE]:
            show(item)


def look_at(dataset: Dataset, rows: Sequence[int]) -> None:
    """The true labels are never among the columns."""
    names = [dataset.row_name(row) for row in rows]
    with st.popover("Look"):
        if dataset.pictures is not None:
            st.image([dataset.pictures[row] for row in rows], list(map(plain, names)), width=140)
            return
        columns = visible_columns(dataset)[:COLUMNS_SHOWN]
        cells = dataset.table.frame[columns].iloc[list(rows)].apply(as_text)
        st.dataframe(cells.set_axis(names).T, alt=f"The values of {rows_in_words(dataset, rows)}")


def rows_in_words(dataset: Dataset, rows: Sequence[int]) -> str:
    return f"{plural('row', len(rows))} {listed(rows, dataset.row_name)}"
