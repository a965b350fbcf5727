"""Offering a pretrained model, and running it in the background."""

import threading
from dataclasses import replace

import streamlit as st

from pages.parts.session import jobs
from pages.parts.session.visitor import Visitor
from pages.parts.widgets.inputs import refusable

from linklab.arrays import Vectors
from linklab.board.advice import Said, offer_of_themes, said
from linklab.data import vectors
from linklab.data.table import Table
from linklab.data.vectors import Need
from linklab.models.catalogue import MODELS, is_fetched
from linklab.runtime.memory import MB
from linklab.workspace.commands.configuring import (
    ClusterAnew,
    Configure,
    may_change_data,
    take_vectors,
)
from linklab.workspace.workspace import Workspace

JOB = "vectors"
BYTES_KEPT = 40_000_000
WHAT = {"meaning": "meaning", "multilingual": "meaning in 50 languages", "content": "content"}

# By the table's fingerprint, so that a refresh or a classmate's copy of the file costs nothing.
_done: dict[tuple[str, Need], Vectors] = {}
_lock = threading.Lock()


def show(visitor: Visitor) -> None:
    show_progress(visitor)
    if model := _on_offer(visitor.workspace):
        st.button(
            _label(model),
            on_click=take_offer,
            args=(visitor,),
            icon=":material/auto_awesome:",
            help="A pretrained model, which runs on this server. Your pairs and groups stay.",
        )


def show_progress(visitor: Visitor) -> None:
    dataset = visitor.workspace.dataset
    if dataset.awaited and not vectors.missing(dataset.whole.table, dataset.schema):
        _finish(visitor)  # built-in data, for which another visitor ran the model
    elif dataset.awaited:
        _await(visitor, dataset.awaited[0])


def as_step(visitor: Visitor) -> Said | None:
    if not (model := _on_offer(visitor.workspace)):
        return None
    features = visitor.workspace.dataset.schema.features
    now = "by colours and shapes" if features == "descriptor" else "by their pixels"
    if model == "meaning":
        now = "by the words that they share"
    words = f"These are grouped {now}. A pretrained model, run on this server, usually does much better."
    run = {_label(model): {"type": "request", "what": "model"}}
    return said(words, "step", run | offer_of_themes(visitor.analyse()))


def take_offer(visitor: Visitor) -> None:
    if model := _on_offer(visitor.workspace):
        refusable(choose)(visitor, model)


def choose(visitor: Visitor, kind: str | None) -> None:
    """Compare by this kind of features. None is the one that needs no model."""
    workspace = visitor.workspace
    field = "text" if workspace.dataset.whole.table.pictures is None else "features"
    visitor.do(Configure(schema=replace(workspace.state.schema, **{field: kind})))  # type: ignore[arg-type]
    if awaited := workspace.dataset.awaited:
        st.session_state[_asked_key(workspace)] = True
        _start(visitor, workspace.dataset.whole.table, awaited[0])
    elif job := jobs.find(visitor, JOB)[0]:
        job.cancel()
        del visitor.jobs[JOB]


def titled(titles: dict[str, str]) -> dict[str, str]:
    """Choosing a model from a list downloads it, so the list says so."""
    return {kind: title + _download(kind) for kind, title in titles.items()}


def _on_offer(workspace: Workspace) -> str | None:
    dataset = workspace.dataset
    if dataset.awaited or not may_change_data(workspace):
        return None
    pictures, schema = dataset.whole.table.pictures, dataset.schema
    if pictures is not None and not dataset.is_built_in and schema.features != "content":
        return "content"
    return "meaning" if schema.columns_with("text") and schema.text is None else None


def _download(kind: str) -> str:
    if kind not in MODELS or is_fetched(kind):
        return ""
    return f" (downloads {MODELS[kind].megabytes} MB)"


def _label(model: str) -> str:
    return f"Compare by {WHAT[model]}{_download(model)}"


def _start(visitor: Visitor, table: Table, need: Need) -> None:
    if (about := (table.fingerprint, need)) not in _done:
        work, model = vectors.work_for(table, need, portable=True), MODELS[need.model]
        n_bytes = model.peak_megabytes * MB + 8 * model.width * len(table)
        jobs.start(visitor, JOB, work, "short", about, n_bytes)


def obtain(visitor: Visitor, table: Table, need: Need) -> bool:
    """Give the table its vectors if they are ready. If not, show the progress or a button to start."""
    about = table.fingerprint, need
    if jobs.find(visitor, JOB)[1] != about and is_fetched(need.model):
        _start(visitor, table, need)
    found, (job, made_for) = _done.get(about), jobs.find(visitor, JOB)
    if found is None and job and made_for == about:
        found = jobs.result_of(job)
        if job.is_running:
            return False
    if found is None:
        st.button(_label(need.model), on_click=_start, args=(visitor, table, need))
        return False
    table.vectors[need.key] = found
    _remember(about, found)
    visitor.jobs.pop(JOB, None)
    return True


def _await(visitor: Visitor, need: Need) -> None:
    meanwhile, plain_kind = ("shared words", "words") if need.column else ("looks", None)
    with st.container(border=True):
        st.markdown(f"**Comparing by {WHAT[need.model]}.** Until then, clusters go by {meanwhile}.")
        if obtain(visitor, visitor.workspace.dataset.whole.table, need):
            _finish(visitor)
        st.button(
            f"Stay with {meanwhile}",
            on_click=refusable(choose),
            args=(visitor, plain_kind),
            type="tertiary",
        )


def _finish(visitor: Visitor) -> None:
    """Edits made while she waited were of stand-in clusters. Those of work that was reopened were not."""
    workspace = visitor.workspace
    take_vectors(workspace)
    if st.session_state.pop(_asked_key(workspace), False) and workspace.state.is_accepted:
        workspace.apply(ClusterAnew())
        visitor.toasts.append(
            "The model has finished, so these are new clusters round your groups."
        )
    st.rerun()


def _asked_key(workspace: Workspace) -> str:
    return f"asked for a model {workspace.dataset.key}"


def _remember(about: tuple[str, Need], found: Vectors) -> None:
    with _lock:
        _done[about] = found
        while sum(each.nbytes for each in _done.values()) > BYTES_KEPT:
            del _done[next(iter(_done))]
