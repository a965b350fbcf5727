"""The projector, for a live room or for marked hand-ins."""

from collections.abc import Mapping

import streamlit as st

from pages.parts import shell
from pages.parts.learn import marking, qr_codes
from pages.parts.learn import room as room_tab
from pages.parts.session import bridge, browser_store, rooms
from pages.parts.session.addresses import app_address, link_to
from pages.parts.session.visitor import Visitor
from pages.parts.widgets.inputs import kept

from linklab.board.updates import Update
from linklab.teaching.assignment import Assignment
from linklab.teaching.marking import Mark
from linklab.teaching.projector.projector import Projector
from linklab.teaching.rooms.room import Room

KEY = "projector"
REFRESH_SECONDS = 1
ROOM, HANDINS = "The room", "The hand-ins"


def show(visitor: Visitor) -> None:
    secret = room_tab.chosen_secret(visitor)
    source = ROOM if secret else HANDINS
    if secret and visitor.markbook.batches:
        first = 0 if secret in visitor.register.running else 1
        source = st.sidebar.radio("On the projector", [ROOM, HANDINS], first, **kept("projected"))
    if secret and source == ROOM:
        if room := rooms.taught(visitor, secret):
            every = None if room.is_ended else REFRESH_SECONDS
            st.fragment(_room, run_every=every)(visitor, secret)
        else:
            st.info(room_tab.TABLE_NEEDED)
        return
    with st.spinner("Marking"):
        sheet = marking.current(visitor)
    if sheet and (marks := visitor.markbook.mark(sheet)):
        st.fragment(_handins)(sheet.assignment, marks)
    elif visitor.markbook.batches:
        st.info("No hand-in is marked. Mark says what is missing.")
    else:
        st.info("Open a room under Room, or give the hand-ins under Mark.")


def _room(visitor: Visitor, secret: str) -> None:
    with shell.guarded():
        browser_store.receive(visitor)
        if room := rooms.taught(visitor, secret):
            _draw(room.assignment, room, None)
    with st.container(key="unseen"):
        browser_store.store(visitor)


def _handins(assignment: Assignment, marks: Mapping[int, Mark]) -> None:
    with shell.guarded():
        _draw(assignment, None, marks)


def _draw(assignment: Assignment, room: Room | None, marks: Mapping[int, Mark] | None) -> None:
    projector: Projector | None = st.session_state.get(marking.PROJECTOR)
    if not (projector and projector.assignment is assignment and projector.room is room):
        projector = st.session_state[marking.PROJECTOR] = Projector(assignment, room)
    screen = projector.show(bridge.message_from(KEY), marks)
    if room and screen["screen"] == "join":
        screen["invitation"] = {
            "qr": _qr_code(link_to("join", "room", room.id)),
            "code": room.spaced_code,
            "address": f"{app_address(st.context.url or '')}/join",
        }
    bridge.mount("projector.js", KEY, Update(screen, {}))


@st.cache_data(max_entries=50, show_spinner=False)
def _qr_code(address: str) -> str | None:
    return qr_codes.picture(address)
