"""Results: what the clusters are, and taking it all with you."""

import streamlit as st

from pages.parts import shell, sidebar
from pages.parts.board import better_features, keeping
from pages.parts.data import uploading
from pages.parts.results import (
    applying_views,
    cluster_views,
    coders_view,
    experts_view,
    result_views,
    rule_view,
)
from pages.parts.session import browser_store, visitor
from pages.parts.widgets import problems

me = visitor.current()

with st.sidebar:
    sidebar.data_picker(me, uploading.beside_the_data)
    with sidebar.folded():
        sidebar.clustering_settings(me)
    keeping.status(me)

browser_store.reminder(me)
shell.wait_for_method(me.workspace)
better_features.show_progress(me)
analysis = me.analyse()
me.workspace.mark_shown(analysis)
if me.board.proposal_for(me.board.viewed(me.workspace).state):
    st.warning(
        "A change is waiting for your choice on Explore or Gallery. It is not in these results."
    )
if analysis.failure:
    problems.failed_fit(analysis.failure, me.workspace, me.configure)


def clusters() -> None:
    cluster_views.show(me, analysis)
    if analysis.guidance.n_answers:
        shell.lazy_folds({"Rows that moved": lambda: result_views.moved(analysis)})


panels = {
    "The clusters": clusters,
    "As a rule (SQL)": lambda: rule_view.show(me, analysis),
    "Apply to new data": lambda: applying_views.show(me, analysis),
    "Two coders": lambda: coders_view.show(me),
    "Several experts": lambda: experts_view.show(me),
    "Export, save and share": lambda: result_views.exporting(me, analysis),
}
shell.lazy_tabs(panels, key="result panel")
