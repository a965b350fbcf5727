"""Writing CSV so that a spreadsheet runs nothing in it."""

import re
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linklab.data.table import as_text

_FORMULA = r"[=+\-@\t\r]"
_HARMLESS = r"[+-]?[$€£]?[\d.,' ]*(?:[eE][+-]?\d+)? ?[%$€£]?|-inf"
BLOCK_CELLS = 2_000_000


def csv_text(frame: pd.DataFrame, separator: str = ",", *, has_header: bool = True) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    columns = [_as_arrow(column) for _, column in frame.items()]
    parts = [_lines([pa.array([str(name)]) for name in frame], separator)] if has_header else []
    step = 1 + BLOCK_CELLS // len(columns)
    for start in range(0, len(frame), step):
        parts.append(_lines([column.slice(start, step) for column in columns], separator))
    return "".join(parts)


def unguarded(text: str) -> str:
    return text[1:] if re.match(f"'{_FORMULA}", text) else text


def _as_arrow(column: "pd.Series[Any]") -> Any:
    text = as_text(column)
    if not isinstance(text.dtype, pd.StringDtype):
        text = text.astype("str")
    cells = pa.array(text.array)
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def _lines(columns: list[Any], separator: str) -> str:
    """All the cells go through each step at once: column by column, a wide table would take minutes."""
    n_rows = len(columns[0])
    cells = pa.concat_arrays([each.cast(pa.string()) for each in columns]).fill_null("")
    # A plain negative number is the usual case, and needs nothing.
    is_odd = pc.match_substring_regex(cells, rf'^[=+@\t]|^-[\d.]*[^\d.]|["\r\n{separator}]')
    cells = pc.replace_with_mask(cells, is_odd, _escaped(cells.filter(is_odd), separator))
    by_column = (cells.slice(start, n_rows) for start in range(0, len(cells), n_rows))
    lines = pc.binary_join_element_wise(*by_column, separator).to_pylist()
    return "".join((line or '""') + "\n" for line in lines)


def _escaped(cells: Any, separator: str) -> Any:
    cells = pc.replace_substring_regex(cells, "\r\n?", "\n")
    is_formula = pc.and_not(
        pc.match_substring_regex(cells, f"^{_FORMULA}"),
        pc.match_substring_regex(cells, f"^(?:{_HARMLESS})$"),
    )
    cells = pc.if_else(is_formula, pc.binary_join_element_wise("'", cells, ""), cells)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(cells, f'["\n{separator}]'), quoted, cells)
