"""The text that Excel shows for a cell."""

import datetime
import io
import re
import zipfile
from contextlib import suppress

import numpy as np

from linklab.arrays import Bools
from linklab.data.cells.styles import CellType
from linklab.data.cells.values import Text
from linklab.files.grid import SAMPLE_ROWS

CELL_TYPES = {
    str: CellType.TEXT,
    int: CellType.NUMBER,
    float: CellType.NUMBER,
    bool: CellType.BOOLEAN,
    datetime.date: CellType.DATE,
    datetime.datetime: CellType.DATE,
    datetime.time: CellType.TIME,
    datetime.timedelta: CellType.DURATION,
}


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta):
        return _duration_text(value)
    return str(value)


def _duration_text(span: datetime.timedelta) -> str:
    """26:30:00, where Python would write “1 day, 2:30:00”."""
    hours, rest = divmod(abs(span), datetime.timedelta(hours=1))
    sign = "-" if span.days < 0 else ""
    return f"{sign}{hours}{str(rest).removeprefix('0')}"


def replaced(text: Text, cells: Bools, new: list[str]) -> Text:
    text = text.copy()
    text[cells] = np.array(new, dtype=object)
    return text


def padded_columns(content: bytes, sheet: str) -> dict[int, int]:
    """The .xlsx columns whose number format adds leading zeros, each with its number of digits."""
    padded: dict[int, int] = {}
    with suppress(Exception):  # without the formats, the values are still right
        styles = zipfile.ZipFile(io.BytesIO(content)).read("xl/styles.xml")
        if not re.search(rb'formatCode="00+"', styles):
            return {}
        # Only openpyxl gives the formats. It is slow, so it reads just the first rows.
        import openpyxl

        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True)
        for row in book[sheet].iter_rows(max_row=SAMPLE_ROWS):
            for column, cell in enumerate(row):
                if re.fullmatch("00+", cell.number_format or ""):
                    padded[column] = len(cell.number_format)
    return padded
