"""What a teacher's browser keeps of her rooms: their secrets, and enough to bring each back.

Its record is a stored format.
"""

import json
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from linklab.errors import InputError, LimitError
from linklab.teaching.assignment import Assignment
from linklab.teaching.formats import assignment_recipe
from linklab.teaching.handin import HandIn, handin_code, read_handin
from linklab.teaching.rooms.registry import IDLE_SECONDS, ROOMS, Rooms
from linklab.teaching.rooms.room import MOST_STUDENTS, Room, Seat, Vote, digest
from linklab.workspace.storage.migrations import Record
from linklab.workspace.storage.records import checked_rows
from linklab.workspace.storage.stored import inflated, packed, refusing_damage

VERSION = 1
MOST_KEPT = 5
FORGOTTEN_KEPT = 50


class Register:
    def __init__(self, rooms: Rooms = ROOMS) -> None:
        self._rooms = rooms
        self.records: dict[str, Record] = {}
        """By secret. The newest is last."""
        self._forgotten: list[str] = []
        """Their IDs, so that another tab does not bring them back."""
        self._read_at: dict[str, tuple[str, int]] = {}
        self._codes: dict[int, tuple[HandIn, str]] = {}

    def open(self, assignment: Assignment) -> str:
        """A new room. Returns its secret."""
        if len(self.records) >= MOST_KEPT:
            raise LimitError(
                f"This browser keeps {MOST_KEPT} rooms. Under Room, forget a class that you have marked."
            )
        secret = secrets.token_hex(32)
        self._rooms.open(secret, assignment)
        self.records[secret] = {"assignment": assignment_recipe(assignment), "opened": time.time()}
        self._read_rooms()
        return secret

    def room(self, secret: str) -> Room | None:
        """None while it is not in the server's memory."""
        return self._rooms.find(digest(secret)) if secret in self.records else None

    def bring_back(self, secret: str, find: Callable[[Record], Assignment | None]) -> Room | None:
        """`find` makes the assignment from its recipe, if its table is at hand."""
        if room := self.room(secret):
            return room
        with refusing_damage("The room that this browser kept"):
            record = self.records[secret]
            if (assignment := find(record["assignment"])) is None:
                return None
            room = self._rooms.open(secret, assignment)
            _take_in(room, record)
            if time.time() - record["active"] > IDLE_SECONDS:
                room.end()
        return room

    @property
    def running(self) -> list[str]:
        """The secrets of those that students may be waiting for."""
        since = time.time() - IDLE_SECONDS
        return [
            s for s, each in self.records.items() if not each["ended"] and each["active"] > since
        ]

    def forget(self, secret: str) -> None:
        self.records.pop(secret, None)
        self._forgotten = [*self._forgotten, digest(secret)][-FORGOTTEN_KEPT:]
        self._rooms.drop(digest(secret))

    def packed(self) -> str:
        """Empty if she has never opened a room."""
        if not (self.records or self._forgotten):
            return ""
        self._read_rooms()
        rooms = {"rooms": self.records, "forgotten": sorted(self._forgotten)}
        return packed({"format": "rooms", "version": VERSION, **rooms})

    def take_in(self, text: str) -> None:
        """Add what an earlier visit or another tab wrote, if it can be read. The later word counts."""
        with suppress(InputError), refusing_damage(""):
            found = json.loads(inflated(text))
            self._forgotten = list(dict.fromkeys([*self._forgotten, *map(str, found["forgotten"])]))
            records = dict(self.records)
            for secret, record in found["rooms"].items():
                if room := self._rooms.find(digest(secret)):
                    _take_in(room, record)
                if secret not in records or float(record["active"]) > records[secret]["active"]:
                    records[secret] = record | {
                        "active": float(record["active"]),
                        "ended": bool(record["ended"]),
                    }
            kept = [each for each in records.items() if digest(each[0]) not in self._forgotten]
            kept.sort(key=lambda each: float(each[1]["opened"]))
            self.records = dict(kept[-2 * MOST_KEPT :])  # two tabs may each have opened some
            self._read_at.clear()

    def _read_rooms(self) -> None:
        for secret in self.records:
            room = self.room(secret)
            if room and self._read_at.get(secret) != (room.signal, room.version):
                with room.lock:
                    self._read_at[secret] = room.signal, room.version
                    self.records[secret] |= self._record_of(room)

    def _record_of(self, room: Room) -> Record:
        known, self._codes = self._codes, {}

        def code(handin: HandIn) -> str:
            """In a large class, packing them all at each change would take most of the time."""
            entry = known.get(id(handin)) or (handin, handin_code(room.assignment, handin))
            self._codes[id(handin)] = entry
            return entry[1]

        return {
            "active": room.active,
            "decided": room.decided,
            "frozen": room.is_frozen,
            "ended": room.is_ended,
            "vote": room.vote and [room.vote.rows, room.vote.began, room.vote.ballots],
            "seats": {
                key: [seat.number, code(seat.handin), seat.changed, seat.is_removed]
                for key, seat in room.seats.items()
            },
        }


def _take_in(room: Room, record: Record) -> None:
    """A stale tab may have brought it back, so what is later in the record takes the room's place."""
    with room.lock:
        is_later = float(record["decided"]) > room.decided
        for key, (number, code, changed, is_removed) in record["seats"].items():
            seat = room.seats.get(key)
            if seat is None and len(room.seats) < MOST_STUDENTS:
                taken = {each.number for each in room.seats.values()}
                number = max(taken) + 1 if number in taken else int(number)
                seat = Seat(
                    number, read_handin(code, room.assignment), float(changed), bool(is_removed)
                )
            elif seat and (changed > seat.changed or (is_later and record["frozen"])):
                seat = Seat(
                    seat.number, read_handin(code, room.assignment), float(changed), seat.is_removed
                )
            if seat and is_later:
                seat = replace(seat, is_removed=bool(is_removed))
            if seat and seat != room.seats.get(key):
                room.put(key, seat)
        if is_later:
            room.is_frozen, room.is_ended = bool(record["frozen"]), bool(record["ended"])
            room.decided, room.vote = float(record["decided"]), None
            room.version += 1
            if record["vote"]:
                rows, began, ballots = record["vote"]
                a, b = checked_rows(rows, len(room.assignment.dataset))
                fair = {key: kind for key, kind in ballots.items() if kind in ("must", "cannot")}
                room.vote = Vote((a, b), float(began), fair)
