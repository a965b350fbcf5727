"""Gallery: the same work as on Explore, seen as pictures."""

import streamlit as st

from pages.parts import shell, sidebar
from pages.parts.board import live
from pages.parts.gallery import picture_views
from pages.parts.session import browser_store, visitor

me = visitor.current()

with st.sidebar:
    sidebar.data_picker(me)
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

pairing, clusters, sets = st.tabs(
    ["Make pairs", "The clusters", "Helpful and harmful sets"],
    key="gallery panel",
    on_change="rerun",
)
if pairing.open:
    with pairing:
        live.board_and_scores(me, None)
else:
    shell.wait_until_warm()
    with clusters if clusters.open else sets, shell.guarded():
        if clusters.open:
            picture_views.clusters(me.analyse())
        else:
            picture_views.sets(me, me.analyse())
    browser_store.store(me)
