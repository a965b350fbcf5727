"""The browser's events that are about the clusters on show. They name a cluster by its style."""

import secrets
from collections.abc import Mapping
from typing import Any

from pages.parts.session.visitor import Desk

from linklab.cli import warmup
from linklab.errors import InputError
from linklab.results.proposals import move_proposal, split_proposal
from linklab.results.row_table import Query, matching_rows
from linklab.wording import count
from linklab.workspace import cluster_edits
from linklab.workspace.editing import Workspace
from linklab.workspace.records import checked_rows
from linklab.workspace.terms import ONLY_ANSWERS

Event = Mapping[str, Any]

CLUSTER_EVENTS = {"put", "rename", "lock", "merge", "split", "move", "accept", "find"}
MOST_SELECTED = 100_000


def edit_clusters(workspace: Workspace, desk: Desk, event: Event) -> str:
    """Returns what to tell the user, if anything."""
    if not warmup.is_done():
        return "LinkLab is still warming up. Try that again in a moment."
    if workspace.terms and event["type"] not in ("put", "find"):
        return ONLY_ANSWERS
    analysis = workspace.analyse()
    rows = checked_rows(event.get("rows"), len(workspace.dataset))

    def cluster(key: str = "style") -> int:
        if event[key] not in (styles := analysis.styles.tolist()):
            raise InputError("That cluster is no longer there.")
        return int(styles.index(event[key]))

    match event["type"]:
        case "put":
            workspace.put_in(rows, str(event["name"]))
        case "rename":
            workspace.adopt(cluster_edits.renamed(analysis, cluster(), event["name"]))
        case "lock":
            workspace.adopt(cluster_edits.locked(analysis, cluster(), on=event["on"]))
        case "merge":
            workspace.adopt(cluster_edits.merged(analysis, cluster("other"), into=cluster()))
            if n_gone := len(analysis.guidance.pairs) - len(workspace.guidance.pairs):
                return f"Merging took back {count(n_gone, 'pair')} that kept the two apart."
        case "split":
            desk.proposal = split_proposal(workspace, cluster(), int(event["parts"]))
        case "move":
            desk.proposal = move_proposal(workspace, rows, cluster())
        case "accept" if desk.proposal and desk.proposal.base is workspace.state:
            workspace.adopt(desk.proposal.options[event["option"]])
            desk.proposal = None
        case "find":
            desk.query = Query(**event["query"])
            found = matching_rows(analysis, desk.query).rows
            desk.found = secrets.token_hex(4), found[:MOST_SELECTED].tolist()
            if len(found) > MOST_SELECTED:
                return f"Only the first {MOST_SELECTED:,} rows were selected."
    return ""
