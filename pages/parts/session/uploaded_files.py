"""Holding uploaded files no longer than they are needed."""

from typing import Any

import streamlit as st

from pages.parts import streamlit_internals
from pages.parts.session.visitor import Visitor

from linklab.files.pictures.originals import set_originals
from linklab.limits import limit


def uploader_key(name: str) -> str:
    return f"{name} {st.session_state.get('batches taken', 0)}"


def present(value: Any) -> list[Any]:
    """An uploader's files. A browser that repeats an old batch names files that have been let go."""
    files = value if isinstance(value, list) else [value]
    return [file for file in files if hasattr(file, "getvalue")]


def take_batch(key: str) -> list[tuple[str, bytes]]:
    """The names and contents of an uploader's files. It is then empty again.

    Streamlit would add the next batch to this one, and only a new key empties an uploader.
    """
    files = present(st.session_state.get(key))
    if not files:
        return []
    st.session_state["batches taken"] = st.session_state.get("batches taken", 0) + 1
    for file in files:
        streamlit_internals.forget_upload(file.file_id)
    return [(file.name, file.getvalue()) for file in files]


def make_room(visitor: Visitor, n_bytes: int) -> None:
    """For the open pictures' files. Earlier sets let go of theirs, the oldest first."""
    sizes = st.session_state.setdefault("bytes of originals", {})
    sizes[visitor.workspace.dataset.key] = n_bytes
    holding = [
        (key, workspace.dataset.whole.table)
        for key, workspace in visitor.workspaces.items()
        if key in sizes and workspace.dataset.table.originals
    ]
    total = sum(sizes[key] for key, _ in holding)
    for key, table in holding[:-1]:
        if total > limit("bytes unpacked"):
            set_originals(table, ())
            total -= sizes[key]
