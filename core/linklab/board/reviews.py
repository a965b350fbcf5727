"""The review as it goes to the browser, and the browser's questions about it (assets/web/review.js)."""

from collections.abc import Mapping
from typing import Any

from linklab.board import advice
from linklab.board.board import Board
from linklab.board.drawing import MAX_LISTED
from linklab.board.failures import reason_for
from linklab.board.reviewer import Reviewer
from linklab.errors import InputError
from linklab.results.advise.review import Review
from linklab.workspace.analysis import Analysis
from linklab.workspace.storage.records import answer_in
from linklab.workspace.workspace import Workspace

Message = dict[str, Any]


def known(
    reviewer: Reviewer, board: Board, workspace: Workspace, analysis: Analysis
) -> Message | None:
    """What has been found so far, if there is anything to review. It fits nothing."""
    reviewer.turn_to(analysis)
    if analysis.refusal or not analysis.guidance.n_answers:
        return None
    # The status is read first: all that a finished review holds is then there to be read.
    status, review = reviewer.status(analysis), reviewer.review
    check, step = review.check, review.step
    return {
        "tag": reviewer.tag,
        "status": status,
        "verdict": check and {"kind": check.verdict, "sentence": str(check)},
        "step": step and advice.next_step(board, workspace, analysis, step),
        **_of_answers(review, analysis),
    }


def answer(
    reviewer: Reviewer, board: Board, workspace: Workspace, question: Mapping[str, Any]
) -> Message | None:
    """Each question moves the review on, unless it is about clusters that have gone."""
    try:
        return _answer(reviewer, board, workspace, question)
    except Exception as error:
        reason_for(error, "The review")
        reviewer.give_up()
        return None  # the browser then asks for the board, which says that the review failed


def _answer(
    reviewer: Reviewer, board: Board, workspace: Workspace, question: Mapping[str, Any]
) -> Message | None:
    analysis = board.viewed(workspace).analyse()
    reviewer.turn_to(analysis)
    if question.get("tag") != reviewer.tag:
        return None
    try:
        asked = [answer_in(each, len(analysis.dataset)) for each in question.get("wanted", [])]
    except InputError:
        asked = []
    standing = set(analysis.guidance.answers) if asked else set()
    wanted = [each for each in asked if each in standing]
    reviewer.go_on(analysis, wanted, insists=bool(question.get("insists")))
    return known(reviewer, board, workspace, analysis)


def _of_answers(review: Review, analysis: Analysis) -> Message:
    doubts, listed = review.doubts, set(analysis.guidance.pairs[-MAX_LISTED:])
    name = analysis.dataset.row_name
    return {
        "effects": [[answer, *effect] for answer, effect in review.effects.items()],
        "doubts": doubts
        and [[each.answer, round(each.doubt, 2)] for each in doubts if each.answer in listed],
        "examples": [
            {
                "example": each.answer,
                "name": name(each.answer[0]),
                "doubt": round(each.doubt, 2),
                "likelier": each.likelier,
            }
            for each in review.doubted_examples
        ],
    }
