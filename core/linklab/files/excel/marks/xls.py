"""What an old .xls sheet says that the reader of its values passes over."""

import io

import numpy as np

from linklab.data.cells.styles import GENERAL
from linklab.files.excel.marks.xlsx import Marks


def xls_marks(content: bytes, name: str, shape: tuple[int, int]) -> Marks:
    import xlrd

    # By default xlrd writes its warnings to standard output, where the table goes.
    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO()
    )
    sheet = book.sheet_by_name(name)
    by_style = [book.format_map[style.format_key].format_str or GENERAL for style in book.xf_list]
    marks = Marks(np.zeros(shape, np.uint16), list(dict.fromkeys([GENERAL, *by_style])))
    marks.counts_from_1904 = bool(book.datemode)
    marks.hidden_rows = [row for row, about in sheet.rowinfo_map.items() if about.hidden]
    codes = [marks.formats.index(code) for code in by_style]
    for row in range(min(sheet.nrows, shape[0])):
        for column, cell in enumerate(sheet.row_slice(row, 0, shape[1])):
            marks.format_codes[row, column] = codes[cell.xf_index]
            if cell.ctype == xlrd.XL_CELL_ERROR:
                marks.errors.setdefault(column, {})[row] = xlrd.error_text_from_code[cell.value]
    return marks
