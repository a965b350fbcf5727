"""The sidebar's controls. The workspace holds the values; the widgets only mirror it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages.parts.board import better_features
from pages.parts.session.visitor import Visitor
from pages.parts.widgets.inputs import choose, mirror, typed

from linklab.data.builtin import BUILT_IN
from linklab.data.cells.words import TEXT_KINDS
from linklab.data.encoders.comparing import COMPARISONS
from linklab.data.pictures.features import IMAGE_FEATURES
from linklab.data.scaling import SCALINGS
from linklab.workspace.commands.configuring import Relabel, may_change_data, may_configure
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.settings import METRIC_SHAPES, MOST_CLUSTERS


def setting(visitor: Visitor, name: str) -> dict[str, Any]:
    workspace = visitor.workspace
    value = getattr(workspace.settings, name)
    arguments = mirror(name, value, lambda new: visitor.configure(**{name: new}))
    return arguments | {"disabled": not may_configure(workspace, [name])}


def data_picker(visitor: Visitor, beside: Callable[[Visitor], None] | None = None) -> None:
    dataset = visitor.workspace.dataset
    titles = {key: title for key, title in visitor.titles.items() if key in visitor.workspaces}
    titles |= {name: entry.title for name, entry in BUILT_IN.items()}
    choose("Data", titles, **mirror("dataset", dataset.key, visitor.open))
    if beside:
        beside(visitor)
    if dataset.credit:
        st.caption(f"{dataset.description} Credit: {dataset.credit}.")
    compare_by = partial(better_features.choose, visitor)
    if dataset.column_with("text"):
        store = mirror("text", dataset.schema.text or "words", compare_by)
        choose("Compare texts by", better_features.titled(TEXT_KINDS), **store)
    if dataset.table.pictures is not None:

        def choose_label(name: str | None) -> None:
            roles = dict.fromkeys(dataset.schema.roles, "shown") | {"path": "id"}
            roles |= {name: "label"} if name else {}
            visitor.do(Relabel(replace(dataset.schema, roles=roles)))

        store = mirror("features", dataset.schema.features, compare_by)
        choose("Compare pictures by", better_features.titled(IMAGE_FEATURES), **store)
        if len(columns := dataset.table.columns[1:]) > 1:
            st.selectbox(
                "True label",
                columns,
                None,
                **mirror("label", dataset.column_with("label"), choose_label),
            )


def folded() -> Any:
    return st.expander("Method and settings", icon=":material/settings:")


def clustering_settings(visitor: Visitor) -> None:
    method = METHODS[visitor.workspace.settings.method]
    # The menu is too narrow for more than the titles.
    titles = {name: entry.title for name, entry in METHODS.items()}
    every = "  \n".join(entry.full_title for entry in METHODS.values())
    choose("Method", titles, help=every, **setting(visitor, "method"))
    st.caption(f"{method.source}: **{method.estimator}**. {method.summary}")
    as_authors = method.has_authors_protocol and visitor.workspace.settings.authors_protocol
    if len(method.metric_shapes) > 1 and not as_authors:
        shapes = {shape: METRIC_SHAPES[shape] for shape in method.metric_shapes}
        shape = visitor.workspace.settings.metric_shape
        shown = shape if shape in shapes else shape.removesuffix(" per cluster")
        store = mirror("metric_shape", shown, lambda new: visitor.configure(metric_shape=new))
        is_locked = not may_configure(visitor.workspace, ["metric_shape"])
        choose("Kind of distance", shapes, disabled=is_locked, **store)
    shared_settings(visitor)
    if method.learns_metric:
        st.toggle("Coherence under the learned distance", **setting(visitor, "learned_coherence"))
    if method.has_authors_protocol:
        hint = "One start of the kind that the first paper's authors used, and their rules."
        st.toggle("As its authors ran it", help=hint, **setting(visitor, "authors_protocol"))
    if visitor.workspace.settings.as_published and not as_authors:
        hint = "This came with saved work. Off, the best of several starts is kept."
        st.toggle("One start, as in the paper", help=hint, **setting(visitor, "as_published"))


def shared_settings(visitor: Visitor) -> None:
    left, right = st.columns(2)
    workspace = visitor.workspace
    numbers = range(1, min(MOST_CLUSTERS, len(workspace.dataset)) + 1)
    left.selectbox(
        "Clusters (k)",
        list(dict.fromkeys(["auto", *numbers, workspace.settings.k])),
        help="With auto, LinkLab chooses. There are never fewer clusters than groups.",
        **setting(visitor, "k"),
    )
    least = str(workspace.settings.min_size or "")
    right.text_input(
        "Least size",
        placeholder="none",
        help="No unnamed cluster has fewer rows than this. Type a number, or a share such as 5%.",
        disabled=not may_configure(workspace, ["min_size"]),
        **typed("min_size", least, lambda new: visitor.configure(min_size=new)),
    )
    st.number_input(
        "Seed", 0, 2**31 - 1, help="Picks the random starts.", **setting(visitor, "seed")
    )
    scalings = dict(SCALINGS)
    if not workspace.dataset.column_with("embedding") and workspace.settings.scaling != "blocks":
        del scalings["blocks"]
    choose(
        "Scale the columns",
        scalings,
        help="Without scaling, the column with the largest numbers decides most.",
        **setting(visitor, "scaling"),
    )
    if len(workspace.dataset.encoding.comparable("shape")) > 1:
        choose(
            "Compare rows by",
            COMPARISONS,
            help="Shares suit counts and spectra. Shape suits ratings and curves that differ in level.",
            disabled=not may_change_data(workspace),
            **mirror(
                "compare",
                workspace.dataset.schema.compare,
                lambda way: visitor.configure(compare=way),
            ),
        )
