"""Columns: say which columns matter, and see the weights that follow."""

from functools import partial

import streamlit as st

from pages.parts import shell, sidebar
from pages.parts.attributes import preference_editor, weight_views
from pages.parts.board import better_features, keeping
from pages.parts.session import browser_store, visitor
from pages.parts.widgets import problems
from pages.parts.widgets.inputs import refusable
from pages.parts.widgets.text import plain

from linklab.results.advise import weighting

me = visitor.current()

with st.sidebar:
    sidebar.data_picker(me)
    sidebar.clustering_settings(me)
    keeping.status(me)

browser_store.reminder(me)
shell.wait_until_warm()
if me.workspace.dataset.awaited:
    better_features.show(me)
analysis = me.analyse()
me.workspace.mark_shown(analysis)
if analysis.dataset.table.pictures is not None:
    st.info(
        "Pictures have no columns to prefer. The Gallery shows which pixels a method has learned to weigh."
    )
    shell.stop()
if len(analysis.dataset.attributes) < 2:
    st.info(
        "Preferences compare columns, and this data has only one to compare. Choose other data."
    )
    shell.stop()

st.subheader("Which columns matter?", anchor=False)
if analysis.failure:
    problems.failed_fit(analysis.failure, me.workspace)
left, right = st.columns([6, 4], gap="large")
with left:
    preference_editor.adding(me)
    slack = weighting.slack_of(analysis)
    preference_editor.listing(me, analysis, slack)
    if any(slack.values()):
        st.caption(
            "A preference misses when your pairs or other preferences pull against it. "
            "To give preferences more say, raise λ under Fine-tune."
        )
    if analysis.preferences and not analysis.method.takes_preferences:
        st.warning(f"The method “{analysis.method.title}” ignores preferences.")
        st.button(
            "Switch to Automatic",
            on_click=refusable(partial(me.workspace.configure, method="auto")),
        )
    if weighting.units_differ(analysis) and not analysis.method.knows_groups:
        st.info(
            "These columns differ widely in size. Scale them in the sidebar, so that weights compare."
        )
with right:
    weight_views.weights(analysis)
    for note in [*analysis.notes, *weighting.unmet_preferences(analysis)]:
        st.warning(plain(note))

panels = {
    "Before and after": lambda: weight_views.before_and_after(analysis),
    "What helps most": lambda: weight_views.comparison(analysis),
    "Rely less on a column": lambda: weight_views.alternative(me, analysis),
    "Fine-tune (λ, α)": lambda: weight_views.strength(me, analysis),
}
shell.lazy_tabs(panels, key="attribute panel")
