"""The rows, as they were read."""

import pandas as pd
import streamlit as st

from pages.parts.session.visitor import Visitor

from linklab.wording import count

PREVIEW_ROWS = 200
PREVIEW_COLUMNS = 100
# More than this would take the browser minutes.
MOST_CELLS = 2_000_000


def rows(visitor: Visitor) -> None:
    frame = visitor.workspace.dataset.whole.table.frame
    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    if shown.shape != frame.shape and st.toggle(f"Show all {count(len(frame), 'row')}"):
        width = min(frame.shape[1], 10 * PREVIEW_COLUMNS)
        shown = frame.iloc[: MOST_CELLS // width, :width]
    st.dataframe(shown.set_axis(pd.RangeIndex(1, len(shown) + 1)), alt="The rows")
    if shown.shape != frame.shape:
        st.caption(f"The first {len(shown):,} rows and {shown.shape[1]:,} columns.")
