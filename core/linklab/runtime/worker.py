"""The process that does background work. It holds several jobs, of which one runs at a time.

Each job has a thread, which stops at every report of progress until it is told to go on. So a job
that waits costs only its data, where a process of its own would cost the libraries again.
"""

import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

import psutil

from linklab.errors import InputError
from linklab.runtime import memory

# At 19, a run would stand still while every core is busy.
NICENESS = 10
REPORT_SECONDS = 0.2


class _Dropped(BaseException):
    """Not an Exception, which the work might catch."""


def lower_priority() -> None:
    with suppress(psutil.Error, OSError):
        if sys.platform == "win32":
            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            os.nice(NICENESS)


def _do(work: Callable[..., Any], orders: "SimpleQueue[str]", line: IO[bytes]) -> None:
    """Answers each order with exactly one message."""
    resumed = 0.0

    def send(message: bytes) -> None:
        with suppress(OSError):  # the server has gone
            line.write(message)
            line.flush()

    def progress(share: float) -> None:
        nonlocal resumed
        if time.monotonic() - resumed > REPORT_SECONDS:
            send(pickle.dumps(("progress", share)))
            if orders.get() == "drop":
                raise _Dropped
            resumed = time.monotonic()

    try:
        message = pickle.dumps(("result", work(progress=progress)), pickle.HIGHEST_PROTOCOL)
    except _Dropped:
        message = pickle.dumps(("dropped", None))
    except InputError as error:
        message = pickle.dumps(("refusal", str(error)))
    except Exception:
        message = pickle.dumps(("failure", traceback.format_exc()))
    memory.hand_back()
    send(message)


def serve() -> None:
    lower_priority()
    line = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever the work prints must not get into the line
    # On Windows, loading a library can hang while another thread reads the standard input.
    source = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    jobs: dict[int, SimpleQueue[str]] = {}
    with suppress(EOFError, KeyboardInterrupt):  # the server has gone
        while True:
            order, number, work = pickle.load(source)
            if order == "begin":
                jobs[number] = SimpleQueue()
                threading.Thread(target=_do, args=(work, jobs[number], line), daemon=True).start()
            else:
                jobs[number].put(order)
            del work
    os._exit(0)


if __name__ == "__main__":
    serve()
