"""The data frame that work was made from, in a workspace file, so that its index and types survive."""

import base64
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
        columns[str(number)], about = _stored(archive, f"{part}-{number}", values)
        types.append(about)
    plain = pd.DataFrame(columns)
    plain.attrs = {}
    archive.writestr(f"frame/{part}.parquet", parquet_bytes(plain), zipfile.ZIP_STORED)
    return types


def _stored(
    archive: zipfile.ZipFile, part: str, values: "pd.Series[Any]"
) -> tuple["pd.Series[Any]", Record]:
    dtype = values.dtype
    about: Record = {"type": str(dtype)}
    if isinstance(dtype, pd.ArrowDtype):
        about["arrow"] = base64.b64encode(pa.schema({"": dtype.pyarrow_dtype}).serialize()).decode()
        if pa.types.is_dictionary(dtype.pyarrow_dtype):  # Parquet keeps only those of texts
            whole = pa.chunked_array(values).combine_chunks()
            about["dictionary"] = _write(archive, part, _in_arrow(whole.dictionary).to_frame())
            return _in_arrow(whole.indices), about
    elif isinstance(dtype, pd.CategoricalDtype):
        about["categories"] = _write_index(archive, part, values.cat.categories)
        about["ordered"] = bool(values.cat.ordered)
        return values.cat.codes, about
    elif isinstance(dtype, pd.SparseDtype):
        about["fill"] = _as_json(dtype.fill_value)
        values = pd.Series(values.to_numpy())
        about["type"] = str(values.dtype)
    elif isinstance(dtype, pd.StringDtype):
        about["storage"] = dtype.storage
    if not _fits_parquet(values):
        about["json"] = True
        values = pd.Series([_as_json(value) for value in values])
    return values, about


def _read(archive: zipfile.ZipFile, part: str, types: list[Record]) -> pd.DataFrame:
    # pandas' own note of the types names some that it cannot read again.
    table = parquet_table(archive.read(f"frame/{part}.parquet")).replace_schema_metadata()
    columns = {}
    for number, about in enumerate(types):
        values = _restored(archive, f"{part}-{number}", table[number], about)
        if "fill" in about:
            values = values.astype(pd.SparseDtype(values.dtype, _from_json(about["fill"])))
        columns[number] = values
    return pd.DataFrame(columns)


def _restored(archive: zipfile.ZipFile, part: str, cells: Any, about: Record) -> "pd.Series[Any]":
    name = about["type"]
    if "categories" in about:
        categories = _read_index(archive, part, about["categories"])
        ordered = bool(about["ordered"])
        return pd.Series(pd.Categorical.from_codes(cells.to_numpy(), categories, ordered))
    if "json" in about:
        values = pd.Series([_from_json(text) for text in cells.to_pylist()], dtype=object)
        return values.astype(name) if name.startswith("complex") else values
    if name.endswith("[pyarrow]"):
        return _in_arrow(_with_arrow_type(archive, part, cells, about))
    if name == "object":
        return pd.Series(cells.to_pylist(), dtype=object)
    if name in ("str", "string"):
        gap = np.nan if name == "str" else pd.NA
        return pd.Series(cells.to_pandas(), dtype=pd.StringDtype(about.get("storage"), gap))
    dtype: Any = _own_type(cells, name)
    if hasattr(dtype, "__from_arrow__") and dtype.kind != "M":
        return pd.Series(dtype.__from_arrow__(cells))
    return pd.Series(cells.to_pandas()).astype(dtype)


def _own_type(cells: Any, name: str) -> object:
    """A zone is taken from the cells, since its name may not lead back to it."""
    if pa.types.is_timestamp(cells.type) and cells.type.tz:
        unit = name.removeprefix("datetime64[").partition(",")[0]  # Parquet has no whole seconds
        return pa.timestamp(unit, cells.type.tz).to_pandas_dtype()
    return pd.api.types.pandas_dtype(name)


def _with_arrow_type(archive: zipfile.ZipFile, part: str, cells: Any, about: Record) -> Any:
    if "arrow" not in about:  # versions before 4 have only Parquet's word for it
        return cells
    kind = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(about["arrow"]))).types[0]
    if "dictionary" not in about:
        return cells.cast(kind)
    dictionary = pa.chunked_array(_read(archive, part, about["dictionary"])[0]).combine_chunks()
    return pa.DictionaryArray.from_arrays(cells.combine_chunks(), dictionary, ordered=kind.ordered)


def _in_arrow(cells: Any) -> "pd.Series[Any]":
    return pd.Series(pd.arrays.ArrowExtensionArray(cells))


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
    from pyarrow import parquet

    try:
        cells = pa.array(values, from_pandas=True)
        if isinstance(values.dtype, pd.ArrowDtype):  # Arrow has types that Parquet lacks
            parquet.write_table(pa.table({"": cells[:1]}), pa.BufferOutputStream())
    except (pa.ArrowException, TypeError, OverflowError, UnicodeError):
        return False
    return values.dtype != object or not pa.types.is_nested(cells.type)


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
