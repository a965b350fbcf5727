"""Attributes: say which columns matter, and see the weights that follow."""

import streamlit as st

from pages.parts import shell
from pages.parts.panels import preference_editor, sidebar, weight_views
from pages.parts.session import browser_store, visitor
from pages.parts.widgets.text import plain

from linklab.errors import InputError
from linklab.results import weighting

shell.ensure()
me = visitor.current()

with st.sidebar:
    sidebar.data_picker(me)
    sidebar.shared_settings(me)

browser_store.reminder(me)
shell.wait_until_warm()
analysis = me.analyse()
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
left, right = st.columns([6, 4], gap="large")
with left:
    preference_editor.adding(me)
    try:
        both = weighting.with_both(analysis)
        failure = both.failure
    except InputError as error:
        failure = error
    fit = None if failure else both.fit
    slack = dict(zip(analysis.preferences, fit.model.slack_, strict=True)) if fit else {}
    preference_editor.listing(me, slack)
    if any(slack.values()):
        st.caption(
            "A preference misses when your pairs or other preferences pull against it. "
            "To give preferences more say, raise λ under Fine-tune."
        )
    for note in fit.notes if fit else ():
        st.warning(plain(note))
    if weighting.units_differ(analysis):
        st.info(
            "These columns differ widely in size. Scale them in the sidebar, so that weights compare."
        )
if failure:
    right.error(plain(failure.problem), title="No weights could be found")
    weight_views.strength_controls(me)
    shell.stop()

with right:
    weight_views.weights(analysis)
    if analysis.preferences and not analysis.method.takes_preferences:
        st.button(
            "Use these weights on Explore",
            on_click=lambda: me.workspace.configure(method="combined"),
            help="The method chosen there ignores preferences.",
        )

panels = {
    "Before and after": lambda: weight_views.rescaling(analysis),
    "What helps most": lambda: weight_views.comparison(analysis),
    "Rely less on a column": lambda: weight_views.alternative(me, analysis),
    "Fine-tune (λ, α)": lambda: weight_views.strength(me, analysis),
}
shell.lazy_tabs(panels, key="attribute panel")
