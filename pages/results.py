"""Results: what the clusters are, how the methods compare, and taking it all with you."""

import streamlit as st

from pages.parts import asking_views, controls, keeping, result_views, shell, visitor
from pages.parts.text import plain

shell.ensure()
me = visitor.current()

with st.sidebar:
    controls.data_picker(me)
    controls.clustering_settings(me)

keeping.reminder(me)
shell.wait_until_warm()
analysis = me.analyse()
if analysis.failure:
    st.error(
        f"{plain(analysis.failure)} These are the clusters without pairs.",
        title="The pairs could not be used",
    )

panels = {
    "The clusters": lambda: result_views.clusters(me, analysis),
    "Rows that moved": lambda: result_views.moved(analysis),
    "Check my pairs": lambda: asking_views.checking(me, analysis),
    "Does asking pay?": lambda: asking_views.curves(me, analysis),
    "Compare methods": lambda: result_views.methods(me, analysis),
    "Export, save and share": lambda: result_views.exporting(me, analysis),
}
shell.lazy_tabs(panels, key="result panel")
