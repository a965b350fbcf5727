"""The text that Excel shows for a cell."""

import datetime
import io
import re
import zipfile
from contextlib import suppress

from linklab.files.grids import SAMPLE_ROWS


def cell_text(value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        if text[-4:-3] == "." and "e" not in text:
            return text + "0"  # a fourth decimal says that this point is no thousands separator
        return text
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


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
