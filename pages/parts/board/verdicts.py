"""The next step beside the scores. It is sent last, so that it never holds them up."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait

import streamlit as st

from pages.parts.board import better_features
from pages.parts.session import bridge
from pages.parts.session.visitor import Visitor

from linklab.board import advice
from linklab.board.updates import Update
from linklab.results.advise.verdict import Verdict, judge_bytes, needs_judge, verdict
from linklab.runtime.budget import BUDGET, OverBudgetError
from linklab.runtime.turns import TURNS
from linklab.workspace.analysis import Analysis
from linklab.workspace.state import State

# A warm judge takes less. Longer would keep the next click waiting.
WAIT_SECONDS = 0.12

_judges = ThreadPoolExecutor(1, "verdict")
_places = threading.Semaphore(2)


def send(visitor: Visitor, analysis: Analysis) -> None:
    """After the board, which shows it."""
    bridge.mount("next_step.js", "next step", Update({"step": _step(visitor, analysis)}, {}))


def _step(visitor: Visitor, analysis: Analysis) -> advice.Said | None:
    board, workspace = visitor.board, visitor.workspace
    if analysis.refusal or analysis.failure:
        return None
    if not analysis.guidance.n_answers:
        return better_features.as_step(visitor) or advice.first_step(board, analysis)
    future = _judgement(visitor, analysis) if needs_judge(analysis) else None
    if future and not wait([future], WAIT_SECONDS).done:
        _await(future)
        return advice.said("Judging your answers…", "waiting")
    if future and not isinstance(future.exception(), OverBudgetError):
        return advice.next_step(board, workspace, analysis, future.result())
    return advice.next_step(board, workspace, analysis, verdict(analysis, may_judge=False))


def _judgement(visitor: Visitor, analysis: Analysis) -> Future[Verdict] | None:
    """None on a busy or full server. The judge is a courtesy, and others' answers come first."""
    asked: tuple[State | None, Future[Verdict] | None] = visitor.bulky.get("verdict", (None, None))
    state, future = asked
    if state == analysis.state:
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
