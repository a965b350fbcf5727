"""The value, type and format that each cell of a column is written to Excel with."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from linklab.arrays import Floats
from linklab.data.cells.dates import hours, looks_like_date
from linklab.data.cells.styles import GENERAL, CellStyles, CellType
from linklab.data.cells.values import NUMBER_GAPS, Text, is_gap, matches
from linklab.data.encoders.base import Source
from linklab.data.encoders.numbers import DateEncoder
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.files.excel.serial_dates import FIRST_TRUE_DAY, serial_days

_DAYS_TO_1970 = 25_569
_DATE = "yyyy-mm-dd"
_DATE_AND_TIME = "yyyy-mm-dd hh:mm:ss"
_CLOCKS = {CellType.TIME: "hh:mm:ss", CellType.DURATION: "[h]:mm:ss"}
# Leading zeros, a plus or very many digits make a code, which Excel would spoil.
_PLAIN_AMOUNT = r"-?[$€£]?-?(?:0|[1-9]\d{0,10})(?:[.,]\d+)*(?:[eE][+-]\d+)? ?[%$€£]?"
# A month has no day to show, and Excel has no time zones.
_WHOLE_DATE = r"(?i)(?:[^:\W]+[^:\w]+){2,}[^:\W]+(?::\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?)?"


class TypedColumn(NamedTuple):
    name: str
    cells: "pd.Series[Any]"
    """Written as text wherever `values` is NaN."""
    values: Floats
    styles: CellStyles


def typed_columns(table: Table, names: dict[str, str], schema: Schema) -> list[TypedColumn]:
    """`names` gives each wanted column its name in the sheet."""
    source = Source(table, replace(schema, bad_values="gap"))
    columns = []
    for name, title in names.items():
        cells = table.frame[name]
        if name in table.cell_styles:
            columns.append(_as_it_was(title, table.text(name), table.cell_styles[name]))
        elif cells.dtype.kind == "f" or schema.roles.get(name) in ("id", "text"):
            columns.append(plain_column(title, cells))
        else:
            columns.append(_as_it_reads(name, source)._replace(name=title))
    return columns


def plain_column(name: str, cells: "pd.Series[Any]") -> TypedColumn:
    """Typed as pandas has it."""
    if cells.dtype.kind not in "biuf":
        return _uniform(name, cells, np.broadcast_to(np.nan, len(cells)), CellType.TEXT)
    kind = CellType.BOOLEAN if cells.dtype.kind == "b" else CellType.NUMBER
    return _uniform(name, cells, cells.to_numpy(float, na_value=np.nan), kind)


def _uniform(
    name: str, cells: "pd.Series[Any]", values: Floats, kind: CellType, code: str = GENERAL
) -> TypedColumn:
    types = np.where(np.isfinite(values), kind, CellType.TEXT).astype(np.uint8)
    styles = CellStyles(types, np.broadcast_to(np.uint16(0), len(cells)), (code,))
    return TypedColumn(name, cells, values, styles)


def _as_it_was(name: str, text: Text, styles: CellStyles) -> TypedColumn:
    values = np.full(len(text), np.nan)
    if (found := styles.are(CellType.NUMBER)).any():
        values[found] = text[found].astype("float64[pyarrow]").to_numpy(float)
    if (found := styles.are(CellType.BOOLEAN)).any():
        values[found] = text[found] == "True"
    if (found := styles.are(CellType.TIME, CellType.DURATION)).any():
        values[found] = hours(text[found]) / 24
    if (found := styles.are(CellType.DATE)).any():
        values[found] = _excel_days(serial_days(text[found]))

    # Where the file's formats are not known, a date must still not show as a count of days.
    codes, formats = styles.format_codes.copy(), list(styles.formats)
    is_bare = np.array([code == GENERAL for code in formats])[codes]
    for kind, code in (_CLOCKS | {CellType.DATE: _date_format(values[found])}).items():
        if (found := is_bare & styles.are(kind)).any():
            codes[found] = len(formats)
            formats.append(code)
    return TypedColumn(name, text, values, CellStyles(styles.types, codes, tuple(formats)))


def _as_it_reads(name: str, source: Source) -> TypedColumn:
    """For a file that has no types of its own."""
    text, role = source.table.text(name), source.schema.roles.get(name)
    filled = text[~is_gap(text, NUMBER_GAPS)]
    if filled.empty:
        return plain_column(name, text)
    if matches(filled, r"\d+:[0-5]\d:[0-5]\d").all():
        return _uniform(name, text, hours(text) / 24, CellType.DURATION, _CLOCKS[CellType.DURATION])
    if matches(filled, r"[\d:]+:\d\d").any():  # 12:30 could be minutes and seconds
        return plain_column(name, text)
    if role in ("number", "log") or matches(filled, _PLAIN_AMOUNT).all():
        values = _amounts(name, source)
        return _uniform(name, text, values, CellType.NUMBER, _amount_format(filled))
    if matches(filled, "(?i)true|false").all():
        truths = text.str.lower().map({"true": 1.0, "false": 0.0})
        return _uniform(name, text, np.asarray(truths, np.float64), CellType.BOOLEAN)
    if role == "date" or looks_like_date(filled).all():
        with suppress(InputError):  # nothing says whether the day or the month comes first
            days = _excel_days(DateEncoder(name).read(source) + _DAYS_TO_1970)
            days[~matches(text, _WHOLE_DATE)] = np.nan
            return _uniform(name, text, days, CellType.DATE, _date_format(days))
    return plain_column(name, text)


def _amounts(name: str, source: Source) -> Floats:
    """NaN for a cell such as 1,234, if nothing settles what it means."""
    numbers, schema = source.table.numbers(name), source.schema
    if schema.decimal or not numbers.doubtful.any():
        return numbers.values(schema.decimal or ".")
    marks = numbers.evidence or source.decimal_marks
    if len(marks) == 1:
        return numbers.values(next(iter(marks)))
    if schema.roles.get(name) in (
        "number",
        "log",
    ):  # it was read without a question, so with a point
        return numbers.values(".")
    return np.where(numbers.doubtful, np.nan, numbers.with_point)


def _amount_format(filled: Text) -> str:
    sample = filled.head(2000)
    has_decimals = sample.str.contains(r"[.,]\d\d?(?:\D|$)").any()
    if sample.str.contains("%", regex=False).all():
        return "0.00%" if has_decimals else "0%"
    digits = "#,##0.00" if has_decimals else "#,##0"
    for sign in "$€£¥₹":
        if sample.str.endswith(sign).all():
            return f'{digits} "{sign}"'
        if sample.str.contains(sign, regex=False).all():
            return f'"{sign}"{digits}'
    return GENERAL


def _excel_days(days: Floats) -> Floats:
    """NaN before 1900, where Excel has no dates."""
    days = np.where(days < FIRST_TRUE_DAY, days - 1, days)
    return np.where(days >= 1, days, np.nan)


def _date_format(days: Floats) -> str:
    return _DATE_AND_TIME if (days % 1 > 0).any() else _DATE
