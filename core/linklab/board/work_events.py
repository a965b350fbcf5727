"""The browser's events that are about all the work, also while a group is open."""

from dataclasses import replace

from linklab.board.board import Board, Event, rows_tag
from linklab.board.plot_controls import changed_view
from linklab.errors import InputError
from linklab.workspace.commands.configuring import Configure, relying_less
from linklab.workspace.commands.inside import RemoveParts
from linklab.workspace.commands.leaving_out import BringBack, LeaveOut
from linklab.workspace.commands.putting import KeepOut
from linklab.workspace.storage.records import checked_rows
from linklab.workspace.workspace import Command, Workspace

WORK_EVENTS = {
    *("undo", "redo", "open", "unsplit", "exclude", "include", "not in"),
    *("configure", "avoid", "request", "view"),
}
STALE = "The rows had changed before that arrived. Do it again."


def about_work(workspace: Workspace, board: Board, event: Event) -> Command | None:
    """The command that it stands for, if any."""
    match event["type"]:
        case "undo":
            workspace.undo()
            board.compared = None
            board.page_rows = []  # a page that she takes back is asked again
        case "redo":
            workspace.redo()
        case "open":
            board.turn_to_other_data()
            board.inside = (workspace.dataset.key, event["name"]) if event["name"] else None
        case "unsplit":
            return RemoveParts(event["name"])
        case "exclude":
            return LeaveOut(_departing_rows(workspace, board, event))
        case "not in":
            return KeepOut(_departing_rows(workspace, board, event), event["name"])
        case "include":
            rows = event.get("rows")
            return BringBack(rows and checked_rows(rows, len(workspace.dataset.whole)))
        case "configure":
            return Configure(event["settings"])
        case "avoid":
            return Configure(relying_less(workspace.analyse(), [event["column"]], None))
        case "request":
            board.request = event["what"]
        case "view":
            workspace.view = changed_view(workspace.view, event["changes"])
    return None


def _departing_rows(workspace: Workspace, board: Board, event: Event) -> list[int]:
    """As rows of all the work. The others will move up, so the table lets go of the rows that it held."""
    seen = board.viewed(workspace).dataset
    if event["data"] != rows_tag(seen):
        raise InputError(STALE)
    board.query = board.query and replace(board.query, style=None, page=0, first=(), like=None)
    positions = seen.positions[list(checked_rows(event["rows"], len(seen)))]
    return list(workspace.dataset.rows_at[positions].tolist())
