"""What the board's buttons, messages and side panels are sent."""

from dataclasses import replace
from typing import Any

from linklab.board import questions
from linklab.board.board import Board
from linklab.board.drawing import MAX_LISTED, DrawnClusters
from linklab.board.row_table import PAGE_ROWS, Query, page_of
from linklab.results.advise.asking import first_kind
from linklab.results.advise.proposals import Proposal
from linklab.workspace.analysis import Analysis
from linklab.workspace.edits.answering import offers_true_pairs
from linklab.workspace.edits.conflicts import Conflict
from linklab.workspace.shown import Shown
from linklab.workspace.workspace import Workspace


def status(board: Board, workspace: Workspace) -> dict[str, Any]:
    """What every board has, also in a lesson."""
    key, conflict = workspace.dataset.key, board.conflict_in(workspace)
    about, notice = board.notice
    return {
        "data": key,
        "session": board.session,
        "acknowledged": board.last_event,
        "notice": notice if about == key else "",
        "canUndo": workspace.history.can_undo,
        "canRedo": workspace.history.can_redo,
        "conflict": conflict and _conflict(conflict),
        "hasTruth": offers_true_pairs(workspace),
        "onlyAnswers": workspace.terms is not None,
    }


def tools(board: Board, analysis: Analysis, shown: Shown) -> dict[str, Any]:
    """What a board has outside lessons."""
    always = {
        "hasTools": True,
        "firstAsked": first_kind(analysis),
        "enlarged": board.enlarged and board.enlarged._asdict(),
    }
    if analysis.preview:
        return always
    proposal = board.proposal_for(analysis.state)
    return always | {
        "mayEdit": True,
        "asking": board.asking and questions.card(analysis, board.asking, shown),
        "table": board.query and _table(analysis, board.query),
        "proposal": proposal and _proposal(proposal),
        "found": board.found,
    }


def proposed_clusters(board: Board, analysis: Analysis) -> DrawnClusters | None:
    """While a proposal is open, it may have clusters to draw in place of the present ones."""
    proposal = board.proposal_for(analysis.state)
    if proposal and proposal.drawn:
        return DrawnClusters.of(replace(analysis, state=proposal.drawn))
    return None


def _conflict(conflict: Conflict) -> dict[str, Any]:
    wanted = set(conflict.wanted)
    chain = list(conflict.chain[-MAX_LISTED:])
    return {"chain": chain, "wanted": [answer for answer in chain if answer in wanted]}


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
        "ringed": proposal.ringed[:MAX_LISTED],
        "slider": proposal.slider
        and {"stops": proposal.slider.stops, "value": proposal.slider.value},
    }
