"""Download buttons. A file is made only when it is asked for."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from pages.parts.widgets.text import plain

from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.results.export import table_exports
from linklab.runtime.budget import BUDGET
from linklab.workspace.fitting.memory_needs import export_bytes


def offer(
    label: str,
    name: str,
    make: Callable[[], str | bytes],
    *,
    ready: object = True,
    need: int = 0,
    key: str = "",
) -> None:
    """`need` is the memory that making it takes."""

    def data() -> str | bytes:
        with BUDGET.reserve(need, "This download"):
            # The byte-order mark makes Excel read a CSV file as UTF-8.
            return f"\ufeff{make()!s}" if name.endswith(".csv") else make()

    # Streamlit would hide a refusal behind "Failed to generate file", so it is made here.
    if not BUDGET.could_hold(need):
        st.caption(f"{label}: too large for this server. Run LinkLab on your own computer for it.")
        return
    st.download_button(
        label,
        data,
        name,
        on_click="ignore",
        icon=":material/download:",
        disabled=not ready,
        key=f"{label} {key}" if key else None,
    )


def tables(table: Table, added: pd.DataFrame, schema: Schema, stem: str) -> None:
    """The user's table with our columns."""
    excel = table_exports.excel_plan(table, added)
    workbook = partial(table_exports.best_workbook, table, added, schema)
    need = export_bytes(table)
    with st.container(horizontal=True):
        offer(
            "CSV", f"{stem}-clusters.csv", lambda: table_exports.table_csv(table, added), need=need
        )
        offer(
            "Excel", f"{stem}-clusters{excel.suffix}", workbook, ready=not excel.problem, need=need
        )
    if excel.keeps_workbook:
        st.caption("The Excel file is your own workbook, all of it, with the clusters added.")
    elif remark := excel.problem or excel.note:
        st.caption(plain(remark))


def figures(table: pd.DataFrame, source: Table, stem: str, *, key: str = "") -> None:
    """A small table of ours, in the form that her spreadsheet expects."""
    csv = partial(table_exports.CsvForm.of(source).text, table)
    with st.container(horizontal=True):
        offer("CSV", f"{stem}.csv", csv, key=key)
        offer("Excel", f"{stem}.xlsx", partial(table_exports.figures_workbook, table), key=key)
