import threading
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from tests.runtime.test_background import until

from linklab.runtime.turns import Turns


def test_those_who_wait_are_served_in_the_order_in_which_they_came():
    turns, served = Turns(at_once=1, seconds=3600), []

    def visit(number):
        with turns.take():
            served.append(number)

    with ThreadPoolExecutor(5) as threads, turns.take():
        assert not turns.has_line
        for number in range(5):
            threads.submit(visit, number)
            until(lambda n=number: len(turns._line) > n)
        assert turns.has_line
        assert served == []
    assert served == [0, 1, 2, 3, 4]


def test_long_work_goes_on_beside_the_next_in_line():
    turns, was_served = Turns(at_once=1, seconds=0.01), threading.Event()

    def visit():
        with turns.take():
            was_served.set()

    with turns.take():
        threading.Thread(target=visit, daemon=True).start()
        assert was_served.wait(60)


def test_work_that_fails_gives_up_its_turn():
    turns = Turns(at_once=1, seconds=3600)
    with pytest.raises(KeyError), turns.take():
        raise KeyError
    assert not turns._ends


@pytest.mark.parametrize(
    ("n_visitors", "seconds", "is_crowded"), [(20, 0.05, True), (1, 0.2, False), (20, 0.01, False)]
)
def test_only_many_visitors_who_fill_the_time_are_a_crowd(
    monkeypatch, n_visitors, seconds, is_crowded
):
    turns, now = Turns(), [0.0]
    monkeypatch.setattr("linklab.runtime.turns.time", Mock(monotonic=lambda: now[0]))
    for number in range(20):
        with turns.take(str(number % n_visitors)):
            now[0] += seconds
    assert turns.is_crowded == is_crowded
    now[0] += 6
    assert not turns.is_crowded


def test_a_turn_inside_a_turn_does_not_wait_for_it():
    turns = Turns(at_once=1, seconds=3600)
    with turns.take(), turns.take():
        assert len(turns._ends) == 1


def test_only_one_more_than_the_usual_number_may_have_outlasted_their_turns():
    turns = Turns(at_once=1, seconds=100)
    waiting, now = threading.Event(), time.monotonic()
    turns._line.append(waiting)
    turns._ends = {threading.Event(): now - 1, threading.Event(): now - 799}
    turns._call_next()
    assert not waiting.is_set()
    turns._ends = {threading.Event(): now - 1, threading.Event(): now - 801}
    turns._call_next()
    assert waiting.is_set()
