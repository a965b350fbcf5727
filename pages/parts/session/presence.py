"""Who is still here. Streamlit says nothing when a visitor leaves, and frees her session only by chance."""

import gc
import logging
import sys
import threading
import time
import weakref
from typing import Protocol

import streamlit as st
from starlette.formparsers import MultiPartParser

from pages.parts import streamlit_internals

from linklab.runtime import memory
from linklab.runtime.budget import BUDGET
from linklab.runtime.sockets import send_without_delay
from linklab.teaching.rooms.registry import ROOMS

ROUND_SECONDS = 2.0
# Her results go first. Her runs outlast a slow refresh, or a short loss of the connection.
RESULTS_SECONDS = 5.0
RUNS_SECONDS = 60.0
# A session whose time has run out can no longer be closed, yet is held until the next one ends.
BEFORE_EXPIRY_SECONDS = 10.0


class Guest(Protocol):
    session: str
    is_replaced: bool
    store_unable: bool

    def drop_results(self) -> None: ...

    def drop_jobs(self) -> None: ...

    def upload_bytes(self) -> int: ...


class _Seat:
    """To the budget, it holds the uploads of a guest who has gone."""

    def __init__(self, guest: Guest, connection: str) -> None:
        self.connection, self.last_used = connection, time.monotonic()
        self.steps_done = 0
        self._guest = weakref.ref(guest)

    def spare_bytes(self) -> int:
        guest = self._guest()
        # Her answers must be safe in her browser.
        if guest is None or guest.store_unable or not self.steps_done:
            return 0
        return guest.upload_bytes()

    def clear(self) -> None:
        self.close()
        gc.collect()

    def close(self) -> None:
        """Nothing less frees her tables: Streamlit keeps every callback that a page ever gave it.

        If her tab comes back, it goes on as after a refresh.
        """
        streamlit_internals.close_if_disconnected(self.connection)


_seats: weakref.WeakKeyDictionary[Guest, _Seat] = weakref.WeakKeyDictionary()
_lock = threading.Lock()


def arrive(guest: Guest) -> None:
    """The first to come starts the budget, and tunes the process."""
    if not (connection := streamlit_internals.session_id()):
        return
    with _lock:
        if BUDGET.total is None:
            BUDGET.total = memory.allowed_bytes()
            memory.keep_allocators_lean()
            send_without_delay()
            keep_uploads_in_memory()
            threading.Thread(target=_watch, name="linklab-presence", daemon=True).start()
        _seats[guest] = seat = _Seat(guest, connection)
    BUDGET.watch(seat)


def keep_uploads_in_memory() -> None:
    """Starlette would pass any file of over 1 MB through the disk. Streamlit limits the size itself."""
    MultiPartParser.spool_max_size = sys.maxsize


def find(session: object) -> Guest | None:
    with _lock:
        return next((guest for guest in _seats if guest.session == session), None)


def _watch() -> None:
    while True:
        time.sleep(ROUND_SECONDS)
        try:
            if _clear_up():
                gc.collect()
                memory.hand_back()
            ROOMS.tidy()
            BUDGET.tidy()
        except Exception:
            logging.getLogger("linklab").exception("Clearing up after visitors failed")


def _clear_up() -> bool:
    """Returns whether anything was let go."""
    with _lock:
        seats = list(_seats.items())
    # Until then Streamlit lets a browser that lost its connection take up its session again.
    last_chance = st.get_option("server.disconnectedSessionTTL") - BEFORE_EXPIRY_SECONDS
    now, has_freed = time.monotonic(), False
    for guest, seat in seats:
        if streamlit_internals.is_connected(seat.connection):
            seat.last_used, seat.steps_done, guest.is_replaced = now, 0, False
            continue
        steps = [
            (RESULTS_SECONDS, guest.drop_results),
            (RUNS_SECONDS, guest.drop_jobs),
            (last_chance, seat.close),
        ]
        for seconds, step in steps[seat.steps_done :]:
            if now - seat.last_used < min(seconds, last_chance) and not guest.is_replaced:
                break
            step()
            seat.steps_done, has_freed = seat.steps_done + 1, True
    return has_freed
