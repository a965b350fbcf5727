"""The verdict above the scores. It is filled in last, so that it never holds them up."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from html import escape

import streamlit as st

from pages.parts.session.visitor import Visitor

from linklab.results.asking import first_kind
from linklab.results.verdict import Step, Verdict, needs_judge, verdict
from linklab.runtime.budget import OverBudgetError
from linklab.workspace.analysis import Analysis

# A warm judge takes less. Longer would keep the next click waiting.
WAIT_SECONDS = 0.12

_judges = ThreadPoolExecutor(1, "verdict")


def show(visitor: Visitor, analysis: Analysis) -> None:
    if not analysis.guidance.n_answers or analysis.preview or analysis.failure:
        return
    if not needs_judge(analysis):
        _say(visitor, analysis, verdict(analysis))
        return
    state, future = visitor.bulky.get("verdict", (None, None))
    if state is not analysis.state:
        if future:
            future.cancel()
        future = _judges.submit(verdict, analysis)
        visitor.bulky["verdict"] = analysis.state, future
    if wait([future], WAIT_SECONDS).done:
        # A verdict is a courtesy, which a full server leaves out.
        if not isinstance(future.exception(), OverBudgetError):
            _say(visitor, analysis, future.result())
    else:
        _await(future)


@st.fragment(run_every=0.7)
def _await(future: Future[Verdict]) -> None:
    if future.done():
        st.rerun()
    st.html('<p class="ll-verdict">Judging your answers…</p>')


def _say(visitor: Visitor, analysis: Analysis, found: Verdict) -> None:
    st.html(f'<p class="ll-verdict" role="status">{escape(found.sentence)}</p>')
    step = found.step
    if step.action == "configure" and not visitor.workspace.may_configure(step.details):
        return
    is_asking = visitor.desk.asking and step.details in (None, visitor.desk.asking)
    if (step.action == "ask" and is_asking) or not st.button(step.label, key="next step"):
        return
    if step.action == "check":
        st.session_state["result panel"] = "Check my pairs"
        st.switch_page("pages/results.py")
    _take(visitor, analysis, step)
    st.rerun()


def _take(visitor: Visitor, analysis: Analysis, step: Step) -> None:
    if step.action == "configure":
        visitor.workspace.configure(**step.details)
    else:
        visitor.desk.asking = step.details or first_kind(analysis)
        if step.details == "check":
            visitor.workspace.change(spot_checks=())
