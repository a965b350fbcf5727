"""From an Excel sheet to rows of text cells, as Excel shows them."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress

from linklab.errors import InputError, Remedy
from linklab.files.grids import SAMPLE_ROWS, Grid, Row, text_grid
from linklab.limits import check_limit
from linklab.wording import listed

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_grid(
    content: bytes,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Grid:
    return (
        _sheet_grid(content, sheet)
        if is_excel(content)
        else text_grid(content, separator, encoding)
    )


def is_excel(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def check_unpacked(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_limit("bytes unpacked", sum(member.file_size for member in archive.infolist()))
    return archive


def sheet_names(content: bytes) -> list[str]:
    """The visible sheets."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(_ZIP):
            check_unpacked(content)
        sheets = CalamineWorkbook.from_filelike(io.BytesIO(content)).sheets_metadata
    except (CalamineError, zipfile.BadZipFile):
        raise InputError(_DAMAGED_EXCEL) from None
    return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]


_DAMAGED_EXCEL = (
    "This is not a whole Excel file: it is cut short, locked or something else. Save it again."
)


def _sheet_grid(content: bytes, sheet: str | None) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    names = sheet_names(content)
    if sheet is not None and sheet not in names:
        raise InputError(f"There is no sheet “{sheet}”. The sheets are {listed(names)}.")
    try:
        if content.startswith(_ZIP):
            _check_extent(check_unpacked(content))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {name: book.get_sheet_by_name(name) for name in ([sheet] if sheet else names)}
    except (CalamineError, zipfile.BadZipFile, zlib.error):
        raise InputError(_DAMAGED_EXCEL) from None
    tables = [name for name, each in sheets.items() if each.height > 1 and each.width > 1] or list(
        sheets
    )[:1]
    if len(tables) != 1:
        choices = [Remedy(name, {"sheet": name}) for name in tables]
        raise InputError(f"The workbook has several tables: {listed(tables)}.", remedies=choices)
    chosen = sheets[tables[0]]

    first_column = chosen.start[1] if chosen.start else 0
    padded = _padded_columns(content, tables[0]) if content.startswith(_ZIP) else {}
    merged: dict[int, list[int]] = {}  # the cells that a merged one above them covers
    for (top, left), (bottom, _) in chosen.merged_cell_ranges or ():
        for row in range(top + 1, min(bottom + 1, chosen.total_height + 1)):
            if 0 <= left - first_column < chosen.width:
                merged.setdefault(row, []).append(left - first_column)

    def rows() -> Iterator[Row]:
        above: list[str] = []
        for line, values in enumerate(chosen.iter_rows() if chosen.height else (), 1):
            cells = [_cell_text(value) for value in values]
            for column, digits in padded.items():
                if 0 <= (j := column - first_column) < len(cells) and cells[j].isdigit():
                    cells[j] = cells[j].zfill(digits)
            for j in merged.get(line - 1, ()):
                cells[j] = above[j]
            above = cells
            if any(map(str.strip, cells)):
                yield line, cells

    return Grid(rows, chosen.height, notes=[f"Read the sheet “{tables[0]}”."] * (len(names) > 1))


def _padded_columns(content: bytes, sheet: str) -> dict[int, int]:
    """The columns whose number format adds leading zeros, each with its number of digits."""
    padded: dict[int, int] = {}
    with suppress(Exception):  # without the formats, the values are still right
        if re.search(
            rb'formatCode="00+"', zipfile.ZipFile(io.BytesIO(content)).read("xl/styles.xml")
        ):
            import openpyxl

            cells = openpyxl.load_workbook(io.BytesIO(content), read_only=True)[sheet].iter_rows(
                max_row=SAMPLE_ROWS
            )
            for row in cells:
                formats = enumerate(cell.number_format or "" for cell in row)
                padded |= {j: len(text) for j, text in formats if re.fullmatch("00+", text)}
    return padded


def _check_extent(archive: zipfile.ZipFile) -> None:
    """The reader allocates a sheet's whole rectangle, so one far-off cell could use up all memory."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            columns, last_row = {b"A"}, 0
            with archive.open(name) as xml:
                while chunk := xml.read(1 << 22):
                    if filled := re.findall(rb' r="([A-Z]+)(\d+)"[^>/]*>', chunk):
                        columns |= {column for column, _ in filled}
                        last_row = max(last_row, int(filled[-1][1]))
            width = max(
                sum((c - 64) * 26**i for i, c in enumerate(reversed(each))) for each in columns
            )
            check_limit(
                "cells", width * last_row, "Delete stray cells far from the table, or use a sample."
            )


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A fourth decimal says that this point is no thousands separator.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)
