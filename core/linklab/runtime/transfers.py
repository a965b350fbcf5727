"""Downloads that jobs share. A job may be stopped at any report of progress, so it must hold no lock.

The download has a thread of its own. Jobs only watch it, and it ends when the last of them has gone.
"""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from linklab.runtime.progress import Progress

Value = TypeVar("Value")

WATCH_SECONDS = 0.1
# Time for a download that was given up to remove its unfinished file.
TIDYING_SECONDS = 1.0


class _AbandonedError(Exception):
    pass


class _Transfer:
    def __init__(self, download: Callable[[Progress], Any]) -> None:
        self.share, self.n_watching = 0.0, 0
        self.outcome: Future[Any] = Future()
        self.thread = threading.Thread(target=self._run, args=(download,), daemon=True)

    def _run(self, download: Callable[[Progress], Any]) -> None:
        try:
            self.outcome.set_result(download(self._advance))
        except Exception as error:
            self.outcome.set_exception(error)

    def _advance(self, share: float) -> None:
        if not self.n_watching:
            raise _AbandonedError
        self.share = share


_going_on: dict[Hashable, _Transfer] = {}
_lock = threading.Lock()


def shared(key: Hashable, download: Callable[[Progress], Value], progress: Progress) -> Value:
    """What `download` returns. If one of this key is going on, it is joined."""
    with _lock:
        transfer = _going_on.get(key)
        if transfer is None or transfer.outcome.done():
            transfer = _going_on[key] = _Transfer(download)
        transfer.n_watching += 1
        if transfer.n_watching == 1:
            transfer.thread.start()
    try:
        while not wait([transfer.outcome], WATCH_SECONDS).done:
            progress(transfer.share)
        result: Value = transfer.outcome.result()
        progress(1)
        return result
    finally:
        with _lock:
            transfer.n_watching -= 1
            if not transfer.n_watching and _going_on.get(key) is transfer:
                del _going_on[key]
        if not transfer.n_watching:
            transfer.thread.join(TIDYING_SECONDS)
