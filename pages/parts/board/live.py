"""The board beside its scores. A click reruns only this."""

from dataclasses import replace
from typing import Any

import streamlit as st

from pages.parts import shell
from pages.parts.board import better_features, cards, questions, surface, task, verdicts, views
from pages.parts.session import browser_store
from pages.parts.session.visitor import Desk, Visitor

from linklab.results.asking import first_kind
from linklab.results.proposals import Proposal
from linklab.results.row_table import PAGE_ROWS, Query, page_of
from linklab.runtime.turns import TURNS
from linklab.workspace.analysis import Analysis
from linklab.workspace.scores import Scores
from linklab.workspace.settings import View
from linklab.workspace.shown import Shown


@st.fragment
def board_and_scores(visitor: Visitor, view: View | None) -> None:
    verdict_box = None
    with TURNS.take(), shell.guarded():
        in_sidebar = _choices(visitor)
        browser_store.receive(visitor)
        analysis, state = surface.receive(visitor)
        if _choices(visitor) != in_sidebar:  # by restored work, an undo, or an edit that changed k
            st.rerun()
        analysis = analysis.affordable()
        workspace, desk, scores = visitor.workspace, visitor.desk, Scores(analysis)
        workspace.mark_shown(analysis)
        if desk.proposal and desk.proposal.base is not analysis.state:
            desk.proposal = None
        proposed = None
        if desk.proposal and desk.proposal.drawn:
            proposed = surface.Colouring.of(replace(analysis, state=desk.proposal.drawn))
        with st.container():
            task.show(visitor, analysis)
        left, right = st.columns([7, 3])
        with right.container():
            browser_store.reminder(visitor)
            better_features.show(visitor)
            mapped = views.map_points(visitor, analysis, view) if view else None
        with left:
            tools = _tools(analysis, desk, workspace.shown)
            surface.show(scores, state | tools, view, proposed, mapped)
        with right:
            verdict_box = st.container(key="verdict_box", gap="xsmall")
            cards.show(workspace, scores)
    browser_store.store(visitor)
    if verdict_box is not None:
        with verdict_box, shell.guarded():
            verdicts.show(visitor, analysis)


def _choices(visitor: Visitor) -> tuple[object, ...]:
    workspace = visitor.workspace
    return workspace, workspace.settings, workspace.dataset.schema


def _tools(analysis: Analysis, desk: Desk, shown: Shown) -> dict[str, Any]:
    """What the board has here and not in a lesson."""
    tools: dict[str, Any] = {"hasTools": True, "firstAsked": first_kind(analysis)}
    tools["enlarged"] = desk.enlarged and desk.enlarged._asdict()
    if analysis.preview:
        return tools
    return tools | {
        "mayEdit": True,
        "asking": desk.asking and questions.card(analysis, desk.asking, shown),
        "table": desk.query and _table(analysis, desk.query),
        "proposal": desk.proposal and _proposal(desk.proposal),
        "found": desk.found,
    }


def _table(analysis: Analysis, query: Query) -> dict[str, Any]:
    page = page_of(analysis, query)
    return page._asdict() | {
        "query": vars(query),
        "pageRows": PAGE_ROWS,
        "names": [analysis.dataset.row_name(row) for row in page.rows],
        "labels": analysis.labels[page.rows].tolist(),
    }


def _proposal(proposal: Proposal) -> dict[str, Any]:
    return {
        "title": proposal.title,
        "options": list(proposal.options),
        "details": proposal.details,
        "ringed": proposal.ringed[: surface.MAX_LISTED],
    }
