"""What the board's buttons, messages and side panels are sent."""

from typing import Any

from linklab.arrays import Ints
from linklab.board import questions
from linklab.board.advice import notes, standing
from linklab.board.board import Board, rows_tag
from linklab.board.cluster_cards import DrawnClusters
from linklab.board.coherence_view import coherence_view
from linklab.board.drawing import MAX_LISTED
from linklab.board.failures import Failures
from linklab.board.kept_columns import keeping
from linklab.board.new_group import defining
from linklab.board.row_table import (
    NO_PAGE,
    PAGE_ROWS,
    Page,
    Query,
    can_search_by_meaning,
    missing_model,
    page_of,
)
from linklab.board.score_cards import score_cards
from linklab.models.catalogue import MODELS
from linklab.results.advise.asking import first_kind
from linklab.results.advise.proposals import Proposal
from linklab.runtime.turns import TURNS
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.answering import offers_true_pairs
from linklab.workspace.commands.configuring import may_configure
from linklab.workspace.commands.conflicts import Conflict
from linklab.workspace.scores import Scores
from linklab.workspace.settings import MOST_CLUSTERS
from linklab.workspace.workspace import Workspace

LEFT_OUT_LISTED = 20
EARLIER_REFUSED = "Your last answer was added. An earlier one was not: see below."


def status(board: Board, workspace: Workspace) -> dict[str, Any]:
    """What every board has, also in a lesson."""
    viewed, (about, notice) = board.viewed(workspace), board.notice
    conflict = board.conflict_in(viewed)
    if about != workspace.dataset.key:
        notice = ""
    # Without a notice, the browser would say of a conflict that the last answer was not added.
    if conflict and board.refused and not board.refused.is_latest:
        notice = notice or EARLIER_REFUSED
    return {
        "data": rows_tag(viewed.dataset),
        "session": board.session,
        "acknowledged": board.last_event,
        "waitsFor": sorted({event["data"] for event in board.waiting_events}),
        "notice": notice,
        "canUndo": workspace.history.can_undo,
        "canRedo": workspace.history.can_redo,
        "conflict": conflict and _conflict(conflict),
        "hasTruth": offers_true_pairs(workspace),
        "onlyAnswers": workspace.terms is not None,
        "inside": board.open_group(workspace),
    }


def tools(board: Board, workspace: Workspace, scores: Scores) -> dict[str, Any]:
    """What a board has outside lessons. The scores are those of what it views."""
    analysis, dataset = scores.analysis, workspace.dataset
    left_out = dataset.schema.left_out_by_her().tolist()
    failed = Failures()
    attempt = failed.attempt
    always = {
        "failed": failed,
        "hasTools": True,
        "isCrowded": TURNS.is_crowded,
        "firstAsked": attempt("The question", lambda: first_kind(analysis)) or "pairs",
        "enlarged": board.enlarged and board.enlarged._asdict(),
        "scores": None
        if analysis.refusal
        else attempt("The scores", lambda: score_cards(scores)._asdict()),
        "notes": attempt("The notes", lambda: notes(workspace, analysis)) or [],
    }
    if analysis.refusal:
        return always
    proposal = board.proposal_for(analysis.state) or board.proposal_for(workspace.state)
    shown = analysis.last_shown if board.inside else workspace.shown
    is_without = board.shows_unguided(analysis.state)
    drawn = DrawnClusters.unguided(scores).labels if is_without else analysis.labels
    around, kind, query, condition = (
        board.coherence_around,
        board.asking,
        board.query,
        board.condition,
    )
    page = query and failed.either("The table", lambda: page_of(analysis, query), lambda: NO_PAGE)
    model = missing_model(dataset)
    may_keep = not (board.inside or workspace.terms)
    return always | {
        "mayEdit": True,
        "outcome": attempt("The scores", lambda: _outcome(board, scores)),
        "asking": kind
        and failed.either(
            "The question",
            lambda: questions.card(analysis, board, shown),
            lambda: questions.without_question(kind),
        ),
        "table": query and page and _table(analysis, query, page, drawn),
        "proposal": proposal and _proposal(proposal),
        "coherence": None
        if around is None
        else attempt("The grid of coherence", lambda: coherence_view(scores, around)),
        "found": board.found,
        "keeping": attempt("The kept columns", lambda: keeping(analysis)) if may_keep else None,
        "defining": None
        if condition is None
        else attempt("The new group", lambda: defining(analysis, condition)),
        "hasTexts": bool(dataset.column_with("text")),
        "modelMegabytes": model and MODELS[model].megabytes,
        "hasColumns": dataset.pictures is None,
        "byMeaning": bool(board.query) and can_search_by_meaning(dataset),
        "counting": {
            "k": analysis.settings.k,
            "most": min(MOST_CLUSTERS, len(analysis.dataset)),
            "mayChange": may_configure(workspace, ["k"]),
            "isComplete": analysis.guidance.is_complete,
            "standing": standing(analysis),
            "leftOut": [[row, dataset.whole.row_name(row)] for row in left_out[:LEFT_OUT_LISTED]],
            "nLeftOut": len(left_out),
        },
    }


def proposed_clusters(board: Board, analysis: Analysis) -> DrawnClusters | None:
    """While a proposal is open, it may have clusters to draw in place of the present ones."""
    proposal = board.proposal_for(analysis.state)
    if proposal and proposal.drawn:
        return DrawnClusters.of(proposal.drawn, analysis.noun)
    if board.shows_unguided(analysis.state) and not analysis.refusal:
        return DrawnClusters.unguided(Scores(analysis))
    return None


def _outcome(board: Board, scores: Scores) -> dict[str, Any]:
    """What all the answers did together."""
    analysis = scores.analysis
    return {
        "hasAnswers": analysis.guidance.n_answers > 0,
        "ari": scores.accuracy and [each.ari for each in scores.accuracy],
        "nMoved": len(scores.moved_rows),
        "isWithout": board.shows_unguided(analysis.state),
    }


def _conflict(conflict: Conflict) -> dict[str, Any]:
    wanted = set(conflict.wanted)
    chain = list(conflict.chain[-MAX_LISTED:])
    return {"chain": chain, "wanted": [answer for answer in chain if answer in wanted]}


def _table(analysis: Analysis, query: Query, page: Page, labels: Ints) -> dict[str, Any]:
    return page._asdict() | {
        "query": vars(query),
        "pageRows": PAGE_ROWS,
        "names": [analysis.dataset.row_name(row) for row in page.rows],
        "labels": labels[page.rows].tolist(),
    }


def _proposal(proposal: Proposal) -> dict[str, Any]:
    return {
        "title": proposal.title,
        "options": list(proposal.options),
        "details": proposal.details,
        "about": proposal.about,
        "ringed": proposal.ringed[:MAX_LISTED],
        "slider": proposal.slider
        and {"stops": proposal.slider.stops, "value": proposal.slider.value},
    }
