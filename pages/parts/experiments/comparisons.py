"""The methods side by side, and suggested questions against random ones, on the open data."""

import math
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from pages.parts.session import jobs
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import figures
from pages.parts.widgets.inputs import refusable
from pages.parts.widgets.text import plain, plain_table

from linklab.results.advise import quality
from linklab.results.advise.curves import learning_curves
from linklab.results.describe.palette import COLOURS
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.memory_needs import is_quick
from linklab.workspace.fitting.methods import METHODS

QUESTIONS = 40
SCORES = {
    "informativeness": "Informativeness",
    "satisfied": "Pairs satisfied",
    "silhouette": "Silhouette",
    "ari": "ARI",
    "rand": "Rand",
    "nmi": "NMI",
    "pairwise_f": "Pairwise F",
    "held_out": "Held-out pairs",
    "stability": "Stability",
}


def _judged(visitor: Visitor, analysis: Analysis) -> dict[str, quality.MethodResult] | None:
    """None while that is going on in the background."""
    if is_quick(analysis.X.shape, len(analysis.clusters)):
        bar = st.empty()
        results = quality.judge_all(analysis, lambda share: bar.progress(share, "Comparing"))
        bar.empty()
        return results
    # Without the method, or taking the advice would start it all again.
    inputs = analysis.features_key, replace(analysis.settings, method=""), analysis.guidance
    work, need = partial(quality.judge_all, analysis.detached()), analysis.job_bytes(METHODS)
    return jobs.computed(
        visitor, "methods", inputs, work, "Comparing the methods", need, lane="long"
    )


def methods(visitor: Visitor, analysis: Analysis) -> None:
    if (results := _judged(visitor, analysis)) is None:
        return
    table = pd.DataFrame(
        {METHODS[name].full_title: result.scores for name, result in results.items()}
    ).T
    table = table[[score for score in SCORES if score in table]].rename(columns=SCORES)
    cells = table.map(lambda value: "–" if math.isnan(value) else f"{value:.2f}")
    plain_table(cells.reset_index(names="Method"), "Each method's scores")
    st.caption(
        "Informativeness: the share of your pairs that the method gets wrong without them. "
        "Pairs satisfied: the share that hold with them. "
        "Silhouette: how far apart the clusters are, up to 1. "
        + (
            "ARI, Rand, NMI and pairwise F: how well they match the true labels; 1 is perfect."
            if analysis.dataset.labels
            else "Held-out pairs: the share of your pairs that a method gets right when it has seen only the "
            "others. Stability: how alike its results are for four seeds; 1 is identical."
        )
    )
    with st.grid():
        for name, result in results.items():
            with st.container(border=True):
                method, in_use = METHODS[name], name == analysis.settings.method
                st.markdown(f"**{method.title}**  \n:small[{method.estimator}]")
                if result.failure:
                    st.warning(plain(result.failure.problem))
                    continue
                figures.show(
                    figures.clusters(analysis.projection.points, result.row_styles),
                    f"Clusters by {method.estimator}",
                    130,
                )
                use = refusable(partial(visitor.configure, method=name))
                st.button(
                    "In use" if in_use else "Use this",
                    key=f"use {name}",
                    on_click=use,
                    disabled=in_use,
                )


def curves(visitor: Visitor, analysis: Analysis) -> None:
    if analysis.dataset.complete_labels is None:
        st.info(
            "This lets true labels answer the questions. If a column has one in every row, "
            "give it the role True label on the Columns page. Or try this on Iris."
        )
        return
    st.markdown(
        f"Let the true labels answer {QUESTIONS} questions for {analysis.method.estimator}: "
        "those that **Ask me** suggests, or random ones. Your own answers play no part."
    )
    inputs = analysis.features_key, analysis.settings, analysis.preferences
    if st.button("Compare them", type="primary"):
        work = partial(learning_curves, analysis.detached(), QUESTIONS)
        jobs.start_again(visitor, "curves", work, "long", inputs, analysis.job_bytes())
    found, made_from = jobs.latest_result(visitor, "curves")
    if found and made_from == inputs:
        lines = [
            {"y": scores, "name": name, "mode": "lines", "line": {"color": colour, "dash": dash}}
            for (name, scores), colour, dash in zip(
                found.items(), COLOURS, ("solid", "dash"), strict=False
            )
        ]
        layout = figures.axes("Questions answered", "Match with the truth (ARI)")
        figures.show({"data": lines, "layout": layout}, "Suggested against random questions", 360)
