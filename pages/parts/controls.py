"""The sidebar's controls. The workspace holds the values; the widgets only mirror it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from pages.parts.views import VIEWS, View
from pages.parts.visitor import Visitor

from linklab.data.builtin import BUILT_IN
from linklab.data.scaling import SCALINGS
from linklab.methods import METHODS
from linklab.settings import METRIC_SHAPES

MAX_CLUSTERS = 50


def mirror(key: str, value: object, store: Callable[[Any], None]) -> dict[str, Any]:
    """Widget arguments that show `value` and pass a change to `store`."""
    if st.session_state.get(key) != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def setting(visitor: Visitor, name: str) -> dict[str, Any]:
    workspace = visitor.workspace
    value = getattr(workspace.settings, name)
    return mirror(name, value, lambda new: workspace.configure(**{name: new}))


def choose(label: str, titles: Mapping[str, str], **arguments: Any) -> str:
    return str(st.selectbox(label, titles, format_func=titles.__getitem__, **arguments))


def data_picker(visitor: Visitor) -> None:
    dataset = visitor.workspace.dataset
    titles = {name: entry.title for name, entry in BUILT_IN.items()}
    about = f"{dataset.description}\n\nCredit: {dataset.credit}."
    choose("Data", titles, help=about, **mirror("dataset", dataset.name, visitor.open))


def clustering_settings(visitor: Visitor) -> None:
    method = METHODS[visitor.workspace.settings.method]
    titles = {name: f"{entry.title} ({entry.estimator})" for name, entry in METHODS.items()}
    choose("Method", titles, help=method.summary, **setting(visitor, "method"))
    if len(method.metric_shapes) > 1:
        shapes = {shape: METRIC_SHAPES[shape] for shape in method.metric_shapes}
        shape = visitor.workspace.settings.metric_shape
        shown = shape if shape in shapes else shape.removesuffix(" per cluster")
        store = mirror(
            "metric_shape", shown, lambda new: visitor.workspace.configure(metric_shape=new)
        )
        choose("Kind of distance", shapes, **store)
    shared_settings(visitor)


def shared_settings(visitor: Visitor) -> None:
    left, right = st.columns(2)
    most = min(MAX_CLUSTERS, len(visitor.workspace.dataset))
    left.number_input("Clusters (k)", 1, most, **setting(visitor, "k"))
    right.number_input(
        "Seed", 0, 2**31 - 1, help="Picks the random starts.", **setting(visitor, "seed")
    )
    choose(
        "Scale the columns",
        SCALINGS,
        help="Without scaling, the column with the largest numbers decides most.",
        **setting(visitor, "scaling"),
    )


def view_settings(visitor: Visitor) -> View:
    dataset = visitor.workspace.dataset
    names = dataset.feature_names
    learns = METHODS[visitor.workspace.settings.method].learns_metric
    kinds = {kind: title for kind, title in VIEWS.items() if learns or kind != "learned"}
    own: dict[str, Any] = {"persist_state": "session"}
    kind = choose(
        "View",
        kinds,
        index=int(len(names) == 2),
        help="Methods that learn a distance add a view of the data under it.",
        key=f"view {dataset.name}",
        **own,
    )
    columns: tuple[int, ...] = ()
    if kind == "columns":
        columns = tuple(
            side.selectbox(
                label,
                range(len(names)),
                min(index, len(names) - 1),
                names.__getitem__,
                key=f"{label} {dataset.fingerprint}",
                **own,
            )
            for index, (side, label) in enumerate(zip(st.columns(2), ["Across", "Up"], strict=True))
        )
    show_truth = dataset.y is not None and st.toggle(
        "Show the true labels", key=f"truth {dataset.name}", **own
    )
    if learns:
        st.toggle("Coherence under the learned distance", **setting(visitor, "learned_coherence"))
    return View(kind, columns, show_truth)
