"""Learn: short lessons, and assignments to set, mark and discuss. The visitor's work is left alone."""

from functools import partial

import streamlit as st

from pages.parts import shell
from pages.parts.learn import discussing, handing_out, lesson_page, marking, room, setting
from pages.parts.session import visitor
from pages.parts.session.addresses import link_to

COURSE = """**A class, step by step**

1. **Set** an assignment on your data, or take a ready one under **Assignments**.
2. Hand out its link or file. Students work on Explore, and send you their hand-ins.
3. **Mark** those, all at once.
4. **Discuss** where the class agreed, and where not.
"""

me = visitor.current()

# Only once a refresh has brought back the hand-ins that were there.
if me.restored and (code := st.query_params.pop("handin", None)):
    pasted = f"{st.session_state.get('pasted hand-ins', '')}\n{link_to('learn', 'handin', code)}"
    st.session_state.update({"learn panel": "Mark", "pasted hand-ins": pasted.strip()})

shell.wait_until_warm()
panels = {
    "Lessons": lesson_page.show,
    "Assignments": handing_out.show,
    "Set": setting.show,
    "Room": room.show,
    "Mark": marking.show,
    "Discuss": discussing.show,
}
shell.lazy_tabs({title: partial(show, me) for title, show in panels.items()}, key="learn panel")
if st.session_state["learn panel"] not in ("Lessons", "Set"):
    st.sidebar.markdown(COURSE)
me.remember(*marking.LASTING)
