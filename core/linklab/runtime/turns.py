"""Visitors compute in turn. A hundred threads at once would all end late, and fill the memory."""

import os
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

# They share one interpreter, so more would not end sooner.
AT_ONCE = min(os.cpu_count() or 1, 2) + 1
TURN_SECONDS = 0.5
# So many more may outlast their turns, unless for this many turns. Each that is let in slows the rest,
# so without a limit all would outlast theirs.
OUTLASTING = 1
LONG_TURNS = 8
# Short turns end sooner one after another than side by side, where they wait for the interpreter's lock.
ALONE_SECONDS = 0.04
# The server is crowded if so many visitors' turns have filled such a share of the last seconds.
CROWD = 8
CROWDED_SHARE = 0.12
RECENT_SECONDS = 5.0


class Turns:
    """First come, first served. Work that outlasts its turn goes on, beside the next in line."""

    def __init__(self, at_once: int = AT_ONCE, seconds: float = TURN_SECONDS) -> None:
        self._at_once, self._seconds = at_once, seconds
        self._alone = min(ALONE_SECONDS, seconds)
        self._line: deque[threading.Event] = deque()
        self._ends: dict[threading.Event, float] = {}
        self._lock, self._own = threading.Lock(), threading.local()
        self._recent: deque[tuple[float, float, str]] = deque(maxlen=200)
        """When each ended, how long it took, and whose it was."""

    @property
    def has_line(self) -> bool:
        return bool(self._line)

    def wait_for_a_lull(self) -> None:
        """For work that can wait: until no turn is under way, or that one has outlasted its time."""
        deadline = time.monotonic() + self._seconds
        while time.monotonic() < min(deadline, self._last_end()):
            time.sleep(0.005)

    @property
    def is_crowded(self) -> bool:
        """Then work that can be left out would slow a whole class, even while nobody is in line."""
        since = time.monotonic() - RECENT_SECONDS
        with self._lock:
            recent = [each for each in self._recent if each[0] > since]
        is_full = sum(taken for _, taken, _ in recent) > CROWDED_SHARE * RECENT_SECONDS
        return is_full and len({who for *_, who in recent}) >= CROWD

    @contextmanager
    def take(self, who: str = "") -> Iterator[None]:
        if getattr(self._own, "has_turn", False):
            yield
            return
        turn, began = threading.Event(), time.monotonic()
        with self._lock:
            self._line.append(turn)
            patience = self._look_at_line(turn)
        try:
            while not turn.wait(patience):
                with self._lock:
                    patience = self._look_at_line(turn)
            self._own.has_turn = True
            yield
        finally:
            self._own.has_turn = False
            with self._lock:
                self._ends.pop(turn, None)
                self._recent.append((now := time.monotonic(), now - began, who))
                self._call_next()

    def _last_end(self) -> float:
        with self._lock:
            return max(self._ends.values(), default=0)

    def _look_at_line(self, turn: threading.Event) -> float:
        """Under the lock. Gives the seconds until the next look, which are few for whoever is next."""
        self._call_next()
        return self._alone if self._line and self._line[0] is turn else self._seconds / 4

    def _call_next(self) -> None:
        now = time.monotonic()
        begun = [end for end in self._ends.values() if end + LONG_TURNS * self._seconds > now]
        ends = [end for end in begun if end > now]
        has_room = len(ends) < self._at_once and len(begun) < self._at_once + OUTLASTING
        newest = max(ends, default=0) - self._seconds
        if self._line and has_room and now > newest + self._alone:
            turn = self._line.popleft()
            self._ends[turn] = now + self._seconds
            turn.set()


TURNS = Turns()
