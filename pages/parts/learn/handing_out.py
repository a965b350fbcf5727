"""The assignments that there are, and one as a link with its QR code."""

import segno
import streamlit as st

from pages.parts.session import coursework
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
    st.code(address, language=None)
    try:
        qr = segno.make(address, error="L", micro=False)
    except segno.DataOverflowError:
        st.caption("The link is too long for a QR code. Shorten the task to get one.")
        return
    picture = qr.png_data_uri(scale=10, dark="black", light="white")
    st.image(picture, width=420, alt="The link as a QR code")


def show(visitor: Visitor) -> None:
    if begun := coursework.begun(visitor):
        st.subheader("Your assignments", anchor=False)
    for key, (title, code) in begun.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(plain(title))
            if key not in visitor.workspaces and not code:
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


@st.dialog("Scan the code, or open the link")
def _hand_out(key: str) -> None:
    link(key)
    st.caption(PUBLIC)
