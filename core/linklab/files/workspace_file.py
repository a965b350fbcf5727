"""The .linklab file: a zip of workspace.json and table.parquet. See docs/files.md."""

import io
import json
import zipfile

import numpy as np
import pandas as pd

from linklab.data.builtin import load_dataset
from linklab.data.dataset import Dataset
from linklab.data.encoding import Meaning
from linklab.data.table import Table
from linklab.files.excel import check_unpacked
from linklab.files.state import parsed, refusing_damage, restore, state_of
from linklab.files.typed import parquet_columns
from linklab.limits import check_limit
from linklab.workspace import Workspace

_TABLE_FIELDS = ("has_header", "separator", "options", "notes")


def save_workspace(workspace: Workspace) -> bytes:
    table = workspace.dataset.table
    state = state_of(workspace) | {
        "built_in": workspace.dataset.is_built_in,
        "table": {name: getattr(table, name) for name in _TABLE_FIELDS},
    }
    if table.pictures is not None:
        state["pictures"] = table.pictures.shape
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("workspace.json", json.dumps(state))
        archive.writestr("table.parquet", table.frame.to_parquet(index=False), zipfile.ZIP_STORED)
        archive.writestr("lines.bin", np.diff(table.lines, prepend=0).astype("<i4").tobytes())
        if table.pictures is not None:
            archive.writestr("pictures.bin", table.pictures.tobytes())
    return output.getvalue()


def open_workspace(content: bytes) -> Workspace:
    check_limit("bytes in a file", len(content))
    with refusing_damage("The workspace file"):
        archive = check_unpacked(content)
        state = parsed(archive.read("workspace.json"), "The workspace file")
        if state["built_in"]:
            dataset = load_dataset(state["data"])
        else:
            frame = pd.DataFrame(dict(parquet_columns(archive.read("table.parquet"))))
            lines = np.frombuffer(archive.read("lines.bin"), "<i4").astype(np.int64).cumsum()
            about = {name: state["table"][name] for name in _TABLE_FIELDS}
            about["notes"] = tuple(about["notes"])
            if shape := state.get("pictures"):
                check_limit("cells", archive.getinfo("pictures.bin").file_size)
                about["pictures"] = np.frombuffer(archive.read("pictures.bin"), np.uint8).reshape(
                    len(frame), *shape[1:]
                )
            if len(lines) != len(frame):
                raise ValueError("its parts do not match")
            table = Table(str(state["title"]), frame, lines, **about)
            dataset = Dataset.of(table, Meaning(**state["meaning"]))
    return restore(state, dataset)
