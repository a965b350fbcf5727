"""Reading a table of any supported format."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from linklab.arrays import check_choice
from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.files.layout import table_from, tidy
from linklab.files.readers import read_grid
from linklab.files.typed import arff_columns, array_frame, is_arff, parquet_columns
from linklab.limits import check_limit

FILE_OPTIONS = ("sheet", "separator", "encoding", "header_row", "short_rows")


def read_table(
    path: str | os.PathLike[str],
    *,
    roles: dict[str, str] | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    short_rows: str = "refuse",
    decimal: str | None = None,
    dates: str | None = None,
    bad_values: str = "refuse",
    text: str | None = None,
    missing: Sequence[str | float] | None = None,
    orders: dict[str, list[str]] | None = None,
) -> Dataset:
    """Read a table in any format of docs/files.md. What is left as None is worked out.

    Parameters
    ----------
    roles : dict, optional
        Column name to "number", "log", "category", "ordinal", "set", "date", "text", "embedding",
        "id", "label", "shown" or "ignored".
    header_row : int, optional
        The header's line number, or 0 if there is none.
    short_rows : "refuse" or "fill"
    decimal : "." or ",", optional
    dates : "day-first" or "month-first", optional
    bad_values : "refuse" or "gap"
        What to do about a cell in a number or date column that is neither.
    text : "words", "meaning" or "multilingual", optional
        How texts are compared. The last two download a pretrained model on first use.
    missing : list, optional
        The codes for a gap, such as [-999, "age=99"], in place of the guessed ones. [] makes "NA" real.
    orders : dict, optional
        For an ordinal column, its levels from low to high.

    Raises
    ------
    ValueError
        If the file is damaged or ambiguous. The message names the line and the option to pass.
    """
    options = {
        "sheet": sheet,
        "separator": separator,
        "encoding": encoding,
        "header_row": header_row,
    }
    table = parse_table(read_bytes(path), Path(path).name, short_rows=short_rows, **options)
    codes: Any = missing  # the schema turns them into text
    schema = Schema(roles or {}, decimal, dates, bad_values, None, text, codes, orders or {})
    return Dataset.finished(table, schema)


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    check_limit("bytes in a file", Path(path).stat().st_size)
    return Path(path).read_bytes()


def parse_table(content: bytes, name: str, **options: Any) -> Table:
    check_limit("bytes in a file", len(content))
    options = {key: value for key, value in options.items() if value not in (None, "refuse")}
    short_rows = options.get("short_rows", "refuse")
    check_choice("short_rows", short_rows, ("refuse", "fill"))
    if not content.strip():
        raise InputError("The file is empty.")
    if content.startswith(b"\x93NUMPY"):
        frame = array_frame(content)
        vector = dict.fromkeys(frame.columns, "embedding")
        return Table(name, frame, np.arange(1, len(frame) + 1), declared=vector)
    declared: dict[str, str] = {}
    notes: list[str] = []
    if content.startswith(b"PAR1"):
        columns = parquet_columns(content)
    elif is_arff(content, name):
        columns, categories = arff_columns(content, options.get("encoding"), notes)
        declared = dict.fromkeys(categories, "category")
        if columns[-1][0] in declared and "class" not in (name.lower() for name, _ in columns[:-1]):
            declared[columns[-1][0]] = "label"  # Weka's convention
    else:
        grid = read_grid(content, *map(options.get, ("sheet", "separator", "encoding")))
        table = table_from(grid, name, options.get("header_row"), short_rows, options=options)
        return grid.finish(table)
    frame = tidy(columns, notes)
    if frame.empty:
        raise InputError("The table has columns, but no rows.")
    lines = np.arange(1, len(frame) + 1)
    return Table(name, frame, lines, options=options, notes=tuple(notes), declared=declared)
