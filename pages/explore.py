"""Explore: click pairs, and see the clustering and the scores change."""

import streamlit as st

from pages.parts import sidebar
from pages.parts.board import live
from pages.parts.data import uploading
from pages.parts.session import visitor

me = visitor.current()

with st.sidebar:
    sidebar.data_picker(me, uploading.beside_the_data)
    with sidebar.folded():
        sidebar.clustering_settings(me)

live.show(me, has_plot=True)
