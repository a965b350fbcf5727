"""Two coders: handing out a blind sample, taking the codings back, and kappa."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath

import streamlit as st

from pages.parts.results import looking
from pages.parts.session import uploaded_files
from pages.parts.session.upload import most_megabytes
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import downloads
from pages.parts.widgets.inputs import kept, mirror
from pages.parts.widgets.text import bullet_list, plain, plain_table

from linklab.arrays import Ints
from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.guidance.answers import Example
from linklab.results.coders.codings import Coding
from linklab.results.coders.reading import coding_in_file
from linklab.results.coders.reliability import Reliability, reliability
from linklab.results.coders.sample import sample_pictures, sample_rows, sample_sheet
from linklab.results.describe.comparing import readable_cells
from linklab.teaching.collecting import collect_work
from linklab.wording import count, listed
from linklab.workspace.commands.answering import Say
from linklab.workspace.commands.importing import Import, ImportConflictError, Winner

KEY = "two coders"
SIZE = "rows to code"
USUAL_ROWS = 50
MOST_ROWS = 5000
QUOTED_CHARACTERS = 300


@dataclass
class Study:
    """Of one table. It outlives a refresh, and goes when the tab is closed."""

    source: str = ""
    theirs: Coding | None = None
    unsettled: dict[int, str] = field(default_factory=dict)
    """What she had said of each row that she has settled since. Kappa must not gain from settling."""
    told: list[str] = field(default_factory=list)
    """About her own sheet, until it has been shown."""
    waiting: tuple[Coding, ImportConflictError] | None = None
    """Her own sheet, if it goes against her earlier answers."""


def show(visitor: Visitor) -> None:
    dataset = visitor.workspace.dataset
    study: Study = st.session_state.setdefault(KEY, {}).setdefault(dataset.key, Study())
    first, second, third = st.columns(3, border=True)
    with first:
        rows = _hand_out(visitor)
    with second:
        _take_mine(visitor, study)
        n_done = len(visitor.workspace.guidance.group_of.keys() & set(rows.tolist()))
        st.caption(f"You have answered {n_done:,} of the {count(len(rows), 'row')}.")
    with third:
        _take_theirs(visitor, study)
    visitor.remember(KEY)
    if study.theirs is None:
        return
    mine = Coding(Coding.of(visitor.workspace.guidance, dataset).groups | study.unsettled)
    found = reliability(mine, study.theirs, dataset)
    _figures(dataset, found, study)
    if found.rows:
        _disagreements(visitor, found, study)


def _hand_out(visitor: Visitor) -> Ints:
    workspace = visitor.workspace
    dataset, stem = workspace.dataset, f"{PurePath(workspace.dataset.name).stem}-to-code"
    st.markdown("**1. Hand out a blind sample**")
    size = st.number_input("Random rows", 1, MOST_ROWS, USUAL_ROWS, 10, width=160, **kept(SIZE))
    rows = sample_rows(dataset, size)
    downloads.figures(sample_sheet(workspace, rows), dataset.table, stem, key="sample")
    if dataset.table.pictures is not None:
        downloads.offer("Pictures (zip)", f"{stem}.zip", partial(sample_pictures, dataset, rows))
    # Sorted, since the order in which they were made may be that of the sheet's first rows.
    names = sorted((group.name for group in workspace.guidance.groups), key=str.casefold)
    choices = f"the names: {listed(names, most=30)}" if names else "which names to choose from"
    st.caption(
        f"It has {count(len(rows), 'row')}, shows no cluster, and has an empty column “group”. "
        f"Tell the other coder {plain(choices)}."
    )
    return rows


def _take_mine(visitor: Visitor, study: Study) -> None:
    def answer(coding: Coding, winner: Winner | None = None) -> None:
        workspace, study.waiting = visitor.workspace, None
        examples = coding.examples(workspace.guidance, workspace.dataset)
        try:
            notes = visitor.do(Import(examples, winner=winner))
        except ImportConflictError as conflict:
            study.waiting = coding, conflict.with_traceback(None)
            return
        if notes is None:  # she is being asked
            return
        taken = set(examples).intersection(workspace.guidance.answers)
        for example in taken:
            study.unsettled.pop(int(workspace.dataset.positions[example.row]), None)
        done = f"Took {count(len(taken), 'answer')}. Undo on Explore takes them back."
        study.told = [done, *notes, *_remarks(coding)]

    st.markdown("**2. Code the same rows yourself**")
    label = "Your own filled sheet. It becomes your answers."
    _coding_uploader(visitor, label, "mine", lambda _, coding: answer(coding))
    visitor.show_problem("mine")
    if study.told:
        st.info(bullet_list(study.told))
        study.told = []
    if study.waiting:
        coding, conflict = study.waiting
        st.warning(plain(conflict.problem), title="Nothing was taken yet")
        ways: dict[str, Winner] = {"Keep my earlier answers": "own"}
        if conflict.own:
            ways["Go by the sheet"] = "imported"
        for label, winner in ways.items():
            st.button(
                label, on_click=visitor.attempt, args=(partial(answer, coding, winner), "mine")
            )


def _coding_uploader(
    visitor: Visitor, label: str, place: str, take: Callable[[str, Coding], None]
) -> None:
    """`take` gets each file's name and coding. A refusal is shown at `place`."""
    key = uploaded_files.uploader_key(f"coding {place}")

    def received() -> None:
        for name, content in uploaded_files.take_batch(key):
            take(name, coding_in_file(name, content, visitor.workspace.dataset))

    st.file_uploader(
        label,
        key=key,
        on_change=visitor.attempt,
        args=(received, place),
        max_upload_size=most_megabytes(),
    )


