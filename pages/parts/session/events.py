"""Applying what the browser reports. It repeats numbered events until they are acknowledged."""

from collections.abc import Mapping
from typing import Any

from pages.parts.session.visitor import Visitor

from linklab.errors import InputError
from linklab.pairs.pair import Pair
from linklab.workspace.editing import Workspace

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
                if event["type"] == "ask":
                    visitor.asking = bool(event["on"])
                visitor.notice = _apply(workspace, event)
            except InputError as error:
                visitor.notice = error.problem


def _apply(workspace: Workspace, event: Mapping[str, Any]) -> str:
    """Returns what to tell the user, if anything."""
    pairs = [Pair.of(*pair) for pair in event.get("pairs", [])]
    match event["type"]:
        case "add":
            return _add(workspace, pairs)
        case "type":
            a, b = (workspace.dataset.find_row(name) for name in event["rows"])
            if a == b:
                return "A pair needs two different rows."
            return _add(workspace, [Pair.of(a, b, event["kind"])])
        case "random":
            wanted = max(1, min(int(event["count"]), MAX_RANDOM_PAIRS))
            added = workspace.add_true_pairs(wanted)
            return "" if added == wanted else f"Only {added} new true pairs could be added."
        case "skip":
            workspace.skip(*event["rows"])
        case "flip":
            workspace.flip_pair(pairs[0])
        case "delete":
            workspace.remove_pairs(pairs)
        case "clear":
            workspace.remove_pairs(workspace.guidance.pairs)
        case "replace":
            workspace.resolve_conflict(pairs[0])
        case "dismiss":
            workspace.conflict = None
        case "undo":
            workspace.undo()
        case "redo":
            workspace.redo()
    return ""


def _add(workspace: Workspace, pairs: list[Pair]) -> str:
    if set(pairs) <= set(workspace.guidance.pairs):
        return "You already have that pair."
    workspace.add_pairs(pairs)
    return ""
