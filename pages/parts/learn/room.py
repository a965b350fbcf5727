"""The teacher's side of a live class: its code, who is there, and her decisions."""

import time
from collections import Counter
from functools import partial

import pandas as pd
import streamlit as st

from pages.parts import shell
from pages.parts.learn import qr_codes
from pages.parts.session import browser_store, rooms
from pages.parts.session.addresses import app_address, link_to
from pages.parts.session.visitor import Visitor, built_in
from pages.parts.widgets import downloads
from pages.parts.widgets.inputs import kept, refusable
from pages.parts.widgets.text import file_stem, plain, plain_table

from linklab.files.delimited.writing import csv_text
from linklab.teaching.assignment import Assignment
from linklab.teaching.formats import assignment_from_code
from linklab.teaching.marking import Marker, marks_table
from linklab.teaching.ready import OFFERED
from linklab.teaching.rooms.room import Room, digest
from linklab.wording import count

CHOSEN = "room on show"
REFRESH_SECONDS = 2
TABLE_NEEDED = (
    "This room is on your own table, which no browser keeps. Upload that table, or your copy "
    "for marking, on the Data page. The room then comes back with all its answers."
)


def open_button(visitor: Visitor, source: Assignment | str, key: str) -> None:
    """`source` may be the code of an assignment's link."""

    def open_room() -> None:
        found = assignment_from_code(source, built_in) if isinstance(source, str) else source
        st.session_state[CHOSEN] = digest(visitor.register.open(found))
        st.session_state["learn panel"] = "Room"

    st.button(
        "Open a room",
        key=f"open room {key}",
        on_click=refusable(open_room),
        disabled=not visitor.restored,
        help="Students join with a name, and you see their answers as they click.",
    )


def chosen_secret(visitor: Visitor) -> str | None:
    by_id = {digest(secret): secret for secret in visitor.register.records}
    return by_id.get(st.session_state.get(CHOSEN, ""), next(reversed(by_id.values()), None))


def show(visitor: Visitor) -> None:
    if secret := chosen_secret(visitor):
        _choose_room(visitor, secret)
        if room := rooms.taught(visitor, secret):
            _room(visitor, secret, room)
        else:
            st.info(TABLE_NEEDED)
            _forget_button(visitor, secret)
    with st.expander("Open another room", expanded=False) if secret else st.container():
        _new_room(visitor)


