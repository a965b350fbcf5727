"""The board, and what only the app can do for it. A click reruns only this."""

from dataclasses import replace
from typing import Any

import streamlit as st

from pages.parts import shell
from pages.parts.board import (
    better_features,
    keeping,
    mapping,
    offers,
    reviewing,
    search_model,
    seat,
    surface,
    task,
)
from pages.parts.session import browser_store, rooms
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import problems

from linklab.board import advice, controls, plot_controls, reviews
from linklab.cli import warmup
from linklab.runtime.turns import TURNS
from linklab.workspace.analysis import Analysis
from linklab.workspace.scores import Scores


def show(visitor: Visitor, *, has_plot: bool) -> None:
    offers.dialog_if_open(visitor)
    # Outside the board's fragment, so that a click does not pay for them.
    with st.container(key="unseen-room"):
        seat.watch(visitor)  # first, or a decision made while the board is drawn would be missed
    _board(visitor, has_plot)
    with st.container(key="unseen-review"):
        reviewing.line(visitor)


@st.fragment
def _board(visitor: Visitor, has_plot: bool) -> None:
    reviewer = reviewing.reviewer_of(visitor)
    reviewer.pause()
    warmup.wait_for_imports()
    shell.wait_for_method(visitor.workspace)
    above, middle, below = st.container(key="above"), st.container(), st.container()
    unseen = st.container(key="unseen")
    with middle, TURNS.take(visitor.session), shell.guarded():
        try:
            analysis, state = _take_events(visitor)
            with above, shell.guarded():
                state["marked"] = task.show(visitor, analysis)
        finally:
            # Before the board, which tells the browser that it need not repeat those events.
            with unseen:
                browser_store.store(visitor)
        if rooms.room_id_of(visitor.awaited):  # the data on show would not be hers
            above.button("Work on other data", on_click=visitor.open, args=(analysis.dataset.key,))
            return
        _answer_request(visitor)
        workspace, scores = visitor.workspace, Scores(analysis)
        view = workspace.view if has_plot else None
        tools = controls.tools(visitor.board, workspace, scores)
        attempt = tools["failed"].attempt
        with above:
            attempt("The reminder", lambda: browser_store.reminder(visitor))
            attempt("The model's progress", lambda: better_features.show_progress(visitor))
            tools["modelOffer"] = attempt(
                "The model's progress", lambda: search_model.offer(visitor)
            )
            if analysis.refusal:
                problems.refused(analysis.refusal, workspace, visitor.configure)
        with below:
            mapped = (
                attempt("The map", lambda: mapping.map_points(visitor, analysis, view))
                if view
                else None
            )
            attempt("The button to save", lambda: keeping.status(visitor))
        tools["step"] = attempt("The next step", lambda: _first_step(visitor, analysis))
        tools["review"] = attempt(
            "The verdict", lambda: reviews.known(reviewer, visitor.board, workspace, analysis)
        )
        tools["figure"] = attempt(
            "The figure", lambda: plot_controls.asked_figure(visitor.board, analysis, view, mapped)
        )
        proposed = controls.proposed_clusters(visitor.board, analysis)
        surface.show(scores, state | tools, view, proposed, mapped)


def _first_step(visitor: Visitor, analysis: Analysis) -> advice.Said | None:
    if analysis.refusal or analysis.failure or analysis.guidance.n_answers:
        return None
    return better_features.as_step(visitor) or advice.first_step(visitor.board, analysis)


def _take_events(visitor: Visitor) -> tuple[Analysis, dict[str, Any]]:
    in_sidebar = _choices(visitor)
    browser_store.receive(visitor)
    analysis, state = surface.receive(visitor)
    if _choices(visitor) != in_sidebar:  # by restored work, an undo, or an edit that changed k
        st.rerun()
    analysis = analysis.affordable()
    visitor.workspace.mark_shown(analysis)
    if state["inside"] and not analysis.refusal:
        analysis = visitor.board.viewed(visitor.workspace).analyse()
    return analysis, state


def _answer_request(visitor: Visitor) -> None:
    if visitor.board.request == plot_controls.FIGURE:  # the board answers that itself
        return
    request, visitor.board.request = visitor.board.request, None
    if request == "offers":
        offers.open_dialog()
    elif request == "model":
        better_features.take_offer(visitor)
    elif request == "search model":
        search_model.start(visitor)
    if request:
        st.rerun()


def _choices(visitor: Visitor) -> tuple[object, ...]:
    """What the page shows or watches outside the board."""
    workspace = visitor.workspace
    schema = replace(workspace.dataset.schema, left_out=None)
    return workspace, workspace.settings, schema, rooms.room_id_of(visitor.awaited)
