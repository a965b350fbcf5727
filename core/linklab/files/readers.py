"""Choosing the reader that turns a file into a grid of cells."""

from linklab.files.delimited.reading import text_grid
from linklab.files.excel.reading import is_excel, sheet_grid
from linklab.files.grid import Grid


def read_grid(
    content: bytes,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Grid:
    if is_excel(content):
        return sheet_grid(content, sheet)
    return text_grid(content, separator, encoding)
