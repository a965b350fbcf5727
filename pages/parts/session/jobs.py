"""A visitor's background runs: starting one, watching it, and finding its result again."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.parts.session.visitor import Visitor
from pages.parts.widgets.text import plain

from linklab.runtime.background import Job, Lane, Value


def start(
    visitor: Visitor, name: str, work: Callable[..., object], lane: Lane, about: object
) -> None:
    """It takes the place of the visitor's earlier run of that name. `about` is kept beside it."""
    if name in visitor.jobs:
        visitor.jobs[name][0].cancel()
    visitor.jobs[name] = Job(work, lane, visitor), about


def find(visitor: Visitor, name: str) -> tuple[Job[Any] | None, Any]:
    return visitor.jobs.get(name, (None, None))


def result_of(job: Job[Value], *, may_cancel: bool = True) -> Value | None:
    """None until there is one; the page then shows the progress, or why there will be none."""
    if job.cancelled:
        st.caption("The run was cancelled.")
    elif job.problem:
        st.error(plain(job.problem))
    elif (result := job.result) is not None:
        return result
    else:
        _watch(job, may_cancel)
    return None


@st.fragment(run_every=0.7)
def _watch(job: Job[Any], may_cancel: bool) -> None:
    if not job.is_running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        waiting = job.share is None
        text = "Waiting for another run to end" if waiting else f"Running: {job.share:.0%}"
        st.progress(job.share or 0.0, text)
        if may_cancel and st.button("Cancel"):
            job.cancel()
            st.rerun()
