"""Long work in another process, where jobs take turns. In a thread, it would slow every click."""

import itertools
import logging
import os
import pickle
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from subprocess import PIPE
from typing import Any, Generic, Literal, TypeVar

from linklab.errors import InputError
from linklab.runtime import memory
from linklab.runtime.budget import BUDGET, BusyError
from linklab.runtime.memory import MB
from linklab.runtime.snapshots import SnapshotPickler

Value = TypeVar("Value")
Lane = Literal["short", "long"]

SLICE_SECONDS = 1.0
# An idle worker stays this long, so that the next job need not wait for the imports.
LINGER_SECONDS = 30.0
# A cancelled job that does not report in time is ended with its process. If that holds other
# jobs, which would have to begin again, it gets longer.
GRACE_SECONDS = 1.5
SHARED_GRACE_SECONDS = 15.0
MEMORY_PATIENCE_SECONDS = 120.0
# A job that began less than this long ago gives its memory to a visitor's click, and begins again.
YOUNG_SECONDS = 10.0
POLL_SECONDS = 0.5
RETRY_SECONDS = 2.0
# What a worker takes once it has imported scikit-learn and numba, and the least that a job adds.
LIBRARY_BYTES = 190 * MB
LEAST_BYTES = 10 * MB
USUAL_BYTES = LIBRARY_BYTES + LEAST_BYTES
# A server with less to spare has one worker for both lanes.
TWO_LANES_BYTES = 4 * USUAL_BYTES
THREAD_NAME = "linklab-queue"
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

_numbers = itertools.count()


class Job(Generic[Value]):
    """Calls `work(progress=...)`, which must be picklable. It ends by itself once its owners are gone.

    `need` is the memory that a process would take to do it alone.
    """

    def __init__(
        self,
        work: Callable[..., Value],
        lane: Lane,
        owner: object = None,
        need: int = USUAL_BYTES,
    ) -> None:
        self.share: float | None = None
        """None until its first turn."""
        self.result: Value | None = None
        self.problem = ""
        self.cancelled = False
        self.waits_for_memory = False
        self.refused = 0.0
        """When the budget last had no room for it."""
        self.admitted = 0.0
        """When it last had."""
        self.ended = threading.Event()
        self.number, self.need, self.made = next(_numbers), need, time.monotonic()
        self.work: Callable[..., Value] | None = work
        self._first_share, self._seconds = 0.0, 0.0
        self.idle_seconds = 0.0
        """How long it has gone on reporting the same share."""
        self._owners: dict[int, weakref.ref[object]] = {}
        self._queue = QUEUES[lane if BUDGET.could_hold(TWO_LANES_BYTES) else "long"]
        if owner is not None:
            self.join(owner)
        self._queue.add(self)

    @property
    def is_running(self) -> bool:
        return self.result is None and not (self.problem or self.cancelled)

    def join(self, owner: object) -> None:
        key, job = id(owner), weakref.ref(self)

        def gone(_: object) -> None:
            if alive := job():
                alive._forget(key)

        self._owners[key] = weakref.ref(owner, gone)

    def leave(self, owner: object) -> None:
        self._forget(id(owner))

    def _forget(self, key: int) -> None:
        if self._owners.pop(key, None) and not self._owners and self.is_running:
            self.cancel()

    def cancel(self) -> None:
        """It takes no lock, since the garbage collector may call it from anywhere."""
        self.cancelled = True
        self._queue.interrupt(self)

    def advance(self, share: float, seconds: float) -> None:
        """The pace is taken from the first report on, which leaves out the imports."""
        self.idle_seconds = self.idle_seconds + seconds if share == self.share else 0.0
        if self.share:
            self._seconds += seconds
        else:
            self._first_share, self._seconds = share, 0.0
        self.share = share

    @property
    def work_left(self) -> float | None:
        """In seconds, if it had the worker to itself."""
        if not self.share or self.share <= self._first_share or self._seconds < SLICE_SECONDS:
            return None
        return self._seconds * (1 - self.share) / (self.share - self._first_share)

    @property
    def others(self) -> "list[Job[Any]]":
        return [job for job in list(self._queue.jobs) if job is not self and job.is_running]

    @property
    def place(self) -> int:
        """1 while it is its turn."""
        jobs = [job for job in list(self._queue.jobs) if job.is_running]
        return jobs.index(self) + 1 if self in jobs else 1

    @property
    def seconds_left(self) -> float | None:
        """Every other job gets as much time as this one, or what it still needs."""
        if (own := self.work_left) is None:
            return None
        return own + sum(min(job.work_left or own, own) for job in self.others)


