"""Uploading another file, to apply the work to it."""

import streamlit as st

from pages.parts import applying
from pages.parts.session import uploaded_files
from pages.parts.session.new_rows import NewRows
from pages.parts.session.upload import Upload, most_megabytes
from pages.parts.session.visitor import Visitor

from linklab.workspace.analysis import Analysis

KEY = "new rows"


def show(visitor: Visitor, analysis: Analysis) -> None:
    def received(key: str) -> None:
        if batch := uploaded_files.take_batch(key):
            visitor.bulky[KEY] = NewRows(Upload.of(batch))

    key = uploaded_files.uploader_key("later")
    st.file_uploader(
        "New rows, such as next month's file. Each gets one of the present clusters.",
        accept_multiple_files=True,
        key=key,
        on_change=received,
        args=(key,),
        max_upload_size=most_megabytes(),
    )
    if new := visitor.bulky.get(KEY):
        applying.show(visitor, visitor.workspace, analysis, new)
