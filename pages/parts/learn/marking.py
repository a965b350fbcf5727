"""Collecting hand-ins, the table of marks, and a look at one person's work."""

import secrets
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from pages.parts.board import surface
from pages.parts.session import uploaded_files
from pages.parts.session.upload import most_megabytes
from pages.parts.session.visitor import Visitor, built_in
from pages.parts.widgets import downloads
from pages.parts.widgets.inputs import kept, mirror, typed
from pages.parts.widgets.text import bullet_list, file_stem, plain

from linklab.files.delimited.writing import csv_text
from linklab.guidance.guidance import Guidance
from linklab.teaching.assignment import Assignment
from linklab.teaching.collecting import (
    PASTED,
    NamedFile,
    Pile,
    collect_handins,
    collect_work,
    usual_assignment,
)
from linklab.teaching.formats import assignment_from_code, open_assignment
from linklab.teaching.handin import LONGEST_NAME
from linklab.teaching.lessons import ARI_MEANS, GOALS
from linklab.teaching.marking import SCORES, Mark, Marker, marks_table
from linklab.teaching.ready import READY
from linklab.wording import count, listed
from linklab.workspace.commands.conflicts import written_out
from linklab.workspace.scores import Scores
from linklab.workspace.settings import View
from linklab.workspace.state import State
from linklab.workspace.workspace import Workspace

EXPERTS = "experts"
OPENED = "opened hand-in"
CHOICES = "choices in marking"
LASTING = "pasted hand-ins", "hand-in files", "marking", "copies for marking", CHOICES
TWO_PEOPLE = "All: they are different people"
MOST_NOTES = 1000


