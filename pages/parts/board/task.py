"""Above the board: an assignment's task, the student's progress, and handing in."""

import streamlit as st

from pages.parts.board import seat
from pages.parts.session.addresses import link_to
from pages.parts.session.browser_store import LONGEST_LINK
from pages.parts.session.visitor import Visitor
from pages.parts.widgets.text import file_stem, plain

from linklab.teaching.assignment import Assignment
from linklab.teaching.handin import LONGEST_NAME, HandIn, handin_code
from linklab.teaching.lessons import ARI_MEANS
from linklab.teaching.rooms.room import Standing
from linklab.wording import count
from linklab.workspace.analysis import Analysis


def show(visitor: Visitor, analysis: Analysis) -> list[int]:
    """Returns the rows to ring: those of a pair that is put to the vote."""
    in_room, news = seat.attend(visitor, analysis)
    if assignment := visitor.assignments.get(analysis.dataset.key):
        _task(visitor, assignment, analysis, in_room)
    if news:
        st.info(plain(news))
    if in_room and in_room.vote:
        seat.vote(visitor, analysis, in_room)
        return list(in_room.vote[0])
    return []


def _task(
    visitor: Visitor, assignment: Assignment, analysis: Analysis, in_room: Standing | None
) -> None:
    with st.container(border=True, key="task"):
        words, standing = st.columns([7, 3])
        words.markdown(f"**{plain(assignment.brief.title)}.** {plain(assignment.brief.task)}")
        words.caption(
            f"Goal: {assignment.brief.goal} An answer is a pair or an example. {ARI_MEANS}"
        )
        with standing.container(horizontal=True, vertical_alignment="center"):
            st.markdown(_progress(assignment, analysis), width="stretch")
            if in_room:
                seat.badge(visitor, in_room)
            else:
                with st.popover("Hand in", type="primary"):
                    _hand_in(visitor, assignment, analysis)


def _progress(assignment: Assignment, analysis: Analysis) -> str:
    """Always two lines, so that the plot does not shift between two clicks."""
    used = f"Answers: **{analysis.guidance.n_answers} of {assignment.brief.most_answers}**"
    if assignment.truth is None:
        return f"{used}  \nARI: hidden"
    if analysis.refusal:
        return f"{used}  \nARI: not yet known"
    ari = assignment.ari(analysis.labels)
    if assignment.brief.is_reached_by(ari) and not analysis.failure:
        return f"{used}  \n:green[ARI **{ari:.3f}**: goal met]"
    return f"{used}  \nARI **{ari:.3f}**: not yet"


def _hand_in(visitor: Visitor, assignment: Assignment, analysis: Analysis) -> None:
    with st.form("hand in", border=False):
        name = st.text_input("Your name", visitor.notebook.name, max_chars=LONGEST_NAME)
        st.form_submit_button("Make my hand-in")
    if not any(map(str.isalnum, name)):
        st.caption("Type your name, so that your teacher knows whose work this is.")
        return
    visitor.notebook.name, lessons = name, visitor.notebook.lessons_done
    code = handin_code(assignment, HandIn(name, analysis.state, lessons))
    link = link_to("learn", "handin", code)
    st.markdown("**Send this to your teacher.** LinkLab sends nothing itself.")
    if len(link) <= LONGEST_LINK:
        st.code(link, language=None, wrap_lines=True, width=340)
    st.download_button(
        "Save as a file",
        f"{link}\n",
        f"{file_stem(name)}-handin.txt",
        on_click="ignore",
        icon=":material/download:",
    )
    st.caption(
        f"It holds your name, {count(analysis.guidance.n_answers, 'answer')} and "
        f"{count(len(lessons), 'lesson')} done. After any change, send it again.",
        width=340,
    )
