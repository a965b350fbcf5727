"""Parquet files."""

import io
from contextlib import suppress
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linklab.data.table import as_text
from linklab.errors import InputError
from linklab.files.columns import Column, check_shape, text_cells
from linklab.limits import check_limit
from linklab.wording import listed

# Above this, a float no longer holds every whole number.
_EXACT_IN_FLOAT = 2**53


def parquet_columns(content: bytes, notes: list[str]) -> list[Column]:
    table = parquet_table(content)
    index = _index_names(table.schema)
    columns = []
    for name, values in zip(table.column_names, table.columns, strict=True):
        column = Column(name, _cells(values))
        if name in index:
            column.role = _role_of_index(name, values, column.cells)
        elif pa.types.is_dictionary(values.type) and values.type.ordered and len(values):
            levels = values.unify_dictionaries().chunk(0).dictionary
            column.role = "ordinal"
            column.order = as_text(pd.Series(_cells(pa.chunked_array([levels])))).tolist()
        columns.append(column)
    if index:
        names = listed([f"“{name}”" for name in index])
        notes.append(
            f"pandas stored {names} as the index, which is not clustered on unless you give it a role."
        )
    return columns


def parquet_table(content: bytes) -> Any:
    from pyarrow import parquet

    try:
        about = parquet.read_metadata(io.BytesIO(content))
        check_shape(about.num_rows, about.num_columns)
        groups = (about.row_group(index) for index in range(about.num_row_groups))
        check_limit("bytes unpacked", sum(group.total_byte_size for group in groups))
        # Repeated text is stored once, so the file's own sizes do not bound the memory it takes.
        check_limit("bytes unpacked", _repeated_text_bytes(content, about))
        batches, size = [], 0
        file = parquet.ParquetFile(io.BytesIO(content))
        for batch in file.iter_batches(4096):
            batches.append(batch)
            check_limit("bytes unpacked", size := size + batch.nbytes)
        return pa.Table.from_batches(batches, file.schema_arrow)
    except (pa.ArrowException, OSError, UnicodeError, KeyError):
        raise InputError("This is not a whole Parquet file: it is cut short or damaged.") from None


def _repeated_text_bytes(content: bytes, about: Any) -> int:
    """What the texts would take once each repeat is written out."""
    from pyarrow import parquet

    names = [each.path for each in about.schema if each.physical_type == "BYTE_ARRAY"]
    size, file = 0, parquet.ParquetFile(io.BytesIO(content), read_dictionary=names)
    # Some encodings have no dictionary to read. Damage will show in the next pass.
    with suppress(pa.ArrowException, OSError):
        for index in range(about.num_row_groups if names else 0):
            waiting = [
                part
                for column in file.read_row_group(index, names).columns
                for part in column.chunks
            ]
            while waiting:
                part = waiting.pop()
                if pa.types.is_dictionary(part.type):
                    size += (
                        pc.sum(pc.binary_length(part.dictionary).take(part.indices)).as_py() or 0
                    )
                elif pa.types.is_nested(part.type):
                    waiting += part.flatten() if pa.types.is_struct(part.type) else [part.values]
    return size


def _index_names(schema: Any) -> list[str]:
    with suppress(
        ValueError, TypeError, KeyError
    ):  # pandas did not write it, or its part is damaged
        # An index that only counts the rows is described there, and has no column.
        return [name for name in schema.pandas_metadata["index_columns"] if name in schema.names]
    return []


def _role_of_index(name: str, values: Any, cells: Any) -> str:
    # Row numbers that a filter left behind must not replace the numbers from 1 in a pairs file.
    is_leftover = name.startswith("__index_level_") and pa.types.is_integer(values.type)
    is_unique = not values.null_count and pd.Series(cells).is_unique
    return "id" if is_unique and not is_leftover else "shown"


def _cells(values: Any) -> Any:
    if pa.types.is_floating(values.type):
        return values.cast(pa.float64()).to_numpy()
    if pa.types.is_decimal(values.type):
        floats = values.cast(pa.float64()).to_numpy()
        if not (abs(floats) >= _EXACT_IN_FLOAT).any():
            return floats
        digits = ("" if value is None else f"{value:f}" for value in values.to_pylist())
        return pd.Series(digits, dtype="str").str.replace(r"\.0+$", "", regex=True)
    try:
        text = values.cast(pa.large_string())
    except pa.ArrowException:  # lists, structs and raw bytes
        cells = ["" if value is None else str(value) for value in values.to_pylist()]
        text = pa.array(cells, pa.large_string())
    return text_cells(pc.utf8_trim_whitespace(text.fill_null("")))
