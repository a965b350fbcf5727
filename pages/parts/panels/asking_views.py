"""The Results page's panels on the pairs themselves."""

from functools import partial

import streamlit as st

from pages.parts.panels.picture_views import KIND_WORDS, show_pair
from pages.parts.session import jobs
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import figures
from pages.parts.widgets.text import plain

from linklab.results import asking
from linklab.results.curves import learning_curves
from linklab.results.doubts import doubtful_pairs
from linklab.results.palette import COLOURS
from linklab.wording import count
from linklab.workspace.analysis import Analysis

CHECKED = 5
QUESTIONS = 40


def checking(visitor: Visitor, analysis: Analysis) -> None:
    if not analysis.guidance.pairs:
        st.info("There are no pairs to check. Make some on Explore.")
        return
    st.markdown(
        "The pairs that the data and your other pairs least expect. They may be slips, "
        "or just the most informative ones: only you can tell."
    )
    with st.spinner("Checking"):
        doubts = doubtful_pairs(analysis, CHECKED)
    workspace, name = visitor.workspace, analysis.dataset.row_name
    for pair, doubt, rows_moved in doubts:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            if analysis.dataset.pictures is not None:
                show_pair(analysis.dataset, pair)
            gaps = [
                f"{column}: {a} and {b}"
                for column, a, b, _ in asking.comparison(analysis, *pair[:2])[:3]
            ]
            st.markdown(
                f"**{plain(name(pair.a))} and {plain(name(pair.b))}**, {KIND_WORDS[pair.kind]}. "
                f"Doubt: **{doubt:.0%}**. Removing it would move {count(rows_moved, 'row')}.  \n"
                f"{plain('; '.join(gaps))}",
                width="stretch",
            )
            st.button(
                "Remove", key=f"remove {pair}", on_click=workspace.remove_pairs, args=([pair],)
            )
    st.button("Undo", on_click=workspace.undo, disabled=not workspace.history.can_undo)


def curves(visitor: Visitor, analysis: Analysis) -> None:
    if analysis.dataset.complete_labels is None:
        st.info(
            "This lets true labels answer the questions. If a column has one in every row, "
            "give it the role True label on the Data page. Or try this on Iris."
        )
        return
    st.markdown(
        f"Let the true labels answer {QUESTIONS} questions for {analysis.method.estimator}: "
        "those that **Ask me** suggests, or random ones. Your own pairs play no part."
    )
    inputs = analysis.features_key, analysis.settings, analysis.preferences
    if st.button("Compare them", type="primary"):
        work = partial(learning_curves, analysis.detached(), QUESTIONS)
        jobs.start(visitor, "curves", work, "short", inputs)
    job, made_from = jobs.find(visitor, "curves")
    if job and made_from == inputs and (found := jobs.result_of(job)):
        lines = [
            {"y": scores, "name": name, "mode": "lines", "line": {"color": colour, "dash": dash}}
            for (name, scores), colour, dash in zip(
                found.items(), COLOURS, ("solid", "dash"), strict=False
            )
        ]
        layout = figures.axes("Questions answered", "Match with the truth (ARI)")
        figures.show({"data": lines, "layout": layout}, "Suggested against random questions", 360)
