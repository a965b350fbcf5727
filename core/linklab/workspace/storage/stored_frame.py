"""The data frame that work was made from, in a workspace file, so that its index and types survive."""

import json
import zipfile
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from linklab.errors import InputError
from linklab.files.formats.parquet import parquet_table
from linklab.workspace.storage.migrations import Record

SAMPLED_ROWS = 5000


def parquet_bytes(frame: pd.DataFrame) -> bytes:
    """Trying a dictionary on measurements that never repeat would take most of the time."""
    if len(frame) <= SAMPLED_ROWS:
        return frame.to_parquet(index=False)
    sample = frame.iloc[:: len(frame) // SAMPLED_ROWS]
    repeating = [
        str(name)
        for name, values in sample.items()
        if values.dtype.kind != "f" or values.nunique() < 0.99 * len(sample)
    ]
    return frame.to_parquet(index=False, use_dictionary=repeating)


def write_frame(archive: zipfile.ZipFile, frame: pd.DataFrame) -> Record:
    return {
        "cells": _write(archive, "cells", frame),
        "index": _write_index(archive, "index", frame.index),
        "columns": _write_index(archive, "columns", frame.columns),
    }


def read_frame(archive: zipfile.ZipFile, record: Record, n_rows: int) -> pd.DataFrame:
    frame = _read(archive, "cells", record["cells"])
    if len(frame) != n_rows:
        raise InputError("its parts do not match")
    frame.index = _read_index(archive, "index", record["index"])
    frame.columns = _read_index(archive, "columns", record["columns"])
    return frame


def _write(archive: zipfile.ZipFile, part: str, frame: pd.DataFrame) -> list[Record]:
    """Returns, for each column, what Parquet would forget of its type."""
    columns, types = {}, []
    for number, (_, values) in enumerate(frame.reset_index(drop=True).items()):
        about: Record = {"type": str(values.dtype)}
        if isinstance(values.dtype, pd.CategoricalDtype):
            about["categories"] = _write_index(archive, f"{part}-{number}", values.cat.categories)
            about["ordered"] = bool(values.cat.ordered)
            values = values.cat.codes
        elif not _fits_parquet(values):
            about["json"] = True
            values = pd.Series([_as_json(value) for value in values])
        columns[str(number)] = values
        types.append(about)
    plain = pd.DataFrame(columns)
    plain.attrs = {}
    archive.writestr(f"frame/{part}.parquet", parquet_bytes(plain), zipfile.ZIP_STORED)
    return types


def _read(archive: zipfile.ZipFile, part: str, types: list[Record]) -> pd.DataFrame:
    table = parquet_table(archive.read(f"frame/{part}.parquet"))
    plain, columns = table.to_pandas(), {}
    for number, about in enumerate(types):
        values = plain[str(number)]
        if "categories" in about:
            categories = _read_index(archive, f"{part}-{number}", about["categories"])
            values = pd.Categorical.from_codes(values, categories, bool(about["ordered"]))
        elif "json" in about:
            values = pd.Series([_from_json(text) for text in values], dtype=object)
        elif about["type"] == "object":
            values = pd.Series(table[number].to_pylist(), dtype=object)
        elif values.dtype.kind == "M":  # Parquet has no whole seconds
            values = values.astype(about["type"])
        columns[number] = values
    return pd.DataFrame(columns)


def _write_index(archive: zipfile.ZipFile, part: str, index: "pd.Index[Any]") -> Record:
    levels = {level: pd.Series(index.get_level_values(level)) for level in range(index.nlevels)}
    return {
        "levels": _write(archive, part, pd.DataFrame(levels)),
        "names": _as_json(list(index.names)),
    }


def _read_index(archive: zipfile.ZipFile, part: str, record: Record) -> "pd.Index[Any]":
    levels = _read(archive, part, record["levels"])
    return levels.set_index(list(levels.columns)).index.set_names(list(_from_json(record["names"])))


def _fits_parquet(values: "pd.Series[Any]") -> bool:
    """It wants one type a column, and would turn tuples into lists, which cannot be labels."""
    try:
        kind = pa.array(values, from_pandas=True).type
    except (pa.ArrowException, TypeError, OverflowError):
        return False
    return values.dtype != object or not pa.types.is_nested(kind)


def _as_json(value: object) -> str:
    def plain(other: object) -> object:
        """What JSON has no type for is kept as its text."""
        return (
            other.tolist() if isinstance(other, np.number | np.bool_ | np.ndarray) else str(other)
        )

    is_tuple = isinstance(value, tuple)
    return json.dumps([value, is_tuple], default=plain)


def _from_json(text: str) -> Any:
    value, is_tuple = json.loads(text)
    return tuple(value) if is_tuple else value
