"""Refusing a small zip that would fill the memory once it is opened."""

import io
import zipfile

from linklab.limits import check_limit


def check_unpacked(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_limit("bytes unpacked", sum(member.file_size for member in archive.infolist()))
    return archive


def check_sheet_size(height: int, width: int, name: str = "") -> None:
    """The reader allocates a sheet's whole rectangle, so one far-off cell could use up all memory."""
    where = f" of the sheet “{name}”" if name else ""
    check_limit(
        "cells", height * width, f"Delete stray cells far from the table{where}, or use a sample."
    )
