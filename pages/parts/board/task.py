"""Above the board: an assignment's task, the student's progress, and handing in."""

from html import escape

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
    """As one element where it can be, since each costs a class of a hundred at every click."""
    brief, badge = assignment.brief, seat.badge(visitor, in_room) if in_room else ""
    words = (
        f'<div class="ll-task"><p><b>{escape(brief.title)}.</b> {escape(brief.task)}'
        f"<small>Goal: {brief.goal} An answer is a pair or an example. {ARI_MEANS}</small></p>"
        f"<p>{_progress(assignment, analysis)}</p>{badge and f'<p>{badge}</p>'}</div>"
    )
    with st.container(border=True, key="task", horizontal=True, vertical_alignment="center"):
        st.html(words)
        if not in_room:
            with st.popover("Hand in", type="primary"):
                _hand_in(visitor, assignment, analysis)


def _progress(assignment: Assignment, analysis: Analysis) -> str:
    """Always two lines, so that the plot does not shift between two clicks."""
    used = f"Answers: <b>{analysis.guidance.n_answers} of {assignment.brief.most_answers}</b><br>"
    if assignment.truth is None:
        return f"{used}ARI: hidden"
    if analysis.refusal:
        return f"{used}ARI: not yet known"
    ari = assignment.ari(analysis.labels)
    if assignment.brief.is_reached_by(ari) and not analysis.failure:
        return f'{used}<span class="ll-met">ARI <b>{ari:.3f}</b>: goal met</span>'
    return f"{used}ARI <b>{ari:.3f}</b>: not yet"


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
