"""A visitor's background runs: starting one, watching it, and finding its result again."""

import math
import threading
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from pages.parts.session.visitor import Visitor
from pages.parts.widgets.text import plain

from linklab.runtime.background import SLICE_SECONDS, USUAL_BYTES, Job, Lane, Value
from linklab.wording import count

STALLED_SECONDS = 5

# Side results on built-in data, by name and inputs. Each lasts while some visitor holds it.
_shared: WeakValueDictionary[tuple[str, object], Job[Any]] = WeakValueDictionary()
_sharing = threading.Lock()


def start(
    visitor: Visitor,
    name: str,
    work: Callable[..., Value],
    lane: Lane,
    about: object,
    need: int = USUAL_BYTES,
) -> Job[Value]:
    """It takes the place of the visitor's earlier run of that name. `about` is kept beside it."""
    if name in visitor.jobs:
        visitor.jobs[name][0].leave(visitor)
    job = Job(work, lane, visitor, need)
    visitor.jobs[name] = job, about
    visitor.lost_runs.discard(name)
    return job


def say_if_lost(visitor: Visitor, name: str) -> None:
    """For a run that she started herself. Any other starts again by itself."""
    if name in visitor.lost_runs:
        st.warning(
            "Your last run is gone: this tab was away for too long, or the server restarted. "
            "Start it again."
        )


def start_again(
    visitor: Visitor,
    name: str,
    work: Callable[..., Value],
    lane: Lane,
    about: object,
    need: int = USUAL_BYTES,
) -> None:
    """Like `start`, but a finished run is kept for `latest_result` until this one has finished."""
    job = find(visitor, name)[0]
    if job and job.result is not None:
        visitor.jobs[f"finished {name}"] = visitor.jobs.pop(name)
    start(visitor, name, work, lane, about, need)


def latest_result(visitor: Visitor, name: str) -> tuple[Any, Any]:
    """Of the last run that finished, with what it was about, or else two Nones.

    The page shows a later run's progress, or why it has no result.
    """
    say_if_lost(visitor, name)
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
        st.progress(job.share or 0.0, status(job, doing))
        if may_cancel and st.button("Cancel"):
            job.cancel()
            st.rerun()


def status(job: Job[Any], doing: str) -> str:
    """Her place in the queue, and how long it will take."""
    if job.waits_for_memory:
        return f"Waiting for memory to come free: number {job.place} in the queue"
    if job.share is None:
        wait = _roughly(SLICE_SECONDS * job.place)
        return f"Number {job.place} in the queue: it starts in {wait}"
    text = f"{doing}: {job.share:.0%}"
    if (seconds := job.seconds_left) is not None:
        text += f", {_roughly(seconds)} left"
    if job.idle_seconds > STALLED_SECONDS:
        text = f"{doing}: {job.share:.0%}. No progress for {job.idle_seconds:.0f} seconds"
    if others := sum(other.share is not None for other in job.others):
        text += f". It takes turns with {count(others, 'other run')}."
    return text


def _roughly(seconds: float) -> str:
    if seconds < 55:
        return f"about {5 * math.ceil(seconds / 5) or 5} seconds"
    return f"about {count(round(seconds / 60), 'minute')}"


def computed(
    visitor: Visitor,
    name: str,
    inputs: object,
    work: Callable[..., Value],
    doing: str,
    need: int = USUAL_BYTES,
    *,
    shared: bool = False,
    lane: Lane = "short",
) -> Value | None:
    """A side result that starts by itself, and again whenever its inputs change.

    If it is `shared`, visitors with the same inputs have one run. Those must then be hashable.
    """
    job, made_from = find(visitor, name)
    if job is None or made_from != inputs:
        with _sharing:
            theirs = _shared.get((name, inputs)) if shared else None
            if theirs and not (theirs.problem or theirs.cancelled):
                if job:
                    job.leave(visitor)
                theirs.join(visitor)
                visitor.jobs[name] = (job := theirs), inputs
            else:
                job = start(visitor, name, work, lane, inputs, need)
                if shared:
                    _shared[name, inputs] = job
    result = result_of(job, may_cancel=False, doing=doing)
    if job.problem and st.button("Try again", key=f"again {name}"):
        visitor.jobs.pop(name, None)
        st.rerun()
    return result
