"""Downloading the paper's faces."""

from pathlib import PurePosixPath

import streamlit as st

from pages.parts.panels.uploading import open_pictures
from pages.parts.session.visitor import Visitor

from linklab.files.pictures import cmu
from linklab.files.pictures.sources import archive_files


def offer(visitor: Visitor) -> None:
    st.caption(f"The paper's 624 faces, by {cmu.CREDIT}. They are downloaded once.")
    buttons = st.container(horizontal=True)
    for download in cmu.DOWNLOADS.values():
        is_wanted = buttons.button(download.title, icon=":material/download:")
        if is_wanted and _download(visitor, download):
            st.rerun()
    visitor.show_problem()


def _download(visitor: Visitor, download: cmu.Download) -> bool:
    bar, before = st.progress(0.0, "Connecting"), visitor.workspace

    def progress(done: int, total: int) -> None:
        bar.progress(min(done / total, 1) if total else 0.0, f"Downloaded {done / 1e6:.1f} MB")

    def load() -> None:
        files = archive_files(cmu.fetch(download, progress))
        bar.progress(1.0, "Reading the pictures")
        name = PurePosixPath(download.path).name
        open_pictures(visitor, files, download.title, name=name, credit=cmu.CREDIT)

    visitor.attempt(load)
    bar.empty()
    return visitor.workspace is not before
