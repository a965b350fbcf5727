"""The rows, as they were read."""

import pandas as pd
import streamlit as st

from pages.parts.session.visitor import Visitor
from pages.parts.widgets.text import plain

from linklab.data.dataset import Dataset
from linklab.data.encoders.encoding import FEATURE_ROLES
from linklab.wording import count, listed

PREVIEW_ROWS = 200
PREVIEW_COLUMNS = 100
# More than this would take the browser minutes.
MOST_CELLS = 2_000_000


def columns_in_short(dataset: Dataset) -> None:
    if dataset.table.pictures is not None:
        return
    used = dataset.attributes.names
    others = [name for name, role in dataset.schema.roles.items() if role not in FEATURE_ROLES]
    with st.container(horizontal=True, vertical_alignment="center"):
        words = f"**Clustered on:** {plain(listed(used, most=30))}."
        st.markdown(
            f"{words} **Not on:** {plain(listed(others))}." if others else words, width="stretch"
        )
        st.page_link("pages/attributes.py", label="Choose the columns", icon=":material/tune:")


def rows(visitor: Visitor) -> None:
    frame = visitor.workspace.dataset.whole.table.frame
    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    if shown.shape != frame.shape and st.toggle(f"Show all {count(len(frame), 'row')}"):
        width = min(frame.shape[1], 10 * PREVIEW_COLUMNS)
        shown = frame.iloc[: MOST_CELLS // width, :width]
    st.dataframe(shown.set_axis(pd.RangeIndex(1, len(shown) + 1)), alt="The rows")
    if shown.shape != frame.shape:
        st.caption(f"The first {len(shown):,} rows and {shown.shape[1]:,} columns.")
