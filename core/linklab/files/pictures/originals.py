"""The files behind a table's pictures, which may or may not still be at hand."""

from collections.abc import Callable, Sequence

from linklab.data.table import Table
from linklab.errors import InputError
from linklab.files.pictures.sources import DAMAGE


def original(table: Table, row: int) -> bytes | None:
    """None after opening a workspace file, or if the file has gone since it was read."""
    if not table.originals:
        return None
    try:
        return table.originals[row]()
    except (*DAMAGE, InputError):
        return None


def set_originals(table: Table, originals: Sequence[Callable[[], bytes]]) -> None:
    """In place, since every state in a workspace's history shares its table.

    They are no part of the fingerprint, so the table stays the same data.
    """
    object.__setattr__(table, "originals", originals)
