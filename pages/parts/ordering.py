"""A tab's requests take effect in the order that she made them.

Streamlit stops the run under way for each new request. The change or press that began that run is then lost
if the server had not come to it yet, since a link sends no field's value, and a press is sent only once.
"""

import asyncio
import time
from collections import deque
from typing import NamedTuple
from weakref import WeakValueDictionary

from pages.parts import streamlit_internals
from pages.parts.streamlit_internals import Request

LOOK_SECONDS = 0.01
# A button without a callback, and a click on the board, act only when the script comes to them.
# Her next request waits no longer than this for that run.
PRESS_SECONDS = 3.0


class _Waiting(NamedTuple):
    request: Request
    changed: frozenset[str]
    """The IDs of the widgets that differ from what this tab last sent."""

    @property
    def is_hers(self) -> bool:
        """Otherwise one of our scripts has sent a message."""
        return self.changed.isdisjoint(self.request.messages)


class Line:
    """Of one tab. Only `begin` and `is_echo` are called from outside the server's loop."""

    def __init__(self) -> None:
        self._waiting: deque[_Waiting] = deque()
        self._sent: dict[str, int] = {}
        self._changed: frozenset[str] | None = None
        """If the run has another cause than a field: those that she changed all the same."""
        self._is_in_callbacks = False
        self._pressed_at: float | None = None

    def take(self, request: Request) -> None:
        changed = {name for name, value in request.values.items() if self._sent.get(name) != value}
        self._sent |= request.values
        self._waiting.append(_Waiting(request, frozenset(changed)))
        if len(self._waiting) == 1:
            self._go_on()

    def begin(self) -> None:
        if self._is_in_callbacks and self._pressed_at:
            self._pressed_at = time.monotonic()
        self._is_in_callbacks = False

    def is_echo(self, key: str) -> bool:
        changed = self._changed
        return changed is not None and not any(name.endswith(f"-{key}") for name in changed)

    def _go_on(self) -> None:
        while self._waiting:
            if self._must_wait(self._waiting[0].request):
                asyncio.get_running_loop().call_later(LOOK_SECONDS, self._go_on)
                return
            self._pass_on(self._waiting.popleft())

    def _must_wait(self, request: Request) -> bool:
        if not request.is_running():
            self._is_in_callbacks, self._pressed_at = False, None
        if self._is_in_callbacks:
            return True
        if request.is_for_fragment or self._pressed_at is None:  # the first stops no run
            return False
        is_awaited = any(
            each.is_hers and not each.request.is_for_fragment for each in self._waiting
        )
        return not is_awaited or time.monotonic() < self._pressed_at + PRESS_SECONDS

    def _pass_on(self, waiting: _Waiting) -> None:
        request = waiting.request
        if not request.is_for_fragment:
            self._is_in_callbacks, self._pressed_at = True, None
            self._changed = waiting.changed if request.has_press else None
            if not waiting.is_hers:
                self._changed = frozenset()
        if request.has_press or (request.is_for_fragment and waiting.changed):
            self._pressed_at = time.monotonic()
        request.run()


_lines: WeakValueDictionary[str, Line] = WeakValueDictionary()


def keep_order() -> None:
    """Call it once, before the server starts."""
    streamlit_internals.intercept_requests(lambda session: _lines.setdefault(session, Line()).take)


def begin_run() -> None:
    """Call it first in the script. The callbacks have run by then, so the next request may come."""
    if line := _lines.get(streamlit_internals.session_id() or ""):
        line.begin()


def is_echo(key: str) -> bool:
    """For a field's callback: whether its value only came along with a request that had another cause.

    That is an old value, which a slow browser sent before it had drawn the new one.
    """
    line = _lines.get(streamlit_internals.session_id() or "")
    return bool(line and line.is_echo(key))
