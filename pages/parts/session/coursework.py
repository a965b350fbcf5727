"""A visitor's assignments. Each has a workspace of its own, which the browser keeps like any other."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from pages.parts.session import rooms
from pages.parts.session.visitor import Visitor, built_in

from linklab.errors import InputError
from linklab.teaching.assignment import KEY_PREFIX, Assignment
from linklab.teaching.formats import (
    assignment_code,
    assignment_from_code,
    open_assignment,
    saved_answers,
)
from linklab.workspace.storage.migrations import NewerError
from linklab.workspace.storage.stored import unpacked

NOTEBOOK = "notebook"
MARKBOOK = "marking"
MOST_OPEN = 3


def resume(visitor: Visitor) -> None:
    """Once the browser has sent what it keeps: follow an assignment's link, or go on with the last."""
    visitor.notebook.take_in(visitor.stored.pop(NOTEBOOK, ""))
    visitor.markbook.take_in(visitor.stored.pop(MARKBOOK, ""))
    visitor.register.take_in(visitor.stored.pop(rooms.REGISTER, ""))
    rooms.bring_back_running(visitor)
    if "assignment" in st.query_params:
        open_code(visitor, st.query_params.pop("assignment"))
    elif room_id := rooms.room_id_of(visitor.awaited):
        open_room(visitor, room_id)
    elif code := _stored(visitor).get(visitor.awaited or "", ("", ""))[1]:
        open_code(visitor, code)


def open_code(visitor: Visitor, code: str) -> None:
    try:
        begin(visitor, assignment_from_code(code, built_in))
    except NewerError as error:
        visitor.toasts.append(error.problem)
    except InputError as error:
        visitor.toasts.append(f"{error.problem} Ask for the whole link again.")


def open_room(visitor: Visitor, room_id: str) -> bool:
    """False if she has no seat there, or its table is not to be had just now."""
    with suppress(InputError):
        if assignment := rooms.students_assignment(visitor, room_id):
            begin(visitor, assignment)
            return True
    return False


def begin(visitor: Visitor, assignment: Assignment) -> None:
    """Open it, with the answers that this browser has for it."""
    key = assignment.dataset.key
    with visitor.lock:
        if key not in visitor.assignments:
            workspace = visitor.with_stored_work(assignment.workspace())
            terms = replace(assignment.terms, source=assignment_code(assignment))
            try:
                workspace.bind(terms)
            except InputError as error:
                visitor.toasts.append(f"Your earlier answers could not be used. {error.problem}")
                workspace = assignment.workspace()
                workspace.bind(terms)
            visitor.assignments[key], visitor.workspaces[key] = assignment, workspace
        visitor.open(key)
        for old in [key for key in visitor.workspaces if key in visitor.assignments][:-MOST_OPEN]:
            del visitor.assignments[old]
            visitor.close(old, f"Only {MOST_OPEN} assignments stay open")


def open_file(visitor: Visitor, content: bytes) -> None:
    """As the teacher handed it out, or as the student saved it with her answers."""
    assignment = open_assignment(content)
    saved = saved_answers(content, assignment)
    begin(visitor, assignment)
    if saved:
        with visitor.lock:
            saved.bind(replace(assignment.terms, source=assignment_code(assignment)))
            visitor.take_over(saved)


def begun(visitor: Visitor) -> dict[str, tuple[str, str]]:
    """By key, each one's title and its link's code. One that came as a file has no code."""
    found = _stored(visitor)
    for key, workspace in visitor.workspaces.items():
        if workspace.terms:
            found[key] = workspace.dataset.table.title, workspace.terms.source
    return found


def _stored(visitor: Visitor) -> dict[str, tuple[str, str]]:
    found = {}
    for key, text in visitor.stored.items():
        if key.startswith(KEY_PREFIX):
            with suppress(InputError):
                record = unpacked(text, "")
                found[key] = str(record["title"]), str(record.get("assignment", ""))
    return found
