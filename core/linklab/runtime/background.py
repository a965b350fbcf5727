"""Long work in a process of its own. In a thread, it would hold Python's lock against every click."""

import logging
import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from contextlib import suppress
from subprocess import PIPE
from typing import Any, Generic, Literal, TypeVar

from linklab.errors import InputError

Value = TypeVar("Value")
Progress = Callable[[float], object]
Lane = Literal["short", "long"]

# A process takes about 250 MB, so each lane runs one at a time. Short work never waits for long.
_lanes = {"short": threading.Semaphore(1), "long": threading.Semaphore(1)}
NICENESS = 5
REPORT_SECONDS = 0.2
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Job(Generic[Value]):
    """Calls `work(progress=...)`, which must be picklable. It ends by itself once its `owner` is gone."""

    def __init__(self, work: Callable[..., Value], lane: Lane, owner: object = None) -> None:
        self.share: float | None = None
        """None while it waits for its turn."""
        self.result: Value | None = None
        self.problem = ""
        self.cancelled = False
        self._process: subprocess.Popen[bytes] | None = None
        self._owner = None if owner is None else weakref.ref(owner, lambda _: self.cancel())
        self.thread = threading.Thread(target=self._run, args=(work, lane), daemon=True)
        self.thread.start()

    @property
    def is_running(self) -> bool:
        return self.result is None and not (self.problem or self.cancelled)

    def cancel(self) -> None:
        self.cancelled = True
        if self._process:
            self._process.kill()

    def _run(self, work: Callable[..., Value], lane: Lane) -> None:
        while not _lanes[lane].acquire(timeout=1):
            if self.cancelled:  # or it would hold its data for as long as the queue lasts
                return
        try:
            self.result = self._run_apart(work)
        except InputError as error:
            self.problem = "" if self.cancelled else str(error)
        except Exception:
            logging.getLogger("linklab").exception("A background run failed")
            self.problem = "The run failed. The details are in the server's log."
        finally:
            _lanes[lane].release()

    def _run_apart(self, work: Callable[..., Value]) -> Any:
        # Not multiprocessing: forking is unsafe beside threads, and spawning would run the page
        # again, since Streamlit makes it the main module.
        command = [sys.executable, "-P", "-m", __name__]
        env = os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._process = process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, env=env)
        assert process.stdin is not None
        assert process.stdout is not None
        try:
            with process.stdin:
                if self.cancelled:  # before there was a process to kill
                    return None
                self.share = 0
                pickle.dump(work, process.stdin, pickle.HIGHEST_PROTOCOL)
            while True:
                match pickle.load(process.stdout):
                    case "progress", share:
                        self.share = share
                    case "result", result:
                        return result
                    case "refusal", message:
                        raise InputError(message)
                    case _, details:
                        raise RuntimeError(details)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise InputError(
                "The run was stopped, most likely for lack of memory. Try fewer trials or less data."
            ) from None
        finally:
            process.kill()
            process.stdout.close()
            process.wait()


def _serve() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    line, reported = os.fdopen(os.dup(1), "wb"), 0.0
    os.dup2(2, 1)  # whatever the work prints must not get into the line

    def send(*message: object) -> None:
        pickle.dump(message, line, pickle.HIGHEST_PROTOCOL)
        line.flush()

    def progress(share: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > REPORT_SECONDS:
            reported = time.monotonic()
            send("progress", share)

    with suppress(BrokenPipeError, KeyboardInterrupt):  # the server has gone
        try:
            send("result", pickle.load(sys.stdin.buffer)(progress=progress))
        except InputError as error:
            send("refusal", str(error))
        except Exception:
            send("failure", traceback.format_exc())
    os._exit(0)


if __name__ == "__main__":
    _serve()
