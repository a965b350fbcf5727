"""A table with added columns, as CSV or Excel. `added` has one row for each row of the table."""

from collections.abc import Collection, Hashable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from linklab.data.schema import Schema
from linklab.data.table import Table, as_text
from linklab.errors import InputError
from linklab.files.delimited.writing import csv_text
from linklab.files.excel.writing.kept_workbook import with_columns
from linklab.files.excel.writing.new_workbook import one_sheet
from linklab.files.excel.writing.placing import UnsafeError, placing
from linklab.files.excel.writing.typed_columns import plain_column, typed_columns
from linklab.files.excel.xml_parts import EXCEL_CHARACTERS, EXCEL_COLUMNS, EXCEL_ROWS

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")


class ExcelPlan(NamedTuple):
    """What the best Excel export of a table would be."""

    keeps_workbook: bool
    suffix: str = ".xlsx"
    note: str | None = None
    """Why a table from a workbook gets a new one."""
    problem: str | None = None
    """Why there can be none at all."""


def joined_table(table: Table, added: pd.DataFrame) -> pd.DataFrame:
    """The columns (for pictures, the path), then the added ones."""
    names = _own_names(table, added)
    own = table.frame if len(names) == len(table.columns) else table.frame[list(names)]
    own = own.rename(columns=names) if any(old != new for old, new in names.items()) else own
    return pd.concat([own, added.set_axis(own.index)], axis=1)


def table_csv(table: Table, added: pd.DataFrame, separator: str | None = None) -> str:
    """In her spreadsheet's form, unless a separator is given."""
    if separator:
        return csv_text(joined_table(table, added), separator)
    form = CsvForm.of(table)
    return csv_text(joined_table(table, form.written(added)), form.separator)


class CsvForm(NamedTuple):
    separator: str = ","
    decimal: str = "."

    @classmethod
    def of(cls, table: Table) -> "CsvForm":
        """Whoever saves with semicolons has a spreadsheet that expects them, and as a rule decimal commas."""
        if table.separator != ";":
            return cls()
        marks = set().union(
            *(table.numbers(name, slice(200)).evidence for name in table.columns[:200])
        )
        return cls(";", "." if marks == {"."} else ",")

    def written(self, figures: pd.DataFrame) -> pd.DataFrame:
        amounts = figures.select_dtypes("float")
        texts = {
            str(name): as_text(amounts[name]).str.replace(".", self.decimal) for name in amounts
        }
        return figures.assign(**texts)

    def text(self, figures: pd.DataFrame) -> str:
        return csv_text(self.written(figures), self.separator)


def figures_workbook(figures: pd.DataFrame) -> bytes:
    return one_sheet([plain_column(str(name), figures[name]) for name in figures])


def table_workbook(table: Table, added: pd.DataFrame, schema: Schema | None = None) -> bytes:
    """One sheet, `clusters`. The schema helps to type the cells of a file that had no types."""
    if problem := _sheet_problem(table, added):
        raise InputError(problem)
    roles = {} if schema is None else schema.roles
    known = {name: role for name, role in roles.items() if name in table.frame}
    settled = Schema(known) if schema is None else Schema(known, schema.decimal, schema.dates)
    columns = typed_columns(table, _own_names(table, added), settled)
    return one_sheet(columns + [plain_column(str(name), added[name]) for name in added])


def kept_workbook(table: Table, added: pd.DataFrame) -> bytes:
    """The user's workbook, with the added columns beside its table. See `excel_plan`."""
    if not (book := table.workbook):
        raise InputError("The workbook cannot be kept. Export the table as a new one.")
    columns = [plain_column(str(name), added[name]) for name in added]
    return with_columns(book, columns, placing(book, len(columns)), table.columns)


def best_workbook(table: Table, added: pd.DataFrame, schema: Schema) -> bytes:
    """The user's own if that can be kept, and otherwise a new one."""
    if excel_plan(table, added).keeps_workbook:
        return kept_workbook(table, added)
    return table_workbook(table, added, schema)


def excel_plan(table: Table, added: pd.DataFrame) -> ExcelPlan:
    way_out = "open the workbook itself, saved as .xlsx"
    if book := table.workbook:
        try:
            placing(book, added.shape[1])
            return ExcelPlan(True, book.suffix)
        except UnsafeError as error:
            reason = error.problem
            way_out = "give the table a sheet of its own, with no empty column and any filter on all of it"
    elif table.title.lower().endswith((".xls", ".xlsb", ".ods")):
        reason = "Columns can be added only to an .xlsx or .xlsm file"
    else:
        reason = "The original workbook is not at hand"
    if problem := _sheet_problem(table, added):
        return ExcelPlan(False, problem=problem)
    if not (book or is_from_workbook(table)):
        return ExcelPlan(False)
    kept = "types and number formats" if table.number_formats else "types"
    note = (
        f"{reason}, so the Excel file is a new one: the table with its {kept}, but no titles, "
        f"formulas or other sheets. To keep those, {way_out}."
    )
    return ExcelPlan(False, note=note)


def is_from_workbook(table: Table) -> bool:
    return bool(table.cell_styles) or table.title.lower().endswith(_WORKBOOK_SUFFIXES)


def _own_names(table: Table, added: pd.DataFrame) -> dict[str, str]:
    """The exported columns, each with a name that no added one has."""
    renamed = earlier_names(table.columns, added.columns)
    return {
        name: renamed.get(name, name)
        for name in (table.columns if table.pictures is None else ["path"])
    }


def earlier_names(own: Collection[Hashable], added: Iterable[str]) -> dict[str, str]:
    """New names for the user's columns that are called like the added ones."""
    renamed = {}
    for name in added:
        free = name
        while free in own:
            free += " (earlier)"
        if free != name:
            renamed[name] = free
    return renamed


def _sheet_problem(table: Table, added: pd.DataFrame) -> str | None:
    names = _own_names(table, added)
    way_out = "Export it as CSV."
    if len(table) >= EXCEL_ROWS:
        return f"The table has more than the {EXCEL_ROWS:,} rows of an Excel sheet. {way_out}"
    if len(names) + added.shape[1] > EXCEL_COLUMNS:
        return f"The table has more than the {EXCEL_COLUMNS:,} columns of an Excel sheet. {way_out}"
    too_long = f"more than the {EXCEL_CHARACTERS:,} characters of an Excel cell. {way_out}"
    for name in names:
        if len(name) > EXCEL_CHARACTERS:
            return f"The name of the column “{name[:40]}…” has {too_long}"
        cells = table.frame[name]
        if cells.dtype.kind == "f":
            continue
        # Excel counts in UTF-16, where an emoji is two characters.
        for row in np.flatnonzero(cells.str.len() > EXCEL_CHARACTERS // 2).tolist():
            if len(cells.iloc[row].encode("utf-16-le")) > 2 * EXCEL_CHARACTERS:
                return f"Line {table.lines[row]}, column “{name}”, has {too_long}"
    return None
