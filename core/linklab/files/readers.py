"""Choosing the reader that turns a file into a grid of cells."""

from linklab.files.excel import is_excel, sheet_grid
from linklab.files.grids import Grid, text_grid


def read_grid(
    content: bytes,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Grid:
    if is_excel(content):
        return sheet_grid(content, sheet)
    return text_grid(content, separator, encoding)
