"""From an Excel sheet to rows of text cells."""

import io
import zipfile
import zlib
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from linklab.data.table import Table
from linklab.errors import InputError, Remedy
from linklab.files.excel_cells import padded_columns
from linklab.files.excel_columns import described
from linklab.files.excel_marks import Marks, xlsx_marks
from linklab.files.excel_sheet import Sheet
from linklab.files.grids import Grid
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
    padded = padded_columns(content, name) if content.startswith(_ZIP) else {}
    sheet = Sheet(sheets[name], sheets[name].merged_cell_ranges or [], padded)
    notes = [f"Read the sheet “{name}”."] if len(names) > 1 else []

    def finish(table: Table) -> Table:
        return described(table, sheet, _marks(content, name, sheet.shape), content)

    return Grid(sheet.rows, sheet.values.height, notes=notes, finish=finish)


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


def _marks(content: bytes, name: str, shape: tuple[int, int]) -> Marks:
    if content.startswith(_ZIP):
        # An .xlsb file has no XML. Without the marks, the values are still right.
        with suppress(LookupError, ValueError, SyntaxError, zipfile.BadZipFile, zlib.error):
            return xlsx_marks(content, name, shape)
    return Marks(np.zeros(shape, np.uint16))
