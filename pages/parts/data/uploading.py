"""Opening an upload. A file that raises a question waits here until the user has answered it."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import streamlit as st

from pages.parts.session import coursework, uploaded_files
from pages.parts.session.upload import Upload, most_megabytes
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import problems
from pages.parts.widgets.inputs import mirror
from pages.parts.widgets.text import plain

from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.errors import InputError
from linklab.files.decoding import ENCODINGS
from linklab.files.delimited.reading import SEPARATORS
from linklab.files.excel.reading import is_excel, sheet_names
from linklab.files.layout.transposing import has_samples_in_columns
from linklab.files.pictures.batches import batch_files
from linklab.files.pictures.originals import set_originals
from linklab.files.pictures.reading import files_table
from linklab.files.pictures.sources import Files
from linklab.files.tables import FILE_OPTIONS, parse_table
from linklab.limits import LIMITS, check_limit, limit
from linklab.runtime.budget import BUDGET
from linklab.teaching.formats import is_assignment_file
from linklab.workspace.fitting.memory_needs import pictures_bytes, room_to_read
from linklab.workspace.storage.records import schema_in
from linklab.workspace.storage.stored import refusing_damage, unpacked
from linklab.workspace.storage.workspace_file import open_workspace
from linklab.workspace.workspace import Workspace

JUST_UPLOADED = "just uploaded"


def beside_the_data(visitor: Visitor) -> None:
    """The Data page then says how it was read, or asks."""
    _offer(visitor, "Or your own table, texts or pictures", "sidebar file", True)
    if st.session_state.pop(JUST_UPLOADED, False):
        st.switch_page("pages/data.py")


def _offer(visitor: Visitor, label: str, name: str, several: Literal[True, "directory"]) -> None:
    def received(key: str) -> None:
        if batch := uploaded_files.take_batch(key):
            visitor.bulky["upload"] = upload = Upload.of(batch)
            _open(visitor, upload)
            BUDGET.watch(upload)
            st.session_state[JUST_UPLOADED] = True

    key = uploaded_files.uploader_key(name)
    # What the browser refuses is dropped without a word, so it refuses as little as may be.
    most_bytes = min(limit("bytes unpacked"), LIMITS["bytes in a file"])
    st.file_uploader(
        label,
        accept_multiple_files=several,
        key=key,
        on_change=received,
        args=(key,),
        max_upload_size=max(1, most_bytes // 1_000_000),
    )


def uploader(visitor: Visitor) -> bool:
    """Whether a file is waiting for an answer."""
    st.session_state.pop(JUST_UPLOADED, None)
    offer = partial(_offer, visitor)
    # A browser's dialogue chooses either files or a folder, so there have to be two.
    files, folder = st.columns([3, 2], vertical_alignment="bottom")
    with files:
        offer(
            "A table (CSV, Excel and more), texts, pictures (loose or zipped) or a saved workspace",
            "file",
            True,
        )
    with folder:
        offer(
            "A folder of pictures or text files. Subfolders are true labels.", "folder", "directory"
        )
    st.caption(
        f"Each upload opens by itself: a table of up to {most_megabytes():,} MB, or up to "
        f"{limit('bytes unpacked') / 1e6:,g} MB of pictures. "
        "It goes to the server that runs LinkLab. It is held in memory for your visit only, "
        "and no other visitor can see it. Your pairs and settings stay in this browser."
    )
    upload = visitor.bulky.get("upload")
    # A refusal is old news once other data has been opened.
    if upload is None or (upload.problem and upload.key != visitor.workspace.dataset.key):
        return False
    is_question = bool(upload.problem and upload.problem.remedies)
    if upload.problem and is_question:
        problems.ask(upload.problem, lambda answer: _open(visitor, upload, **answer))
        leave = f"Do not open {plain(upload.name)}"
        st.button(leave, type="tertiary", on_click=visitor.bulky.pop, args=("upload", None))
    elif upload.problem:
        st.error(plain(upload.problem.problem), title=f"{plain(upload.name)} was not opened")
    is_table = not upload.pictures and not upload.name.lower().endswith(".linklab")
    is_open = upload.key == visitor.workspace.dataset.key
    if is_table and upload.content and (upload.problem or is_open):
        if not upload.problem and has_samples_in_columns(visitor.workspace.dataset.whole.table):
            st.button(
                "Transpose: cluster the columns",
                icon=":material/pivot_table_chart:",
                on_click=lambda: _open(visitor, upload, transpose=True),
            )
        _reading_options(visitor, upload)
    return is_question


def _open(visitor: Visitor, upload: Upload, **changes: Any) -> None:
    roles = upload.options.get("roles", {}) | changes.pop("roles", {})
    upload.options |= changes | {"roles": roles}
    was_read, upload.key = upload.key is not None and not upload.problem, None
    try:
        if was_read and not (upload.content or upload.pictures):
            raise InputError("The server no longer holds this file. Upload it again.")
        check_limit("bytes in a file", len(upload.content))
        if upload.pictures:
            open_pictures(visitor, batch_files(upload.pictures), upload.name)
            uploaded_files.make_room(visitor, sum(len(content) for _, content in upload.pictures))
        elif is_assignment_file(upload.content):
            coursework.open_file(visitor, upload.content)
        elif upload.name.lower().endswith(".linklab"):
            with room_to_read(upload.content):
                _take_over(visitor, open_workspace(upload.content))
        else:
            with room_to_read(upload.content):
                visitor.switch_to(_workspace_for(visitor, upload))
        upload.problem = None
    except InputError as error:
        upload.problem = error.with_traceback(None)
    upload.key = visitor.workspace.dataset.key


def _take_over(visitor: Visitor, workspace: Workspace) -> None:
    if earlier := visitor.workspaces.get(workspace.dataset.key):
        set_originals(workspace.dataset.whole.table, earlier.dataset.whole.table.originals)
    visitor.take_over(workspace)


def open_pictures(visitor: Visitor, files: Files, title: str, **about: str) -> None:
    with st.spinner("Reading the files"):
        table = files_table(files, title)
    if known := visitor.workspaces.get(table.fingerprint):
        set_originals(
            known.dataset.whole.table, table.originals
        )  # a saved workspace comes without them
    with BUDGET.reserve(pictures_bytes(table), "This set of pictures", "Use fewer."):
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
            table.vectors.update(known.dataset.whole.table.vectors)
            whole = replace(known.dataset.whole, table=table, name=table.title)
            known.dataset = whole.with_schema(known.state.schema)
        return known
    try:  # the answers of last time spare the user the same questions
        with refusing_damage(""):
            dataset = Dataset.of(table, schema_in(unpacked(visitor.stored[table.fingerprint], "")))
    except InputError:
        options["roles"] = {
            name: role for name, role in options["roles"].items() if name in table.columns
        }
        dataset = Dataset.of(table, Schema(**options))
    fresh = Workspace(dataset)
    fresh.is_kept = any(options.values())  # her answers about the file
    return visitor.with_stored_work(fresh)


def _reading_options(visitor: Visitor, upload: Upload) -> None:
    def option(name: str, default: Any = None) -> dict[str, Any]:
        return mirror(
            f"read {name}",
            upload.options.get(name, default),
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
        st.number_input(
            "Header lines", 1, 10, None, placeholder="Automatic", **option("header_lines")
        )
        kept = upload.options.get("keep_lines") or []
        left_out = () if upload.problem else visitor.workspace.dataset.whole.table.left_out.lines
        if lines := sorted({*kept, *left_out[:200]}):
            st.multiselect(
                "Keep lines",
                lines,
                help="Lines that are rows of data, though taken for a header, a note or a total.",
                **option("keep_lines", []),
            )
        st.checkbox("Transpose: each column is a sample", **option("transpose", False))
