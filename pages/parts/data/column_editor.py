"""The Data page's list of columns, and the choices about how they are read."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from pages.parts.session.visitor import Visitor
from pages.parts.widgets import problems
from pages.parts.widgets.inputs import mirror
from pages.parts.widgets.text import plain

from linklab.data.cells.values import levels
from linklab.data.dataset import Dataset
from linklab.data.encoders.categories import OrdinalEncoder
from linklab.data.roles.guessing import ROLES, feature_role
from linklab.data.roles.other_readings import other_readings
from linklab.data.schema import NO_CODES
from linklab.errors import InputError, Remedy
from linklab.results.describe.column_overview import OverviewLine, line_for, listed_columns
from linklab.wording import listed
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.fitting.cache import Key
from linklab.workspace.workspace import Workspace

Change = Callable[[dict[str, Any]], None]

COLUMNS_SHOWN = 150
CONVENTIONS = {
    "decimal": ("1,234 and 1.234", {".": "The point is the decimal mark", ",": "The comma is"}),
    "dates": ("01/02/2024", {"day-first": "Day first", "month-first": "Month first"}),
}

OFFERS = Key[list[Remedy]]()
OVERVIEW = Key[list[OverviewLine]]()


def show(visitor: Visitor) -> None:
    workspace, state = visitor.workspace, st.session_state

    def change(changes: dict[str, Any]) -> None:
        state["role edits"] = state.get("role edits", 0) + 1
        schema = workspace.dataset.schema
        roles: dict[str, Any] = {"roles": schema.roles_with(changes.get("roles", {}))}
        try:
            visitor.do(Configure(schema=replace(schema, **changes | roles)))
        except InputError as error:
            state["role problem"] = error.with_traceback(None), changes

    problem, asked = state.pop("role problem", (None, {}))
    if problem and problem.remedies:
        problems.ask(problem, lambda answer: change(asked | answer))
    elif problem:
        st.error(plain(problem.problem), title="That was not changed")
    _offers(workspace, change)
    _grid(visitor, change)
    _orders(workspace.dataset, change)
    if workspace.dataset.table.pictures is None:
        _conventions(workspace.dataset, change)


def _offers(workspace: Workspace, change: Change) -> None:
    dataset = workspace.dataset
    if offers := workspace.cache.recall(
        OFFERS, dataset.fingerprint, lambda: other_readings(dataset)
    ):
        with st.container(horizontal=True):
            for label, changes in offers:
                st.button(plain(label), on_click=change, args=(changes,))


def _grid(visitor: Visitor, change: Change) -> None:
    dataset, state = visitor.workspace.dataset, st.session_state
    lines = listed_columns(dataset)
    if len(lines) > COLUMNS_SHOWN:
        wanted = st.text_input(
            f"{COLUMNS_SHOWN} of the {len(lines):,} columns are listed. Find others:"
        )
        lines = [each for each in lines if wanted.casefold() in each[0].casefold()][:COLUMNS_SHOWN]
    # A new key empties the editor, so that it shows the roles in force and never a refused edit.
    key = f"roles {dataset.fingerprint} {state.get('role edits', 0)}"

    def edited() -> None:
        role_of = {title: role for role, title in ROLES.items()}
        roles: dict[str, str] = {}
        for row, cells in state[key]["edited_rows"].items():
            columns = lines[int(row)]
            if "Role" in cells:
                role = role_of[cells["Role"]]
            else:
                role = feature_role(dataset.table, columns[0]) if cells["Use"] else "shown"
            roles |= dict.fromkeys(columns, role)
        change({"roles": roles})

    overview = visitor.workspace.cache.recall(
        OVERVIEW, (dataset.fingerprint, lines), lambda: [line_for(dataset, each) for each in lines]
    )
    frame = pd.DataFrame(overview, columns=OverviewLine._fields)
    st.caption(
        "Ticked columns are clustered on. The ID names the rows, and a true label only scores the "
        "result. Double-click a role to change it."
    )
    st.data_editor(
        frame if frame["Warning"].any() else frame.drop(columns="Warning"),
        column_config={
            "Use": st.column_config.CheckboxColumn(width=50),
            "Role": st.column_config.SelectboxColumn(options=list(ROLES.values()), required=True),
            "Values": st.column_config.BarChartColumn(y_min=0, y_max=100, width=110, color="blue"),
            "Warning": st.column_config.TextColumn(width=330),
            "Examples": st.column_config.TextColumn(width=200),
            "Why": st.column_config.TextColumn("Why this role"),
        },
        disabled=[name for name in OverviewLine._fields if name not in ("Use", "Role")],
        hide_index=True,
        height="content",
        key=key,
        on_change=edited,
        alt="Each column with its role",
    )


def _orders(dataset: Dataset, change: Change) -> None:
    """Columns with the same scale are edited together."""
    by_scale: dict[tuple[str, ...], list[str]] = {}
    for encoder in dataset.encoding.encoders:
        if isinstance(encoder, OrdinalEncoder):
            by_scale.setdefault(tuple(encoder.levels), []).append(encoder.column)
    for scale, columns in by_scale.items():
        present = [level for name in columns for level in levels(dataset.table.text(name))[1]]
        with (
            st.form(f"order {columns[0]} {scale}", border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            key = f"steps {columns[0]} {scale}"
            st.multiselect(
                plain(f"From low to high: {listed(columns, most=4)}"),
                dict.fromkeys([*scale, *present]),
                list(scale),
                key=key,
                help="Take answers out, and pick them again in their order. One left out is a gap.",
            )
            st.form_submit_button(
                "Use this order", on_click=_reorder, args=(dataset, change, columns, key)
            )


def _reorder(dataset: Dataset, change: Change, columns: list[str], key: str) -> None:
    change({"orders": dataset.schema.orders | dict.fromkeys(columns, st.session_state[key])})


def _conventions(dataset: Dataset, change: Change) -> None:
    schema = dataset.schema

    def setting(
        name: str, value: object, convert: Callable[[Any], object] = lambda new: new
    ) -> Any:
        return mirror(name, value, lambda new: change({name: convert(new)}))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.multiselect(
            "Codes for a gap",
            dict.fromkeys([NO_CODES, "NA", "-999", "-1", "99", *(schema.missing or ())]),
            accept_new_options=True,
            format_func=lambda code: "No code: NA is a real value" if code == NO_CODES else code,
            placeholder="Automatic",
            help="They replace the guessed ones. Type your own, or age=99 for one column only.",
            width=280,
            **setting("missing", list(schema.missing or ()), lambda codes: codes or None),
        )
        for name, (example, titles) in CONVENTIONS.items() if dataset.table.separator else ():
            st.selectbox(
                f"How to read {example}",
                titles,
                None,
                titles.__getitem__,
                placeholder="Automatic",
                width=240,
                **setting(name, getattr(schema, name)),
            )
        if schema.bad_values == "gap":
            store = setting("bad_values", True, lambda on: "gap" if on else "refuse")
            st.checkbox("Text among numbers is a gap", **store)