def _new_room(visitor: Visitor) -> None:
    sources: dict[str, tuple[str, Assignment | str]] = {
        **{id: (ready.brief.title, id) for id, ready in OFFERED.items()},
        **visitor.notebook.assignments,
        **{id: (c.brief.title, c) for id, c in st.session_state.get(rooms.COPIES, {}).items()},
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        id = st.selectbox("For the assignment", sources, 0, lambda id: sources[id][0], width=360)
        open_button(visitor, sources[id][1], "chosen")
    st.caption(
        "Students join on a phone or laptop with only a name, and their answers reach you as they click."
    )


def _choose_room(visitor: Visitor, secret: str) -> None:
    titles = {
        digest(each): f"{number}. {record['assignment']['title']}{' (ended)' * record['ended']}"
        for number, (each, record) in enumerate(visitor.register.records.items(), 1)
    }
    st.session_state[CHOSEN] = digest(secret)
    if len(titles) > 1:
        st.selectbox("Your rooms", titles, 0, titles.__getitem__, width=360, **kept(CHOSEN))


def _room(visitor: Visitor, secret: str, room: Room) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.markdown(f"**{plain(room.assignment.brief.title)}.** {room.assignment.brief.goal}")
        if room.is_ended:
            st.info("This class has ended. Its answers stay in this browser until you forget it.")
            _forget_button(visitor, secret)
        else:
            _invitation(room)
    with right:
        _controls(room)
        st.fragment(_roster, run_every=None if room.is_ended else REFRESH_SECONDS)(visitor, room)


def _invitation(room: Room) -> None:
    if room.code:
        st.markdown(f"Scan, or type this code at {plain(app_address(st.context.url or ''))}/join")
        st.title(room.spaced_code, anchor=False)
    else:
        st.caption("Whoever has this link gets your table, without its hidden labels.")
    qr_codes.show(link_to("join", "room", room.id))


def _controls(room: Room) -> None:
    with st.container(horizontal=True):
        if not room.is_ended:
            words = "Lift the freeze" if room.is_frozen else "Freeze the answers"
            st.button(words, on_click=room.freeze, args=(not room.is_frozen,))
            with st.popover("Vote"):
                _vote(room)
        with st.popover("Remove someone"):
            _remove(room)
        stem = file_stem(room.assignment.brief.title)
        downloads.offer("Marks (CSV)", f"{stem}-marks.csv", partial(_marks, room))
        if not room.is_ended:
            with st.popover("End the class"):
                st.markdown("Nobody can then join or answer. You keep the marks and the projector.")
                st.button("End it", on_click=room.end, type="primary")


def _marks(room: Room) -> str:
    """From the answers alone, as for hand-ins."""
    marker = Marker(room.marker.dataset, room.marker.truth, room.marker.brief)
    return csv_text(marks_table(marker.mark_lines([seat.handin for seat in room.present])))


def _vote(room: Room) -> None:
    dataset = room.assignment.dataset

    def ask() -> None:
        a, b = (dataset.find_row(st.session_state[f"vote {which}"]) for which in ("one", "other"))
        room.put_to_vote((a, b))

    with st.form("vote", border=False):
        st.text_input("One row", key="vote one", placeholder=dataset.row_name(0))
        st.text_input("The other row", key="vote other", placeholder=dataset.row_name(1))
        st.form_submit_button("Put it to the vote", on_click=refusable(ask))
    if room.vote:
        st.button("Close the vote", on_click=room.put_to_vote, args=(None,))
    st.caption("The projector can put a disputed pair to the vote, too.")


def _remove(room: Room) -> None:
    def change(on: bool) -> None:
        room.remove(st.session_state["seat number"] or 0, on)

    with st.form("remove", border=False):
        st.number_input("Her number", 1, value=None, key="seat number")
        with st.container(horizontal=True):
            st.form_submit_button("Remove", on_click=change, args=(True,))
            st.form_submit_button("Let back in", on_click=change, args=(False,))


def _roster(visitor: Visitor, room: Room) -> None:
    with shell.guarded():
        browser_store.receive(visitor)  # the store writes nothing while its question is open
        seats = room.marked_seats()
        statuses = [room.status(seat) for seat in seats]
        tally = Counter(statuses)
        words = f"**{count(len(seats), 'student')}**: {tally['done']} done, {tally['idle']} idle."
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(words + " The answers are frozen." * room.is_frozen, width="stretch")
            shows_names = st.toggle("Show names", key="names in the room")
        if room.vote:
            votes, names = room.tally(), map(room.assignment.dataset.row_name, room.vote.rows)
            st.markdown(
                f"The vote on rows {plain(' and '.join(names))}: {len(votes['must'])} same group, "
                f"{len(votes['cannot'])} different groups."
            )
        table = pd.DataFrame(
            {
                "Number": [seat.number for seat in seats],
                "Name": [seat.handin.name for seat in seats],
                "Status": [
                    f"idle for {(time.time() - seat.changed) // 60:.0f} min" if s == "idle" else s
                    for seat, s in zip(seats, statuses, strict=True)
                ],
                "Answers": [seat.handin.state.guidance.n_answers for seat in seats],
                "ARI": [f"{seat.mark.ari:.2f}" if seat.mark else "–" for seat in seats],
            }
        )
        if seats:
            plain_table(table if shows_names else table.drop(columns="Name"), "The students")
        if removed := [str(seat.number) for seat in room.seats.values() if seat.is_removed]:
            st.caption(f"Removed: {', '.join(removed)}.")
    with st.container(key="unseen"):
        browser_store.store(visitor)


def _forget_button(visitor: Visitor, secret: str) -> None:
    with st.popover("Forget this class"):
        st.markdown("Its names and answers go for good. Download the marks first.")
        st.button("Forget it", on_click=visitor.register.forget, args=(secret,), type="primary")