class Queue:
    """One worker process and its jobs. Each gets a slice in turn, and a new one gets the next."""

    def __init__(self) -> None:
        self.jobs: list[Job[Any]] = []
        """In the order of their turns."""
        self.last_used = 0.0
        self._begun: list[Job[Any]] = []
        """Those that the worker holds."""
        self._current: Job[Any] | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._gave_way = False
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()
        self._wake = threading.Event()
        BUDGET.gauges.append(self._bytes_taken)

    def add(self, job: Job[Any]) -> None:
        with self._lock:
            ahead = [each for each in self.jobs if each is self._current or each.share is None]
            self.jobs = [*ahead, job, *(each for each in self.jobs if each not in ahead)]
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name=THREAD_NAME, daemon=True)
                self._thread.start()
        self._wake.set()
        BUDGET.watch(self)

    def interrupt(self, job: Job[Any]) -> None:
        if job is self._current:
            is_shared = any(each.share is not None for each in job.others)
            grace = SHARED_GRACE_SECONDS if is_shared else GRACE_SECONDS
            timer = threading.Timer(grace, self._kill_if_on, [weakref.ref(job)])
            timer.daemon = True
            timer.start()

    def _kill_if_on(self, job: weakref.ref[Job[Any]]) -> None:
        if (process := self._process) and self._current and job() is self._current:
            process.kill()

    def _bytes_taken(self) -> int:
        process = self._process
        if self._has_died():
            return 0
        return max(memory.worker_bytes(process.pid) if process else 0, _need_of(self._begun))

    def spare_bytes(self) -> int:
        return self._bytes_taken() if not self.jobs or self._may_give_way() else 0

    def clear(self) -> None:
        with self._lock:
            if not self.jobs:
                self._close()
            elif self._may_give_way() and (process := self._process):
                self._gave_way = True
                process.kill()
                process.wait()

    def _may_give_way(self) -> bool:
        if threading.current_thread().name == THREAD_NAME:
            return False  # or two jobs would push each other out in turn
        return all(time.monotonic() - job.admitted < YOUNG_SECONDS for job in self._begun)

    def _run(self) -> None:
        while True:
            self._wake.clear()
            with self._lock:
                if not self.jobs and time.monotonic() - self.last_used > LINGER_SECONDS:
                    self._close()
                    self._thread = None
                    return
            if self._has_died():
                self._close()
            if job := next(filter(self._may_run, list(self.jobs)), None):
                self._give_turn(job)
            else:
                self._wake.wait(POLL_SECONDS)
            del job  # or its result would outlive its owner

    def _has_died(self) -> bool:
        process = self._process
        return process is not None and process.poll() is not None

    def _may_run(self, job: Job[Any]) -> bool:
        """A job that has not begun needs room first."""
        if job in self._begun:
            return True
        if not job.cancelled:
            if job.waits_for_memory and time.monotonic() - job.refused < RETRY_SECONDS:
                return False
            what, advice = "This run", "Use less data, or run LinkLab on your own computer."
            more = _need_of([*self._begun, job]) - self._bytes_taken()
            try:
                BUDGET.check(job.need, what, advice)
                with BUDGET.reserve(more, what, advice, patience=0, can_wait=True):
                    self._begun = [*self._begun, job]
                job.waits_for_memory, job.admitted = False, time.monotonic()
                return True
            except BusyError as error:
                job.waits_for_memory, job.refused = True, time.monotonic()
                if self._begun or time.monotonic() - job.made < MEMORY_PATIENCE_SECONDS:
                    return False
                job.problem = error.problem
            except InputError as error:
                job.problem = error.problem
        self._end(job)
        return False

    def _give_turn(self, job: Job[Any]) -> None:
        with self._lock:
            self._current = job
            self.jobs = [job, *(each for each in self.jobs if each is not job)]
        try:
            is_over = self._run_slice(job)
        except (EOFError, OSError, pickle.UnpicklingError):
            if not (job.cancelled or self._gave_way):
                job.problem = (
                    "The run was stopped, most likely for lack of memory. "
                    "Try fewer trials or less data."
                )
            is_over = not job.is_running
            self._close()
        except Exception:
            logging.getLogger("linklab").exception("A background run failed")
            job.problem, is_over = "The run failed. The details are in the server's log.", True
        self._current, self.last_used = None, time.monotonic()
        if is_over:
            self._end(job)
        else:
            with self._lock:
                self.jobs = [*(each for each in self.jobs if each is not job), job]

    def _run_slice(self, job: Job[Any]) -> bool:
        """Returns whether the job is over."""
        deadline = time.monotonic() + SLICE_SECONDS
        while (start := time.monotonic()) < deadline:
            if job.share is not None:
                answer = self._ask("drop" if job.cancelled else "go on", job.number, None)
            elif job.cancelled:
                return True
            else:
                job.share = 0
                answer = self._ask("begin", job.number, job.work)
                deadline = time.monotonic() + SLICE_SECONDS
            match answer:
                case "progress", share:
                    job.advance(share, time.monotonic() - start)
                    continue
                case "result", result:
                    job.result = result
                case "refusal", message:
                    job.problem = message
                case "failure", details:
                    raise RuntimeError(details)
            return True
        return False

    def _ask(self, *order: object) -> Any:
        if self._process is None:
            # Not multiprocessing: forking is unsafe beside threads, and spawning would run the page
            # again, since Streamlit makes it the main module.
            command = [sys.executable, "-P", "-m", "linklab.runtime.worker"]
            env = os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)}
            self._process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, env=env)
            self._gave_way = False
        process = self._process
        assert process.stdin is not None
        assert process.stdout is not None
        try:
            SnapshotPickler(process.stdin, pickle.HIGHEST_PROTOCOL).dump(order)
            process.stdin.flush()
        except Exception:
            self._close()  # half a message may be on its way
            raise
        return pickle.load(process.stdout)

    def _end(self, job: Job[Any]) -> None:
        with self._lock:
            self._begun = [each for each in self._begun if each is not job]
            self.jobs = [each for each in self.jobs if each is not job]
        job.work = None
        job.ended.set()

    def _close(self) -> None:
        """End the process. The other jobs that it held will begin again."""
        process, self._process = self._process, None
        begun, self._begun = self._begun, []
        for job in begun:
            if job.is_running:
                job.share = None
        if process:
            process.kill()
            with suppress(OSError), process:  # closes the pipes, and waits
                pass


def _need_of(jobs: list[Job[Any]]) -> int:
    """Jobs in one process share its libraries."""
    needs = sorted((job.need for job in jobs), reverse=True)
    return sum(needs[:1]) + sum(max(need - LIBRARY_BYTES, LEAST_BYTES) for need in needs[1:])


# So that what a page is waiting for need not take turns with experiments.
QUEUES: dict[Lane, Queue] = {"short": Queue(), "long": Queue()}
