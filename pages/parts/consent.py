"""Asking before a setting, a role or a preference gives her groups new borders."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.parts.session.visitor import Visitor
from pages.parts.widgets.text import plain_table

from linklab.wording import count
from linklab.workspace.workspace import ConsentError

MOST_LISTED = 12


def dialog_if_asked(visitor: Visitor) -> None:
    """The question lapses when the work leaves the state that it was about."""
    state, asked = visitor.unagreed or (None, None)
    if asked and state is visitor.workspace.state:
        dismiss = partial(setattr, visitor, "unagreed", None)
        st.dialog("Move these rows?", on_dismiss=dismiss)(_question)(visitor, asked)


def _question(visitor: Visitor, asked: ConsentError) -> None:
    moves, n_rows = asked.moves, len(visitor.workspace.dataset)
    st.markdown(
        "That change makes new clusters. Your groups keep their names, examples and locks, but "
        f"**{moves.n_rows:,} of the {count(n_rows, 'row')}** would move."
    )
    ways = [(old, new, f"{size:,}") for size, old, new in moves.ways[:MOST_LISTED]]
    plain_table(pd.DataFrame(ways, columns=["From", "To", "Rows"]), "The rows that would move")
    if (n_more := len(moves.ways) - MOST_LISTED) > 0:
        st.caption(f"And {count(n_more, 'smaller move')}.")
    with st.container(horizontal=True):
        agrees, declines = st.button("Go ahead", type="primary"), st.button("Cancel")
    if agrees:
        visitor.attempt(lambda: visitor.workspace.apply(asked.change))
    if agrees or declines:
        visitor.unagreed = None
        st.rerun()
