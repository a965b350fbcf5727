"""The browser's events that are about the clusters on show. They name a cluster by its style."""

import secrets

from linklab.board.board import Board, Event
from linklab.board.row_table import Query, matching_rows
from linklab.results.advise.proposals import move_proposal, split_proposal
from linklab.wording import count
from linklab.workspace.edits import regrouping
from linklab.workspace.storage.records import checked_rows
from linklab.workspace.workspace import Workspace

CLUSTER_EVENTS = {"put", "rename", "lock", "merge", "split", "move", "resize", "accept", "find"}
MOST_SELECTED = 100_000


def edit_clusters(workspace: Workspace, board: Board, event: Event) -> str:
    """Returns what to tell the user, if anything."""
    rows = checked_rows(event.get("rows"), len(workspace.dataset))

    def number(key: str = "style") -> int:
        return int(event[key]) + 1

    match event["type"]:
        case "put" if workspace.terms:
            regrouping.put_in(workspace, rows, str(event["name"]))
        case "put" | "move" if rows:
            board.proposal = None  # also if this one is refused
            target = str(event["name"]) if event["type"] == "put" else number()
            board.proposal = move_proposal(workspace, regrouping.Move(workspace, rows, target))
        case "resize" if (proposal := board.proposal_for(workspace.state)) and proposal.slider:
            board.proposal = move_proposal(workspace, proposal.slider.move, int(event["count"]))
        case "rename":
            regrouping.rename_cluster(workspace, number(), event["name"])
        case "lock":
            regrouping.lock_cluster(workspace, number(), on=event["on"])
        case "merge":
            if n_gone := regrouping.merge_clusters(workspace, number("other"), into=number()):
                return f"Merging took back {count(n_gone, 'pair')} that kept the two apart."
        case "split":
            board.proposal = split_proposal(workspace, number(), int(event["parts"]))
        case "accept" if proposal := board.proposal_for(workspace.state):
            # A click can overtake the slider's last change, and then names an option that has gone.
            if event["option"] not in proposal.options:
                return "The number of rows has changed. Choose again."
            workspace.adopt(proposal.options[event["option"]])
            board.proposal = None
        case "find":
            board.query = Query(**event["query"])
            found = matching_rows(workspace.analyse(), board.query).rows
            board.found = secrets.token_hex(4), found[:MOST_SELECTED].tolist()
            if len(found) > MOST_SELECTED:
                return f"Only the first {MOST_SELECTED:,} rows were selected."
    return ""
