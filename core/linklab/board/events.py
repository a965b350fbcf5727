"""Applying what the browser reports. It repeats numbered events until they are acknowledged."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from linklab.board.board import Board, Event, rows_tag
from linklab.board.cluster_events import CLUSTER_EVENTS, edit_clusters
from linklab.board.row_table import Query
from linklab.board.work_events import WORK_EVENTS, edit_work
from linklab.errors import InputError
from linklab.guidance.answers import Answer, Pair
from linklab.guidance.groups import Definition
from linklab.results.describe.thumbnails import enlarged
from linklab.workspace.edits import answering
from linklab.workspace.edits.conflicts import ConflictError
from linklab.workspace.edits.defining import define_groups
from linklab.workspace.edits.inside import working_inside
from linklab.workspace.edits.regrouping import remove_group
from linklab.workspace.storage.records import answer_in, checked_rows
from linklab.workspace.workspace import Workspace

MAX_RANDOM_PAIRS = 1000
MOST_WAITING = 1000
ADDING_EVENTS = {"add", "type", "random"}


def apply_events(
    board: Board,
    message: Mapping[str, Any],
    workspaces: Mapping[str, Workspace],
    *,
    can_fit: bool = True,
) -> None:
    """`workspaces` are by their data's key. A server cannot fit until it has warmed up."""
    if message.get("session") == board.session:
        for event in message.get("events", []):
            client, done = board.last_event
            if client != message["client"] or event["number"] > done:
                board.last_event = message["client"], event["number"]
                board.waiting_events.append(event)
    events, board.waiting_events = board.waiting_events[-MOST_WAITING:], []
    for event in events:
        # A click belongs to the data that it was made on, which may have to be uploaded again first.
        if workspace := workspaces.get(key := event["data"].partition("|")[0]):
            board.notice = key, _attempt(workspace, board, event, can_fit)
        else:
            board.waiting_events.append(event)


def _attempt(workspace: Workspace, board: Board, event: Event, can_fit: bool) -> str:
    """Returns what to tell the user, if anything."""
    board.found = board.enlarged = None
    try:
        if event["type"] in WORK_EVENTS:
            return edit_work(workspace, board, event)
        name = board.open_group(workspace)
        with working_inside(workspace, name) if name else nullcontext(workspace) as viewed:
            is_stale = event["data"] != rows_tag(viewed.dataset)
            if is_stale and not event.keys().isdisjoint(("rows", "pairs", "style")):
                return "The rows had changed before that arrived. Do it again."
            return _noting_conflicts(viewed, board, event, can_fit)
    except InputError as error:
        return error.problem


def _noting_conflicts(workspace: Workspace, board: Board, event: Event, can_fit: bool) -> str:
    conflict = board.conflict_in(workspace)
    try:
        notice = _apply(workspace, board, event, can_fit)
    except ConflictError as error:
        board.refused = workspace.state, error.conflict
        return ""
    # A further answer leaves the conflict true, and someone clicking fast has not seen it yet.
    if conflict and event["type"] in ADDING_EVENTS:
        board.refused = workspace.state, conflict
    return notice


def _apply(workspace: Workspace, board: Board, event: Event, can_fit: bool) -> str:
    if event["type"] in CLUSTER_EVENTS:
        if not can_fit:
            return "LinkLab is still warming up. Try that again in a moment."
        return edit_clusters(workspace, board, event)
    n_rows = len(workspace.dataset)
    answers = [answer_in(item, n_rows) for item in event.get("pairs", [])]
    match event["type"]:
        case "add" if event.get("asked") == "page":
            answering.answer_page(workspace, answers, checked_rows(event["rows"], n_rows))
        case "add":
            return _add(workspace, answers, event.get("asked"), can_fit)
        case "type":
            a, b = (workspace.dataset.find_row(name) for name in event["rows"])
            return _add(workspace, [Pair.of(a, b, event["kind"])], None, can_fit)
        case "random":
            wanted = max(1, min(int(event["count"]), MAX_RANDOM_PAIRS))
            added = answering.add_true_pairs(workspace, wanted)
            return "" if added == wanted else f"Only {added} new true pairs could be added."
        case "skip":
            answering.skip_question(workspace, *checked_rows(event["rows"], n_rows))
        case "flip" if isinstance(answers[0], Pair):
            answering.flip_pair(workspace, answers[0])
        case "delete":
            answering.remove_answers(workspace, answers)
        case "clear":
            answering.remove_answers(workspace, workspace.guidance.pairs)
        case "ungroup":
            remove_group(workspace, event["name"])
        case "replace" if conflict := board.conflict_in(workspace):
            answering.resolve_conflict(workspace, conflict, answers[0])
            board.refused = None
        case "dismiss":
            board.refused = board.proposal = None
        case "define":
            definitions = [Definition.of(**each) for each in event["groups"]]
            define_groups(workspace, definitions, event.get("complete"))
            board.condition = None
        case "condition":
            board.condition = event["text"]
        case "count":
            workspace.configure(k=event["k"])
        case "ask":
            board.asking, board.page_of = event["kind"], event.get("style")
            board.page_rows = []
            if board.asking == "check":
                answering.start_spot_check(workspace)
        case "enlarge":
            (row,) = checked_rows(event["rows"], n_rows)
            board.enlarged = enlarged(workspace.dataset, row)
        case "table":
            board.query = event["query"] and Query(**event["query"])
    return ""


def _add(workspace: Workspace, answers: list[Answer], asked: str | None, can_fit: bool) -> str:
    if set(answers) <= set(workspace.guidance.answers):
        return "You already have that pair."
    # After a restart, an answer can arrive before there are clusters to test it on.
    if len(answers) == 1 and can_fit:
        answering.give_answer(workspace, answers[0], asked=asked)
    else:
        answering.add_answers(
            workspace, answers, was_asked=workspace.state.was_asked or bool(asked)
        )
    return ""
