"""Applying what the browser reports. It repeats numbered events until they are acknowledged."""

from collections.abc import Mapping
from typing import Any

from pages.parts.session.cluster_events import CLUSTER_EVENTS, Event, edit_clusters
from pages.parts.session.visitor import Desk, Visitor

from linklab.cli import warmup
from linklab.errors import InputError
from linklab.pairs.pair import Answer, Pair
from linklab.results.row_table import Query
from linklab.results.thumbnails import enlarged
from linklab.workspace.editing import Workspace
from linklab.workspace.records import answer_in, checked_rows

MAX_RANDOM_PAIRS = 1000
MOST_WAITING = 1000


def apply_events(visitor: Visitor, message: Mapping[str, Any]) -> None:
    with visitor.lock:
        # After a restart the browser repeats its last message, whose events were long since applied.
        for event in message.get("events", []) if message.get("session") == visitor.session else []:
            client, done = visitor.last_event
            if client != message["client"] or event["number"] > done:
                visitor.last_event = message["client"], event["number"]
                visitor.waiting_events.append(event)
        # A click belongs to the data that it was made on, which may have to be uploaded again first.
        events, visitor.waiting_events = visitor.waiting_events[-MOST_WAITING:], []
        for event in events:
            if (workspace := (visitor.workspaces | visitor.lessons).get(event["data"])) is None:
                visitor.waiting_events.append(event)
                continue
            try:
                visitor.notice = event["data"], _apply(workspace, visitor.desk, event)
            except InputError as error:
                visitor.notice = event["data"], error.problem


def _apply(workspace: Workspace, desk: Desk, event: Event) -> str:
    """Returns what to tell the user, if anything."""
    desk.found = desk.enlarged = None
    if event["type"] in CLUSTER_EVENTS:
        return edit_clusters(workspace, desk, event)
    answers = [answer_in(item, len(workspace.dataset)) for item in event.get("pairs", [])]
    match event["type"]:
        case "add":
            return _add(workspace, answers, event.get("asked"))
        case "type":
            a, b = (workspace.dataset.find_row(name) for name in event["rows"])
            if a == b:
                return "A pair needs two different rows."
            return _add(workspace, [Pair.of(a, b, event["kind"])], None)
        case "random":
            wanted = max(1, min(int(event["count"]), MAX_RANDOM_PAIRS))
            added = workspace.add_true_pairs(wanted)
            return "" if added == wanted else f"Only {added} new true pairs could be added."
        case "skip":
            workspace.skip(*checked_rows(event["rows"], len(workspace.dataset)))
        case "flip" if isinstance(answers[0], Pair):
            workspace.flip_pair(answers[0])
        case "delete":
            workspace.remove(answers)
        case "clear":
            workspace.remove(workspace.guidance.pairs)
        case "ungroup":
            workspace.remove_group(event["name"])
        case "replace":
            workspace.resolve_conflict(answers[0])
        case "dismiss":
            workspace.conflict = desk.proposal = None
        case "undo":
            workspace.undo()
        case "redo":
            workspace.redo()
        case "ask":
            desk.asking = event["kind"]
            if desk.asking == "check":
                workspace.change(spot_checks=())
        case "enlarge":
            (row,) = checked_rows(event["rows"], len(workspace.dataset))
            desk.enlarged = enlarged(workspace.dataset, row)
        case "table":
            desk.query = event["query"] and Query(**event["query"])
    return ""


def _add(workspace: Workspace, answers: list[Answer], asked: str | None) -> str:
    if set(answers) <= set(workspace.guidance.answers):
        return "You already have that pair."
    # After a restart, an answer can arrive before there are clusters to test it on.
    if len(answers) == 1 and warmup.is_done():
        workspace.answer(answers[0], is_spot_check=asked == "check")
    else:
        workspace.add(answers)
    return ""
