"""Gallery: the same work as on Explore, seen as pictures."""

import streamlit as st

from pages.parts import shell, sidebar
from pages.parts.board import live
from pages.parts.data import uploading
from pages.parts.session import browser_store, visitor

me = visitor.current()

with st.sidebar:
    sidebar.data_picker(me, uploading.beside_the_data)
    with sidebar.folded():
        sidebar.clustering_settings(me)

if me.workspace.dataset.pictures is None:
    browser_store.reminder(me)
    st.subheader("This data has no pictures", anchor=False)
    st.markdown("Choose some. Your work on the present data is kept.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Open the faces", type="primary", on_click=me.open, args=("faces",))
        st.button("Open the digits", on_click=me.open, args=("digits",))
        st.page_link(
            "pages/data.py",
            label="Your own pictures, or the paper's faces",
            icon=":material/upload:",
        )
    shell.stop()

live.show(me, has_plot=False)
