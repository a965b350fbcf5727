"""The panels of the Data page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages.parts import shell
from pages.parts.session import jobs
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import figures, problems
from pages.parts.widgets.inputs import mirror
from pages.parts.widgets.text import plain

from linklab.data.encoders.embedding import embedding_name
from linklab.data.roles import ROLES, describe_columns, text_columns
from linklab.errors import InputError
from linklab.results import quality
from linklab.results.resampling import silhouette_by_k
from linklab.workspace.cache import Key

PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 100
TEXTS_OFFERED = 3

COLUMN_SUMMARY = Key[pd.DataFrame]()


def columns(visitor: Visitor) -> None:
    workspace, state = visitor.workspace, st.session_state
    dataset = workspace.dataset
    # A new key empties the editor, so that it shows the roles in force and never a refused edit.
    editor = f"roles {dataset.fingerprint} {state.setdefault('role edits', 0)}"

    # An embedding takes one line, that of its first column.
    embedding = dataset.schema.columns_with("embedding")
    listed = [name for name, role in dataset.schema.roles.items() if role != "embedding"]
    listed += embedding[:1]

    def change_schema(changes: dict[str, Any]) -> None:
        state["role edits"] += 1
        schema = workspace.dataset.schema
        roles: dict[str, Any] = {"roles": schema.roles_with(changes.get("roles", {}))}
        try:
            workspace.set_schema(replace(schema, **changes | roles))
        except InputError as error:
            state["role problem"] = error.with_traceback(None), changes

    def edited() -> None:
        role_of = {title: role for role, title in ROLES.items()}
        rows = state[editor]["edited_rows"].items()
        roles = {listed[int(row)]: role_of[cell["Role"]] for row, cell in rows}
        if embedding and embedding[0] in roles:
            roles |= dict.fromkeys(embedding, roles[embedding[0]])
        change_schema({"roles": roles})

    problem, asked = state.pop("role problem", (None, {}))
    if problem and problem.remedies:
        problems.ask(problem, lambda answer: change_schema(asked | answer))
    elif problem:
        st.error(plain(problem.problem), title="The role was not changed")
    st.caption(
        "Numbers, categories, dates and texts are clustered on. The ID names the rows, a true label "
        "only scores the result, and what is shown only appears when you hover. "
        "Double-click a role to change it."
    )
    summary = workspace.cache.recall(
        COLUMN_SUMMARY, (dataset.key, listed), lambda: describe_columns(dataset.table, listed)
    )
    if embedding:
        summary = summary.assign(Column=[*listed[:-1], embedding_name(embedding)])
    for name in text_columns(dataset.table, dataset.schema.roles)[:TEXTS_OFFERED]:
        offer = f"Cluster on the text in “{plain(name)}” too"
        st.button(offer, on_click=change_schema, args=({"roles": {name: "text"}},))
    st.data_editor(
        summary.assign(Role=[ROLES[dataset.schema.roles[name]] for name in listed]),
        column_order=["Column", "Role", "Gaps", "Different values", "For example"],
        column_config={
            "Role": st.column_config.SelectboxColumn(options=list(ROLES.values()), required=True)
        },
        disabled=summary.columns.tolist(),
        hide_index=True,
        key=editor,
        on_change=edited,
        alt="Each column with its role",
    )
    if dataset.table.separator:
        _conventions(dataset.schema.decimal, dataset.schema.dates, change_schema)


def _conventions(
    decimal: str | None, dates: str | None, change_schema: Callable[[dict[str, Any]], None]
) -> None:
    with st.container(horizontal=True):
        for label, name, value, titles in (
            (
                "1,234 and 1.234",
                "decimal",
                decimal,
                {".": "The point is the decimal mark", ",": "The comma is"},
            ),
            (
                "01/02/2024",
                "dates",
                dates,
                {"day-first": "Day first", "month-first": "Month first"},
            ),
        ):
            store = mirror(name, value, lambda new, name=name: change_schema({name: new}))  # type: ignore[misc]
            st.selectbox(
                f"How to read {label}",
                titles,
                None,
                titles.__getitem__,
                placeholder="Automatic",
                width=260,
                **store,
            )


def rows(visitor: Visitor) -> None:
    frame = visitor.workspace.dataset.table.frame
    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    st.dataframe(shown.set_axis(pd.RangeIndex(1, len(shown) + 1)), alt="The first rows")
    if shown.shape != frame.shape:
        st.caption(f"The first {len(shown):,} rows and {shown.shape[1]:,} columns.")


def choosing_k(visitor: Visitor) -> None:
    shell.wait_until_warm()
    analysis = visitor.analyse()
    k = len(analysis.clusters)
    # Without k, or taking the advice would start it all again.
    inputs = analysis.features_key, replace(analysis.settings, k="auto"), analysis.guidance
    work = partial(silhouette_by_k, analysis.detached())
    scores = jobs.computed(visitor, "choosing k", inputs, work, "Trying each number of clusters")
    if scores is None:
        return
    if not scores:
        st.info("There are too few different rows to compare numbers of clusters.")
        return
    best = max(scores, key=scores.__getitem__)
    guided = ", with your answers," if analysis.guidance.n_answers or analysis.steering else ""
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(
            f"**{analysis.method.estimator}{guided} parts the rows best into {best} clusters**"
        )
        figures.show(figures.silhouette_by_k(scores, k), "Mean silhouette for each k")
        st.caption(
            "A silhouette near 1 means well apart; below 0.25, the clusters blend into each other."
        )
        st.button(
            f"Use k = {best}",
            on_click=lambda: visitor.workspace.configure(k=best),
            disabled=best == analysis.settings.k,
        )
    with right:
        st.markdown(f"**How well each row fits now, with k = {k}**")
        values, labels = quality.silhouettes(analysis.space, analysis.labels)
        if not len(values):
            st.info("This needs at least two clusters, and fewer clusters than rows. Change k.")
            return
        figures.show(
            figures.silhouette_plot(values, labels, analysis.cluster_names, analysis.styles),
            "The silhouette of each row",
        )
        st.caption("Rows to the left of 0 are closer to another cluster than to their own.")
