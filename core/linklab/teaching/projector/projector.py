"""One teacher's projector: the screen that she has turned to. Its other end is assets/web/projector.js."""

import secrets
import time
from collections.abc import Callable, Mapping
from typing import Any

from linklab.teaching.assignment import Assignment
from linklab.teaching.marking import Mark
from linklab.teaching.projector import clusterings, counts, disputes, gains
from linklab.teaching.projector.audience import Audience, Rows, Screen
from linklab.teaching.projector.stage import Stage
from linklab.teaching.rooms.room import Room

QUESTIONS = {
    "join": "Join the class",
    "goal": "How many have met the goal?",
    "harm": "How many true sets made the clusters worse?",
    "informativeness": "Do informative sets gain more?",
    "coherence": "Do coherent sets gain more?",
    "contrast": "How does a helpful set differ from a harmful one?",
    "dispute": "Where does the class disagree?",
    "together": "What do all the answers give together?",
}
# A screen that is slow to make waits so many times as long, which leaves the core to the students.
REST = 3


class Projector:
    def __init__(self, assignment: Assignment, room: Room | None = None) -> None:
        self.assignment, self.room = assignment, room
        self.line = secrets.token_hex(4)
        """Messages name it, so that one which was meant for another class shows no names here."""
        self._stage = Stage(assignment)
        self._answered = 0
        self._screen = ""
        self._pair: Rows | None = None
        self._vote: Rows | None = None
        self._made: tuple[object, object, Audience, Screen] | None = None
        self._rests_until = 0.0

    @property
    def screens(self) -> list[str]:
        is_live = self.room and not self.room.is_ended
        return [name for name in QUESTIONS if is_live or name != "join"]

    def show(self, message: Mapping[str, Any], marks: Mapping[int, Mark] | None = None) -> Screen:
        """Follow the browser's last message, and give what it is to draw. Hand-ins come as `marks`."""
        if message.get("line") != self.line:
            message = {}
        if message and message["number"] > self._answered:
            self._answered = message["number"]
            self._follow(message)
        if self._screen not in self.screens:
            self._screen = self.screens[0]
        if room := self.room:
            audience, screen = self._recall(room.version, lambda: Audience.in_room(room))
        else:
            audience, screen = self._recall(marks, lambda: Audience(marks or {}))
        return {
            "line": self.line,
            "answered": self._answered,
            "screens": self.screens,
            "screen": self._screen,
            "question": QUESTIONS[self._screen],
            "students": len(audience.numbers),
            "answers": audience.n_answers,
            "isLive": audience.is_live,
            "isVoting": bool(audience.is_live and audience.vote),
            "names": audience.names if message.get("names") else None,
            **screen,
        }

    def _follow(self, message: Mapping[str, Any]) -> None:
        self._screen = message.get("screen", self._screen)
        self._pair = self._rows(message.get("pair")) or self._pair
        if "vote" in message and self.room and not self.room.is_ended:
            rows, vote = self._rows(message["vote"]), self.room.vote
            if rows != (vote.rows if vote else None):  # asking again would wipe the ballots
                self.room.put_to_vote(rows)

    def _rows(self, given: Any) -> Rows | None:
        match given:
            case [int(a), int(b)] if 0 <= a < b < len(self.assignment.dataset):
                return a, b
        return None

    def _recall(self, version: object, gather: Callable[[], Audience]) -> tuple[Audience, Screen]:
        asked = self._screen, self._answered, self.room and self.room.decided
        if self._made and self._made[0] == asked:
            is_resting = self.room and time.monotonic() < self._rests_until
            if is_resting or self._made[1] == version:
                return self._made[2:]
        began, audience = time.thread_time(), gather()
        screen = self._make(audience)
        self._made = asked, version, audience, screen
        self._rests_until = time.monotonic() + REST * (time.thread_time() - began)
        return audience, screen

    def _make(self, audience: Audience) -> Screen:
        match self._screen:
            case "join":
                return counts.joined(audience)
            case "goal":
                return counts.goal(audience, self.assignment.brief)
            case "harm":
                return counts.harm(audience)
            case "informativeness" | "coherence":
                return gains.against_gain(audience, self._screen)
            case "contrast":
                return clusterings.contrast(audience, self._stage)
            case "dispute":
                return self._dispute(audience)
        return clusterings.together(audience, self._stage)

    def _dispute(self, audience: Audience) -> Screen:
        """The pair on show stays while answers come in. Only a new vote takes its place."""
        if audience.vote != self._vote:
            self._vote, self._pair = audience.vote, audience.vote or self._pair
        screen = disputes.disputed(audience, self._stage, self._pair)
        if "pair" in screen:
            self._pair = self._rows(screen["pair"]["rows"])
        return screen
