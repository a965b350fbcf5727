"""Writing tables so that a spreadsheet runs nothing in them."""

import io
import re
from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from linklab.arrays import Floats
from linklab.data.table import as_text
from linklab.errors import InputError

_FORMULA = r"[=+\-@\t\r]"
_HARMLESS = r"[+-]?[$€£]?[\d.,' ]*(?:[eE][+-]?\d+)? ?[%$€£]?"
EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_575, 16_384, 32_767


def csv_text(frame: pd.DataFrame, separator: str = ",") -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    safe = pd.concat([_guarded(frame.iloc[:, j]) for j in range(frame.shape[1])], axis=1)
    header = _guarded(pd.Series(frame.columns, dtype="str")).tolist()
    return safe.to_csv(sep=separator, index=False, header=header, lineterminator="\n")


def unguarded(text: str) -> str:
    return text[1:] if re.match(f"'{_FORMULA}", text) else text


def excel_bytes(frame: pd.DataFrame, numbers: Mapping[str, Floats]) -> bytes:
    """Cells are written as text, except where `numbers` has a value for them."""
    import xlsxwriter

    if len(frame) > EXCEL_ROWS or frame.shape[1] > EXCEL_COLUMNS:
        raise InputError("This table is larger than an Excel sheet. Export it as CSV.")
    columns = []
    for name in map(str, frame):
        column = frame[name]
        cells = (
            column.to_numpy(object)
            if column.dtype.kind == "i"
            else as_text(column).to_numpy(object)
        )
        if name in numbers:
            cells = np.where(np.isfinite(numbers[name]), numbers[name], cells)
        columns.append(cells)
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        sheet = book.add_worksheet("clusters")
        sheet.freeze_panes(1, 0)
        for row, values in enumerate(chain([tuple(frame)], zip(*columns, strict=True))):
            for index, value in enumerate(values):
                if not isinstance(value, str):
                    sheet.write_number(row, index, value)
                elif len(value) > EXCEL_CHARACTERS:
                    raise InputError(
                        f"Row {row} has more text than an Excel cell holds. Export it as CSV."
                    )
                elif value:
                    sheet.write_string(row, index, value)
    return output.getvalue()


def _guarded(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if column.dtype.kind in "fi":
        return as_text(column)
    text = column.astype("str").fillna("").str.replace("\r\n?", "\n", regex=True)
    return text.mask(text.str.match(_FORMULA) & ~text.str.fullmatch(_HARMLESS), "'" + text)
