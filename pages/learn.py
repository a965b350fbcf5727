"""Learn: lessons, and assignments to set, run, mark and project. The visitor's work is left alone."""

from functools import partial

import streamlit as st

from pages.parts import shell
from pages.parts.learn import handing_out, lesson_page, marking, projecting, room, setting
from pages.parts.session import rooms, visitor

COURSE = """**A class, step by step**

1. **Set** an assignment on your data, or take a ready one under **Assignments**.
2. In class, open a **Room**. Students join with its code, and you see their answers as they click.
3. For homework, hand out its link or file, and **Mark** the hand-ins all at once.
4. Show either on the **Projector**, one question a screen.
"""

me = visitor.current()

# Only once the browser has brought back the hand-ins that were there.
if me.restored and (code := st.query_params.pop("handin", None)):
    me.markbook.add([("An opened link", f"handin={code}".encode())])
    st.session_state["learn panel"] = "Mark"

shell.wait_until_warm()
panels = {
    "Lessons": lesson_page.show,
    "Assignments": handing_out.show,
    "Set": setting.show,
    "Room": room.show,
    "Mark": marking.show,
    "Projector": projecting.show,
}
shell.lazy_tabs({title: partial(show, me) for title, show in panels.items()}, key="learn panel")
if st.session_state["learn panel"] not in ("Lessons", "Set"):
    st.sidebar.markdown(COURSE)
me.remember(rooms.COPIES)
