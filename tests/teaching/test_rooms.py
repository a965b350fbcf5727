"""Rooms without a browser. A restart is a new `Rooms`, with only what the browsers hold."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import linklab
from linklab.errors import InputError, LimitError
from linklab.guidance.answers import Pair
from linklab.teaching.assignment import Assignment, Brief
from linklab.teaching.formats import assignment_file, assignment_from_recipe, open_assignment
from linklab.teaching.handin import HandIn
from linklab.teaching.marking import Marker
from linklab.teaching.notebook import Notebook, Ticket
from linklab.teaching.ready import ready_assignment
from linklab.teaching.rooms import registry
from linklab.teaching.rooms import room as one_room
from linklab.teaching.rooms.register import MOST_KEPT, Register
from linklab.teaching.rooms.registry import Guesses, Rooms
from linklab.workspace.commands.answering import Say
from linklab.workspace.storage.stored import inflated

SAMPLES = Path(__file__).parents[1] / "samples"
CORNERS = ready_assignment("corners")
SOLUTION = [Pair(0, 3, "must"), Pair(2, 5, "must"), Pair(0, 5, "cannot")]


def opened(assignment=CORNERS):
    rooms = Rooms()
    register = Register(rooms)
    secret = register.open(assignment)
    return rooms, register, secret, register.room(secret)


def answer(room, token, pairs, *, fitted=True):
    work = room.for_students.workspace()
    work.apply(Say(pairs))
    room.answer(token, HandIn("", work.state), work.analyse() if fitted else None)


def restarted(text, secret, made=(), tables=()):
    register = Register(Rooms())
    register.take_in(text)

    def find(recipe):
        return assignment_from_recipe(recipe, linklab.load_dataset, made, tables)

    return register, register.bring_back(secret, find)


def roster(room):
    return [(s.number, s.handin.name, list(s.handin.state.guidance.pairs)) for s in room.present]


@pytest.fixture
def clock(monkeypatch):
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return now


def test_live_marks_are_those_of_marking_the_same_answers():
    room = opened()[3]
    for token, pairs, fitted in (
        ("a", SOLUTION, True),
        ("b", [Pair(0, 5, "must")], True),
        ("c", SOLUTION, False),
    ):
        room.join(token, token.upper())
        answer(room, token, pairs, fitted=fitted)
    marker = Marker(CORNERS.dataset, CORNERS.truth, CORNERS.brief)
    for seat in room.marked_seats():
        again = marker.mark(seat.handin)
        for name in "ari", "gain", "goal_met", "informativeness", "wrong":
            assert getattr(seat.mark, name) == getattr(again, name)
    assert [room.status(seat) for seat in room.present] == ["done", "working", "done"]


def test_a_student_is_idle_after_a_minute_and_numbers_never_change(clock):
    room = opened()[3]
    assert [room.join(token, token) for token in "abca"] == [1, 2, 3, 1]
    room.remove(2)
    clock[0] += 61
    assert room.join("d", "d") == 4
    assert [(seat.number, room.status(seat)) for seat in room.present] == [
        (1, "idle"),
        (3, "idle"),
        (4, "joined"),
    ]
    with pytest.raises(InputError, match="Someone has joined as “A”"):
        room.join("e", " A ")


def test_a_freeze_a_removal_and_the_end_each_keep_the_answers_as_they_were():
    room = opened()[3]
    room.join("a", "Ann")
    for count, (stop, go_on) in enumerate(
        [
            (lambda: room.freeze(True), lambda: room.freeze(False)),
            (lambda: room.remove(1), lambda: room.remove(1, on=False)),
        ]
    ):
        signal = room.signal
        stop()
        assert room.signal != signal
        answer(room, "a", SOLUTION[: count + 1])
        go_on()
        assert roster(room) == [(1, "Ann", SOLUTION[:count])]
        answer(room, "a", SOLUTION[: count + 1])
    room.end()
    answer(room, "a", SOLUTION)
    assert roster(room) == [(1, "Ann", SOLUTION[:2])]
    with pytest.raises(InputError, match="ended"):
        room.join("b", "Bo")


def test_a_vote_counts_each_present_student_once_and_no_late_ballot():
    room = opened()[3]
    for token in "abc":
        room.join(token, token)
    room.put_to_vote((7, 2))
    rows, began = room.standing("a").vote
    for token, kind in ("a", "must"), ("a", "cannot"), ("b", "must"), ("c", "must"):
        room.cast(token, began, kind)
    room.remove(3)
    assert (rows, room.tally()) == ((2, 7), {"must": [2], "cannot": [1]})
    room.put_to_vote((1, 2))
    room.cast("a", began, "must")
    assert room.tally() == {"must": [], "cannot": []}


def a_class():
    _, register, secret, room = opened()
    for token, name in ("a", "Ann"), ("b", "<b>Bo</b>"), ("c", "Cy"):
        room.join(token, name)
    answer(room, "a", SOLUTION)
    answer(room, "b", SOLUTION[:1])
    return register, secret, room


def decide(room):
    room.remove(3)
    room.put_to_vote((1, 2))
    room.cast("a", room.vote.began, "must")
    room.freeze(True)


def check_decided(room):
    assert roster(room) == [(1, "Ann", SOLUTION), (2, "<b>Bo</b>", SOLUTION[:1])]
    assert room.standing("c")[:3] == (3, True, True)
    assert room.tally() == {"must": [1], "cannot": []}


def test_the_teachers_browser_brings_back_the_room_with_its_decisions():
    register, secret, room = a_class()
    decide(room)
    again = restarted(register.packed(), secret)[1]
    assert (again.id, again.code) == (room.id, room.code)
    assert again.signal != room.signal
    answer(again, "b", SOLUTION)
    check_decided(again)


def test_the_stored_sample_opens():
    register = Register(Rooms())
    register.take_in(text := (SAMPLES / "rooms-1.txt").read_text().strip())
    check_decided(restarted(text, *register.records)[1])


def test_a_stale_tab_cannot_undo_a_freeze_or_a_removal():
    register, secret, room = a_class()
    stale = register.packed()
    decide(room)
    later, again = restarted(stale, secret)
    answer(again, "b", SOLUTION)
    later.take_in(register.packed())
    check_decided(again)
    later.take_in(stale)
    check_decided(again)


def test_a_student_whom_the_teachers_browser_had_not_seen_keeps_her_number():
    _, register, secret, room = opened()
    before = register.packed()
    tickets = [Ticket(token, token, room.join(token, token), "corners") for token in "ab"]
    notebook, again = Notebook(), restarted(before, secret)[1]
    for ticket in reversed(tickets):
        own = Notebook()
        own.note_ticket(room.id, ticket)
        notebook.take_in(own.packed())
        assert notebook.tickets[room.id] == ticket
        assert again.join(*notebook.tickets[room.id][:3]) == ticket.number


def test_another_secret_opens_another_room_and_a_forgotten_one_stays_gone():
    rooms, register, secret, room = opened()
    room.join("a", "Ann")
    text, other = register.packed(), Register(rooms)
    assert other.room(secret) is None
    assert not rooms.open(room.id, CORNERS).seats
    register.forget(secret)
    register.take_in(text)
    assert (register.records, rooms.find(room.id)) == ({}, None)
    assert b"seats" not in inflated(register.packed())


def own_table(labels=None):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(40, 3)).round(2), columns=["a", "b", "c"])
    return linklab.Work(frame.assign(kind=labels or ["secret-x", "secret-y"] * 20), k=2).workspace


def test_her_own_table_has_no_code_and_no_labels_and_must_be_given_again():
    work = own_table()
    assignment = Assignment.of(work, Brief("Own", "Sort.", "kind", 0.9, 5))
    rooms, register, secret, room = opened(assignment)
    assert room.code is None
    with pytest.raises(InputError, match="No open room"):
        rooms.by_code("", Guesses())
    assert room.for_students.truth is None
    assert "kind" not in room.for_students.dataset.table.columns
    room.join("a", "Ann")
    answer(room, "a", [Pair(0, 2, "must")])

    text = register.packed()
    assert b"secret-x" not in inflated(text)
    relabelled = own_table(["secret-x"] * 20 + ["secret-y"] * 20).dataset
    assert restarted(text, secret, tables=[relabelled])[1] is None
    students_file = open_assignment(assignment_file(assignment, for_marking=False))
    assert restarted(text, secret, made=[students_file])[1] is None
    copy = open_assignment(assignment_file(assignment, for_marking=True))
    for found in {"tables": [relabelled, own_table().dataset]}, {"made": [copy]}:
        again = restarted(text, secret, **found)[1]
        assert roster(again) == roster(room)
        assert again.marked_seats()[0].mark.ari == room.present[0].mark.ari


def test_a_link_with_a_borrowed_id_shares_no_results():
    iris = ready_assignment("iris")
    work = linklab.Work("wine").workspace
    forged = Assignment.of(
        work, replace(iris.brief, label=work.dataset.column_with("label")), "iris"
    )
    same_schema = replace(forged.dataset, encoding=iris.dataset.encoding)
    assert same_schema.key == iris.dataset.key
    assert same_schema.fingerprint != iris.dataset.fingerprint
    first, second = (ready_assignment("iris").workspace().analyse() for _ in range(2))
    assert first.baseline is second.baseline


def test_the_short_code_finds_a_live_room_and_wrong_guesses_are_limited(clock):
    rooms, _, _, room = opened()
    guesses = Guesses()
    assert rooms.by_code(f" {room.code[:3].lower()}-{room.code[3:]}", guesses) is room
    for _ in range(registry.MOST_GUESSES):
        with pytest.raises(InputError, match="No open room"):
            rooms.by_code("000000", guesses)
    with pytest.raises(LimitError, match="Wait a minute"):
        rooms.by_code(room.code, guesses)
    for _ in range(registry.MOST_GUESSES_OF_ALL - registry.MOST_GUESSES):
        with pytest.raises(InputError, match="No open room"):
            rooms.by_code("000000", Guesses())
    with pytest.raises(LimitError):
        rooms.by_code(room.code, Guesses())
    clock[0] += 61
    assert rooms.by_code(room.code, guesses) is room


def test_the_limits_on_joining_students_and_names(clock):
    room = opened()[3]
    for index in range(one_room.MOST_JOINS_A_MINUTE):
        room.join(str(index), f"s{index}")
    with pytest.raises(LimitError, match="a minute"):
        room.join("late", "Late")
    clock[0] += 61
    room.join("long", "n" * 500)
    assert len(room.present[-1].handin.name) == 80
    while len(room.seats) < one_room.MOST_STUDENTS:
        room.join(f"x{len(room.seats)}", f"x{len(room.seats)}")
    with pytest.raises(LimitError, match="full"):
        room.join("late", "Late")


def test_the_limits_on_rooms_and_how_idle_ones_end(clock):
    rooms, register, secret, first = opened()
    for _ in range(MOST_KEPT - 1):
        register.open(CORNERS)
    with pytest.raises(LimitError, match="forget a class"):
        register.open(CORNERS)
    for index in range(registry.MOST_ROOMS - MOST_KEPT):
        rooms.open(str(index), CORNERS)
    with pytest.raises(LimitError, match="rooms in use"):
        rooms.open("one more", CORNERS)
    clock[0] += registry.QUIET_SECONDS + 1
    first.join("a", "Ann")
    rooms.open("one more", CORNERS)
    assert rooms.find(first.id) is first

    text = register.packed()
    clock[0] += registry.IDLE_SECONDS + 1
    assert rooms.find(first.id) is None
    later, again = restarted(text, secret)
    assert again.is_ended
    assert (roster(again), later.running) == ([(1, "Ann", [])], [])
