"""Collecting hand-ins, the table of marks, and a look at one person's work."""

import secrets
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from pages.parts.board import surface
from pages.parts.learn import mending
from pages.parts.session import uploaded_files
from pages.parts.session.rooms import COPIES
from pages.parts.session.upload import most_megabytes
from pages.parts.session.visitor import Visitor, built_in
from pages.parts.widgets import downloads
from pages.parts.widgets.inputs import mirror
from pages.parts.widgets.text import bullet_list, file_stem, plain

from linklab.files.delimited.writing import csv_text
from linklab.teaching.assignment import Assignment
from linklab.teaching.collecting import PASTED, usual_assignment
from linklab.teaching.formats import assignment_from_code, open_assignment
from linklab.teaching.lessons import ARI_MEANS, GOALS
from linklab.teaching.marking import SCORES, Mark
from linklab.teaching.marksheet import Marksheet, key_of
from linklab.teaching.ready import READY
from linklab.wording import listed
from linklab.workspace.commands.conflicts import written_out
from linklab.workspace.scores import Scores
from linklab.workspace.workspace import Workspace

SHEET = "marksheet"
OPENED = "opened hand-in"
PROJECTOR = "projector on show"
MOST_NOTES = 1000


def show(visitor: Visitor) -> None:
    sheet: Marksheet | None = st.session_state.get(SHEET)
    marks = {mark.handin.name: mark for mark in sheet.marks} if sheet else {}
    if sheet and st.session_state.get(OPENED) in marks:
        _work(visitor, sheet, marks[st.session_state[OPENED]])
        return
    left, right = st.columns(2, gap="large")
    with right:
        _ask_for_handins(visitor)
    with left:
        _choose_assignment(visitor)
    with st.spinner("Marking"):
        sheet = current(visitor)
    if sheet is None:
        if visitor.markbook.batches:
            st.info(_what_is_missing(visitor))
        return
    if sheet.notes:
        st.warning(bullet_list(sheet.notes, MOST_NOTES), title="To look at")
    if sheet.lines:
        _table(sheet)
    mending.show(visitor.markbook, sheet)
    if sheet.marks:
        _choose_work(sheet)


def current(visitor: Visitor) -> Marksheet | None:
    """The marks for what has been given, if that is enough."""
    state, book = st.session_state, visitor.markbook
    sheet: Marksheet | None = state.pop(SHEET, None)
    if not (book.batches and (id := _chosen(visitor))):
        return None
    copy: Assignment | None = state[COPIES].get(id)
    if sheet is None or sheet.assignment.id != id or copy not in (None, sheet.assignment):
        code = (visitor.notebook.assignments | book.assignments).get(id, ("", id))[1]
        if not (copy or code):
            return None
        sheet = Marksheet(copy or assignment_from_code(code, built_in))
    book.mark(sheet)
    state[SHEET] = sheet
    return sheet


def _chosen(visitor: Visitor) -> str | None:
    book, known = visitor.markbook, _titles(visitor)
    return book.chosen if book.chosen in known else usual_assignment(book.entries, known)


def _what_is_missing(visitor: Visitor) -> str:
    if known := visitor.markbook.assignments.get(_chosen(visitor) or ""):
        return (
            f"The hand-ins for “{plain(known[0])}” and your choices are here. No browser keeps your "
            "own table, so give your copy for marking again."
        )
    return "Choose the assignment, or give its link or your copy for marking."


def _ask_for_handins(visitor: Visitor) -> None:
    book, state = visitor.markbook, st.session_state
    with st.form("hand-ins", border=False, clear_on_submit=True):
        st.text_area(
            "Any text that holds the links",
            placeholder="Such as a column from a form's export",
            height=90,
            key="pasted hand-ins",
        )
        st.form_submit_button(
            "Mark",
            type="primary",
            on_click=lambda: book.add([(PASTED, state["pasted hand-ins"].encode())]),
        )
    key = uploaded_files.uploader_key("hand-ins")
    st.file_uploader(
        "Or files: hand-ins, or the form's export",
        accept_multiple_files=True,
        key=key,
        on_change=lambda: book.add(uploaded_files.take_batch(key)),
        max_upload_size=most_megabytes(),
    )
    if not book.batches:
        return
    with st.container(horizontal=True):
        st.button(f"Take back the last: {plain(book.batches[-1].title)}", on_click=book.take_back)
        with st.popover("Forget this class"):
            st.markdown("Its hand-ins and your choices go for good. Download the marks first.")
            st.button("Forget it", on_click=_forget, args=(visitor,), type="primary")
    if visitor.store_unable:
        st.warning("This browser cannot keep the hand-ins. Download the marks before you leave.")
    else:
        st.caption("This browser keeps the hand-ins. Forget this class before you mark another.")


def _forget(visitor: Visitor) -> None:
    visitor.markbook.forget()
    visitor.lessons.pop(st.session_state.pop("shown mark", (None, ""))[1], None)
    st.session_state.pop(PROJECTOR, None)


