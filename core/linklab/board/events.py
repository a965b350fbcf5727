"""Applying what the browser reports. It repeats numbered events until they are acknowledged."""

from collections.abc import Mapping
from typing import Any

from linklab.board.board import Board, Event, Refused, rows_tag
from linklab.board.cluster_events import CLUSTER_EVENTS, about_clusters
from linklab.board.failures import reason_for
from linklab.board.row_table import Query
from linklab.board.work_events import STALE, WORK_EVENTS, about_work
from linklab.errors import InputError
from linklab.guidance.answers import Pair
from linklab.guidance.groups import Definition
from linklab.results.advise.proposals import consent_proposal, remedy_proposal
from linklab.results.describe.thumbnails import enlarged
from linklab.workspace.commands.answering import (
    AddTruePairs,
    Confirm,
    Forget,
    Say,
    Skip,
    StartSpotCheck,
)
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.conflicts import ConflictError
from linklab.workspace.commands.defining import Define
from linklab.workspace.commands.naming_sets import NameSets
from linklab.workspace.commands.regrouping import RemoveGroup
from linklab.workspace.commands.several import Several
from linklab.workspace.storage.records import answer_in, checked_rows
from linklab.workspace.workspace import Command, ConsentError, MethodError, Workspace

MAX_RANDOM_PAIRS = 1000
MOST_WAITING = 1000
NOT_HERS = "These are the clusters without your answers. Go back to yours to edit them."
ADDING_EVENTS = {"add", "type", "random"}


def apply_events(
    board: Board, message: Mapping[str, Any], workspaces: Mapping[str, Workspace]
) -> None:
    """`workspaces` are by their data's key."""
    if message.get("session") == board.session:
        for event in message.get("events", []):
            client, done = board.last_event
            if client != message["client"] or event["number"] > done:
                board.last_event = message["client"], event["number"]
                board.waiting_events.append(event)
    events, board.waiting_events = board.waiting_events[-MOST_WAITING:], []
    for event in events:
        # A click belongs to the data that it was made on, which may have to be uploaded again first.
        if workspace := workspaces.get(key := key_of(event)):
            board.notice = key, _attempt(workspace, board, event)
        else:
            board.waiting_events.append(event)


def key_of(event: Event) -> str:
    """Of the data that it was made on."""
    return str(event["data"]).partition("|")[0]


def _attempt(workspace: Workspace, board: Board, event: Event) -> str:
    """Returns what to tell the user, if anything."""
    board.found = board.enlarged = None
    try:
        # Once it has lapsed, coming back to the same state must not bring it back.
        if board.refused and not board.conflict_in(board.viewed(workspace)):
            board.refused = None
        if event["type"] in WORK_EVENTS:
            return _carry_out(workspace, board, event, about_work(workspace, board, event))
        if event["type"] == "accept" and board.proposal_for(workspace.state):
            return _accept(workspace, board, event)
        viewed = board.viewed(workspace)
        if event["type"] == "accept":
            return _accept(viewed, board, event)
        is_stale = event["data"] != rows_tag(viewed.dataset)
        if is_stale and not event.keys().isdisjoint(("rows", "pairs", "style")):
            return STALE
        if event["type"] in CLUSTER_EVENTS and board.shows_unguided(viewed.state):
            return NOT_HERS
        read = about_clusters if event["type"] in CLUSTER_EVENTS else _about_answers
        return _carry_out(viewed, board, event, read(viewed, board, event))
    except ConflictError as error:
        board.refused = Refused(
            workspace.dataset.key, board.viewed(workspace).state, error.conflict
        )
        return ""
    except InputError as error:
        return error.problem
    except Exception as error:  # the events after it are still hers
        return f"That was not done. {reason_for(error, 'An event')}"


def _accept(workspace: Workspace, board: Board, event: Event) -> str:
    if not (proposal := board.proposal_for(workspace.state)):
        return ""
    # A click can overtake the slider's last change, and then names an option that has gone.
    if event["option"] not in proposal.options:
        return "The number of rows has changed. Choose again."
    board.proposal = None
    return _carry_out(workspace, board, event, proposal.options[event["option"]])


def _carry_out(
    workspace: Workspace, board: Board, event: Event, command: Command | str | None
) -> str:
    if not isinstance(command, Command):
        return command or ""
    conflict, board.compared = board.conflict_in(workspace), None
    try:
        notes = workspace.apply(command, ask_first=event["type"] != "accept")
    except ConsentError as asked:
        board.proposal = consent_proposal(workspace, asked)
        return ""
    except MethodError as refusal:
        board.proposal, board.unfitting = remedy_proposal(workspace, refusal), workspace.state
        way_out = (
            "Take one of those pairs back, or allow more clusters." if refusal.infeasible else ""
        )
        return f"That was not done. {refusal.problem} {way_out}".strip()
    # A further answer leaves the conflict true, and someone clicking fast has not seen it yet.
    if conflict and event["type"] in ADDING_EVENTS:
        board.refused = Refused(workspace.dataset.key, workspace.state, conflict, is_latest=False)
    if event["type"] == "define":
        board.condition = None
    return " ".join(notes)


def _about_answers(workspace: Workspace, board: Board, event: Event) -> Command | None:
    """The command that it stands for, if any."""
    n_rows = len(workspace.dataset)
    answers = [answer_in(item, n_rows) for item in event.get("pairs", [])]
    match event["type"]:
        case "add":
            return Say(
                answers, asked=event.get("asked"), unsure=checked_rows(event.get("rows"), n_rows)
            )
        case "type":
            a, b = (workspace.dataset.find_row(name) for name in event["rows"])
            return Say([Pair.of(a, b, event["kind"])])
        case "random":
            return AddTruePairs(max(1, min(int(event["count"]), MAX_RANDOM_PAIRS)))
        case "skip":
            return Skip(checked_rows(event["rows"], n_rows))
        case "flip" if isinstance(pair := answers[0], Pair) and pair in workspace.guidance.pairs:
            return Say([pair.flipped()], dropping=[pair])
        case "delete":
            return Forget(answers)
        case "confirm":
            standing = set(workspace.guidance.answers)  # a click may arrive after an undo
            return Several([Confirm(answer) for answer in answers if answer in standing])
        case "clear":
            return Forget(workspace.guidance.pairs)
        case "ungroup":
            return RemoveGroup(event["name"])
        case "replace" if conflict := board.conflict_in(workspace):
            board.refused = None
            return Say.instead_of(answers[0], conflict)
        case "dismiss":
            board.refused = board.proposal = None
        case "define":
            return Define(
                [Definition.of(**each) for each in event["groups"]], event.get("complete")
            )
        case "name sets":
            return NameSets(checked_rows(event["rows"], n_rows), list(map(str, event["names"])))
        case "condition":
            board.condition = event["text"]
        case "count":
            return Configure({"k": event["k"]})
        case "ask":
            board.asking, board.page_of = event["kind"], event.get("style")
            board.page_rows = []
            return StartSpotCheck() if board.asking == "check" else None
        case "compare":
            board.compared = workspace.state if event["without"] else None
        case "enlarge":
            (row,) = checked_rows(event["rows"], n_rows)
            board.enlarged = enlarged(workspace.dataset, row)
        case "coherence":
            board.coherence_around = event["around"]
        case "table":
            board.query = event["query"] and Query(**event["query"])
    return None
