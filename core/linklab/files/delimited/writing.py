"""Writing CSV so that a spreadsheet runs nothing in it."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linklab.data.table import as_text, joined

_FORMULA = r"[=+\-@\t\r]"
_HARMLESS = r"[+-]?[$€£]?[\d.,' ]*(?:[eE][+-]?\d+)? ?[%$€£]?|-inf"
BLOCK_CELLS = 200_000
# Each block has a cost for each column, which in a wide table needs this many rows to spread over.
LEAST_BLOCK_ROWS = 500


def csv_text(frame: pd.DataFrame, separator: str = ",") -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    return b"".join(csv_blocks(frame, separator)).decode()


def csv_blocks(
    frame: pd.DataFrame, separator: str = ",", *, has_header: bool = True
) -> Iterator[bytes]:
    """`csv_text` as UTF-8, some rows at a time."""
    if has_header:
        yield _lines([pa.array([str(name)]) for name in frame], separator)
    step = max(LEAST_BLOCK_ROWS, BLOCK_CELLS // frame.shape[1])
    for start in range(0, len(frame), step):
        rows = frame.iloc[start : start + step]
        yield _lines([_as_arrow(column) for _, column in rows.items()], separator)


def unguarded(text: str) -> str:
    return text[1:] if re.match(f"'{_FORMULA}", text) else text


def without_guards(cells: Any) -> Any:
    """`unguarded` for an Arrow array."""
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, f"^'({_FORMULA})", r"\1")


def _as_arrow(column: "pd.Series[Any]") -> Any:
    text = as_text(column)
    if not isinstance(text.dtype, pd.StringDtype):
        text = text.astype("str")
    cells = pa.array(text.array)
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def _lines(columns: list[Any], separator: str) -> bytes:
    """All the cells go through each step at once: column by column, a wide table would take minutes."""
    n_rows = len(columns[0])
    cells = pa.concat_arrays([each.cast(pa.string()) for each in columns]).fill_null("")
    # A plain negative number is the usual case, and needs nothing.
    is_odd = pc.match_substring_regex(cells, rf'^[=+@\t]|^-[\d.]*[^\d.]|["\r\n{separator}]')
    cells = pc.replace_with_mask(cells, is_odd, _escaped(cells.filter(is_odd), separator))
    by_column = (cells.slice(start, n_rows) for start in range(0, len(cells), n_rows))
    lines = pc.binary_join_element_wise(*by_column, separator)
    return joined(pc.if_else(pc.equal(lines, ""), '""', lines), "\n") + b"\n"


def _escaped(cells: Any, separator: str) -> Any:
    cells = pc.replace_substring_regex(cells, "\r\n?", "\n")
    is_formula = pc.and_not(
        pc.match_substring_regex(cells, f"^{_FORMULA}"),
        pc.match_substring_regex(cells, f"^(?:{_HARMLESS})$"),
    )
    cells = pc.if_else(is_formula, pc.binary_join_element_wise("'", cells, ""), cells)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(cells, f'["\n{separator}]'), quoted, cells)