@dataclass
class Marked:
    """It stays in memory for this visit only. Discuss reads it too."""

    about: object
    assignment: Assignment | None
    """None for several people's work on the open data."""
    marker: Marker
    base: State
    view: View
    sources: list[NamedFile] | None = None
    marks: list[Mark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    pile: Pile = field(default_factory=Pile)

    def choices(self, kind: str) -> dict[Any, Any]:
        """What the teacher has settled, named or let count for this data. It outlives a refresh."""
        made: dict[object, dict[Any, Any]] = st.session_state.setdefault(CHOICES, {})
        return made.setdefault((kind, self.marker.dataset.key), {})

    @property
    def superseded(self) -> set[str]:
        """Experts' files may well share a name, so all of theirs count."""
        names = {mark.handin.name for mark in self.marks}
        return self.pile.superseded(names, self.choices("counted")) if self.assignment else set()

    @property
    def counted(self) -> list[Mark]:
        superseded = self.superseded
        return [mark for mark in self.marks if mark.handin.name not in superseded]

    def name_of(self, mark: Mark) -> str:
        return str(self.choices("names").get(mark.handin.name) or mark.handin.name)


def show(visitor: Visitor) -> None:
    if (marked := st.session_state.get("marked")) and st.session_state.get(OPENED):
        _work(visitor, marked)
        return
    left, right = st.columns(2, gap="large")
    with right:
        _ask_for_sources()
    with left:
        _choose_assignment(visitor)
    with st.spinner("Marking"):
        marked = current(visitor)
    if marked is None:
        if _sources():
            st.info("Choose the assignment, or give its link or your copy for marking.")
        return
    if marked.notes:
        st.warning(bullet_list(marked.notes, MOST_NOTES), title="To look at")
    if marked.marks:
        _table(marked)


def current(visitor: Visitor) -> Marked | None:
    """The marks for what has been given, if that is enough."""
    sources, known = _sources(), _titles(visitor).keys()
    chosen = st.session_state.get("marking") or usual_assignment(sources, known - {EXPERTS})
    if not (sources and chosen in known):
        st.session_state.pop("marked", None)
        return None
    return _marked(visitor, str(chosen), sources)


def _sources() -> list[NamedFile]:
    text, files = (st.session_state.get(key) for key in ("pasted hand-ins", "hand-in files"))
    pasted = [(PASTED, text.encode())] if text and text.strip() else []
    return pasted + list(files or ())


def _ask_for_sources() -> None:
    files: list[NamedFile] = st.session_state.setdefault("hand-in files", [])
    with st.form("hand-ins", border=False):
        st.text_area(
            "Any text that holds the links",
            placeholder="Such as a column from a form's export",
            height=90,
            **kept("pasted hand-ins"),
        )
        st.form_submit_button("Mark", type="primary")
    key = uploaded_files.uploader_key("hand-ins")
    st.file_uploader(
        "Or files: hand-ins, or the form's export",
        accept_multiple_files=True,
        key=key,
        on_change=lambda: files.extend(uploaded_files.take_batch(key)),
        max_upload_size=most_megabytes(),
    )
    if files:
        st.button(f"Remove the {count(len(files), 'file')}", on_click=files.clear, type="tertiary")


def _titles(visitor: Visitor) -> dict[str, str]:
    """Never an assignment that came with the hand-ins, which a student could have changed."""
    copies: dict[str, Assignment] = st.session_state.setdefault("copies for marking", {})
    titles = {id: ready.brief.title for id, ready in READY.items()}
    titles |= {id: f"{title} ({id[:4]})" for id, (title, _) in visitor.notebook.assignments.items()}
    titles |= {id: f"{copy.brief.title} ({id[:4]})" for id, copy in copies.items()}
    titles[EXPERTS] = "None: combine several people's work on the open data"
    return titles


def _choose_assignment(visitor: Visitor) -> None:
    state, titles = st.session_state, _titles(visitor)

    def take(content: bytes) -> None:
        assignment = open_assignment(content)
        assignment.marking_truth()
        state["copies for marking"][assignment.id], state["marking"] = assignment, assignment.id

    def take_link() -> None:
        if link := state["assignment link"]:
            visitor.attempt(lambda: take(link.encode()))

    def take_file(key: str) -> None:
        for _, content in uploaded_files.take_batch(key):
            visitor.attempt(partial(take, content))

    chosen = st.selectbox(
        "Assignment",
        titles,
        None,
        titles.__getitem__,
        placeholder="The one that most hand-ins are for",
        **kept("marking"),
    )
    if chosen == EXPERTS:
        st.caption(
            f"Give their saved workspaces or share links for {plain(visitor.workspace.dataset.table.title)}, "
            "and yours if it is to count. Write each name before its link. Your settings are used."
        )
        return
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


def _marked(visitor: Visitor, chosen: str, sources: list[NamedFile]) -> Marked:
    state, own = st.session_state, visitor.workspace
    base = State(own.state.schema, own.settings, Guidance(preferences=own.guidance.preferences))
    copy = state["copies for marking"].get(chosen)
    about = (own.dataset.key, base) if chosen == EXPERTS else (chosen, copy)
    marked: Marked | None = state.pop("marked", None)
    if marked is None or marked.about != about:
        if chosen == EXPERTS:
            marker = Marker(own.dataset, own.dataset.label_codes)
            marked = Marked(about, None, marker, base, own.view)
        else:
            code = visitor.notebook.assignments.get(chosen, ("", chosen))[1]
            assignment = copy or assignment_from_code(code, built_in)
            marker = Marker(assignment.dataset, assignment.marking_truth(), assignment.brief)
            marked = Marked(about, assignment, marker, assignment.start, assignment.view)
    if marked.sources != sources:
        if marked.assignment:
            pile = collect_handins(sources, marked.assignment)
        else:
            pile = collect_work(sources, own.dataset, base)
        marked.marks, failures = marked.marker.mark_all(pile.handins)
        marked.sources, marked.notes, marked.pile = sources, pile.notes + failures, pile
    state["marked"] = marked
    return marked


def _table(marked: Marked) -> None:
    marks, counted, state = marked.marks, marked.counted, st.session_state
    table = marks_table(marks, marked.superseded).assign(name=list(map(marked.name_of, marks)))
    title = (
        marked.assignment.brief.title if marked.assignment else marked.marker.dataset.table.title
    )
    if marked.assignment:
        n_met = sum(bool(mark.goal_met) for mark in counted)
        summary = f"{marked.assignment.brief.goal} {n_met} of {len(counted)} met the goal."
    else:
        table = table.drop(columns=["goal met", "lessons done", "counts"])
        summary = "See Discuss for their agreement, and to combine their answers."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(title)}.** {summary}", width="stretch")
        downloads.offer("Marks (CSV)", f"{file_stem(title)}-marks.csv", lambda: csv_text(table))

    def open_clicked() -> None:
        state[OPENED] = marks[state["clicked mark"].row].handin.name

    formats = {name: st.column_config.NumberColumn(format="%.3f") for name in SCORES}
    button = st.column_config.ButtonColumn("", on_click=open_clicked, key="clicked mark", width=70)
    st.dataframe(
        table.assign(work="Open"),
        hide_index=True,
        column_order=["work", *table],
        column_config={**formats, "work": button},
        placeholder="–",
        alt="The marks",
    )
    lessons = f" Lessons done (of {len(GOALS)}) is as each student's browser reports it."
    st.caption(
        f"Every score is computed again from the answers. {ARI_MEANS} The forecast is the change in "
        "ARI that LinkLab expects without seeing the labels; it cannot judge the method Automatic. "
        f"Coherence needs a pair of each kind.{lessons if marked.assignment else ''}"
    )
    if marked.assignment:
        _choose_what_counts(marked)
    else:
        _name_experts(marked)
    _choose_work(marked)


