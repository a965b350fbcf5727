"""The board beside its scores. A click reruns only this."""

import streamlit as st

from pages.parts import board, cards, keeping, shell
from pages.parts.visitor import Visitor

from linklab.settings import View


@st.fragment
def board_and_scores(visitor: Visitor, view: View | None) -> None:
    with shell.guarded():
        keeping.receive_in_fragment(visitor)
        analysis, state = board.receive(visitor)
        state |= {"mayAsk": True, "asking": board.question(analysis) if visitor.asking else None}
        left, right = st.columns([7, 3])
        with left:
            board.show(analysis, state, view)
        with right:
            keeping.reminder(visitor)
            cards.show(analysis)
    keeping.store(visitor)
