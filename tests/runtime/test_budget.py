import threading

import pytest

from linklab.errors import Remedy
from linklab.runtime.budget import Budget, BusyError, OverBudgetError
from linklab.runtime.memory import MB, allowed_bytes


class Results:
    def __init__(self, megabytes, last_used):
        self.size, self.last_used = megabytes * MB, last_used

    def spare_bytes(self):
        return self.size

    def clear(self):
        self.size = 0


def server(fixed, *holders):
    """Of 1,000 MB, so that 920 may be planned."""
    budget = Budget(lambda: fixed * MB + sum(holder.size for holder in holders))
    budget.total = 1000 * MB
    for holder in holders:
        budget.watch(holder)
    return budget


def test_nothing_is_refused_until_a_server_starts_the_budget():
    with Budget().reserve(10**15, "It"):
        pass


def test_the_longest_unused_results_go_and_no_more_than_needed():
    holders = Results(100, 3), Results(100, 1), Results(100, 2)
    with server(600, *holders).reserve(110 * MB, "It"):
        assert [holder.size // MB for holder in holders] == [100, 0, 100]


def test_a_hopeless_request_costs_nobody_anything():
    holder, cheaper = Results(100, 1), [Remedy("Less", {"k": 2})]
    budget = server(800, holder)
    with pytest.raises(BusyError, match="too full"), budget.reserve(300 * MB, "It"):
        pass
    with (
        pytest.raises(OverBudgetError, match="It would need about 900 MB") as refusal,
        budget.reserve(900 * MB, "It", remedies=cheaper),
    ):
        pass
    assert (holder.size, list(refusal.value.remedies)) == (100 * MB, cheaper)


def test_work_waits_for_other_work_rather_than_evict():
    holder, order = Results(200, 1), []
    budget = server(400, holder)

    def second():
        with budget.reserve(200 * MB, "It"):
            order.append("second")

    with budget.reserve(200 * MB, "It"), budget.reserve(250 * MB, "A part of it"):
        (thread := threading.Thread(target=second)).start()
        thread.join(0.2)
        order.append("first")
    thread.join(60)
    assert (order, holder.size) == (["first", "second"], 200 * MB)


def test_one_long_fit_does_not_hold_up_work_that_eviction_makes_room_for(monkeypatch):
    monkeypatch.setattr("linklab.runtime.budget.LONG_WORK_SECONDS", 0.01)
    holder = Results(200, 1)
    budget = server(400, holder)

    def second():
        with budget.reserve(200 * MB, "It"):
            pass

    with budget.reserve(250 * MB, "A long fit"):
        (thread := threading.Thread(target=second)).start()
        thread.join(60)
        assert (thread.is_alive(), holder.size) == (False, 0)


def test_work_that_can_be_left_out_leaves_room_for_other_work():
    assert server(600).is_ample(100 * MB)
    assert not server(700).is_ample(100 * MB)
    assert server(919).is_ample(0)


def test_what_small_work_left_behind_is_tidied():
    holders = Results(50, 1), Results(50, 2)
    server(850, *holders).tidy()
    assert [holder.size // MB for holder in holders] == [0, 50]


def test_the_host_can_set_the_budget(monkeypatch):
    monkeypatch.setattr("linklab.runtime.memory.container_bytes", lambda: 700 * MB)
    assert allowed_bytes() == 700 * MB
    monkeypatch.setenv("LINKLAB_MEMORY_MB", "900")
    assert allowed_bytes() == 900 * MB
    monkeypatch.setenv("LINKLAB_MEMORY_MB", "1 GB")
    with pytest.raises(ValueError, match="whole number"):
        allowed_bytes()


def test_work_is_not_refused_for_what_another_page_is_about_to_let_go():
    drawn = Results(100, 1)  # not the budget's to clear
    budget = Budget(lambda: 800 * MB + drawn.size)
    budget.total = 1000 * MB

    def another_page():
        with budget.reserve(10 * MB, "It"):
            pass

    (thread := threading.Thread(target=another_page)).start()
    thread.join(60)
    threading.Timer(0.1, drawn.clear).start()
    with budget.reserve(100 * MB, "It"):
        assert drawn.size == 0
