"""Where the work is kept, and saving it."""

from pathlib import PurePath

import streamlit as st

from pages.parts.session.visitor import Visitor
from pages.parts.widgets import downloads
from pages.parts.widgets.text import file_stem, plain

from linklab.teaching.formats import saved_assignment
from linklab.wording import listed
from linklab.workspace.fitting.memory_needs import export_bytes
from linklab.workspace.storage.workspace_file import save_workspace

ONLY_HERE = "A browser may clear what it keeps: Safari does after a week without a visit."


def status(visitor: Visitor) -> None:
    """Nothing, while all that she said is in a file."""
    workspace = visitor.workspace
    if visitor.evicted:
        st.warning(
            f"This browser's store was full, so it let go of {plain(listed(visitor.evicted, most=50))}. "
            "Until you close this tab you can still open that data and save the work."
        )
        st.button("Understood", on_click=visitor.evicted.clear, type="tertiary")
    if not workspace.state.says_anything or workspace.is_saved:
        return
    if visitor.store_unable:
        st.warning("This browser cannot keep your work. Save it before you leave.")
    with st.container(horizontal=True, vertical_alignment="center", key="keeping"):
        if not visitor.store_unable:
            st.caption("Your work is kept only in this browser.", help=ONLY_HERE, width="content")
        save_button(visitor, "Save")


def save_button(visitor: Visitor, label: str) -> None:
    workspace = visitor.workspace
    dataset, assignment = workspace.dataset, visitor.assignments.get(workspace.dataset.key)

    def content() -> bytes:
        state = workspace.state
        made = saved_assignment(assignment, workspace) if assignment else save_workspace(workspace)
        workspace.saved = state
        return made

    stem = file_stem(assignment.brief.title) if assignment else PurePath(dataset.name).stem
    downloads.offer(label, f"{stem}.linklab", content, need=export_bytes(dataset.table))
