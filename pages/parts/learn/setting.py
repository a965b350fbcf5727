"""Setting an assignment from the open work."""

from functools import partial

import streamlit as st

from pages.parts import sidebar
from pages.parts.learn import handing_out, room
from pages.parts.session import rooms
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import downloads
from pages.parts.widgets.inputs import kept
from pages.parts.widgets.text import file_stem, plain, plain_table

from linklab.errors import InputError
from linklab.teaching.assignment import (
    LONGEST_TASK,
    LONGEST_TITLE,
    MOST_ANSWERS,
    Assignment,
    Brief,
    takes_k_from_labels,
)
from linklab.teaching.formats import assignment_code, assignment_file
from linklab.teaching.lessons import ARI_MEANS
from linklab.teaching.rehearsal import Rehearsal, giveaways, rehearse
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.workspace import Workspace

LOCK_TITLES = {
    "data": "Data (columns, scaling, preferences)",
    "method": "Method and seed",
    "k": "k",
}
HIDDEN_TITLES = {"labels": "True labels", "true pairs": "“Add true pairs”"}


def show(visitor: Visitor) -> None:
    with st.sidebar:
        sidebar.data_picker(visitor)
        with sidebar.folded():
            sidebar.clustering_settings(visitor)
    workspace = visitor.workspace
    if workspace.terms:
        st.info("An assignment is open. To set a new one, choose other data in the sidebar.")
        return
    left, right = st.columns(2, gap="large")
    with left:
        brief = _form(workspace)
    with right:
        inputs = workspace.dataset.key, workspace.state.schema, workspace.settings
        inputs_now = *inputs, workspace.guidance.preferences
        if brief:
            st.session_state.pop("rehearsal", None)
            with st.spinner("Simulating right answers"):
                rehearsal = rehearse(Assignment.of(workspace, brief))
            st.session_state["rehearsal"] = inputs_now, rehearsal
        checked, rehearsal = st.session_state.get("rehearsal", (None, None))
        if checked == inputs_now:
            _result(visitor, rehearsal)
        else:
            st.caption("Press “Check and hand out”. Simulated students then try it first.")


def _form(workspace: Workspace) -> Brief | None:
    dataset, settings = workspace.dataset, workspace.settings
    k = "the number of labels" if takes_k_from_labels(workspace) else settings.k
    st.markdown(
        f"Students get **{plain(dataset.table.title)}** with the method "
        f"**{METHODS[settings.method].title}** and k = **{k}**, and none of your answers. "
        "Change these in the sidebar, under Method and settings."
    )
    columns, usual = dataset.table.columns, dataset.column_with("label")
    with st.form("assignment", border=False):
        title = st.text_input("Title", max_chars=LONGEST_TITLE, **kept("set title"))
        task = st.text_area("Task", max_chars=LONGEST_TASK, height=80, **kept("set task"))
        which, ari, most = st.columns(3, vertical_alignment="bottom")
        label = which.selectbox(
            "True labels in",
            columns,
            columns.index(usual) if usual else None,
            **kept(f"set label {dataset.key}"),
        )
        least_ari = ari.number_input("ARI to reach", 0.0, 1.0, 0.9, 0.05, **kept("set ARI"))
        most_answers = most.number_input("Most answers", 1, MOST_ANSWERS, 10, **kept("set most"))
        st.caption(f"{ARI_MEANS} An answer is a pair, or an example of a group.")
        locked, hidden = _ticked("Locked", LOCK_TITLES), _ticked("Hidden", HIDDEN_TITLES)
        st.caption("Hiding the labels hides “Add true pairs” too.")
        if not st.form_submit_button("Check and hand out", type="primary"):
            return None
    try:
        if label is None:
            raise InputError("Choose the column that holds the true labels.")
        return Brief(title, task, label, round(least_ari, 3), most_answers, locked, hidden)
    except InputError as error:
        st.session_state.pop("rehearsal", None)
        st.error(plain(error.problem))
        return None


def _ticked(heading: str, titles: dict[str, str]) -> tuple[str, ...]:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{heading}:")
        return tuple(
            name
            for name, title in titles.items()
            if st.checkbox(title, True, **kept(f"set {name}"))
        )


def _result(visitor: Visitor, rehearsal: Rehearsal) -> None:
    assignment = rehearsal.assignment
    st.markdown(f"**{plain(assignment.brief.title)}.** {assignment.brief.goal}")
    top = st.container()  # below the verdict, a projector would cut the QR code off
    if rehearsal.warning:
        st.warning(rehearsal.warning)
    else:
        st.success(
            f"It can be done: {rehearsal.n_reached} of {len(rehearsal.aris)} simulated students "
            f"met the goal. Without answers the ARI is {rehearsal.unguided:.3f}."
        )
    with st.expander("How the simulated students did", expanded=bool(rehearsal.warning)):
        plain_table(rehearsal.table(), "How the simulated students did")
        st.caption("They keep your settings, and do not try again. A real student can do better.")
    if assignment.built_in:
        st.info(handing_out.PUBLIC)
    else:
        for giveaway in giveaways(assignment):
            st.warning(f"{plain(giveaway)} To prevent that, change your file and upload it again.")
    if rehearsal.warning and not st.checkbox("Hand it out anyway", key=f"anyway {assignment.id}"):
        return
    room.open_button(visitor, assignment, "set")
    if assignment.built_in:
        code = assignment_code(assignment)
        visitor.notebook.note_assignment(assignment.id, assignment.brief.title, code)
        with top:
            handing_out.link(code)
        top.caption("Keep the link: marking needs it. This browser remembers it under Mark.")
    else:
        _files(assignment)


def _files(assignment: Assignment) -> None:
    st.session_state.setdefault(rooms.COPIES, {})[assignment.id] = assignment
    stem, make = file_stem(assignment.brief.title), partial(assignment_file, assignment)
    with st.container(horizontal=True):
        downloads.offer(
            "The students' file", f"{stem}-students.linklab", partial(make, for_marking=False)
        )
        downloads.offer(
            "Your copy for marking", f"{stem}-marking.linklab", partial(make, for_marking=True)
        )
    labels = "The students' file holds the labels, since you did not hide them."
    if "labels" in assignment.brief.hidden:
        labels = "The labels are not in the students' file, so they see answers used, but no ARI."
        if giveaways(assignment):
            labels = "They see no ARI, but can tell the labels from their file, as said above."
    st.caption(f"Save both. Students open theirs on the Data page. {labels}")
