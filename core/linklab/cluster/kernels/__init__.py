"""Compiled inner loops. Each takes C-ordered float64 and int64 arrays, so it compiles once.

They are serial and release the GIL: every visitor already has a thread, and numba's own thread
pool aborts the process when two threads enter it. Plain loops over buffers that the caller
allocates compile several times faster than array expressions.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def inlined(function: Function) -> Function:
    """A helper of kernels. A real call would count references to each array, in the hottest loop."""
    return cast(Function, numba.njit(inline="always")(function))


def kernel(function: Function) -> Function:
    # Reordering sums lets them vectorise. Full fastmath would also assume there is no infinity.
    options = {"nogil": True, "fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no folder is writable, so compile anew in each process
        return cast(Function, numba.njit(**options)(function))
