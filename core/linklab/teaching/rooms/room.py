"""One room: who is in it, what they have answered, and what the teacher has decided.

A student's page only ever gets her own `Standing`. Times are the server's, in seconds since 1970.
"""

import hashlib
import secrets
import threading
import time
from collections import deque
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple
from unicodedata import normalize

from linklab.caching import cached_property
from linklab.errors import InputError, LimitError
from linklab.guidance.pairset import Kind
from linklab.teaching.assignment import KEY_PREFIX, Assignment
from linklab.teaching.handin import HandIn, tidy_name
from linklab.teaching.marking import Mark, Marker
from linklab.workspace.analysis import Analysis

MOST_STUDENTS = 300
MOST_JOINS_A_MINUTE = 200
IDLE_STUDENT_SECONDS = 60
ROOM_PREFIX = KEY_PREFIX + "room-"
# Without 0, O, 1, I and L, which are misread from the back of a room.
CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
CODE_LENGTH = 6

Status = Literal["joined", "working", "idle", "done"]


def digest(secret: str) -> str:
    """A room goes by that of its teacher's secret, and a seat by that of its student's."""
    return hashlib.sha256(secret.encode()).hexdigest()


@dataclass(frozen=True)
class Seat:
    number: int
    handin: HandIn
    changed: float
    is_removed: bool = False
    mark: Mark | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Vote:
    rows: tuple[int, int]
    began: float
    """It names the vote, so that a late ballot cannot count in the next."""
    ballots: dict[str, Kind] = field(default_factory=dict)
    """By seat."""


class Standing(NamedTuple):
    number: int
    is_removed: bool
    is_frozen: bool
    is_ended: bool
    vote: tuple[tuple[int, int], float] | None
    """Its rows, and when it began."""


