"""The board beside its scores. A click reruns only this."""

import streamlit as st

from pages.parts import board, cards, keeping, shell
from pages.parts.visitor import Visitor

from linklab.settings import View


@st.fragment
def board_and_scores(visitor: Visitor, view: View | None) -> None:
    with shell.guarded():
        in_sidebar = _choices(visitor)
        keeping.receive(visitor)
        analysis, state = board.receive(visitor)
        if _choices(visitor) != in_sidebar:  # by restored work, or by undoing a trial
            st.rerun()
        state |= {"mayAsk": True, "asking": board.question(analysis) if visitor.asking else None}
        left, right = st.columns([7, 3])
        with left:
            board.show(analysis, state, view)
        with right:
            keeping.reminder(visitor)
            cards.show(analysis)
    keeping.store(visitor)


def _choices(visitor: Visitor) -> tuple[object, ...]:
    workspace = visitor.workspace
    return workspace, workspace.settings, workspace.dataset.meaning
