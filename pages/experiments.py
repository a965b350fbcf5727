"""Experiments: rerun both papers, on their data or on yours."""

import streamlit as st

from pages.parts import shell, sidebar
from pages.parts.session import visitor

me = visitor.current()

with st.sidebar:
    st.caption("To run an experiment on other data, or to choose a set for it:")
    sidebar.data_picker(me)

shell.wait_until_warm()
# These bring in scikit-learn, which must not be imported while the warm-up is importing it.
from pages.parts.experiments import experiment_views, set_chooser  # noqa: E402

panels = {
    "When pairs help": lambda: experiment_views.show(me, "utility"),
    "Faces": lambda: experiment_views.show(me, "faces"),
    "Column preferences": lambda: experiment_views.show(me, "preferences"),
    "Choose a set": lambda: set_chooser.show(me),
}
shell.lazy_tabs(panels, key="experiment panel")
