"""Writing CSV so that a spreadsheet runs nothing in it."""

import re
from typing import Any

import pandas as pd

from linklab.data.table import as_text

_FORMULA = r"[=+\-@\t\r]"
_HARMLESS = r"[+-]?[$€£]?[\d.,' ]*(?:[eE][+-]?\d+)? ?[%$€£]?"


def csv_text(frame: pd.DataFrame, separator: str = ",", *, has_header: bool = True) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    safe = pd.concat([_guarded(frame.iloc[:, j]) for j in range(frame.shape[1])], axis=1)
    header = _guarded(pd.Series(frame.columns, dtype="str")).tolist()
    return safe.to_csv(
        sep=separator, index=False, header=has_header and header, lineterminator="\n"
    )


def unguarded(text: str) -> str:
    return text[1:] if re.match(f"'{_FORMULA}", text) else text


def _guarded(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if column.dtype.kind in "fi":
        return as_text(column)
    text = column.astype("str").fillna("").str.replace("\r\n?", "\n", regex=True)
    return text.mask(text.str.match(_FORMULA) & ~text.str.fullmatch(_HARMLESS), "'" + text)
