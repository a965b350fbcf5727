"""Where a command's result goes. It never replaces an input."""

import os
import sys
import tempfile
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.files.delimited.writing import csv_blocks
from linklab.files.pictures.names import is_document, is_picture
from linklab.files.saving import write_file
from linklab.results.export import table_exports

SPOOL_BYTES = 1 << 23


def write(content: bytes | Iterable[bytes], out: str | Path | None) -> None:
    """To standard output if `out` is None."""
    blocks = [content] if isinstance(content, bytes) else content
    if out is None:
        sys.stdout.buffer.writelines(blocks)
        sys.stdout.buffer.flush()
    else:
        write_file(blocks, out)


def write_whole(blocks: Iterable[bytes], out: str | Path | None) -> None:
    """Like `write`, but nothing is printed unless every block can be made."""
    if out is not None:
        write_file(blocks, out)
        return
    with tempfile.SpooledTemporaryFile(SPOOL_BYTES) as spool:
        for block in blocks:
            spool.write(block)
        spool.seek(0)
        write(iter(partial(spool.read, SPOOL_BYTES), b""), None)


def table_blocks(
    parts: Iterable[tuple[Table, pd.DataFrame]], *, for_excel: bool
) -> Iterator[bytes]:
    """One CSV file from the blocks of a table, each with its added columns."""
    form = table_exports.CsvForm()
    for index, (table, added) in enumerate(parts):
        if for_excel and not index:
            form = table_exports.CsvForm.of(table)
            yield BOM_UTF8
        joined = table_exports.joined_table(table, form.written(added))
        yield from csv_blocks(joined, form.separator, has_header=not index)


def check_not_an_input(output: str | Path | None, inputs: Iterable[str | Path | None]) -> None:
    """By whatever path or link. Of a folder, the inputs are its pictures and texts. None is passed over."""
    if output is None:
        return
    target = Path(output).resolve()
    if not target.is_file():
        return
    for given in filter(None, inputs):
        for path in _files_read(Path(given)):
            if path.exists() and path.samefile(target):
                raise InputError(
                    f"Writing to {output} would destroy the input {path}. "
                    "Give the output another name."
                )


def is_excel_name(out: str | Path | None) -> bool:
    return str(out).lower().endswith(".xlsx")


def check_keep_workbook(out: str | Path | None) -> None:
    """What can be told before any work is done."""
    if not str(out).lower().endswith((".xlsx", ".xlsm", ".xltx", ".xltm")):
        raise InputError("--keep-workbook writes an Excel file. Add --out FILE.xlsx.")


def write_excel(
    table: Table,
    added: pd.DataFrame,
    out: str | Path,
    schema: Schema | None = None,
    *,
    keep_workbook: bool = False,
) -> None:
    if not keep_workbook:
        write(table_exports.table_workbook(table, added, schema), out)
        return
    if not table_exports.is_from_workbook(table):
        raise InputError(
            f"--keep-workbook is for workbooks, and {table.title} is none. Leave it out."
        )
    plan = table_exports.excel_plan(table, added)
    if not str(out).lower().endswith(plan.suffix):
        raise InputError(
            f"Excel would not open this workbook as {out}. End the name with {plan.suffix}."
        )
    if plan.keeps_workbook:
        write(table_exports.kept_workbook(table, added), out)
    else:
        write(table_exports.table_workbook(table, added, schema), out)
        print("note:", plan.note, file=sys.stderr)


def _files_read(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for folder, _, names in os.walk(path):
        yield from (Path(folder, name) for name in names if is_picture(name) or is_document(name))
