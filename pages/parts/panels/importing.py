"""Taking pairs, groups and preferences from files, and groups from a column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from pages.parts.panels.uploading import most_megabytes
from pages.parts.session.visitor import Visitor
from pages.parts.widgets.text import bullet_list, plain

from linklab.errors import InputError
from linklab.files import guidance
from linklab.wording import count
from linklab.workspace.conflicts import ImportConflictError


@dataclass
class Outcome:
    """Of the last import, kept until the page has shown it."""

    done: str = ""
    bad_lines: Sequence[InputError] = ()
    conflict: ImportConflictError | None = None
    without_conflict: Callable[[], None] | None = None


def show(visitor: Visitor) -> None:
    workspace, state = visitor.workspace, st.session_state

    def take_file(key: str, noun: str, read: Any, add: Callable[..., None]) -> None:
        if file := state[key]:
            items, bad_lines = read(file.getvalue(), workspace.dataset)
            _take(add, items, noun, bad_lines)

    def take_column() -> None:
        column, schema = state["label column"], workspace.state.schema
        examples = guidance.examples_in_column(workspace.dataset, column)
        # It must neither be clustered on as well, nor score the result that it guides.
        shown = replace(schema, roles=schema.roles_with({column: "shown"}))
        _take(partial(workspace.import_answers, schema=shown), examples, "example", ())

    read_groups = partial(guidance.read_groups, known=workspace.guidance.group_of)
    files: list[tuple[str, str, Any, Any]] = [
        ("Pairs file (a,b,kind)", "pair", guidance.read_pairs, workspace.import_answers),
        ("Groups file (row,group)", "example", read_groups, workspace.import_answers),
        (
            "Preferences file (more,less,margin)",
            "preference",
            guidance.read_preferences,
            workspace.add_preferences,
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
    _report(visitor, state.pop("import outcome", Outcome()))


def _take(
    add: Callable[..., None], items: list[Any], noun: str, bad_lines: Sequence[InputError]
) -> None:
    outcome = Outcome(bad_lines=bad_lines)
    try:
        add(items)
        outcome.done = f"Took {count(len(items), noun)}."
    except ImportConflictError as conflict:
        dropped = set(conflict.drop)
        rest = [item for item in items if item not in dropped]
        outcome.conflict = conflict.with_traceback(None)
        outcome.without_conflict = partial(_take, add, rest, noun, bad_lines)
    st.session_state["import outcome"] = outcome


def _report(visitor: Visitor, outcome: Outcome) -> None:
    if outcome.conflict:
        st.warning(plain(outcome.conflict.problem), title="Nothing was imported yet")
        st.button(
            f"Import all but {count(len(outcome.conflict.drop), 'line')}",
            on_click=visitor.attempt,
            args=(outcome.without_conflict,),
            help="Everything that you had stays.",
        )
    if outcome.done:
        st.success(outcome.done)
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