def _choose_what_counts(marked: Marked) -> None:
    chosen, counted = marked.choices("counted"), {mark.handin.name for mark in marked.counted}
    listed_names = {mark.handin.name for mark in marked.marks}

    def choose(person: str, name: str) -> None:
        chosen[person] = None if name == TWO_PEOPLE else name

    for person, versions in marked.pile.versions.items():
        names = sorted(listed_names.intersection(versions))
        if len(names) > 1:
            counting = counted.intersection(names)
            now = counting.pop() if len(counting) == 1 else TWO_PEOPLE
            st.selectbox(
                plain(f"Which hand-in of {names[0]} counts, here and on Discuss?"),
                [*names, TWO_PEOPLE],
                width=420,
                **mirror(f"counts for {person}", now, partial(choose, person)),
            )


def _name_experts(marked: Marked) -> None:
    names = marked.choices("names")
    with st.expander("Name them"):
        for mark in marked.marks:
            listed_as = mark.handin.name
            store = typed(
                f"expert {listed_as}",
                names.get(listed_as, ""),
                partial(names.__setitem__, listed_as),
            )
            st.text_input(plain(listed_as), max_chars=LONGEST_NAME, width=320, **store)


def _choose_work(marked: Marked) -> None:
    names = {mark.handin.name: marked.name_of(mark) for mark in marked.marks}
    state = st.session_state
    store = mirror("whose work", state.get(OPENED), lambda name: state.update({OPENED: name}))
    st.selectbox("Open the work of", names, None, names.__getitem__, width=320, **store)


def _work(visitor: Visitor, marked: Marked) -> None:
    """On a board of its own, like a lesson's."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.button("Back to the marks", on_click=st.session_state.pop, args=(OPENED, None))
        _choose_work(marked)
    mark = next(each for each in marked.marks if each.handin.name == st.session_state[OPENED])
    shown, key = st.session_state.get("shown mark", (None, ""))
    if shown is not mark:
        visitor.lessons.pop(key, None)
        key = f"hand-in-{secrets.token_hex(4)}"
        dataset = replace(marked.marker.dataset, own_key=key)
        visitor.lessons[key] = Workspace(dataset, mark.handin.state)
        st.session_state["shown mark"] = mark, key
    workspace = visitor.lessons[key]
    analysis, board = surface.receive(visitor, workspace)
    workspace.mark_shown(analysis)
    left, right = st.columns([13, 7])
    with left:
        view = marked.view if workspace.dataset.table.pictures is None else None
        surface.show(Scores(analysis), board, view)
    with right:
        st.subheader(plain(marked.name_of(mark)), anchor=False)
        if marked.marker.truth is not None:
            st.metric("ARI", f"{marked.marker.ari(analysis.labels):.3f}")
            wrong = listed(
                mark.wrong or [], lambda answer: written_out(answer, workspace.dataset.row_name)
            )
            st.markdown(f"Wrong answers: {plain(wrong) or 'none'}.")
        if mark.remark:
            st.warning(plain(mark.remark))
        st.caption(
            "This is a copy to try things on. It changes neither the marks nor your own work."
        )
