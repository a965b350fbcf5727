"""The Results page's panels on the pairs themselves."""

from functools import partial

import streamlit as st

from pages.parts.gallery.picture_views import KIND_WORDS, show_pictures
from pages.parts.session import jobs
from pages.parts.session.visitor import Visitor
from pages.parts.widgets.inputs import refusable
from pages.parts.widgets.text import plain

from linklab.guidance.answers import Pair
from linklab.results.advise.doubts import Doubt, doubtful_answers
from linklab.results.describe.comparing import comparison
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.answering import Confirm, Forget
from linklab.workspace.fitting.memory_needs import is_quick

CHECKED = 5
MOST_ROWS_AT_ONCE = 100_000


def checking(visitor: Visitor, analysis: Analysis) -> None:
    if not analysis.guidance.n_answers:
        st.info("There are no pairs or examples to check. Make some on Explore.")
        return
    st.markdown(
        "The pairs and examples that the data and your other answers least expect. They may be mistakes, "
        "or just the most informative ones: only you can tell."
    )
    if (doubts := _doubts(visitor, analysis)) is None:
        return
    for doubt in doubts:
        answer = doubt.answer
        rows = list(answer[:2]) if isinstance(answer, Pair) else [answer.row]
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            if analysis.dataset.pictures is not None:
                show_pictures(analysis.dataset, rows)
            cells = [
                f"{line.column}: {' and '.join(line.cells)}"
                for line in comparison(analysis, rows)[:3]
            ]
            unlearned = "It holds, but nothing was learned from it. " if doubt.is_unlearned else ""
            st.markdown(
                f"{_said(analysis, doubt)} Doubt: **{doubt.doubt:.0%}**. {unlearned}"
                f"Removing it would move {count(doubt.rows_moved, 'row')}.  \n{plain('; '.join(cells))}",
                width="stretch",
            )
            st.button(
                "This is right",
                key=f"right {answer}",
                on_click=refusable(visitor.do),
                args=(Confirm(answer),),
            )
            st.button(
                "Remove",
                key=f"remove {answer}",
                on_click=refusable(visitor.do),
                args=(Forget([answer]),),
            )
    if not doubts:
        st.success("No answer is left to check.")
    workspace = visitor.workspace
    st.button("Undo", on_click=workspace.undo, disabled=not workspace.history.can_undo)


def _doubts(visitor: Visitor, analysis: Analysis) -> list[Doubt] | None:
    """None while they are being found in the background."""
    # A worker would have to prepare the data anew, which the server has done for AutoCluster.
    if analysis.method.knows_groups:
        is_at_hand = len(analysis.dataset) <= MOST_ROWS_AT_ONCE
    else:
        is_at_hand = is_quick(analysis.X.shape, len(analysis.clusters))
    if is_at_hand:
        with st.spinner("Checking"):
            return doubtful_answers(analysis, CHECKED)
    inputs = analysis.features_key, analysis.settings, analysis.guidance
    work = partial(doubtful_answers, analysis.detached(), CHECKED)
    need = analysis.job_bytes(["auto", analysis.settings.method])
    return jobs.computed(visitor, "doubts", inputs, work, "Checking", need)


def _said(analysis: Analysis, doubt: Doubt) -> str:
    answer, name = doubt.answer, analysis.dataset.row_name
    if isinstance(answer, Pair):
        return (
            f"**{plain(name(answer.a))} and {plain(name(answer.b))}**, {KIND_WORDS[answer.kind]}."
        )
    said = f"**Row {plain(name(answer.row))}** in **{plain(answer.group)}**."
    if doubt.likelier and doubt.doubt > 0.5:
        said += f" It looks more like {plain(doubt.likelier)}."
    return said
