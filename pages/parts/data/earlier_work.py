"""Offering the work that was done on another file with these columns, or of this name."""

from itertools import chain
from typing import NamedTuple

import pandas as pd
import streamlit as st

from pages.parts import applying, shell
from pages.parts.board import better_features
from pages.parts.session.new_rows import NewRows
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import both_files
from pages.parts.widgets.inputs import choose
from pages.parts.widgets.text import plain

from linklab.results.describe.changes import row_names
from linklab.workspace.commands.carrying_over import CarryOver
from linklab.workspace.commands.configuring import take_vectors
from linklab.workspace.state import State
from linklab.workspace.storage.carrying import Earlier, find_earlier, stored_records
from linklab.workspace.storage.stored import record_with_ids

SHOWN_ROWS = 200
SHOWN_COLUMNS = 20
CARRIED = "carried over"
APPLYING = "applying earlier work"


class Report(NamedTuple):
    """It shows for as long as the work stands as it was carried over."""

    state: State
    carried: CarryOver
    notes: list[str]


class Applying(NamedTuple):
    """The keys of the earlier data and of the new, whose rows get its clusters."""

    earlier: str
    later: str
    rows: NewRows
    is_waiting: bool
    """For the earlier file to be uploaded."""


def offer(visitor: Visitor) -> None:
    workspace, state = visitor.workspace, st.session_state
    dataset = workspace.dataset
    _back_to_the_new_file(visitor)
    if (carried := visitor.bulky.get(CARRIED)) and carried.state is workspace.state:
        _report(visitor, carried)
    declined = state.setdefault("declined earlier work", set())
    if dataset.is_built_in or workspace.state.says_anything or dataset.key in declined:
        return
    if workspace.terms:
        return
    uploads = [each for each in visitor.workspaces.values() if not each.dataset.is_built_in]
    records = chain(map(record_with_ids, reversed(uploads)), stored_records(visitor.stored))
    if not (found := {each.key: each for each in find_earlier(records, dataset)}):
        return

    with st.container(border=True):
        earlier = next(iter(found.values()))
        if len(found) > 1:
            # Numbered, since Streamlit takes options with the same words for one.
            titles = {
                each.key: f"{number}. {each.title} ({each.holds})"
                for number, each in enumerate(found.values(), 1)
            }
            asked = visitor.bulky.get(APPLYING)
            index = list(found).index(asked.earlier) if asked and asked.earlier in found else 0
            earlier = found[
                choose("Earlier work with these columns", titles, index=index, width=480)
            ]
        _describe(visitor, earlier)
        with st.container(horizontal=True):
            st.button(
                "Apply my segments",
                type="primary",
                on_click=_apply,
                args=(visitor, earlier.key),
                help="The clusters stay exactly as they were, and each of these rows gets one.",
            )
            st.button(
                "Carry my work over",
                on_click=visitor.attempt,
                args=(lambda: _carry(visitor, earlier), "earlier work"),
                disabled=earlier.state is None,
                help="Your groups, pairs and settings are used to cluster these rows anew.",
            )
            st.button("Start afresh", on_click=declined.add, args=(dataset.key,))
        visitor.show_problem("earlier work")
        with shell.guarded():
            _show_applied(visitor, earlier)


def _describe(visitor: Visitor, earlier: Earlier) -> None:
    opening = f"**You have work on {plain(earlier.title)}**, with {earlier.holds}."
    if earlier.state is None:
        st.markdown(f"{opening} It has these columns. {plain(earlier.obstacle)}")
    elif earlier.by_id:
        st.markdown(f"{opening} It has these columns.")
        if earlier.lost:
            st.caption(plain(f"No longer with a row: {earlier.lost_in_words}."))
    else:
        st.markdown(
            f"{opening} That file had other contents, or was read differently. Carried over, the work "
            "would be about the rows below. Check that they are the right ones."
        )
        said = earlier.rows(len(visitor.workspace.dataset.whole))[:SHOWN_ROWS]
        frame = visitor.workspace.dataset.whole.table.frame
        rows = frame.iloc[[row for row, _ in said], :SHOWN_COLUMNS]
        st.dataframe(
            rows.set_axis(pd.Index([words for _, words in said], name="You said")),
            alt="The rows that the earlier work is about",
        )


def _carry(visitor: Visitor, earlier: Earlier) -> None:
    workspace = visitor.workspace
    carried = CarryOver(earlier, workspace.dataset, visitor.workspaces.get(earlier.key))
    notes = workspace.apply(carried)
    visitor.bulky[CARRIED] = Report(workspace.state, carried, notes)


def _report(visitor: Visitor, report: Report) -> None:
    st.success(plain(" ".join(report.notes)))
    source = visitor.workspaces.get(report.carried.earlier.key)
    if source and report.carried.applied:
        shell.wait_for_method(visitor.workspace)
        visitor.workspace.mark_shown(analysis := visitor.analyse())
        names = row_names(analysis.whole_clusters)
        both_files.show(source.analyse(), report.carried.applied, names)
    elif not source:
        st.caption(
            "Rows that you did not place or lock were clustered anew. To see which changed, upload "
            f"{plain(report.carried.earlier.title)} first: the browser keeps your answers, but not your data."
        )


def _apply(visitor: Visitor, key: str) -> None:
    dataset = visitor.workspace.dataset
    is_waiting = key not in visitor.workspaces
    visitor.bulky[APPLYING] = Applying(key, dataset.key, NewRows(dataset.whole.table), is_waiting)


def _back_to_the_new_file(visitor: Visitor) -> None:
    """She uploaded the earlier one only for its clusters."""
    asked = visitor.bulky.get(APPLYING)
    if asked and asked.is_waiting and asked.earlier == visitor.workspace.dataset.key:
        visitor.bulky[APPLYING] = asked._replace(is_waiting=False)
        if asked.later in visitor.workspaces:
            visitor.open(asked.later)
            st.rerun()


def _show_applied(visitor: Visitor, earlier: Earlier) -> None:
    asked = visitor.bulky.get(APPLYING)
    if not asked or (asked.earlier, asked.later) != (earlier.key, visitor.workspace.dataset.key):
        return
    if not (source := visitor.workspaces.get(earlier.key)):
        st.info(
            f"The browser keeps your answers, but not your data. Upload {plain(earlier.title)} or "
            "its saved workspace above, and its clusters are applied to this file."
        )
        return
    for need in source.dataset.awaited:
        if not better_features.obtain(visitor, source.dataset.whole.table, need):
            return
        take_vectors(source)
    shell.wait_for_method(source)
    applying.show(visitor, source, source.analyse(), asked.rows)
    st.caption(
        "The other pages cluster this file anew. To go on with your groups there, carry your work over."
    )