class Room:
    def __init__(self, id: str, assignment: Assignment) -> None:
        self.id, self.assignment = id, assignment
        self.marker = Marker(assignment.dataset, assignment.marking_truth(), assignment.brief)
        self.seats: dict[str, Seat] = {}
        self.is_frozen = self.is_ended = False
        self.vote: Vote | None = None
        self.decided = 0.0
        """When the teacher last changed anything."""
        self.active = time.time()
        self.version = 0
        """It counts every change."""
        self.lock = threading.RLock()
        self._life = secrets.token_hex(4)
        self._joins: deque[float] = deque(maxlen=MOST_JOINS_A_MINUTE)

    @property
    def signal(self) -> str:
        """It changes when students' pages must: after a decision, and when the room is brought back."""
        return f"{self._life}-{self.decided}"

    @cached_property
    def code(self) -> str | None:
        """A room on her own table has none, since a guess would give the table away."""
        if self.assignment.built_in is None:
            return None
        numbers = bytes.fromhex(digest(self.id))[:CODE_LENGTH]
        return "".join(CODE_LETTERS[each % len(CODE_LETTERS)] for each in numbers)

    @property
    def spaced_code(self) -> str | None:
        """As it is shown."""
        return self.code and f"{self.code[:3]} {self.code[3:]}"

    @cached_property
    def for_students(self) -> Assignment:
        return in_room(self.assignment, self.id)

    def join(self, token: str, name: str, number: int | None = None) -> int:
        """Gives her number. One that she had before the room was brought back stays, if it is free."""
        with self.lock:
            if seat := self.seats.get(digest(token)):
                return seat.number
            name, now = tidy_name(name), time.time()
            self._check_room_for(name, now, is_back=number is not None)
            taken = {seat.number for seat in self.seats.values()}
            if number not in set(range(1, MOST_STUDENTS + 1)) - taken:
                number = min(set(range(1, MOST_STUDENTS + 1)) - taken)
            assert number is not None
            self._joins.append(now)
            self.put(digest(token), Seat(number, HandIn(name, self.assignment.start), now))
            self.active = now
            return number

    def answer(self, token: str, handin: HandIn, analysis: Analysis | None = None) -> None:
        """Her work as it is now, with the server's own fit of it if there is one. A freeze ignores it."""
        seat = self.seats[digest(token)]
        handin = replace(handin, name=seat.handin.name)
        if self.is_frozen or self.is_ended or seat.is_removed or handin == seat.handin:
            return
        mark = self.marker.mark_fitted(handin, analysis) if analysis else None
        with self.lock:
            if not (self.is_frozen or self.is_ended):
                seat, self.active = self.seats[digest(token)], time.time()
                self.put(
                    digest(token), replace(seat, handin=handin, changed=self.active, mark=mark)
                )

    def cast(self, token: str, began: float, kind: Kind) -> None:
        with self.lock:
            vote, seat = self.vote, digest(token)
            if (
                vote
                and vote.began == began
                and not self.is_ended
                and vote.ballots.get(seat) != kind
            ):
                self.vote = replace(vote, ballots=vote.ballots | {seat: kind})
                self.active, self.version = time.time(), self.version + 1

    def standing(self, token: str) -> Standing:
        seat, vote = self.seats[digest(token)], None if self.is_ended else self.vote
        asked = (vote.rows, vote.began) if vote else None
        return Standing(seat.number, seat.is_removed, self.is_frozen, self.is_ended, asked)

    def freeze(self, on: bool) -> None:
        with self.lock:
            self.is_frozen = on
            self._decide()

    def remove(self, number: int, on: bool = True) -> None:
        """Her number is not given again, and her answers stay in case that was a slip."""
        with self.lock:
            for key, seat in list(self.seats.items()):
                if seat.number == number:
                    self.put(key, replace(seat, is_removed=on))
            self._decide()

    def put_to_vote(self, rows: tuple[int, int] | None) -> None:
        """None closes the vote."""
        if rows and rows[0] == rows[1]:
            raise InputError("A pair needs two different rows.")
        with self.lock:
            self._decide()
            self.vote = rows and Vote((min(rows), max(rows)), self.decided)

    def end(self) -> None:
        with self.lock:
            self.is_ended = True
            self._decide()

    def put(self, key: str, seat: Seat) -> None:
        """A new dictionary, since other threads may be reading the old one."""
        self.seats, self.version = self.seats | {key: seat}, self.version + 1

    @property
    def present(self) -> list[Seat]:
        """By number."""
        return sorted((s for s in self.seats.values() if not s.is_removed), key=lambda s: s.number)

    def tally(self) -> dict[Kind, list[int]]:
        """For each answer to the vote, the numbers of those who gave it."""
        found: dict[Kind, list[int]] = {"must": [], "cannot": []}
        for key, kind in self.vote.ballots.items() if self.vote else ():
            if (seat := self.seats.get(key)) and not seat.is_removed:
                found[kind].append(seat.number)
        return {kind: sorted(numbers) for kind, numbers in found.items()}

    def marked_seats(self) -> list[Seat]:
        """Those present. One that came without a fit gets its mark here, unless it cannot be marked."""
        for key, seat in self.seats.items():
            if seat.mark or seat.is_removed:
                continue
            try:
                mark = self.marker.mark_fitted(seat.handin, self.marker.analyse(seat.handin.state))
            except InputError:
                continue
            with self.lock:
                if self.seats[key] is seat:
                    self.seats = self.seats | {key: replace(seat, mark=mark)}
        return self.present

    def status(self, seat: Seat) -> Status:
        n_answers = seat.handin.state.guidance.n_answers
        if n_answers and seat.mark and seat.mark.goal_met:
            return "done"
        if time.time() - seat.changed > IDLE_STUDENT_SECONDS:
            return "idle"
        return "working" if n_answers else "joined"

    def _decide(self) -> None:
        self.active = self.decided = max(time.time(), self.decided + 0.001)
        self.version += 1

    def _check_room_for(self, name: str, now: float, *, is_back: bool) -> None:
        if self.is_ended:
            raise InputError("This class has ended. Ask your teacher for another room.")
        if len(self.seats) >= MOST_STUDENTS:
            raise LimitError(
                f"This room is full: it takes {MOST_STUDENTS} students. Ask your teacher to open another."
            )
        if len(self._joins) == MOST_JOINS_A_MINUTE and now - self._joins[0] < 60:
            raise LimitError(
                f"A room takes {MOST_JOINS_A_MINUTE} students a minute. Try again in a moment."
            )
        if not is_back and _folded(name) in (_folded(seat.handin.name) for seat in self.present):
            raise InputError(f"Someone has joined as “{name}”. Add a letter of your last name.")


def in_room(assignment: Assignment, room_id: str) -> Assignment:
    """As its students have it: apart from their other work on it, and without labels that are secret."""
    dataset = assignment.dataset
    shared_as = dataset.shared_as or f"{room_id} {dataset.table.fingerprint}"
    is_secret = assignment.built_in is None and "labels" in assignment.brief.hidden
    return replace(
        assignment,
        dataset=replace(dataset, own_key=ROOM_PREFIX + room_id, shared_as=shared_as),
        truth=None if is_secret else assignment.truth,
    )


def _folded(name: str) -> str:
    return normalize("NFKC", name).casefold()
