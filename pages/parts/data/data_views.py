"""The panels of the Data page."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from pages.parts import shell
from pages.parts.session import jobs
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import figures
from pages.parts.widgets.inputs import refusable

from linklab.results.advise import quality
from linklab.results.advise.resampling import MOST_ROWS, silhouette_by_k
from linklab.wording import count

PREVIEW_ROWS = 200
PREVIEW_COLUMNS = 100
# More than this would take the browser minutes.
MOST_CELLS = 2_000_000


def rows(visitor: Visitor) -> None:
    frame = visitor.workspace.dataset.table.frame
    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    if shown.shape != frame.shape and st.toggle(f"Show all {count(len(frame), 'row')}"):
        width = min(frame.shape[1], 10 * PREVIEW_COLUMNS)
        shown = frame.iloc[: MOST_CELLS // width, :width]
    st.dataframe(shown.set_axis(pd.RangeIndex(1, len(shown) + 1)), alt="The rows")
    if shown.shape != frame.shape:
        st.caption(f"The first {len(shown):,} rows and {shown.shape[1]:,} columns.")


def choosing_k(visitor: Visitor) -> None:
    shell.wait_until_warm()
    analysis = visitor.analyse()
    k = len(analysis.clusters)
    # Without k, or taking the advice would start it all again.
    inputs = analysis.features_key, replace(analysis.settings, k="auto"), analysis.guidance
    work = partial(silhouette_by_k, analysis.detached())
    scores = jobs.computed(
        visitor,
        "choosing k",
        inputs,
        work,
        "Trying each number of clusters",
        analysis.job_bytes(most_rows=MOST_ROWS),
    )
    if scores is None:
        return
    if not scores:
        st.info("There are too few different rows to compare numbers of clusters.")
        return
    best = max(scores, key=scores.__getitem__)
    guided = ", with your answers," if analysis.guidance.n_answers or analysis.group_rows else ""
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(
            f"**{analysis.method.estimator}{guided} parts the rows best into {best} clusters**"
        )
        figures.show(figures.silhouette_by_k(scores, k), "Mean silhouette for each k")
        st.caption(
            "A silhouette near 1 means well apart; below 0.25, the clusters blend into each other."
        )
        st.button(
            f"Use k = {best}",
            on_click=refusable(lambda: visitor.workspace.configure(k=best)),
            disabled=best == analysis.settings.k,
        )
    with right:
        st.markdown(f"**How well each row fits now, with k = {k}**")
        values, labels = quality.silhouettes(analysis.space, analysis.labels)
        if not len(values):
            st.info("This needs at least two clusters, and fewer clusters than rows. Change k.")
            return
        figures.show(
            figures.silhouette_plot(values, labels, analysis.cluster_names, analysis.styles),
            "The silhouette of each row",
        )
        st.caption("Rows to the left of 0 are closer to another cluster than to their own.")
