"""The board beside its scores. A click reruns only this."""

from typing import Any

import streamlit as st

from pages.parts import shell
from pages.parts.board import better_features, cards, keeping, mapping, surface, task, verdicts
from pages.parts.session import browser_store
from pages.parts.session.visitor import Visitor

from linklab.board import controls
from linklab.runtime.turns import TURNS
from linklab.workspace.analysis import Analysis
from linklab.workspace.scores import Scores
from linklab.workspace.settings import View


@st.fragment
def board_and_scores(visitor: Visitor, view: View | None) -> None:
    verdict_box = None
    board_box, store_box = st.container(), st.container()
    with board_box, TURNS.take(), shell.guarded():
        try:
            analysis, state = _take_events(visitor)
        finally:
            # Before the board, which tells the browser that it need not repeat those events.
            with store_box:
                browser_store.store(visitor)
        workspace, scores = visitor.workspace, Scores(analysis)
        with st.container():
            task.show(visitor, analysis)
        left, right = st.columns([7, 3])
        with right.container():
            browser_store.reminder(visitor)
            better_features.show(visitor)
            mapped = mapping.map_points(visitor, analysis, view) if view else None
        with left:
            tools = controls.tools(visitor.board, analysis, workspace.shown)
            proposed = controls.proposed_clusters(visitor.board, analysis)
            surface.show(scores, state | tools, view, proposed, mapped)
        with right:
            verdict_box = st.container(key="verdict_box", gap="xsmall")
            cards.show(workspace, scores)
            keeping.status(visitor)
    if verdict_box is not None:
        with verdict_box, shell.guarded():
            verdicts.show(visitor, analysis)


def _take_events(visitor: Visitor) -> tuple[Analysis, dict[str, Any]]:
    in_sidebar = _choices(visitor)
    browser_store.receive(visitor)
    analysis, state = surface.receive(visitor)
    if _choices(visitor) != in_sidebar:  # by restored work, an undo, or an edit that changed k
        st.rerun()
    analysis = analysis.affordable()
    visitor.workspace.mark_shown(analysis)
    return analysis, state


def _choices(visitor: Visitor) -> tuple[object, ...]:
    workspace = visitor.workspace
    return workspace, workspace.settings, workspace.dataset.schema
