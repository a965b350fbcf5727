"""Above the board in a live class: her number, what the teacher has decided, and the vote."""

from functools import partial
from html import escape

import streamlit as st

from pages.parts.session import coursework, rooms
from pages.parts.session.visitor import Visitor
from pages.parts.widgets.rows import side_by_side
from pages.parts.widgets.text import plain

from linklab.errors import InputError
from linklab.guidance.pairset import Kind
from linklab.teaching.rooms.registry import ROOMS
from linklab.teaching.rooms.room import Standing
from linklab.workspace.analysis import Analysis

AWAY = "The room is not open just now. Your answers are kept, and reach it when your teacher's page is back."
BALLOTS: dict[Kind, str] = {"must": "Same group", "cannot": "Different groups"}


def watch(visitor: Visitor) -> None:
    """The page runs again when her teacher decides something, or the room goes or comes."""
    if room_id := _room_id(visitor):
        room = ROOMS.find(room_id)
        rooms.watch(room_id, room.signal if room else "")


def _room_id(visitor: Visitor) -> str | None:
    return rooms.room_id_of(visitor.awaited) or rooms.room_id_of(visitor.workspace.dataset.key)


def attend(visitor: Visitor, analysis: Analysis) -> tuple[Standing | None, str]:
    """Her standing in the room of the open work, and what she must be told."""
    if not (room_id := _room_id(visitor)):
        return None, ""
    if rooms.room_id_of(visitor.awaited) and coursework.open_room(visitor, room_id):
        st.rerun()
    try:
        standing = rooms.report(visitor, analysis)
    except InputError as error:
        return None, error.problem
    if standing is None:
        return None, AWAY
    if standing.is_removed:
        return None, "Your teacher has removed you from the room. Your answers stay here."
    if standing.is_ended:
        return None, "The class has ended. Your teacher has your answers as they were then."
    frozen = "Your teacher has frozen the answers. What you change counts only once she lifts that."
    return standing, frozen if standing.is_frozen else ""


def badge(visitor: Visitor, standing: Standing) -> str:
    name = visitor.notebook.tickets[_room_id(visitor) or ""].name
    return f"You are number <b>{standing.number}</b><br>{escape(name)}"


def vote(visitor: Visitor, analysis: Analysis, standing: Standing) -> None:
    if standing.vote is None:
        return
    (rows, began), dataset = standing.vote, analysis.dataset
    room_id = _room_id(visitor) or ""
    ticket = visitor.notebook.tickets[room_id]

    def cast(kind: Kind) -> None:
        visitor.notebook.note_ticket(room_id, ticket._replace(ballot=(began, kind)))

    with st.container(border=True, key="vote"):
        names = " and ".join(plain(dataset.row_name(row)) for row in rows)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**Vote: do rows {names} belong together?**", width="content")
            for kind, words in BALLOTS.items():
                is_hers = ticket.ballot == (began, kind)
                st.button(
                    f"{'Voted' if is_hers else 'Vote'}: {words.lower()}",
                    key=f"ballot {kind}",
                    type="primary" if is_hers else "secondary",
                    on_click=partial(cast, kind),
                )
        side_by_side(analysis, list(rows))
        st.caption("They are ringed on the plot. A vote uses none of your answers.")
