"""Downloading the paper's faces."""

from functools import partial
from pathlib import PurePosixPath

import streamlit as st

from pages.parts.data.uploading import open_pictures
from pages.parts.session import jobs
from pages.parts.session.visitor import Visitor

from linklab.files.pictures import cmu
from linklab.files.pictures.sources import archive_files

JOB = "faces"


def offer(visitor: Visitor) -> None:
    st.caption(f"The paper's 624 faces, by {cmu.CREDIT}. They are downloaded once.")
    with st.container(horizontal=True):
        for download in cmu.DOWNLOADS.values():
            if st.button(download.title, icon=":material/download:"):
                jobs.start(visitor, JOB, partial(cmu.fetch, download), "short", download)
    job, download = jobs.find(visitor, JOB)
    if job and (content := jobs.result_of(job, doing="Downloading")):
        del visitor.jobs[JOB]
        name = PurePosixPath(download.path).name
        open_pictures(visitor, archive_files(content), download.title, name=name, credit=cmu.CREDIT)
        st.rerun()
    if job and job.problem:
        st.markdown("Or download this on another computer, and upload it above:")
        st.code(cmu.address(download), language=None, wrap_lines=True)
        del visitor.jobs[JOB]
