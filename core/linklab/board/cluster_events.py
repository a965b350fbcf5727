"""The browser's events that are about the clusters on show. They name a cluster by its style."""

import secrets

from linklab.board.board import Board, Event
from linklab.board.row_table import Query, matching_rows
from linklab.results.advise.proposals import move_proposal, split_proposal
from linklab.wording import count
from linklab.workspace.edits import regrouping
from linklab.workspace.storage.records import checked_rows
from linklab.workspace.workspace import Workspace

CLUSTER_EVENTS = {
    "put",
    "example",
    "rename",
    "lock",
    "merge",
    "split",
    "move",
    "resize",
    "accept",
    "find",
}
MOST_SELECTED = 100_000


def edit_clusters(workspace: Workspace, board: Board, event: Event) -> str:
    """Returns what to tell the user, if anything."""
    rows = checked_rows(event.get("rows"), len(workspace.dataset))

    def number(key: str = "style") -> int:
        return int(event[key]) + 1

    match event["type"]:
        case "put" if workspace.terms or regrouping.means_none(str(event["name"])):
            regrouping.put_in(workspace, rows, str(event["name"]))
        case "move" if number() == 0:
            regrouping.put_in(workspace, rows, 0)
        case "example" if rows:
            regrouping.put_in(workspace, rows, number(), similar=bool(workspace.terms) or len(rows))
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
        case "split" if event.get("nested"):
            name = workspace.analyse().cluster_names[workspace.analyse().cluster_numbered(number())]
            workspace.adopt(
                regrouping.state_after_split(workspace, number(), int(event["parts"]), nested=True)
            )
            return f"“{name}” has {event['parts']} parts now. Open them on its card."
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
