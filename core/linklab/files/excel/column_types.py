"""Giving a table what its sheet knows: types, formats, error cells, and notes on what is amiss."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linklab.arrays import Ints
from linklab.data.cells.styles import GENERAL, CellStyles, CellType, Workbook
from linklab.data.cells.values import Text
from linklab.data.table import Table
from linklab.files.excel.cell_text import replaced
from linklab.files.excel.marks.xlsx import Marks
from linklab.files.excel.places import Places, find_places
from linklab.files.excel.serial_dates import with_one_kind_of_time
from linklab.files.excel.sheet import Sheet
from linklab.wording import count, listed, plural


def described(table: Table, sheet: Sheet, marks: Marks, content: bytes) -> Table:
    places = find_places(table, sheet.rows())
    if places is None:
        return table
    types, format_codes, formats = sheet.types(), marks.format_codes, tuple(marks.formats)
    for row, covered in sorted(sheet.covered.items()):
        types[row, covered] = types[row - 1, covered]
        format_codes[row, covered] = format_codes[row - 1, covered]

    rows = table.lines - 1
    columns = {name: index + sheet.first_column for name, index in places.columns.items()}
    frame, cell_styles = table.frame.copy(deep=False), {}
    notes = [*table.notes, *_hidden_note(marks, rows), *_formula_notes(marks, rows, columns)]
    for name, column in columns.items():
        styles = CellStyles(types[rows, column], format_codes[rows, column], formats)
        as_read = table.text(name)
        text = _with_errors(as_read, styles, rows, marks.errors.get(column, {}))
        text, note = with_one_kind_of_time(text, styles, marks.counts_from_1904)
        if note:
            notes.append(f"“{name}”: {note}")
        if text is not as_read:
            frame[name] = text
        cell_styles[name] = styles
    usual = {name: styles.usual_format() for name, styles in cell_styles.items()}
    return replace(
        table,
        frame=frame,
        notes=tuple(notes),
        cell_styles=cell_styles,
        number_formats={name: code for name, code in usual.items() if code != GENERAL},
        workbook=_workbook(table, sheet, marks, places, content),
    )


def _with_errors(text: Text, styles: CellStyles, rows: Ints, errors: dict[int, str]) -> Text:
    """The reader gives an error such as #N/A as an empty cell."""
    if not errors:
        return text
    is_error = np.isin(rows, list(errors))
    styles.types[is_error] = CellType.ERROR
    return replaced(text, is_error, [errors[row] for row in rows[is_error]])


def _hidden_note(marks: Marks, rows: Ints) -> Iterator[str]:
    if lines := (rows[np.isin(rows, marks.hidden_rows)] + 1).tolist():
        yield (
            f"The sheet has {count(len(lines), 'hidden row')}, read like the others: "
            f"{plural('line', len(lines))} {listed(lines)}. "
            "To leave out what is hidden or filtered, copy the visible rows to a new sheet."
        )


def _formula_notes(marks: Marks, rows: Ints, columns: dict[str, int]) -> Iterator[str]:
    way_out = "Open the file in Excel or LibreOffice, recalculate it and save it."
    for name, column in columns.items():
        empty, zeros = marks.uncomputed.get(column), marks.placeholders.get(column)
        if empty and (n_empty := int(np.isin(empty, rows).sum())):
            yield (
                f"“{name}” has {count(n_empty, 'formula')} with no stored value, "
                f"read as empty. {way_out}"
            )
        # Some programs store 0 for every formula, and leave the sums to Excel.
        elif zeros and np.isin(rows, zeros).all():
            yield f"“{name}” has formulas whose stored values are all 0. {way_out}"


def _workbook(
    table: Table, sheet: Sheet, marks: Marks, places: Places, content: bytes
) -> Workbook | None:
    if marks.sheet_part is None:
        return None
    first, last = (places.header_line or int(table.lines[0])) - 1, int(table.lines[-1]) - 1
    widths = [marks.row_widths.get(row, 0) for row in range(first, last + 1)]
    widths += [
        right + 1 for (top, _), (bottom, right) in sheet.merged if top <= last and bottom >= first
    ]
    widths.append(sheet.first_column + max(places.columns.values()) + 1)
    edge = sheet.first_column + _last_of_table(table, places)
    return Workbook(
        content, marks.suffix, marks.sheet_part, places.header_line, table.lines, max(widths), edge
    )


def _last_of_table(table: Table, places: Places) -> int:
    """Nearly empty columns at the end may be remarks beside it."""
    columns = list(places.columns.items())
    while len(columns) > 1 and (table.text(columns[-1][0]) != "").sum() <= max(1, len(table) // 10):
        columns.pop()
    return columns[-1][1]
