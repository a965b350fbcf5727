"""Reading a table of any supported format."""

import gzip
import io
import os
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from linklab.arrays import check_choice, check_count
from linklab.data.dataset import Dataset, complete_roles
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.errors import InputError, OptionError
from linklab.files.columns import table_of
from linklab.files.decoding import decode
from linklab.files.delimited.sizing import BLOCK_BYTES, check_text_size
from linklab.files.documents import are_documents, documents_table
from linklab.files.formats.arff import arff_columns, is_arff
from linklab.files.formats.json_records import is_json, json_columns
from linklab.files.formats.labelled import is_spss, is_stata, labelled_columns
from linklab.files.formats.npy import array_frame
from linklab.files.formats.parquet import parquet_columns
from linklab.files.frames import column_name, columns_without_gap_codes, frame_table
from linklab.files.layout.finding import table_from
from linklab.files.layout.transposing import transposed, with_hint
from linklab.files.pictures.names import is_archive, is_picture
from linklab.files.pictures.sources import files_at
from linklab.files.readers import read_grid
from linklab.limits import check_limit

FILE_OPTIONS = (
    *("sheet", "separator", "encoding", "short_rows"),
    *("header_row", "header_lines", "keep_lines", "transpose"),
)


def read_table(
    path: str | os.PathLike[str] | pd.DataFrame,
    *,
    roles: dict[Any, str] | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    header_lines: int | None = None,
    keep_lines: Sequence[int] = (),
    transpose: bool = False,
    short_rows: str = "refuse",
    decimal: str | None = None,
    dates: str | None = None,
    bad_values: str = "refuse",
    text: str | None = None,
    missing: Sequence[str | float] | None = None,
    orders: dict[Any, list[str]] | None = None,
) -> Dataset:
    """Read a data frame, or a table in any format of docs/files.md. What is left as None is worked out.

    Parameters
    ----------
    roles : dict, optional
        Column name to "number", "log", "category", "ordinal", "set", "date", "cyclic", "place",
        "text", "embedding", "id", "label", "together", "shown" or "ignored".
    header_row : int, optional
        The header's line number, or 0 if there is none.
    header_lines : int, optional
        How many lines the header has.
    keep_lines : list of int
        Lines that are rows of data, though they look like part of the header, a note or a total.
    transpose : bool
        Whether the file has a column for each sample.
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
        "header_lines": header_lines,
        "keep_lines": keep_lines,
        "transpose": transpose,
        "short_rows": short_rows,
    }
    codes: Any = missing  # the schema turns them into text
    schema = Schema(
        roles={column_name(name): role for name, role in (roles or {}).items()},
        decimal=decimal,
        dates=dates,
        bad_values=bad_values,
        text=text,
        missing=codes,
        orders={column_name(name): order for name, order in (orders or {}).items()},
    )
    if isinstance(path, pd.DataFrame):
        return _frame_dataset(path, schema, options)
    name = Path(path).name
    if (Path(path).is_dir() or is_archive(name)) and are_documents(files := files_at(Path(path))):
        return Dataset.finished(documents_table(files, Path(path).resolve().name, encoding), schema)
    if Path(path).is_dir() or is_picture(name) or is_archive(name):
        raise InputError(
            f"{name} is not a table. For pictures, call read_images with their folder or "
            "archive. A table in an archive must be unpacked first."
        )
    return Dataset.finished(parse_table(read_bytes(path), name, **options), schema)


def _frame_dataset(frame: pd.DataFrame, schema: Schema, options: dict[str, Any]) -> Dataset:
    if given := list(given_options(options)):
        raise OptionError(given[0], "is for files, and this is a data frame. Leave it out.")
    table = frame_table(frame)
    if schema.missing is None:
        roles = complete_roles(table, schema.roles)
        schema = replace(schema, missing=columns_without_gap_codes(table, roles))
    return Dataset.finished(table, schema)


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    check_limit("bytes in a file", Path(path).stat().st_size)
    return Path(path).read_bytes()


def parse_table(content: bytes, name: str, **options: Any) -> Table:
    check_limit("bytes in a file", len(content))
    options = given_options(options)
    if content.startswith(b"\x1f\x8b"):
        inner_name = name[: -len(".gz")] if name.lower().endswith(".gz") else name
        table = replace(_table(_unpacked(content), inner_name, options), title=name)
    else:
        check_text_size(
            content[at : at + BLOCK_BYTES] for at in range(0, len(content), BLOCK_BYTES)
        )
        table = _table(content, name, options)
    return transposed(table) if options.get("transpose") else with_hint(table)


def given_options(options: dict[str, Any]) -> dict[str, Any]:
    """Checked, and without those that are at their defaults."""
    given = {key: value for key, value in options.items() if value is not None}
    if given.get("short_rows") == "refuse":
        del given["short_rows"]
    check_choice("short_rows", given.get("short_rows", "refuse"), ("refuse", "fill"))
    check_count("header_lines", given.get("header_lines", 1))
    if given.pop("transpose", False):
        given["transpose"] = True
    if lines := np.ravel(given.pop("keep_lines", [])).tolist():
        for line in lines:
            check_count("A line to keep", line)
        given["keep_lines"] = lines
    return given


def _table(content: bytes, name: str, options: dict[str, Any]) -> Table:
    if not content or content.isspace():
        raise InputError("The file is empty.")
    if content.startswith(b"\x93NUMPY"):
        frame = array_frame(content)
        vector = dict.fromkeys(frame.columns, "embedding")
        lines = np.arange(1, len(frame) + 1)
        return Table(name, frame, lines, options=options, declared=vector)
    encoding = options.get("encoding")
    notes: list[str] = []
    if content.startswith(b"PAR1"):
        columns = parquet_columns(content, notes)
    elif is_spss(content) or is_stata(content):
        columns = labelled_columns(content, encoding, notes)
    elif is_arff(content, name):
        text, notes = decode(content, encoding)
        columns = arff_columns(text, notes)
    elif is_json(content, name):
        text, notes = decode(content, encoding)
        columns = json_columns(text, notes)
    else:
        grid = read_grid(content, options.get("sheet"), options.get("separator"), encoding)
        return grid.finish(table_from(grid, name, options))
    return table_of(name, columns, notes, options=options)


def _unpacked(content: bytes) -> bytes:
    try:
        # The first pass holds nothing, so that what is too large costs no memory.
        with gzip.open(io.BytesIO(content)) as file:
            check_text_size(iter(partial(file.read, BLOCK_BYTES), b""))
        return gzip.decompress(content)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError(
            "The gzip file is cut short or damaged. Download or pack it again."
        ) from None
