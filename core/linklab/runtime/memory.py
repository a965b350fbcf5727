"""What the operating system says about memory, and handing it back."""

import ctypes
import os
import sys
from contextlib import suppress

import numpy as np
import psutil

from linklab.errors import InputError
from linklab.limits import container_bytes

MB = 2**20
VARIABLE = "LINKLAB_MEMORY_MB"
# Outside a container, the browser and everything else live on the same machine.
SHARE_OF_MACHINE = 0.75
# A longer list holds words or numbers, not arrays.
MOST_ITEMS = 250
# The numbers of mallopt's parameters, from glibc's malloc.h.
M_TRIM_THRESHOLD = -1
M_MMAP_THRESHOLD = -3
M_ARENA_MAX = -8
MALLOC_OPTIONS = {
    M_ARENA_MAX: 2,  # each thread's own arena would keep what that thread has freed
    M_TRIM_THRESHOLD: 4 * MB,  # more free memory than this goes back to the system
    M_MMAP_THRESHOLD: 16 * MB,  # a larger array is mapped apart, and goes back when it is freed
}


def allowed_bytes() -> int:
    """What the host grants the server and its workers together."""
    if setting := os.environ.get(VARIABLE):
        if not setting.isdecimal() or not int(setting):
            raise InputError(f"{VARIABLE} must be a whole number above 0, not {setting!r}.")
        return int(setting) * MB
    machine = psutil.virtual_memory().total
    container = container_bytes()
    return container if container and container <= machine else int(SHARE_OF_MACHINE * machine)


def server_bytes() -> int:
    return psutil.Process().memory_info().rss


def worker_bytes(pid: int) -> int:
    """Without the libraries' code, which it shares with the server."""
    with suppress(psutil.Error):
        info = psutil.Process(pid).memory_info()
        return info.rss - getattr(info, "shared", 0)
    return 0


def keep_allocators_lean() -> None:
    """Arrow and each thread would keep freed memory of their own. Streamlit has a thread for each run."""
    import pyarrow

    pyarrow.set_memory_pool(pyarrow.system_memory_pool())
    if sys.platform == "linux":
        with suppress(AttributeError):
            for option, value in MALLOC_OPTIONS.items():
                ctypes.CDLL(None).mallopt(option, value)


def hand_back() -> None:
    """Allocators keep what was freed, and the host counts that as used."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has it
            ctypes.CDLL(None).malloc_trim(0)


def array_bytes(root: object) -> int:
    """Of the arrays that can be reached through containers and LinkLab's own objects."""
    total, seen, waiting = 0, set(), [root]
    while waiting:
        item = waiting.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            if item.base is None:
                total += item.nbytes
            else:
                waiting.append(item.base)
        elif isinstance(item, dict):
            waiting += list(item.values())
        elif isinstance(item, list | tuple):
            waiting += item[:MOST_ITEMS]
        elif type(item).__module__.startswith("linklab."):
            waiting += list(getattr(item, "__dict__", {}).values())
    return total
