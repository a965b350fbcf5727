"""Taking pairs, groups and preferences from files, and groups from a column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from pages.parts.session.upload import most_megabytes
from pages.parts.session.visitor import Visitor
from pages.parts.widgets.text import bullet_list, plain

from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.files import guidance_files
from linklab.wording import count, listed
from linklab.workspace.edits.answering import import_answers
from linklab.workspace.edits.conflicts import ImportConflictError, written_out
from linklab.workspace.edits.preferring import add_preferences


@dataclass
class LastImport:
    """Of the last import, kept until the page has shown it."""

    done: str = ""
    bad_lines: Sequence[InputError] = ()
    conflict: ImportConflictError | None = None
    ways_out: dict[str, Callable[[], None]] = field(default_factory=dict)


def show(visitor: Visitor) -> None:
    workspace, state = visitor.workspace, st.session_state

    def take_file(key: str, noun: str, read: Any, add: Callable[..., None]) -> None:
        if file := state[key]:
            items, bad_lines, notes = read(file.getvalue(), workspace.dataset)
            _take(workspace.dataset, add, items, noun, bad_lines, " ".join(notes))

    def take_column() -> None:
        column, schema = state["label column"], workspace.state.schema
        examples = guidance_files.examples_in_column(workspace.dataset, column)
        # It must neither be clustered on as well, nor score the result that it guides.
        shown = replace(schema, roles=schema.roles_with({column: "shown"}))
        add = partial(partial(import_answers, workspace), schema=shown)
        _take(workspace.dataset, add, examples, "example", ())

    read_groups = partial(guidance_files.read_groups, known=workspace.guidance.group_of)
    files: list[tuple[str, str, Any, Any]] = [
        (
            "Pairs file (a,b,kind)",
            "pair",
            guidance_files.read_pairs,
            partial(import_answers, workspace),
        ),
        ("Groups file (row,group)", "example", read_groups, partial(import_answers, workspace)),
        (
            "Preferences file (more,less,margin)",
            "preference",
            guidance_files.read_preferences,
            partial(add_preferences, workspace),
        ),
    ]
    for panel, (label, noun, read, add) in zip(st.columns(len(files)), files, strict=True):
        key = f"{noun} file {workspace.dataset.key}"
        panel.file_uploader(
            label,
            key=key,
            on_change=visitor.attempt,
            args=(partial(take_file, key, noun, read, add),),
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


def _take(
    dataset: Dataset,
    add: Callable[..., None],
    items: list[Any],
    noun: str,
    bad_lines: Sequence[InputError],
    aftermath: str = "",
) -> None:
    outcome = LastImport(bad_lines=bad_lines)
    try:
        add(items)
        outcome.done = f"Took {count(len(items), noun)}. {aftermath}"
    except ImportConflictError as conflict:
        outcome.conflict, dropped = conflict.with_traceback(None), set(conflict.drop)
        written = partial(listed, name=partial(written_out, name=dataset.row_name))
        rest = [item for item in items if item not in dropped]
        said = f"Left out {written(conflict.drop)}. All that you had is still there."
        label = f"Keep mine, and import all but {count(len(dropped), 'line')}"
        outcome.ways_out[label] = partial(_take, dataset, add, rest, noun, bad_lines, said)
        if conflict.own:
            said = f"Dropped your {written(conflict.own)}. Undo on Explore brings that back."
            label = f"Import it all, and drop {len(conflict.own):,} of my own"
            instead = partial(add, dropping=conflict.own)
            outcome.ways_out[label] = partial(_take, dataset, instead, items, noun, bad_lines, said)
    st.session_state["import outcome"] = outcome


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
        f"You have {count(len(own.pairs), 'pair')}, {count(len(own.groups), 'group')} and "
        f"{count(len(own.preferences), 'preference')}. Export them on the Results page."
    )
