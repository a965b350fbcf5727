"""Explore: click pairs, and see the clustering and the scores change."""

import streamlit as st

from pages.parts import controls, live, shell, visitor

shell.ensure()
me = visitor.current()

with st.sidebar:
    controls.data_picker(me)
    controls.clustering_settings(me)
    view = controls.view_settings(me)

live.board_and_scores(me, view)
