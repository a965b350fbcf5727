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

OWN_CGROUPS = Path("/proc/self/cgroup")
CGROUP_ROOT = Path("/sys/fs/cgroup")
SMALL_HOST_BYTES = 3_500_000_000
SMALL_HOST_SCALE = 0.1


def container_bytes() -> int | None:
    """The lowest memory limit of this process's cgroup and those above it, in version 2 or 1."""
    own = {"": "/", "memory": "/"}  # a container may see its own group as the root
    with suppress(OSError):
        for _, controllers, path in (
            line.split(":", 2) for line in OWN_CGROUPS.read_text().splitlines()
        ):
            own |= dict.fromkeys(controllers.split(","), path)
    found = []
    for tree, name in ("", "memory.max"), ("memory", "memory.limit_in_bytes"):
        group = Path(own[tree].lstrip("/"))
        for folder in group, *group.parents:
            with suppress(OSError, ValueError):  # no such file, or "max"
                found.append(int((CGROUP_ROOT / tree / folder / name).read_text()))
    return min(found, default=None)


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
