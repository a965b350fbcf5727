"""From a sheet of Excel's or LibreOffice's to rows of text cells."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

import numpy as np

from linklab.data.table import Table
from linklab.errors import InputError, Remedy
from linklab.files.excel.cell_text import padded_columns
from linklab.files.excel.column_types import described
from linklab.files.excel.far_cells import Trimmed, without_far_cells
from linklab.files.excel.marks.ods import OdsSheet, is_ods, ods_sheets
from linklab.files.excel.marks.xls import xls_marks
from linklab.files.excel.marks.xlsx import Marks, xlsx_marks
from linklab.files.excel.sheet import Sheet
from linklab.files.grid import Grid
from linklab.files.zip_guards import check_unpacked
from linklab.wording import listed

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_DAMAGED_EXCEL = (
    "This is not a whole Excel file: it is cut short, locked or something else. Save it again."
)


def is_excel(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def sheet_names(content: bytes) -> list[str]:
    """The visible sheets."""
    with _refusing_damage():
        return _visible(_open(content)[0])


def sheet_grid(content: bytes, name: str | None) -> Grid:
    """The sheet of that name, or else the only one with a table."""
    with _refusing_damage():
        book, ods = _open(content)
        names = _visible(book)
        if name is not None and name not in names:
            raise InputError(
                f"There is no sheet “{name}”. The sheets are {listed(names)}.",
                remedies=_sheet_choices(names),
            )
        wanted, trimmed = [name] if name else names, Trimmed(content, {})
        if content.startswith(_ZIP):
            trimmed = without_far_cells(check_unpacked(content), content, wanted)
        if trimmed.strays:
            book = _open(trimmed.content)[0]
        sheets = {each: book.get_sheet_by_name(each) for each in wanted}
    chosen = _only_table(sheets)
    values = sheets[chosen]
    merged = ods[chosen].merged if chosen in ods else values.merged_cell_ranges or []
    padded = padded_columns(content, chosen) if content.startswith(_ZIP) else {}
    sheet = Sheet(values, merged, padded, is_ods=chosen in ods)
    notes = [f"Read the sheet “{chosen}”."] if len(names) > 1 else []
    if strays := trimmed.strays.get(chosen):
        notes.append(f"Left out what stands far from the table, in {listed(strays)}.")

    def finish(table: Table) -> Table:
        marks = _marks(trimmed.content, chosen, sheet.shape, ods)
        return described(table, sheet, marks, content)

    return Grid(sheet.rows, values.height, notes=notes, finish=finish, merged=sheet.merged_across())


@contextmanager
def _refusing_damage() -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except InputError:
        raise
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        ExpatError,
        ParseError,
        KeyError,
        ValueError,
    ):
        raise InputError(_DAMAGED_EXCEL) from None


def _open(content: bytes) -> tuple["CalamineWorkbook", dict[str, OdsSheet]]:
    from python_calamine import CalamineWorkbook

    ods = {}
    if content.startswith(_ZIP) and is_ods(archive := check_unpacked(content)):
        ods = ods_sheets(archive)
    return CalamineWorkbook.from_filelike(io.BytesIO(content)), ods


def _visible(book: "CalamineWorkbook") -> list[str]:
    from python_calamine import SheetVisibleEnum

    return [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]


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


def _marks(content: bytes, name: str, shape: tuple[int, int], ods: dict[str, OdsSheet]) -> Marks:
    if name in ods:
        return ods[name].marks(shape)
    # They cannot be had from an .xlsb file, or a slightly damaged one. The values are still right.
    with suppress(Exception):
        read = xlsx_marks if content.startswith(_ZIP) else xls_marks
        return read(content, name, shape)
    return Marks(np.zeros(shape, np.uint16))
