"""Bringing stored work from any released version to the present one, a version at a time."""

from collections.abc import Callable
from typing import Any

from linklab.arrays import check_count
from linklab.errors import InputError

Record = dict[str, Any]

VERSION = 1
# MIGRATIONS[n] turns a record of version n into one of version n + 1. None is ever changed.
MIGRATIONS: dict[int, Callable[[Record], Record]] = {}


class NewerError(InputError):
    pass


def migrated(record: Record, what: str) -> Record:
    check_count("its version", record["version"])
    if record["version"] > VERSION:
        raise NewerError(f"{what} comes from a newer LinkLab. Update LinkLab to open it.")
    for version in range(record["version"], VERSION):
        record = MIGRATIONS[version](record) | {"version": version + 1}
    return record
