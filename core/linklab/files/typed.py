"""Formats that say what their columns are: Parquet, ARFF and NumPy's."""

import io
import re
from array import array
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from linklab.errors import InputError
from linklab.files.text import decode
from linklab.limits import check_limit

Columns = list[tuple[str, Any]]
_NUMERIC = ("NUMERIC", "REAL", "INTEGER")


def parquet_columns(content: bytes) -> Columns:
    table = parquet_table(content)
    named = zip(table.column_names, table.columns, strict=True)
    return [(name, _series(column)) for name, column in named]


def parquet_table(content: bytes) -> Any:
    from pyarrow import parquet

    try:
        about = parquet.read_metadata(io.BytesIO(content))
        check_limit("rows", about.num_rows)
        check_limit("cells", about.num_rows * about.num_columns)
        groups = (about.row_group(index) for index in range(about.num_row_groups))
        check_limit("bytes unpacked", sum(group.total_byte_size for group in groups))
        # Repeated text is stored once, so the file's own sizes do not bound the memory it takes.
        batches, size = [], 0
        file = parquet.ParquetFile(io.BytesIO(content))
        for batch in file.iter_batches(4096):
            batches.append(batch)
            check_limit("bytes unpacked", size := size + batch.nbytes)
        return pa.Table.from_batches(batches, file.schema_arrow)
    except (pa.ArrowException, OSError):
        raise InputError("This is not a whole Parquet file: it is cut short or damaged.") from None


def _series(column: Any) -> "pd.Series[Any]":
    if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        return pd.Series(column.cast(pa.float64()).to_numpy())
    try:
        text = column.cast(pa.large_string())
    except pa.ArrowException:  # lists, structs and raw bytes
        text = pa.array(
            ["" if value is None else str(value) for value in column.to_pylist()], pa.large_string()
        )
    return pd.Series(text, dtype="str").fillna("").str.strip()


def is_arff(content: bytes, name: str) -> bool:
    return name.lower().endswith(".arff") or bool(
        re.search(rb"(?im)^@relation\s", content[:50_000])
    )


def arff_columns(
    content: bytes, encoding: str | None, notes: list[str]
) -> tuple[Columns, tuple[str, ...]]:
    """The columns, and the names of those that the file declares to be categories."""
    import arff

    text, encoding_notes = decode(content, encoding)
    notes.extend(encoding_notes)
    text = re.sub(r"\r\n?", "\n", text)
    # The parser knows no dates; ours recognises them as text.
    text = re.sub(r"""(?im)^(@attribute\s+(?:'.*?'|".*?"|\S+))\s+date\b.*""", r"\1 string", text)
    n_attributes = len(re.findall(r"(?im)^\s*@attribute\s", text))
    n_rows = sum(1 for _ in re.finditer(r"(?m)^[ \t]*[^%@\s]", text))
    check_limit("rows", n_rows)
    check_limit("cells", n_rows * n_attributes)
    cells: list[Any] = []
    try:
        parsed = arff.loads(text, return_type=arff.DENSE_GEN)
        attributes, rows = parsed["attributes"], parsed["data"]
        cells = [array("d") if kind in _NUMERIC else [] for _, kind in attributes]
        for row in rows:
            for column, value in zip(cells, row, strict=True):
                if value is not None:
                    column.append(value)
                elif isinstance(column, list):
                    column.append("")
                else:
                    column.append(np.nan)
    except (arff.ArffException, ValueError, IndexError) as error:
        where = f" in data row {len(cells[-1]) + 1}" if cells else ""
        reason = re.sub(r",? ?(in |at )?line -1", "", str(error))[:200]
        raise InputError(f"The ARFF file is damaged or cut short{where}: {reason}") from None
    columns = [
        (name, pd.Series(column, dtype="str" if isinstance(column, list) else "float64"))
        for (name, _), column in zip(attributes, cells, strict=True)
    ]
    return columns, tuple(name for name, kind in attributes if isinstance(kind, list))


def array_frame(content: bytes) -> pd.DataFrame:
    """From a .npy file."""
    try:
        values = np.load(io.BytesIO(content), allow_pickle=False)
    except (ValueError, EOFError, MemoryError):
        raise InputError("The .npy file is damaged, or holds objects. Save numbers only.") from None
    if values.ndim != 2 or values.dtype.kind not in "biuf" or not values.size:
        raise InputError(
            f"The array has the shape {values.shape} and the type {values.dtype}. "
            "Save one of numbers, with a row for each item."
        )
    check_limit("rows", len(values))
    check_limit("cells", values.size)
    return pd.DataFrame(values.astype(np.float64)).rename(columns=lambda j: f"dimension {j + 1}")
