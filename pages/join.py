"""Join: a student's way into a live class, by its link or its short code."""

import streamlit as st

from pages.parts import shell
from pages.parts.session import coursework, rooms, visitor
from pages.parts.widgets.text import plain

from linklab.teaching.handin import LONGEST_NAME
from linklab.teaching.rooms.registry import ROOMS
from linklab.teaching.rooms.room import CODE_LENGTH

me = visitor.current()
st.subheader("Join a class", anchor=False)
if not me.restored:  # her browser may hold a seat already
    shell.stop()

room_id = st.query_params.get("room", "")
if room_id and coursework.open_room(me, room_id):
    st.switch_page("pages/explore.py")
room = ROOMS.find(room_id)
if room_id and not room:
    st.info(
        "This room is not open. If your teacher has it on her screen, this page goes on in a moment. "
        "Otherwise ask her for the link again."
    )
    if room_id.isascii() and room_id.isalnum():
        rooms.watch(room_id, "")
    shell.stop()

with st.form("join", border=False, width=360):
    if room:
        st.markdown(f"**{plain(room.assignment.brief.title)}**")
    code = "" if room else st.text_input("The room's code", max_chars=2 * CODE_LENGTH)
    name = st.text_input("Your name", me.notebook.name, max_chars=LONGEST_NAME)
    st.caption("Your teacher sees your name and your answers. The class sees a number.")
    is_sent = st.form_submit_button("Join", type="primary")

if is_sent:
    room = room or ROOMS.by_code(code, me.guesses)
    if room.id not in me.notebook.tickets:
        rooms.take_a_seat(me, room, name)
    coursework.open_room(me, room.id)
    st.switch_page("pages/explore.py")
