"""The board beside its scores. A click reruns only this."""

import streamlit as st

from pages.parts import shell
from pages.parts.board import cards, surface
from pages.parts.session import browser_store
from pages.parts.session.visitor import Visitor

from linklab.workspace.settings import View


@st.fragment
def board_and_scores(visitor: Visitor, view: View | None) -> None:
    with shell.guarded():
        in_sidebar = _choices(visitor)
        browser_store.receive(visitor)
        analysis, state = surface.receive(visitor)
        if _choices(visitor) != in_sidebar:  # by restored work, or by an undo
            st.rerun()
        workspace = visitor.workspace
        workspace.mark_shown(analysis)
        question = surface.question(analysis, workspace.shown) if visitor.asking else None
        state |= {"mayAsk": True, "asking": question}
        left, right = st.columns([7, 3])
        with left:
            surface.show(analysis, state, view)
        with right:
            browser_store.reminder(visitor)
            cards.show(workspace, analysis)
    browser_store.store(visitor)


def _choices(visitor: Visitor) -> tuple[object, ...]:
    workspace = visitor.workspace
    return workspace, workspace.settings, workspace.dataset.schema
