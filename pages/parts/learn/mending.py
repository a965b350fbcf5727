"""Below the marks: joining and dropping lines, and choosing which of someone's hand-ins counts."""

from functools import partial

import streamlit as st

from pages.parts.widgets.inputs import mirror
from pages.parts.widgets.text import plain

from linklab.teaching.handin import Unmarked
from linklab.teaching.markbook import Markbook
from linklab.teaching.marksheet import Marksheet, key_of

TWO_PEOPLE = "All: they are different people"


def show(book: Markbook, sheet: Marksheet) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        if len(sheet.marks) > 1:
            _join(book, sheet)
        _choose_what_counts(book, sheet)
    with right:
        _drop(book, sheet)


def _join(book: Markbook, sheet: Marksheet) -> None:
    def join() -> None:
        if names := st.session_state["lines to join"]:
            sheet.join(names)
            book.touch()

    with (
        st.form("join lines", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.multiselect(
            "Lines by one person",
            sorted((mark.handin.name for mark in sheet.marks), key=str.casefold),
            key="lines to join",
            placeholder="Such as Ann and Ann Lee",
        )
        st.form_submit_button("Join them", on_click=join)


def _drop(book: Markbook, sheet: Marksheet) -> None:
    def drop(keys: list[str]) -> None:
        sheet.choices.dropped = list(keys)
        book.touch()

    titles = {
        key_of(line): f"Not marked: {line.note}" if isinstance(line, Unmarked) else key_of(line)
        for line in sheet.all_lines
    }
    st.multiselect(
        "Dropped lines",
        titles,
        format_func=titles.__getitem__,
        placeholder="Choose those to leave out of the marks",
        **mirror("dropped lines", sheet.choices.dropped, drop),
    )


def _choose_what_counts(book: Markbook, sheet: Marksheet) -> None:
    def choose(person: str, name: str) -> None:
        sheet.count(person, None if name == TWO_PEOPLE else name)
        book.touch()

    counted = sheet.counted
    for person, names in sheet.people.items():
        if len(names) > 1:
            counting = [name for name in names if name in counted]
            now = counting[0] if len(counting) == 1 else TWO_PEOPLE
            st.selectbox(
                plain(f"Which hand-in of {min(names)} counts?"),
                [*sorted(names), TWO_PEOPLE],
                **mirror(f"counts for {person}", now, partial(choose, person)),
            )
