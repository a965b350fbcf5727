"""Taking pairs, groups, codebooks and preferences from files, and groups from a column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from pages.parts.session import uploaded_files
from pages.parts.session.upload import most_megabytes
from pages.parts.session.visitor import Visitor, current
from pages.parts.widgets.text import bullet_list, plain

from linklab.data.schema import Schema
from linklab.errors import InputError
from linklab.files import guidance_files
from linklab.files.guidance_files import Imported
from linklab.wording import count, listed
from linklab.workspace.commands.importing import (
    Import,
    ImportConflictError,
    Winner,
    in_words,
    what_came_in,
)
from linklab.workspace.workspace import Workspace

FILES: dict[str, tuple[str, Callable[..., Imported[Any]]]] = {
    "pair": ("Pairs file (a,b,kind)", guidance_files.read_pairs),
    "example": ("Groups file (row,group) or codebook", guidance_files.read_groups),
    "preference": ("Preferences file (more,less,margin)", guidance_files.read_preferences),
}


@dataclass
class LastImport:
    """Of the last import, kept until the page has shown it."""

    done: str = ""
    bad_lines: Sequence[InputError] = ()
    conflict: ImportConflictError | None = None
    ways_out: dict[str, Callable[[], None]] = field(default_factory=dict)


def show(visitor: Visitor) -> None:
    workspace, state = visitor.workspace, st.session_state

    def take_file(key: str, noun: str) -> None:
        if file := uploaded_files.present(state[key]):
            _take(workspace, FILES[noun][1](file[0].getvalue(), workspace.dataset))

    def take_column() -> None:
        column, schema = state["label column"], workspace.state.schema
        examples = guidance_files.examples_in_column(workspace.dataset, column)
        # It must neither be clustered on as well, nor score the result that it guides.
        shown = replace(schema, roles=schema.roles_with({column: "shown"}))
        _take(workspace, examples, shown)

    for panel, (noun, (label, _)) in zip(st.columns(len(FILES)), FILES.items(), strict=True):
        key = f"{noun} file {workspace.dataset.key}"
        panel.file_uploader(
            label,
            key=key,
            on_change=visitor.attempt,
            args=(partial(take_file, key, noun),),
            max_upload_size=most_megabytes(),
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            "Or a partly filled column that names the groups",
            workspace.dataset.table.columns,
            index=None,
            key="label column",
            help="It is then only shown, and no longer clustered on.",
            width=360,
        )
        st.button(
            "Make groups from it",
            on_click=visitor.attempt,
            args=(take_column,),
            disabled=chosen is None,
        )
    visitor.show_problem()
    _report(visitor, state.pop("import outcome", LastImport()))


def _take(workspace: Workspace, imported: Imported[Any], schema: Schema | None = None) -> None:
    outcome = st.session_state["import outcome"] = LastImport(bad_lines=imported.bad_lines)
    written = partial(listed, name=partial(in_words, row_name=workspace.dataset.row_name))

    def finish(winner: Winner | None, aftermath: str) -> None:
        before = workspace.state
        notes = current().do(Import(imported.items, imported.places, winner, schema))
        if notes is None:  # she is being asked
            st.session_state["import outcome"] = LastImport(bad_lines=imported.bad_lines)
            return
        done = f"Took {what_came_in(before, workspace.state)}. {' '.join([aftermath, *notes])}"
        st.session_state["import outcome"] = LastImport(done, imported.bad_lines)

    try:
        finish(None, " ".join(imported.notes))
    except ImportConflictError as conflict:
        outcome.conflict, n_lines = conflict.with_traceback(None), len(conflict.drop)
        said = f"Left out {written(conflict.drop)}. All that you had is still there."
        label = f"Keep mine, and import all but {count(n_lines, 'line')}"
        outcome.ways_out[label] = partial(finish, "own", said)
        if conflict.own:
            said = f"Dropped {written(conflict.own)}. Undo on Explore brings that back."
            label = f"Import it all, and drop {len(conflict.own):,} of my own"
            outcome.ways_out[label] = partial(finish, "imported", said)


def _report(visitor: Visitor, outcome: LastImport) -> None:
    if outcome.conflict:
        st.warning(plain(outcome.conflict.problem), title="Nothing was imported yet")
        with st.container(horizontal=True):
            for index, (label, action) in enumerate(outcome.ways_out.items()):
                kind: Any = "secondary" if index else "primary"
                st.button(label, on_click=visitor.attempt, args=(action,), type=kind)
    if outcome.done:
        st.success(plain(outcome.done))
    if outcome.bad_lines:
        st.warning(
            bullet_list([error.problem for error in outcome.bad_lines]),
            title=f"{count(len(outcome.bad_lines), 'line')} could not be used",
        )
    own = visitor.workspace.guidance
    st.caption(
        f"You have {count(len(own.pairs), 'pair')}, {count(len(own.real_groups), 'group')} and "
        f"{count(len(own.preferences), 'preference')}. Export them on the Results page."
    )
