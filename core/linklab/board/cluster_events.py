"""The browser's events that are about the clusters on show. They name a cluster by its style."""

import secrets

from linklab.board.board import Board, Event
from linklab.board.row_table import Query, matching_rows
from linklab.results.advise.proposals import move_proposal, split_proposal
from linklab.workspace.commands.inside import AddParts, Inside
from linklab.workspace.commands.keeping import DropKept, KeepAs
from linklab.workspace.commands.putting import Move, Put, means_none
from linklab.workspace.commands.regrouping import Lock, Merge, Rename
from linklab.workspace.storage.records import checked_rows
from linklab.workspace.workspace import Command, Workspace

CLUSTER_EVENTS = {
    *("put", "example", "rename", "lock", "merge", "split", "move", "resize", "find"),
    *("keep", "drop kept"),
}
MOST_SELECTED = 100_000


def about_clusters(workspace: Workspace, board: Board, event: Event) -> Command | str | None:
    """The command that it stands for, or what to tell the user, if either."""
    rows = checked_rows(event.get("rows"), len(workspace.dataset))

    def number(key: str = "style") -> int:
        return int(event[key]) + 1

    match event["type"]:
        case "put" | "move" if rows:
            target = str(event["name"]) if event["type"] == "put" else number()
            if means_none(target) or (workspace.terms and event["type"] == "put"):
                return Put(rows, target)
            board.proposal = None  # also if this one is refused
            board.proposal = move_proposal(workspace, Move(workspace, rows, target))
        case "example" if rows:
            if workspace.terms or means_none(number()):
                return Put(rows, number())
            return Put(rows, number(), similar=len(rows))
        case "resize" if (proposal := board.proposal_for(workspace.state)) and proposal.slider:
            board.proposal = move_proposal(workspace, proposal.slider.move, int(event["count"]))
        case "rename":
            return Rename(number(), event["name"])
        case "lock":
            return Lock(number(), on=bool(event["on"]))
        case "merge":
            return Merge(number("other"), into=number())
        case "split" if event.get("nested"):
            return AddParts(number(), int(event["parts"]))
        case "split":
            board.proposal = split_proposal(workspace, number(), int(event["parts"]))
        case "keep" | "drop kept" if isinstance(workspace, Inside):
            return "A group's parts cannot be kept as a column. Go back to all the clusters first."
        case "keep":
            return KeepAs(event["name"])
        case "drop kept":
            return DropKept(event["name"])
        case "find":
            board.query = Query(**event["query"])
            found = matching_rows(workspace.analyse(), board.query).rows
            board.found = secrets.token_hex(4), found[:MOST_SELECTED].tolist()
            if len(found) > MOST_SELECTED:
                return f"Only the first {MOST_SELECTED:,} rows were selected."
    return None
