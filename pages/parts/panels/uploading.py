"""Opening an upload. A file that raises a question waits here until the user has answered it."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from pages.parts.session.visitor import Visitor
from pages.parts.widgets import problems
from pages.parts.widgets.inputs import mirror
from pages.parts.widgets.text import plain

from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.errors import InputError
from linklab.files.excel import is_excel, sheet_names
from linklab.files.grids import SEPARATORS
from linklab.files.pictures.names import ARCHIVES
from linklab.files.pictures.reading import picture_table
from linklab.files.pictures.sources import Files, archive_files
from linklab.files.tables import FILE_OPTIONS, parse_table
from linklab.files.text import ENCODINGS
from linklab.limits import limit
from linklab.workspace.editing import Workspace
from linklab.workspace.records import schema_in
from linklab.workspace.stored import refusing_damage, unpacked
from linklab.workspace.workspace_file import open_workspace


@dataclass
class Upload:
    name: str
    content: bytes
    options: dict[str, Any] = field(default_factory=dict)
    problem: InputError | None = None
    key: str | None = None
    """Of the data that it became."""


def most_megabytes() -> int:
    return max(1, limit("bytes in a file") // 1_000_000)


def uploader(visitor: Visitor) -> bool:
    """Whether a file is waiting for an answer."""

    def received() -> None:
        file = st.session_state["file"]
        st.session_state.upload = file and Upload(file.name, file.getvalue())
        if file:
            _open(visitor, st.session_state.upload)

    st.file_uploader(
        "A table (CSV, Excel, Parquet, ARFF), pictures (zip, tar.gz) or a saved workspace",
        key="file",
        on_change=received,
        max_upload_size=most_megabytes(),
    )
    st.caption(
        "The file goes to the server that runs LinkLab. It is held in memory for your visit only, "
        "and no other visitor can see it. Your pairs and settings stay in this browser."
    )
    if (upload := st.session_state.get("upload")) is None:
        return False
    is_question = bool(upload.problem and upload.problem.remedies)
    if upload.problem and is_question:
        problems.ask(upload.problem, lambda answer: _open(visitor, upload, **answer))
    elif upload.problem:
        st.error(plain(upload.problem.problem), title="This file was not opened")
    if not upload.name.lower().endswith((".linklab", *ARCHIVES)) and (
        upload.problem or upload.key == visitor.workspace.dataset.key
    ):
        _reading_options(visitor, upload)
    return is_question and st.session_state["file"] is not None


def _open(visitor: Visitor, upload: Upload, **changes: Any) -> None:
    roles = upload.options.get("roles", {}) | changes.pop("roles", {})
    upload.options |= changes | {"roles": roles}
    try:
        if upload.name.lower().endswith(".linklab"):
            visitor.take_over(open_workspace(upload.content))
        elif upload.name.lower().endswith(ARCHIVES):
            open_pictures(visitor, archive_files(upload.content), upload.name)
        else:
            visitor.switch_to(_workspace_for(visitor, upload))
        upload.problem, upload.key = None, visitor.workspace.dataset.key
    except InputError as error:
        upload.problem = error.with_traceback(None)


def open_pictures(visitor: Visitor, files: Files, title: str, **about: str) -> None:
    table = picture_table(files, title)
    known = visitor.workspaces.get(table.fingerprint)
    visitor.switch_to(
        known or visitor.with_stored_work(Workspace(Dataset.of(table, Schema(), **about)))
    )


def _workspace_for(visitor: Visitor, upload: Upload) -> Workspace:
    options = dict(upload.options)
    table = parse_table(
        upload.content, upload.name, **{name: options.pop(name, None) for name in FILE_OPTIONS}
    )
    if known := visitor.workspaces.get(table.fingerprint):
        if table.workbook:  # the same cells, but its other sheets may be newer
            table.vectors.update(known.dataset.table.vectors)
            known.dataset = replace(known.dataset, table=table, name=table.title)
        return known
    try:  # the answers of last time spare the user the same questions
        with refusing_damage(""):
            dataset = Dataset.of(table, schema_in(unpacked(visitor.stored[table.fingerprint], "")))
    except InputError:
        options["roles"] = {
            name: role for name, role in options["roles"].items() if name in table.columns
        }
        dataset = Dataset.of(table, Schema(**options))
    return visitor.with_stored_work(Workspace(dataset))


def _reading_options(visitor: Visitor, upload: Upload) -> None:
    def option(name: str) -> dict[str, Any]:
        return mirror(
            f"read {name}",
            upload.options.get(name),
            lambda new: _open(visitor, upload, **{name: new}),
        )

    with st.expander("Not read as you meant? Say how"), st.container(horizontal=True):
        auto: dict[str, Any] = {"index": None, "placeholder": "Automatic"}
        if is_excel(upload.content):
            with suppress(InputError):
                st.selectbox("Sheet", sheet_names(upload.content), **auto, **option("sheet"))
        else:
            st.selectbox(
                "Separator",
                SEPARATORS,
                format_func=SEPARATORS.__getitem__,
                **auto,
                **option("separator"),
            )
            st.selectbox("Encoding", ENCODINGS, **auto, **option("encoding"))
        st.number_input(
            "Header line (0: none)", 0, 200, None, placeholder="Automatic", **option("header_row")
        )
