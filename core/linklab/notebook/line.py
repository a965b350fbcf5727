"""One board on a notebook's page, and what it is sent."""

from contextvars import copy_context
from dataclasses import dataclass
from typing import Any

from linklab.arrays import Floats
from linklab.board import advice, controls
from linklab.board.board import Board
from linklab.board.drawing import drawing
from linklab.board.events import apply_events
from linklab.board.views import kind_of
from linklab.data.dataset import BY_LABEL
from linklab.data.maps.neighbour_map import neighbour_map
from linklab.results.advise.proposals import offers_proposal
from linklab.results.advise.verdict import verdict
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key
from linklab.workspace.scores import Scores
from linklab.workspace.workspace import Workspace

MAP = Key[Floats]()


@dataclass
class Line:
    board: Board
    is_gallery: bool
    is_current: bool = False
    """Whether the browser has the work as it is, or has been told that it has not."""

    def answer(self, workspace: Workspace, message: dict[str, Any]) -> dict[str, Any]:
        """Apply the message's events, and give the update."""
        return copy_context().run(self._answer, workspace, message)

    def _answer(self, workspace: Workspace, message: dict[str, Any]) -> dict[str, Any]:
        BY_LABEL.set(True)
        board = self.board
        apply_events(board, message, {workspace.dataset.key: workspace})
        if board.request == "offers":
            board.request, board.proposal = None, offers_proposal(workspace)
        workspace.mark_shown(workspace.analyse())
        analysis = board.viewed(workspace).analyse()
        scores, view = Scores(analysis), None if self.is_gallery else workspace.view
        state = controls.status(board, workspace) | controls.tools(board, workspace, scores)
        state["step"] = self._step(workspace, analysis)
        mapped = None
        if view and kind_of(analysis, view) == "map":
            mapped = analysis.cache.recall(
                MAP, analysis.features_key, lambda: neighbour_map(analysis.X, lambda _: None)
            )
        update = drawing(scores, state, view, controls.proposed_clusters(board, analysis), mapped)
        self.is_current = True
        return update.as_json(message.get("cached", {}))

    def _step(self, workspace: Workspace, analysis: Analysis) -> advice.Said | None:
        if analysis.failure:
            return None
        if not analysis.guidance.n_answers:
            return advice.first_step(self.board, analysis)
        step = advice.next_step(self.board, workspace, analysis, verdict(analysis, may_judge=False))
        # A request is for a page of the app.
        return step | {
            "actions": [each for each in step["actions"] if each[1]["type"] != "request"]
        }
