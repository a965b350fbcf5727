"""A visitor's part in live classes: the rooms that she teaches in, and her seat in another's."""

import secrets
from contextlib import suppress
from functools import partial

import streamlit as st

from pages.parts.session import bridge
from pages.parts.session.visitor import Visitor, built_in

from linklab.board.updates import Update
from linklab.errors import InputError
from linklab.teaching.assignment import Assignment
from linklab.teaching.formats import assignment_code, assignment_from_code, assignment_from_recipe
from linklab.teaching.handin import HandIn
from linklab.teaching.notebook import Ticket
from linklab.teaching.rooms.registry import ROOMS
from linklab.teaching.rooms.room import ROOM_PREFIX, Room, Standing, in_room
from linklab.workspace.analysis import Analysis
from linklab.workspace.storage.migrations import Record

REGISTER = "rooms"
COPIES = "copies for marking"


def watch(room_id: str, signal: str) -> None:
    """The page reruns when the room's signal is another."""
    bridge.mount("room_line.js", "room", Update({"path": f"rooms/{room_id}", "signal": signal}, {}))


def bring_back_running(visitor: Visitor) -> None:
    for secret in visitor.register.running:
        with suppress(InputError):  # the Room tab says why
            taught(visitor, secret)


def taught(visitor: Visitor, secret: str) -> Room | None:
    """None while its table has not been uploaded again."""
    return visitor.register.bring_back(secret, partial(_assignment, visitor))


def _assignment(visitor: Visitor, recipe: Record) -> Assignment | None:
    made = [*st.session_state.get(COPIES, {}).values(), *visitor.assignments.values()]
    tables = [each.dataset.whole for each in visitor.workspaces.values() if not each.terms]
    return assignment_from_recipe(recipe, built_in, made, tables)


def take_a_seat(visitor: Visitor, room: Room, name: str) -> None:
    token = secrets.token_hex(32)
    number = room.join(token, name)
    visitor.notebook.note_ticket(
        room.id, Ticket(token, name, number, assignment_code(room.assignment))
    )


def students_assignment(visitor: Visitor, room_id: str) -> Assignment | None:
    """On built-in data she can go on while the room is away."""
    if not (ticket := visitor.notebook.tickets.get(room_id)):
        return None
    if room := ROOMS.find(room_id):
        return room.for_students
    return in_room(assignment_from_code(ticket.code, built_in), room_id) if ticket.code else None


def room_id_of(key: str | None) -> str | None:
    """If that is the key of a room's data."""
    return key.removeprefix(ROOM_PREFIX) if key and key.startswith(ROOM_PREFIX) else None


def report(visitor: Visitor, analysis: Analysis | None = None) -> Standing | None:
    """Give the room her work, if the open work is in one. None if it is not, or the room is away."""
    room_id = room_id_of(visitor.workspace.dataset.key) or ""
    room, ticket = ROOMS.find(room_id), visitor.notebook.tickets.get(room_id)
    if not (room and ticket):
        return None
    if (number := room.join(ticket.token, ticket.name, ticket.number)) != ticket.number:
        visitor.notebook.note_ticket(room_id, ticket := ticket._replace(number=number))
    state = analysis.state if analysis else visitor.workspace.state
    # An idle second tab must not put its older answers back at each of its runs.
    if visitor.reported != (room.signal, state, visitor.notebook.lessons_done):
        visitor.reported = room.signal, state, visitor.notebook.lessons_done
        handin = HandIn(ticket.name, state, visitor.notebook.lessons_done)
        room.answer(ticket.token, handin, None if analysis and analysis.refusal else analysis)
    if ticket.ballot:
        room.cast(ticket.token, *ticket.ballot)
    return room.standing(ticket.token)
