"""The browser's events that are about all the work, also while a group is open."""

from linklab.board.board import Board, Event, rows_tag
from linklab.board.row_table import Query
from linklab.errors import InputError
from linklab.wording import count
from linklab.workspace.edits.inside import remove_parts
from linklab.workspace.edits.leaving_out import bring_back, leave_out
from linklab.workspace.edits.preferring import relying_less
from linklab.workspace.storage.records import checked_rows
from linklab.workspace.workspace import Workspace

WORK_EVENTS = {
    "undo",
    "redo",
    "open",
    "unsplit",
    "exclude",
    "include",
    "configure",
    "avoid",
    "request",
}


def edit_work(workspace: Workspace, board: Board, event: Event) -> str:
    """Returns what to tell the user, if anything."""
    match event["type"]:
        case "undo":
            workspace.undo()
            board.page_rows = []  # a page that she takes back is asked again
        case "redo":
            workspace.redo()
        case "open":
            board.turn_to_other_data()
            board.inside = (workspace.dataset.key, event["name"]) if event["name"] else None
        case "unsplit":
            remove_parts(workspace, event["name"])
        case "exclude":
            return _exclude(workspace, board, event)
        case "include":
            rows = event.get("rows")
            bring_back(workspace, rows and checked_rows(rows, len(workspace.dataset.whole)))
        case "configure":
            if not event["settings"].keys() <= vars(workspace.settings).keys():
                raise InputError("There is no such setting.")
            workspace.configure(**event["settings"])
        case "avoid":
            workspace.change(settings=relying_less(workspace.analyse(), [event["column"]], None))
        case "request":
            board.request = event["what"]
    return ""


def _exclude(workspace: Workspace, board: Board, event: Event) -> str:
    seen = board.viewed(workspace).dataset
    if event["data"] != rows_tag(seen):
        return "The rows had changed before that arrived. Do it again."
    positions = seen.positions[list(checked_rows(event["rows"], len(seen)))]
    n_answers = leave_out(workspace, workspace.dataset.rows_at[positions].tolist())
    board.query = board.query and Query(board.query.search, sort=board.query.sort)
    went = f", with {count(n_answers, 'answer')} about them" if n_answers else ""
    return f"Left out {count(len(positions), 'row')}{went}. Undo takes that back."
