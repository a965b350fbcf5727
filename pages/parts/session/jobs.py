"""A visitor's background runs: starting one, watching it, and finding its result again."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.parts.session.visitor import Visitor
from pages.parts.widgets.text import plain

from linklab.runtime.background import Job, Lane, Value


def start(
    visitor: Visitor, name: str, work: Callable[..., Value], lane: Lane, about: object
) -> Job[Value]:
    """It takes the place of the visitor's earlier run of that name. `about` is kept beside it."""
    if name in visitor.jobs:
        visitor.jobs[name][0].cancel()
    job = Job(work, lane, visitor)
    visitor.jobs[name] = job, about
    return job


def start_again(
    visitor: Visitor, name: str, work: Callable[..., Value], lane: Lane, about: object
) -> None:
    """Like `start`, but a finished run is kept for `latest_result` until this one has finished."""
    job = find(visitor, name)[0]
    if job and job.result is not None:
        visitor.jobs[f"finished {name}"] = visitor.jobs.pop(name)
    start(visitor, name, work, lane, about)


def latest_result(visitor: Visitor, name: str) -> tuple[Any, Any]:
    """Of the last run that finished, with what it was about, or else two Nones.

    The page shows a later run's progress, or why it has no result.
    """
    job, about = find(visitor, name)
    if job and (result := result_of(job)) is not None:
        visitor.jobs.pop(f"finished {name}", None)
        return result, about
    job, about = find(visitor, f"finished {name}")
    return (job.result if job else None), about


def find(visitor: Visitor, name: str) -> tuple[Job[Any] | None, Any]:
    return visitor.jobs.get(name, (None, None))


def result_of(job: Job[Value], *, may_cancel: bool = True, doing: str = "Running") -> Value | None:
    """None until there is one; the page then shows the progress, or why there will be none."""
    if job.cancelled:
        st.caption("The run was cancelled.")
    elif job.problem:
        st.error(plain(job.problem))
    elif (result := job.result) is not None:
        return result
    else:
        _watch(job, may_cancel, doing)
    return None


@st.fragment(run_every=0.7)
def _watch(job: Job[Any], may_cancel: bool, doing: str) -> None:
    if not job.is_running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        waiting = job.share is None
        text = "Waiting for another run to end" if waiting else f"{doing}: {job.share:.0%}"
        st.progress(job.share or 0.0, text)
        if may_cancel and st.button("Cancel"):
            job.cancel()
            st.rerun()


def computed(
    visitor: Visitor, name: str, inputs: object, work: Callable[..., Value], doing: str
) -> Value | None:
    """A side result that starts by itself, and again whenever its inputs change."""
    job, made_from = find(visitor, name)
    if job is None or made_from != inputs:
        job = start(visitor, name, work, "short", inputs)
    return result_of(job, may_cancel=False, doing=doing)
