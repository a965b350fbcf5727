"""Experiments: rerun both papers, and put methods and questions to the test on your data."""

import streamlit as st

from pages.parts import shell, sidebar
from pages.parts.data import uploading
from pages.parts.session import visitor
from pages.parts.widgets.inputs import kept

me = visitor.current()

shell.wait_until_warm()
# These bring in scikit-learn, which must not be imported while the warm-up is importing it.
from pages.parts.experiments import comparisons, experiment_views, set_chooser  # noqa: E402
from pages.parts.gallery import picture_views  # noqa: E402

experiments = {
    "When pairs help": lambda: experiment_views.show(me, "utility"),
    "Faces": lambda: experiment_views.show(me, "faces"),
    "Column preferences": lambda: experiment_views.show(me, "preferences"),
    "Choose a set": lambda: set_chooser.show(me),
    "Helpful and harmful sets": lambda: picture_views.sets(me, me.analyse()),
    "Compare methods": lambda: comparisons.methods(me, me.analyse()),
    "Does asking pay?": lambda: comparisons.curves(me, me.analyse()),
}
with st.sidebar:
    chosen = st.radio("Experiment", experiments, **kept("experiment panel"))
    me.remember("experiment panel")
    sidebar.data_picker(me, uploading.beside_the_data)
    with sidebar.folded():
        sidebar.clustering_settings(me)

st.subheader(chosen, anchor=False)
experiments[chosen]()
