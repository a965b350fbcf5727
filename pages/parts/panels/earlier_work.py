"""Offering work that was stored for another file of the same name."""

import pandas as pd
import streamlit as st

from pages.parts.session.visitor import Visitor
from pages.parts.widgets.text import plain

from linklab.workspace.namesakes import find_namesake

SHOWN_ROWS, SHOWN_COLUMNS = 200, 20


def offer(visitor: Visitor) -> None:
    workspace = visitor.workspace
    dataset = workspace.dataset
    declined = st.session_state.setdefault("declined namesakes", set())
    if dataset.is_built_in or workspace.state.says_anything or dataset.key in declined:
        return
    if not (namesake := find_namesake(visitor.stored, dataset)):
        return
    with st.container(border=True):
        st.markdown(
            f"**This browser has work on a file called {plain(dataset.table.title)}**, with "
            f"{namesake.holds}. That file had other contents, or "
            "was read differently. The work would now be about the rows below. Are they the right ones?"
        )
        said = namesake.rows[:SHOWN_ROWS]
        rows = dataset.table.frame.iloc[[row for row, _ in said], :SHOWN_COLUMNS]
        st.dataframe(
            rows.set_axis(pd.Index([words for _, words in said], name="You said")),
            alt="The rows that the earlier work is about",
        )
        with st.container(horizontal=True):
            st.button(
                "Yes, use that work",
                type="primary",
                on_click=visitor.attempt,
                args=(lambda: workspace.adopt(namesake.state),),
            )
            st.button("No, start afresh", on_click=declined.add, args=(dataset.key,))
        visitor.show_problem()
