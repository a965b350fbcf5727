"""How much LinkLab takes on. LINKLAB_LIMIT_SCALE, from 0 to 1, lowers every limit on a small host."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from linklab.errors import InputError, LimitError

LIMITS = {
    "bytes in a file": 200_000_000,
    "bytes unpacked": 1_000_000_000,
    "bytes in a line": 20_000_000,
    "rows": 1_000_000,
    "columns": 50_000,
    "cells": 50_000_000,
    "pairs": 100_000,
    "pictures": 20_000,
    "pixels in a picture": 100_000_000,
}
ONE_LONG_LINE = "A table has a row to a line. Check that the file has its line breaks."

# Where a Linux container's memory limit is written (cgroup versions 2 and 1).
MEMORY_LIMIT_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
SMALL_HOST_BYTES = 3_500_000_000
SMALL_HOST_SCALE = 0.1


def container_bytes() -> int | None:
    for name in MEMORY_LIMIT_FILES:
        with suppress(OSError, ValueError):  # no such file, or "max"
            return int(Path(name).read_text())
    return None


@cache
def default_scale() -> float:
    most = container_bytes()
    return SMALL_HOST_SCALE if most and most < SMALL_HOST_BYTES else 1


def limit(what: str) -> int:
    setting = os.environ.get("LINKLAB_LIMIT_SCALE") or default_scale()
    try:
        scale = float(setting)
    except ValueError:
        scale = 0
    if not 0 < scale <= 1:
        raise InputError(f"LINKLAB_LIMIT_SCALE must be above 0 and at most 1, not {setting!r}.")
    return round(LIMITS[what] * scale)


def check_limit(what: str, amount: int, advice: str = "Use a sample or fewer columns.") -> None:
    most = limit(what)
    if amount <= most:
        return
    if what.startswith("bytes"):
        size = f"{most / 1e6:,g} {what.replace('bytes', 'MB')}"
    else:
        size = f"{most:,} {what}"
    raise LimitError(f"This is over the limit of {size}. {advice}")
