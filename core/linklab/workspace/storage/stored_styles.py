"""The types and formats of a workbook's cells, in a workspace file. All of it is optional."""

import zipfile
from typing import Any

import numpy as np

from linklab.data.cells.styles import CellStyles, CellType
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.workspace.storage.migrations import Record


def styles_record(table: Table) -> Record:
    if not table.cell_styles:
        return {}
    # The columns of a sheet share one list of formats.
    formats = next(iter(table.cell_styles.values())).formats
    return {
        "number_formats": table.number_formats,
        "cell_styles": {"columns": list(table.cell_styles), "formats": formats},
    }


def write_styles(archive: zipfile.ZipFile, table: Table) -> None:
    if columns := table.cell_styles.values():
        archive.writestr("types.bin", b"".join(each.types.tobytes() for each in columns))
        codes = (each.format_codes.astype("<u2").tobytes() for each in columns)
        archive.writestr("formats.bin", b"".join(codes))


def stored_styles(archive: zipfile.ZipFile, record: Record, n_rows: int) -> dict[str, Any]:
    """As arguments of `Table`."""
    if "cell_styles" not in record:
        return {}
    names = record["cell_styles"]["columns"]
    formats = tuple(map(str, record["cell_styles"]["formats"]))
    types = np.frombuffer(archive.read("types.bin"), np.uint8).reshape(len(names), n_rows)
    codes = np.frombuffer(archive.read("formats.bin"), "<u2").reshape(len(names), n_rows)
    if types.max() > max(CellType) or codes.max() >= len(formats):
        raise InputError("its cells have unknown types or formats")
    return {
        "number_formats": {name: str(code) for name, code in record["number_formats"].items()},
        "cell_styles": {
            name: CellStyles(types[index], codes[index], formats)
            for index, name in enumerate(names)
        },
    }
