"""Columns: what each one is, which matter more, and which to rely less on."""

import streamlit as st

from pages.parts import shell, sidebar
from pages.parts.attributes import preference_editor, weight_views
from pages.parts.board import better_features, keeping
from pages.parts.data import column_editor, uploading
from pages.parts.gallery import picture_views
from pages.parts.session import browser_store, visitor

from linklab.workspace.analysis import Analysis

me = visitor.current()

with st.sidebar:
    sidebar.data_picker(me, uploading.beside_the_data)
    with sidebar.folded():
        sidebar.clustering_settings(me)
    keeping.status(me)

browser_store.reminder(me)
better_features.show_progress(me)


def fitted() -> Analysis:
    shell.wait_until_warm()
    analysis = me.analyse()
    me.workspace.mark_shown(analysis)
    return analysis


panels = {"What they are": lambda: column_editor.show(me)}
if me.workspace.dataset.table.pictures is not None:
    panels["Which pixels count"] = lambda: picture_views.weights(fitted())
else:
    panels["Which matter more"] = lambda: preference_editor.show(me, fitted())
    panels["Rely less on one"] = lambda: weight_views.alternative(me, fitted())
shell.lazy_tabs(panels, key="attribute panel")
