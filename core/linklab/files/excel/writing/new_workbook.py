"""Writing a workbook of one sheet, a block of rows at a time."""

import io
import math
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from xml.sax.saxutils import escape

import numpy as np

from linklab.data.cells.styles import GENERAL, CellType
from linklab.data.table import as_text
from linklab.files.excel.writing.typed_columns import TypedColumn
from linklab.files.excel.xml_parts import SheetXml, attribute, column_letters, rewritten

BLOCK_CELLS = 50_000
_SHEET_PART = "xl/worksheets/sheet1.xml"
# Fewer cells than this stay below the 2 GB of a plain zip, which more programs can open.
_HUGE_CELLS = 10_000_000
# Excel shows these two by the reader's locale, but only if they are given by their numbers.
_LOCAL_FORMATS = {"mm-dd-yy": 14, "m/d/yy h:mm": 22}
# The newer errors, such as #SPILL!, need parts of their own, and so are written as text.
_ERRORS = {"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"}
# What XML cannot hold is written as _x0001_, so text that looks like that is escaped too.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def one_sheet(columns: Sequence[TypedColumn]) -> bytes:
    """XlsxWriter makes all but the rows: it would hold those in memory, or leave them on disk."""
    used = (c.styles.formats[code] for c in columns for code in np.unique(c.styles.format_codes))
    formats = [code for code in dict.fromkeys(used) if code != GENERAL]
    archive = zipfile.ZipFile(io.BytesIO(_empty_workbook(columns, formats)))
    n_rows = len(columns[0].cells)

    def sheet() -> Iterator[bytes]:
        xml = SheetXml(io.BytesIO(archive.read(_SHEET_PART)))
        header, *samples = xml.rows()
        sampled = (attribute(next(row.cells()).tag, b"s").decode() for row in samples)
        styles = dict(zip(formats, sampled, strict=True))
        extent = f'<dimension ref="A1:{column_letters(len(columns) - 1)}{n_rows + 1}"/>'
        yield re.sub(rb"<dimension [^>]*>", extent.encode(), xml.head)
        yield header.tag + header.inner + b"</row>"
        lines = range(2, n_rows + 2)
        for line, cells in zip(lines, rows_xml(columns, lines, 0, styles), strict=True):
            yield f'<row r="{line}">{cells}</row>'.encode()
        yield xml.tail()

    return rewritten(archive, {_SHEET_PART: sheet()}, is_huge=n_rows * len(columns) > _HUGE_CELLS)


def _empty_workbook(columns: Sequence[TypedColumn], formats: list[str]) -> bytes:
    """The header, and below it a blank cell in each format, which shows that format's number."""
    import xlsxwriter

    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        sheet = book.add_worksheet("clusters")
        sheet.freeze_panes(1, 0)
        for index, column in enumerate(columns):
            sheet.write_string(0, index, column.name)
            sheet.set_column(index, index, column_width(column))
        for row, code in enumerate(formats, 1):
            sheet.write_blank(
                row, 0, None, book.add_format({"num_format": _LOCAL_FORMATS.get(code, code)})
            )
    return output.getvalue()


def column_width(column: TypedColumn) -> int:
    """In characters. Excel shows a date or an amount that does not fit as ####."""
    longest = max(len(str(text)) for text in [column.name, *column.cells.head(200)])
    # A format may add a sign, separators and decimals, or spell out a month.
    added = 2 if column.styles.usual_format() == GENERAL else 8
    return min(max(longest + added, 9), 40)


def rows_xml(
    columns: Sequence[TypedColumn],
    lines: Sequence[int],
    first_column: int,
    styles: Mapping[str, str],
) -> Iterator[str]:
    """The cells of each row. `styles` has the workbook's number for each format."""
    step = max(BLOCK_CELLS // len(columns), 50)
    for start in range(0, len(lines), step):
        block = slice(start, start + step)
        cells = [
            _cells_xml(column, block, column_letters(index), lines[block], styles)
            for index, column in enumerate(columns, first_column)
        ]
        yield from map("".join, zip(*cells, strict=True))


def _cells_xml(
    column: TypedColumn, block: slice, letters: str, lines: Sequence[int], styles: Mapping[str, str]
) -> list[str]:
    types, codes, formats = column.styles
    style_of = {
        code: f' s="{styles[formats[code]]}"' if formats[code] in styles else ""
        for code in np.unique(codes[block]).tolist()
    }
    texts = as_text(column.cells.iloc[block]).astype("str").fillna("").tolist()
    values = column.values[block].tolist()
    cells = []
    for line, text, value, kind, code in zip(
        lines, texts, values, types[block].tolist(), codes[block].tolist(), strict=True
    ):
        tag = f'<c r="{letters}{line}"{style_of[code]}'
        if math.isfinite(value):
            flag = ' t="b"' if kind == CellType.BOOLEAN else ""
            cells.append(f"{tag}{flag}><v>{repr(value).removesuffix('.0')}</v></c>")
        elif kind == CellType.ERROR and text in _ERRORS:
            cells.append(f'{tag} t="e"><v>{text}</v></c>')
        elif text:
            cells.append(text_cell(tag, text))
        else:
            cells.append(f"{tag}/>" if style_of[code] else "")
    return cells


def text_cell(tag: str, text: str) -> str:
    """`tag` is still open. Excel never runs a cell of this type, whatever it starts with."""
    return f'{tag} t="inlineStr"><is><t xml:space="preserve">{xml_text(text)}</t></is></c>'


def xml_text(text: str) -> str:
    safe = _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    return escape(safe, {"\r": "&#13;", '"': "&quot;"})
