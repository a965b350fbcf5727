"""The verdict above the scores. It is filled in last, so that it never holds them up."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from html import escape

import streamlit as st

from pages.parts.session.visitor import Visitor

from linklab.results.advise.asking import first_kind
from linklab.results.advise.verdict import NextStep, Verdict, judge_bytes, needs_judge, verdict
from linklab.runtime.budget import BUDGET, OverBudgetError
from linklab.runtime.turns import TURNS
from linklab.workspace.analysis import Analysis
from linklab.workspace.edits.answering import start_spot_check
from linklab.workspace.edits.configuring import may_configure
from linklab.workspace.state import State

# A warm judge takes less. Longer would keep the next click waiting.
WAIT_SECONDS = 0.12

_judges = ThreadPoolExecutor(1, "verdict")
_places = threading.Semaphore(2)


def show(visitor: Visitor, analysis: Analysis) -> None:
    if not analysis.guidance.n_answers or analysis.preview or analysis.failure:
        return
    future = _judgement(visitor, analysis) if needs_judge(analysis) else None
    if future and not wait([future], WAIT_SECONDS).done:
        _await(future)
    elif future and not isinstance(future.exception(), OverBudgetError):
        _say(visitor, analysis, future.result())
    else:
        _say(visitor, analysis, verdict(analysis, may_judge=False))


def _judgement(visitor: Visitor, analysis: Analysis) -> Future[Verdict] | None:
    """None on a busy or full server. The judge is a courtesy, and others' answers come first."""
    asked: tuple[State | None, Future[Verdict] | None] = visitor.bulky.get("verdict", (None, None))
    state, future = asked
    if state is analysis.state:
        return future
    if future:
        future.cancel()
    future = None
    has_room = not TURNS.has_line and BUDGET.is_ample(judge_bytes(analysis))
    if has_room and _places.acquire(blocking=False):
        future = _judges.submit(verdict, analysis)
        future.add_done_callback(lambda _: _places.release())
    visitor.bulky["verdict"] = analysis.state, future
    return future


@st.fragment(run_every=0.7)
def _await(future: Future[Verdict]) -> None:
    if future.done():
        st.rerun()
    st.html('<p class="ll-verdict">Judging your answers…</p>')


def _say(visitor: Visitor, analysis: Analysis, found: Verdict) -> None:
    step = found.step
    asking = visitor.board.asking
    is_taken = step.action == "ask" and asking and step.details in (None, asking)
    words = found.sentence if is_taken else f"{found.sentence} {found.reason}".strip()
    st.html(f'<p class="ll-verdict" role="status">{escape(words)}</p>')
    if step.action == "configure" and not may_configure(visitor.workspace, step.details):
        return
    if is_taken or not st.button(step.label, key="next step"):
        return
    if step.action == "check":
        st.session_state["result panel"] = "Check my pairs"
        st.switch_page("pages/results.py")
    _take(visitor, analysis, step)
    st.rerun()


def _take(visitor: Visitor, analysis: Analysis, step: NextStep) -> None:
    if step.action == "configure":
        visitor.workspace.configure(**step.details)
    else:
        visitor.board.asking = step.details or first_kind(analysis)
        if step.details == "check":
            start_spot_check(visitor.workspace)
