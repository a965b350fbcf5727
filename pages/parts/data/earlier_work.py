"""Offering the work that was done on another file with these columns, or of this name."""

from itertools import chain

import pandas as pd
import streamlit as st

from pages.parts.session import new_rows
from pages.parts.session.visitor import Visitor
from pages.parts.widgets.text import plain

from linklab.wording import listed
from linklab.workspace.storage.carrying import Earlier, find_earlier, stored_records
from linklab.workspace.storage.stored import record_with_ids

SHOWN_ROWS = 200
SHOWN_COLUMNS = 20
LOST_LISTED = 30


def offer(visitor: Visitor) -> None:
    workspace, state = visitor.workspace, st.session_state
    dataset = workspace.dataset
    if (waiting := visitor.bulky.get("waiting to apply")) and waiting[0] == dataset.key:
        del visitor.bulky["waiting to apply"]
        _show_applied(visitor, waiting[1])
    if report := state.pop("carried over", None):
        st.success(plain(report))
    declined = state.setdefault("declined earlier work", set())
    if dataset.is_built_in or workspace.state.says_anything or dataset.key in declined:
        return
    if workspace.terms:
        return
    uploads = [each for each in visitor.workspaces.values() if not each.dataset.is_built_in]
    records = chain(map(record_with_ids, reversed(uploads)), stored_records(visitor.stored))
    if not (earlier := find_earlier(records, dataset)):
        return

    with st.container(border=True):
        _describe(visitor, earlier)
        with st.container(horizontal=True):
            apply = st.button(
                "Apply my segments",
                type="primary",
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
        if apply and earlier.key in visitor.workspaces:
            visitor.open(earlier.key)
            _show_applied(visitor, new_rows.NewRows(dataset.table))
        elif apply:
            visitor.bulky["waiting to apply"] = earlier.key, new_rows.NewRows(dataset.table)
            st.info(
                f"The browser keeps your answers, but not your data. Upload {plain(earlier.title)} or "
                "its saved workspace above, and its clusters are applied to this file."
            )


def _describe(visitor: Visitor, earlier: Earlier) -> None:
    opening = f"**You have work on {plain(earlier.title)}**, with {earlier.holds}."
    if earlier.state is None:
        st.markdown(f"{opening} It has these columns, but no IDs by which to carry it over.")
    elif earlier.by_id:
        st.markdown(f"{opening} It has these columns.")
        if earlier.lost:
            st.caption(plain(f"No longer with a row: {listed(earlier.lost, most=LOST_LISTED)}."))
    else:
        st.markdown(
            f"{opening} That file had other contents, or was read differently. Carried over, the work "
            "would be about the rows below. Check that they are the right ones."
        )
        said = earlier.rows[:SHOWN_ROWS]
        frame = visitor.workspace.dataset.table.frame
        rows = frame.iloc[[row for row, _ in said], :SHOWN_COLUMNS]
        st.dataframe(
            rows.set_axis(pd.Index([words for _, words in said], name="You said")),
            alt="The rows that the earlier work is about",
        )


def _carry(visitor: Visitor, earlier: Earlier) -> None:
    assert earlier.state is not None
    visitor.workspace.adopt(earlier.state)
    lost = f" Left behind, for lack of a row: {listed(earlier.lost, most=LOST_LISTED)}."
    st.session_state["carried over"] = f"Your work was carried over.{lost if earlier.lost else ''}"


def _show_applied(visitor: Visitor, new: new_rows.NewRows) -> None:
    visitor.bulky[new_rows.KEY] = new
    st.session_state["result panel"] = new_rows.TAB
    st.switch_page("pages/results.py")
