"""The rooms of this server, and the ways to find one."""

import re
import threading
import time
import weakref
from collections import deque

from linklab.errors import InputError, LimitError
from linklab.runtime.budget import BUDGET
from linklab.teaching.assignment import Assignment
from linklab.teaching.rooms.room import Room, digest

MOST_ROOMS = 50
# A room in which nothing has happened for so long ends.
IDLE_SECONDS = 3 * 3600
# After so long, a server that lacks memory or places may drop it. The teacher's browser brings it back.
QUIET_SECONDS = 15 * 60
# Wrong short codes in a minute: for one visitor, and for the whole server.
MOST_GUESSES = 10
MOST_GUESSES_OF_ALL = 600
SEAT_BYTES = 100_000


class Guesses:
    def __init__(self, most: int = MOST_GUESSES) -> None:
        self._times: deque[float] = deque(maxlen=most)

    def check(self) -> None:
        if len(self._times) == self._times.maxlen and time.time() - self._times[0] < 60:
            raise LimitError("Too many codes were wrong. Wait a minute, or scan the QR code.")

    def note(self) -> None:
        self._times.append(time.time())


class _Holder:
    """What the budget knows of a room."""

    def __init__(self, rooms: "Rooms", room: Room) -> None:
        self.room, self._rooms, self.last_used = room, weakref.ref(rooms), time.monotonic()

    @property
    def is_spare(self) -> bool:
        return time.time() - self.room.active > QUIET_SECONDS

    def spare_bytes(self) -> int:
        room = self.room
        held = 2 * room.assignment.dataset.X.nbytes + SEAT_BYTES * len(room.seats)
        return held if self.is_spare else 0

    def clear(self) -> None:
        if rooms := self._rooms():
            rooms.drop(self.room.id)


class Rooms:
    def __init__(self) -> None:
        self._held: dict[str, _Holder] = {}
        self._lock = threading.RLock()
        self._guesses = Guesses(MOST_GUESSES_OF_ALL)

    def open(self, secret: str, assignment: Assignment) -> Room:
        """The room of this secret, which is new unless it is live."""
        need = 2 * assignment.dataset.X.nbytes
        with BUDGET.reserve(need, "This room", "Use a smaller table."), self._lock:
            if room := self.find(digest(secret)):
                return room
            if len(self._held) >= MOST_ROOMS:
                self._make_a_place()
            holder = _Holder(self, room := Room(digest(secret), assignment))
            self._held[room.id] = holder
        BUDGET.watch(holder)
        return room

    def find(self, id: str) -> Room | None:
        """A student's way in. Only `Register`, which has the secret, is to read or control what it gives."""
        holder = self._held.get(id)
        if holder and time.time() - holder.room.active > IDLE_SECONDS:
            self.drop(id)
            return None
        return holder.room if holder else None

    def by_code(self, typed: str, own: Guesses) -> Room:
        for guesses in own, self._guesses:
            guesses.check()
        code = re.sub(r"[\s-]", "", typed).upper()
        for room in map(self.find, list(self._held)):
            if room and room.code == code and not room.is_ended:
                return room
        for guesses in own, self._guesses:
            guesses.note()
        raise InputError("No open room has that code. Check it, or scan the QR code.")

    def drop(self, id: str) -> None:
        with self._lock:
            self._held.pop(id, None)

    def tidy(self) -> None:
        for id in list(self._held):
            self.find(id)

    def _make_a_place(self) -> None:
        spare = [each.room for each in self._held.values() if each.is_spare or each.room.is_ended]
        if not spare:
            raise LimitError(
                f"This server has {MOST_ROOMS} rooms in use, which is the most. "
                "Try again when a class has ended, or hand out the assignment's link."
            )
        self.drop(min(spare, key=lambda room: (not room.is_ended, room.active)).id)


ROOMS = Rooms()