def _titles(visitor: Visitor) -> dict[str, str]:
    """Never an assignment that came with the hand-ins, which a student could have changed."""
    copies: dict[str, Assignment] = st.session_state.setdefault(COPIES, {})
    known = visitor.notebook.assignments | visitor.markbook.assignments
    own = {id: title for id, (title, _) in known.items()}
    own |= {id: copy.brief.title for id, copy in copies.items()}
    titles = {id: ready.brief.title for id, ready in READY.items()}
    return titles | {id: f"{title} ({id[:4]})" for id, title in own.items() if id not in READY}


def _choose_assignment(visitor: Visitor) -> None:
    state, book, titles = st.session_state, visitor.markbook, _titles(visitor)

    def choose(id: str | None) -> None:
        book.chosen = id
        book.touch()

    def take(content: bytes) -> None:
        assignment = open_assignment(content)
        assignment.marking_truth()
        state[COPIES][assignment.id] = assignment
        book.note_assignment(assignment)
        choose(assignment.id)

    def take_link() -> None:
        if link := state["assignment link"]:
            visitor.attempt(lambda: take(link.encode()))

    def take_file(key: str) -> None:
        for _, content in uploaded_files.take_batch(key):
            visitor.attempt(partial(take, content))

    st.selectbox(
        "Assignment",
        titles,
        None,
        titles.__getitem__,
        placeholder="The one that most hand-ins are for",
        **mirror("marked assignment", book.chosen if book.chosen in titles else None, choose),
    )
    st.text_input("Not listed? Paste its link", key="assignment link", on_change=take_link)
    key = uploaded_files.uploader_key("copy")
    st.file_uploader(
        "Or your copy for marking",
        accept_multiple_files=True,
        key=key,
        on_change=take_file,
        args=(key,),
        max_upload_size=most_megabytes(),
    )
    visitor.show_problem()


def _table(sheet: Marksheet) -> None:
    brief, state, table = sheet.assignment.brief, st.session_state, sheet.table()
    counted, keys = sheet.numbered(), list(map(key_of, sheet.lines))
    n_met = sum(bool(mark.goal_met) for mark in counted.values())
    summary = f"**{plain(brief.title)}.** {brief.goal} {n_met} of {len(counted)} met the goal."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(summary, width="stretch")
        name = f"{file_stem(brief.title)}-marks.csv"
        downloads.offer("Marks (CSV)", name, lambda: csv_text(table))

    def open_clicked() -> None:
        state[OPENED] = keys[state["clicked mark"].row]

    numbers = {mark.handin.name: number for number, mark in counted.items()}
    formats = {name: st.column_config.NumberColumn(format="%.3f") for name in SCORES}
    button = st.column_config.ButtonColumn("", on_click=open_clicked, key="clicked mark", width=70)
    number = st.column_config.NumberColumn(format="%d", help="On the projector")
    st.dataframe(
        table.assign(
            work=pd.Series(["Open" if isinstance(line, Mark) else None for line in sheet.lines]),
            number=pd.Series(keys).map(numbers),
        ),
        hide_index=True,
        column_order=["work", "number", *table],
        column_config={**formats, "work": button, "number": number},
        placeholder="–",
        alt="The marks",
    )
    st.caption(
        f"Every score is computed again from the answers. {ARI_MEANS} The forecast is the change in "
        "ARI that LinkLab expects without seeing the labels; it cannot judge the method Automatic. "
        f"Coherence needs a pair of each kind. Lessons done (of {len(GOALS)}) is as each student's "
        "browser reports it."
    )


def _choose_work(sheet: Marksheet) -> None:
    names, state = [mark.handin.name for mark in sheet.marks], st.session_state
    if state.get(OPENED) not in names:
        state.pop(OPENED, None)
    store = mirror("whose work", state.get(OPENED), lambda name: state.update({OPENED: name}))
    st.selectbox("Open the work of", names, None, width=320, **store)


def _work(visitor: Visitor, sheet: Marksheet, mark: Mark) -> None:
    """On a board of its own, like a lesson's."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.button("Back to the marks", on_click=st.session_state.pop, args=(OPENED, None))
        _choose_work(sheet)
    shown, key = st.session_state.get("shown mark", (None, ""))
    if shown is not mark:
        visitor.lessons.pop(key, None)
        key = f"hand-in-{secrets.token_hex(4)}"
        dataset = replace(sheet.marker.dataset, own_key=key)
        visitor.lessons[key] = Workspace(dataset, mark.handin.state)
        st.session_state["shown mark"] = mark, key
    workspace = visitor.lessons[key]
    analysis, board = surface.receive(visitor, workspace)
    workspace.mark_shown(analysis)
    left, right = st.columns([13, 7])
    with left:
        view = sheet.assignment.view if workspace.dataset.table.pictures is None else None
        surface.show(Scores(analysis), board, view)
    with right:
        st.subheader(plain(mark.handin.name), anchor=False)
        st.metric("ARI", f"{sheet.marker.ari(analysis.labels):.3f}")
        wrong = listed(
            mark.wrong or [], lambda answer: written_out(answer, workspace.dataset.row_name)
        )
        st.markdown(f"Wrong answers: {plain(wrong) or 'none'}.")
        if mark.remark:
            st.warning(plain(mark.remark))
        st.caption(
            "This is a copy to try things on. It changes neither the marks nor your own work."
        )
