"""From an Excel sheet to rows of text cells."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from linklab.errors import InputError, Remedy
from linklab.files.excel_cells import cell_text, padded_columns
from linklab.files.grids import Grid, Row
from linklab.files.zip_guards import check_sheet_extents, check_unpacked
from linklab.wording import listed

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGED_EXCEL = (
    "This is not a whole Excel file: it is cut short, locked or something else. Save it again."
)


def is_excel(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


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


def sheet_grid(content: bytes, name: str | None) -> Grid:
    """The sheet of that name, or else the only one with a table."""
    names = sheet_names(content)
    if name is not None and name not in names:
        raise InputError(
            f"There is no sheet “{name}”. The sheets are {listed(names)}.",
            remedies=_sheet_choices(names),
        )
    sheets = _load(content, [name] if name else names)
    name = _only_table(sheets)
    sheet = sheets[name]
    padded = padded_columns(content, name) if content.startswith(_ZIP) else {}
    notes = [f"Read the sheet “{name}”."] if len(names) > 1 else []
    return Grid(lambda: _rows(sheet, padded), sheet.height, notes=notes)


def _load(content: bytes, names: list[str]) -> dict[str, "CalamineSheet"]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if content.startswith(_ZIP):
            check_sheet_extents(check_unpacked(content))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return {name: book.get_sheet_by_name(name) for name in names}
    except (CalamineError, zipfile.BadZipFile, zlib.error):
        raise InputError(_DAMAGED_EXCEL) from None


def _only_table(sheets: dict[str, "CalamineSheet"]) -> str:
    if not sheets:
        raise InputError("The workbook has no visible sheet.")
    tables = [name for name, sheet in sheets.items() if sheet.height > 1 and sheet.width > 1]
    if len(tables) > 1:
        raise InputError(
            f"The workbook has several tables: {listed(tables)}.", remedies=_sheet_choices(tables)
        )
    if tables:
        return tables[0]
    return next(iter(sheets))  # reading it will say what it lacks


def _sheet_choices(names: list[str]) -> list[Remedy]:
    return [Remedy(name, {"sheet": name}) for name in names]


def _rows(sheet: "CalamineSheet", padded: dict[int, int]) -> Iterator[Row]:
    if not sheet.height:
        return
    # The reader leaves out blank columns on the left; formats and merged ranges count them.
    first_column = sheet.start[1] if sheet.start else 0
    covered = _covered_cells(sheet, first_column)
    above: list[str] = []
    for row, values in enumerate(sheet.iter_rows()):
        cells = [cell_text(value) for value in values]
        for column, digits in padded.items():
            index = column - first_column
            if 0 <= index < len(cells) and cells[index].isdigit():
                cells[index] = cells[index].zfill(digits)
        for index in covered.get(row, ()):
            cells[index] = above[index]
        above = cells
        if any(map(str.strip, cells)):
            yield row + 1, cells


def _covered_cells(sheet: "CalamineSheet", first_column: int) -> dict[int, list[int]]:
    """For each row, the cells that a merged one above them covers."""
    covered: dict[int, list[int]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        index = left - first_column
        if 0 <= index < sheet.width:
            for row in range(top + 1, min(bottom, sheet.total_height) + 1):
                covered.setdefault(row, []).append(index)
    return covered
