"""One board on a notebook's page, and what it is sent."""

from contextvars import Context, copy_context
from dataclasses import dataclass, field
from typing import Any

from linklab.board import advice, controls, plot_controls, reviews, why_card
from linklab.board.board import Board, rows_tag
from linklab.board.drawing import drawing
from linklab.board.events import apply_events
from linklab.board.reviewer import Reviewer
from linklab.data.dataset import BY_LABEL
from linklab.results.advise.proposals import offers_proposal
from linklab.results.describe.views import map_now
from linklab.workspace.scores import Scores
from linklab.workspace.workspace import Workspace


@dataclass
class Line:
    board: Board
    is_gallery: bool
    is_current: bool = False
    """Whether the browser has the work as it is, or has been told that it has not."""
    reviewer: Reviewer = field(default_factory=Reviewer)

    def answer(self, workspace: Workspace, message: dict[str, Any]) -> dict[str, Any]:
        """Apply the message's events, and give the update."""
        return _by_label().run(self._answer, workspace, message)

    def _answer(self, workspace: Workspace, message: dict[str, Any]) -> dict[str, Any]:
        board = self.board
        self.reviewer.pause()
        apply_events(board, message, {workspace.dataset.key: workspace})
        if board.request == "offers":
            board.request, board.proposal = None, offers_proposal(workspace)
        workspace.mark_shown(workspace.analyse())
        analysis = board.viewed(workspace).analyse()
        scores, view = Scores(analysis), None if self.is_gallery else workspace.view
        state = controls.status(board, workspace) | controls.tools(board, workspace, scores)
        attempt = state["failed"].attempt
        state["step"] = attempt("The next step", lambda: advice.first_step(board, analysis))
        state["review"] = attempt(
            "The verdict", lambda: reviews.known(self.reviewer, board, workspace, analysis)
        )
        mapped = attempt("The map", lambda: map_now(analysis, view)) if view else None
        state["figure"] = attempt(
            "The figure", lambda: plot_controls.asked_figure(board, analysis, view, mapped)
        )
        update = drawing(scores, state, view, controls.proposed_clusters(board, analysis), mapped)
        self.is_current = True
        return update.as_json(message.get("cached", {}))

    def review(self, workspace: Workspace, question: dict[str, Any]) -> dict[str, Any] | None:
        """What has been found of her answers so far."""
        return _by_label().run(reviews.answer, self.reviewer, self.board, workspace, question)

    def why(self, workspace: Workspace, question: dict[str, Any]) -> dict[str, Any] | None:
        return _by_label().run(why_card.answer, self.board, workspace, question)

    def selection(self, workspace: Workspace, message: dict[str, Any]) -> tuple[int, ...]:
        """As positions in the whole table. There is none if it was made on other rows."""
        dataset = self.board.viewed(workspace).dataset
        if message["data"] != rows_tag(dataset):
            return ()
        return tuple(dataset.positions[message["selected"]].tolist())


def _by_label() -> Context:
    """In it, rows have the names that Python has for them."""
    context = copy_context()
    context.run(BY_LABEL.set, True)
    return context
