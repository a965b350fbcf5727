"""Data: bring your own, and see how it was read."""

import streamlit as st

from pages.parts import shell, sidebar
from pages.parts.board import better_features, keeping
from pages.parts.data import (
    data_views,
    earlier_work,
    importing,
    picture_sources,
    uploading,
)
from pages.parts.session import browser_store, visitor
from pages.parts.widgets.text import bullet_list, plain

from linklab.wording import count

me = visitor.current()

with st.sidebar:
    sidebar.data_picker(me)
    with sidebar.folded():
        sidebar.clustering_settings(me)
    keeping.status(me)

browser_store.reminder(me)
if uploading.uploader(me):
    shell.stop()  # the data shown below would be taken for the file that the question is about
earlier_work.offer(me)
with st.expander("Download the paper's faces"):
    picture_sources.offer(me)

dataset = me.workspace.dataset
with st.container(horizontal=True, vertical_alignment="center"):
    st.subheader(
        plain(me.titles.get(dataset.key, dataset.table.title)), anchor=False, width="content"
    )
    if dataset.pictures is None:
        columns = count(len(dataset.attributes), "column")
        size, page = f"{count(len(dataset), 'row')}, {columns} to cluster on", "explore"
    else:
        size, page = count(len(dataset), "picture"), "gallery"
    st.caption(size)
    if st.button("See the clusters", type="primary", icon=":material/arrow_forward:"):
        st.switch_page(f"pages/{page}.py")
if dataset.credit:
    st.caption(f"{dataset.description} Credit: {dataset.credit}.")
data_views.columns_in_short(dataset)
if dataset.notes:
    st.info(bullet_list(dataset.notes))
better_features.show(me)

panels = {
    "Rows": lambda: data_views.rows(me),
    "Import pairs and groups": lambda: importing.show(me),
}
shell.lazy_tabs(panels, key="data panel")
