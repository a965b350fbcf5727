"""The .linklab file: a zip of the state, the table and the rule. See docs/files.md."""

import io
import json
import os
import zipfile
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from linklab.arrays import Vectors
from linklab.data.builtin import load_dataset
from linklab.data.dataset import Dataset
from linklab.data.encoders.frozen import Arrays
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.files.formats.parquet import parquet_table
from linklab.files.zip_guards import check_unpacked
from linklab.limits import check_limit
from linklab.workspace.applying.rule import Rule
from linklab.workspace.fitting.themes import phrase_of
from linklab.workspace.state import State
from linklab.workspace.storage.earlier_conditions import with_present_conditions
from linklab.workspace.storage.migrations import Record
from linklab.workspace.storage.records import clusters_record, schema_in
from linklab.workspace.storage.stored import parsed, record_of, refusing_damage, restore
from linklab.workspace.storage.stored_frame import parquet_bytes, read_frame, write_frame
from linklab.workspace.storage.stored_styles import stored_styles, styles_record, write_styles
from linklab.workspace.workspace import Workspace

_TABLE_FIELDS = ("has_header", "separator", "options", "notes")


def is_workspace_name(path: str | os.PathLike[str]) -> bool:
    return str(path).lower().endswith(".linklab")


def save_workspace(workspace: Workspace) -> bytes:
    table, analysis = workspace.dataset.whole.table, workspace.analyse()
    workspace.mark_shown(analysis)  # so that the clusters keep their numbers
    record = record_of(workspace) | {
        "built_in": workspace.dataset.is_built_in,
        "table": {name: getattr(table, name) for name in _TABLE_FIELDS},
    }
    record |= styles_record(table)
    record["written_names"] = table.written_names
    record["vectors"] = list(table.vectors)
    record["phrases"] = {
        key: table.phrases[key].tolist() for key in _phrases_used(workspace.state, table)
    }
    arrays: Arrays = {}
    if not workspace.dataset.awaited:  # or the clusters are only stand-ins
        record["held"] = clusters_record(analysis.clusters.packed(workspace.dataset))
        record["rule"], arrays = workspace.rule().as_sure_as(analysis).stored()
    if table.pictures is not None:
        record["pictures"] = table.pictures.shape
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        if table.source_frame is not None:
            record["frame"] = write_frame(archive, table.source_frame)
        archive.writestr("workspace.json", json.dumps(record))
        archive.writestr("table.parquet", parquet_bytes(table.frame), zipfile.ZIP_STORED)
        archive.writestr("lines.bin", np.diff(table.lines, prepend=0).astype("<i4").tobytes())
        write_styles(archive, table)
        if table.pictures is not None:
            archive.writestr("pictures.bin", table.pictures.tobytes())
        for index, key in enumerate(table.vectors):
            archive.writestr(f"vectors-{index}.bin", table.vectors[key].astype("<f2").tobytes())
        for name, array in arrays.items():
            with archive.open(f"rule/{name}.npy", "w") as file:
                np.save(file, array, allow_pickle=False)
    return output.getvalue()


def open_workspace(content: bytes) -> Workspace:
    check_limit("bytes in a file", len(content))
    with refusing_damage("The workspace file"):
        archive = check_unpacked(content)
        record = parsed(archive.read("workspace.json"), "The workspace file")
        if record["built_in"]:
            dataset = load_dataset(record["data"])
            dataset.table.vectors.update(_stored_vectors(archive, record, len(dataset)))
        else:
            frame = _stored_frame(archive.read("table.parquet"))
            lines = np.frombuffer(archive.read("lines.bin"), "<i4").astype(np.int64).cumsum()
            about = {name: record["table"][name] for name in _TABLE_FIELDS}
            about["notes"] = tuple(about["notes"])
            names = record.get("written_names", {})
            about["written_names"] = {name: str(own) for name, own in names.items()}
            about |= stored_styles(archive, record, len(frame))
            if "frame" in record:
                about["source_frame"] = read_frame(archive, record["frame"], len(frame))
            if shape := record.get("pictures"):
                check_limit("cells", archive.getinfo("pictures.bin").file_size)
                about["pictures"] = np.frombuffer(archive.read("pictures.bin"), np.uint8).reshape(
                    len(frame), *shape[1:]
                )
            if len(lines) != len(frame):
                raise InputError("its parts do not match")
            table = Table(str(record["title"]), frame, lines, **about)
            table.vectors.update(_stored_vectors(archive, record, len(table)))
            dataset = Dataset.of(table, schema_in(record))
        for key, vector in record.get("phrases", {}).items():
            dataset.table.phrases[key] = np.nan_to_num(np.array(vector, dtype=np.float16))
        record, rule = with_present_conditions(record, dataset), None
        if "rule" in record:
            rule = Rule.from_stored(record["rule"], _stored_arrays(archive))
    workspace = restore(record, dataset)
    workspace.saved = workspace.state
    workspace.saved_rule = (workspace.state, rule) if rule else None
    return workspace


def _phrases_used(state: State, table: Table) -> list[str]:
    """Built-in data is shared, so its table may know other visitors' names too."""
    states = [state, *(each.state for each in state.nested)]
    used = {phrase_of(group) for each in states for group in each.guidance.groups}
    return [key for key in table.phrases if key.partition(":")[2] in used]


def _stored_arrays(archive: zipfile.ZipFile) -> Arrays:
    return {
        PurePosixPath(name).stem: np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
        for name in archive.namelist()
        if name.startswith("rule/")
    }


def _stored_vectors(archive: zipfile.ZipFile, record: Record, n_rows: int) -> dict[str, Vectors]:
    found = {}
    for index, key in enumerate(record.get("vectors", ())):
        found[key] = np.frombuffer(archive.read(f"vectors-{index}.bin"), "<f2").reshape(n_rows, -1)
        if not np.isfinite(found[key]).all():
            raise InputError("its vectors are not numbers")
    return found


def _stored_frame(content: bytes) -> pd.DataFrame:
    """Cell for cell as it was saved. The readers' tidying changes between releases, so none is done."""
    frame: pd.DataFrame = parquet_table(content).to_pandas()
    texts = [name for name in frame if frame[name].dtype != np.float64]
    return frame.astype(dict.fromkeys(texts, "str")).fillna(dict.fromkeys(texts, ""))
