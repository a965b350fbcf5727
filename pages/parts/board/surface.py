"""The board on a page. linklab.board makes its messages, and this carries them."""

from typing import Any

from pages.parts.session import bridge
from pages.parts.session.visitor import Visitor

from linklab.arrays import Floats
from linklab.board.cluster_cards import DrawnClusters
from linklab.board.controls import status
from linklab.board.drawing import drawing
from linklab.board.events import apply_events
from linklab.workspace.analysis import Analysis
from linklab.workspace.scores import Scores
from linklab.workspace.settings import View
from linklab.workspace.workspace import Workspace

KEY = "board"


def receive(
    visitor: Visitor, workspace: Workspace | None = None
) -> tuple[Analysis, dict[str, Any]]:
    """Apply the browser's events. Returns the results, and the state that goes with just those."""
    message = bridge.message_from(KEY)
    with visitor.lock:
        apply_events(visitor.board, message, visitor.workspaces | visitor.lessons)
        workspace = workspace or visitor.workspace
        state = status(visitor.board, workspace)
        if not visitor.restored:  # the browser then keeps its events until its stored work is here
            state["session"] = None
        return workspace.analyse(), state


def show(
    scores: Scores,
    state: dict[str, Any],
    view: View | None,
    instead: DrawnClusters | None = None,
    mapped: Floats | None = None,
) -> None:
    bridge.mount("in_app.js", KEY, drawing(scores, state, view, instead, mapped))
