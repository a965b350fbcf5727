"""The clusters by any one column: a chart, and its table."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages.parts.session.visitor import Visitor
from pages.parts.widgets import downloads, figures, problems
from pages.parts.widgets.inputs import mirror
from pages.parts.widgets.text import file_stem, plain_table

from linklab.errors import InputError
from linklab.results.describe.by_column import by_column, countable_columns, profile_table
from linklab.results.describe.column_words import caption, level_shares, readable_table
from linklab.results.export.report import shown_columns
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.configuring import Reread

MOST_CHOSEN = 6


def show(visitor: Visitor, analysis: Analysis) -> None:
    if not (names := countable_columns(analysis)):
        return
    workspace = visitor.workspace

    def choose(columns: list[str]) -> None:
        workspace.view = replace(workspace.view, by_columns=tuple(columns))

    shown = shown_columns(analysis, workspace.view.by_columns)
    chosen = st.multiselect(
        "The clusters by any column",
        names,
        max_selections=MOST_CHOSEN,
        select_all=False,
        help="It need not be one that is clustered on. The report has those that you choose.",
        **mirror(f"by columns {analysis.dataset.key}", shown, choose),
    )
    for name in chosen:
        try:
            _column(analysis, name)
        except InputError as error:
            problems.ask(error, partial(_settle, visitor))


def _settle(visitor: Visitor, options: dict[str, Any]) -> None:
    visitor.do(Reread(options))


def _column(analysis: Analysis, name: str) -> None:
    found = by_column(analysis, name, with_spreads=True)
    names, styles, words = analysis.cluster_names, analysis.styles, caption(analysis, found)
    height = 70 + 32 * len(names)
    if found.spreads is not None:
        figure = figures.boxes(list(found.spreads), names, styles, found.unit)
        words += " A box holds the middle half, and its line nine rows in ten."
    elif found.kind == "rate":
        figure = figures.rate_bars(found.figures, names, styles)
    elif found.kind == "date":
        figure, height = figures.shares_over_time(found.figures[found.levels], names, styles), 320
    else:
        figure, height = figures.divided_bars(level_shares(found), names), height + 40
    left, right = st.columns(2, gap="large")
    with left:
        figure["layout"]["xaxis"]["title"] = {"text": figures.literal(name)}
        figures.show(figure, f"The clusters by {name}", height + 20)
    with right:
        plain_table(readable_table(found, names), f"The clusters by {name}, in figures")
        st.caption(words)
        table = profile_table(analysis, name).reset_index()
        downloads.figures(table, analysis.dataset.table, f"clusters-by-{file_stem(name)}", key=name)
