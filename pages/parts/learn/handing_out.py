"""The assignments that there are, and one as a link with its QR code."""

import streamlit as st

from pages.parts.learn import qr_codes, room
from pages.parts.session import coursework, rooms
from pages.parts.session.addresses import link_to
from pages.parts.session.browser_store import LONGEST_LINK
from pages.parts.session.visitor import Visitor
from pages.parts.widgets.text import plain

from linklab.teaching.ready import OFFERED

PUBLIC = (
    "The labels of built-in data are public. Hiding them keeps them off the assignment's pages, "
    "but any student can open the same data and look. For a test, use your own data."
)


def link(code: str) -> None:
    address = link_to("", "assignment", code)
    if len(address) > LONGEST_LINK:
        st.warning("This assignment is too large for a link. Shorten the task.")
        return
    qr_codes.show(address)


def show(visitor: Visitor) -> None:
    st.page_link("pages/join.py", label="Join a class with its code", icon=":material/login:")
    if begun := coursework.begun(visitor):
        st.subheader("Your assignments", anchor=False)
    for key, (title, code) in begun.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(plain(title))
            if room_id := rooms.room_id_of(key):
                st.page_link(
                    "pages/join.py", label="Back to its room", query_params={"room": room_id}
                )
            elif key not in visitor.workspaces and not code:
                st.caption("Upload its file again on the Data page.")
            elif st.button("Go on", key=f"go on {key}"):
                if key in visitor.workspaces:
                    visitor.open(key)
                else:
                    coursework.open_code(visitor, code)
                st.switch_page("pages/explore.py")

    st.subheader("Ready assignments", anchor=False)
    st.markdown(
        "Each opens on Explore, apart from your other work. "
        "Open an assignment that came as a file on the Data page."
    )
    for column, (key, ready) in zip(
        st.columns(len(OFFERED), border=True), OFFERED.items(), strict=True
    ):
        with column:
            st.markdown(f"**{ready.brief.title}**\n\n{ready.brief.task}")
            st.caption(ready.brief.goal)
            with st.container(horizontal=True):
                if st.button("Start", key=f"start {key}", type="primary"):
                    coursework.open_code(visitor, key)
                    st.switch_page("pages/explore.py")
                if st.button("Hand out", key=f"hand out {key}"):
                    _hand_out(key)
                room.open_button(visitor, key, key)


@st.dialog("Scan the code, or open the link")
def _hand_out(key: str) -> None:
    link(key)
    st.caption(PUBLIC)
