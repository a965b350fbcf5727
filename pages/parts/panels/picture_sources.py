"""Ways to get pictures in, other than an archive."""

from pathlib import PurePosixPath

import streamlit as st

from pages.parts.panels.uploading import most_megabytes, open_pictures
from pages.parts.session.visitor import Visitor

from linklab.files.pictures import cmu
from linklab.files.pictures.sources import archive_files
from linklab.limits import check_limit


def offer(visitor: Visitor) -> None:
    def folder() -> None:
        if files := st.session_state["folder"]:
            check_limit(
                "bytes unpacked", sum(file.size for file in files), "Use fewer or smaller pictures."
            )
            title = PurePosixPath(files[0].name).parts[0]
            open_pictures(visitor, {file.name: file.getvalue for file in files}, title)

    left, right = st.columns(2, gap="large")
    left.file_uploader(
        "A folder of JPEG, PNG, WebP, TIFF or PGM. Subfolders are true labels.",
        accept_multiple_files="directory",
        key="folder",
        on_change=visitor.attempt,
        args=(folder,),
        max_upload_size=most_megabytes(),
    )
    right.caption(f"The paper's 624 faces, by {cmu.CREDIT}. They are downloaded once.")
    buttons = right.container(horizontal=True)
    for download in cmu.DOWNLOADS.values():
        if buttons.button(download.title, icon=":material/download:"):
            with right:
                if _download(visitor, download):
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
