"""A data frame as a table. Its types are believed."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype

from linklab.data.cells.values import GAPS, level_key
from linklab.data.schema import NO_CODES
from linklab.data.table import Table, as_text
from linklab.errors import InputError
from linklab.files.columns import Column, check_shape, named_table, tidy_name

TITLE = "The data frame"
# These stay in a frame that pandas has read, so there they may still stand for a gap.
GAP_MARKS_THAT_PANDAS_KEEPS = GAPS - {"na", "n/a", "nan", "null", "<na>", "#n/a", "#na"}


def frame_table(frame: pd.DataFrame) -> Table:
    if frame.empty:
        raise InputError(f"The data frame has no {'columns' if len(frame) else 'rows'}.")
    check_shape(*frame.shape)
    own = frame.reset_index(drop=True)
    columns = [_column(column_name(name), values) for name, values in own.items()]
    taken = {column.name for column in columns}
    columns += [column for column in _index_columns(frame.index) if column.name not in taken]
    # Copy-on-write makes a shallow copy safe from later changes to hers.
    return named_table(TITLE, columns, [], source_frame=frame.copy(deep=False))


def column_name(label: object) -> str:
    """What the table calls a frame's column, whose label need not be a text."""
    parts = label if isinstance(label, tuple) else (label,)
    return tidy_name(": ".join(str(part) for part in parts if part != ""))


def columns_without_gap_codes(table: Table, roles: dict[str, str]) -> tuple[str, ...] | None:
    """For `Schema.missing`. A frame marks its own gaps, so a word such as “NA” in it is a value."""
    entries = []
    for name, role in roles.items():
        if role in ("category", "ordinal", "label"):
            found = GAPS.intersection(map(level_key, table.text(name).unique())) - {""}
            is_typed = name in table.word_columns or name in table.declared_orders
            codes = set() if is_typed else found & GAP_MARKS_THAT_PANDAS_KEEPS
            if codes != found:
                entries += [f"{name}={code}" for code in sorted(codes) or [NO_CODES]]
    return tuple(entries) or None


def _column(name: str, values: "pd.Series[Any]") -> Column:
    with suppress(UnicodeError):
        values = values.infer_objects()
    if isinstance(values.dtype, pd.CategoricalDtype):
        # The −1 of a gap picks the text that is added at the end.
        levels = as_text(_column(name, pd.Series(values.cat.categories)).cells).tolist()
        cells = pd.Series(np.array([*levels, ""], dtype=object)[values.cat.codes], dtype="str")
        if values.dtype.ordered:
            return Column(name, cells, "ordinal", levels)
        return Column(name, cells, holds_words=True)
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.to_timestamp()
    if values.dtype.kind == "M":
        return Column(name, _text(values), "date")
    if values.dtype.kind == "m":
        return Column(name, values.dt.total_seconds().astype(np.float64) / 3600, "number")
    if values.dtype.kind == "f":
        return Column(name, pd.Series(values.to_numpy(np.float64, na_value=np.nan), copy=False))
    return Column(name, _text(values), holds_words=_are_digits_as_text(values))


def _text(values: "pd.Series[Any]") -> "pd.Series[str]":
    try:
        text = values.astype("str")
    except (UnicodeError, pa.ArrowInvalid):
        text = values.astype(object).map(_escaped, na_action="ignore").astype("str")
    return text.fillna("").str.strip()


def _escaped(cell: object) -> str:
    """What is not UTF-8 is written as \\xff, so that cells which differ stay apart."""
    content = cell if isinstance(cell, bytes) else str(cell).encode(errors="backslashreplace")
    return content.decode(errors="backslashreplace")


def _are_digits_as_text(values: "pd.Series[Any]") -> bool:
    """pandas would have read these as numbers, so someone made them text. It leaves “12%” as text itself."""
    if infer_dtype(values) != "string":
        return False
    filled = values.dropna()
    # The first few settle it for a column of words, at far less cost.
    return all(
        pd.to_numeric(cells, errors="coerce").notna().all() for cells in (filled.head(), filled)
    )


def _index_columns(index: "pd.Index[Any]") -> list[Column]:
    """IDs are often kept there. Unnamed numbers only count the rows."""
    columns = []
    for level, name in enumerate(index.names):
        values = pd.Series(index.get_level_values(level))
        if name is None and (values.dtype.kind in "iu" or index.nlevels > 1):
            continue
        column = _column("index" if name is None else column_name(name), values)
        text = as_text(column.cells)
        column.role = "id" if text.is_unique and (text != "").all() else "shown"
        columns.append(column)
    return columns