def _take_theirs(visitor: Visitor, study: Study) -> None:
    def from_file(name: str, coding: Coding) -> None:
        study.theirs, study.source = coding, name

    def from_link() -> None:
        link, st.session_state["coder's link"] = st.session_state["coder's link"], ""
        if not link.strip():
            return
        dataset, state = visitor.workspace.dataset, visitor.workspace.state
        pile = collect_work([("The link", link.encode())], dataset, state)
        if len(pile.handins) != 1:
            raise InputError(" ".join([*pile.notes, "Paste one whole share link."]))
        study.theirs = Coding.of(pile.handins[0].state.guidance, dataset)
        study.source = "the shared work"

    st.markdown("**3. Take the other coding back**")
    _coding_uploader(visitor, "The other coder's sheet, or saved workspace", "theirs", from_file)
    if visitor.workspace.dataset.is_built_in:  # other data has no links
        st.text_input(
            "Or a share link",
            key="coder's link",
            on_change=visitor.attempt,
            args=(from_link, "theirs"),
        )
    visitor.show_problem("theirs")


def _remarks(coding: Coding) -> list[str]:
    return [*coding.notes, *(error.problem for error in coding.bad_lines)]


def _figures(dataset: Dataset, found: Reliability, study: Study) -> None:
    assert study.theirs is not None
    st.subheader(f"Your answers against {plain(study.source)}", anchor=False)
    if found.is_enough:
        st.markdown(f"**{plain(str(found))}**")
    else:
        st.warning(plain(str(found)))
    if notes := [*found.notes, *(error.problem for error in study.theirs.bad_lines)]:
        st.info(bullet_list(notes))
    if not found.is_enough:
        return
    figures = found.figures()
    shown = figures[["group", "mine", "theirs", "both"]].rename(columns=str.capitalize)
    shown["Kappa"] = figures["kappa"].map("{:.2f}".format)
    shown["95% interval"] = list(map("{:.2f} to {:.2f}".format, figures["low"], figures["high"]))
    shown.loc[figures["kappa"].isna(), ["Kappa", "95% interval"]] = "–"
    table, about = st.columns([3, 2], gap="large")
    with table:
        plain_table(shown, "Kappa, overall and by group")
    with about:
        st.caption(
            "Kappa is 1 if you always agree, and 0 if no more often than by chance. Only rows that "
            "each of you answered count, and never those that the model placed. A group's kappa is "
            "for that group against all the others. Settling below leaves these figures as they are, "
            "so download them before you close this tab."
        )
        stem = f"{PurePath(dataset.name).stem}-kappa"
        downloads.figures(figures, dataset.table, stem, key="kappa")


def _disagreements(visitor: Visitor, found: Reliability, study: Study) -> None:
    st.subheader(f"Disagreements ({len(found.disagreements):,})", anchor=False)
    if found.disagreements.empty:
        only = "" if found.is_enough else "only "
        st.markdown(f"None, in {only}{count(found.rows, 'shared row')}.")
        return
    st.caption("The group that you settle on becomes your answer for that row.")
    lines = list(found.disagreements.itertuples(name=None))
    looking.paged(lines, lambda line: _disagreement(visitor, study, *line), "disagreement")


def _disagreement(visitor: Visitor, study: Study, row: int, mine: str, theirs: str) -> None:
    dataset, guidance = visitor.workspace.dataset, visitor.workspace.guidance
    position, name = int(dataset.positions[row]), dataset.row_name(row)
    now = guidance.group_of.get(row)

    def settle(group: str | None) -> None:
        if group is None:
            return
        if group != now:
            visitor.do(Say([Example(row, group)], dropping=[Example(row, now)] if now else []))
        study.unsettled.setdefault(position, mine)

    words, look, choice = st.columns([6, 1, 3], vertical_alignment="center")
    text = f"**Row {plain(name)}.** You: {plain(mine)}. The other coder: {plain(theirs)}."
    if column := dataset.column_with("text"):
        (cell,) = readable_cells(dataset, column, [row])
        cut = "…" if len(cell) > QUOTED_CHARACTERS else ""
        text += f"  \n“{plain(' '.join(cell[:QUOTED_CHARACTERS].split()))}{cut}”"
    words.markdown(text)
    with look:
        looking.look_at(dataset, [row])
    choice.selectbox(
        plain(f"Settle row {name}"),
        list(dict.fromkeys([mine, theirs, *(group.name for group in guidance.groups)])),
        None,
        placeholder="Settle on…",
        label_visibility="collapsed",
        **mirror(f"settle row {position}", now if position in study.unsettled else None, settle),
    )
