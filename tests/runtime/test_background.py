import itertools
import os
import time
from functools import partial

import pytest

from linklab.errors import InputError
from linklab.runtime import background
from linklab.runtime.background import Job
from linklab.runtime.budget import BUDGET, BusyError
from linklab.runtime.memory import MB


def whose_process(progress):
    print("noise that must not reach the result")
    progress(0.5)
    return os.getpid()


def fail(error, progress):
    raise error


def vanish(progress):
    os._exit(9)


def endless(progress):
    progress(0.25)
    time.sleep(3600)


def steady(progress):
    for step in itertools.count(1):
        progress(step / 100_000)
        time.sleep(0.01)


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def ended(job):
    assert job.ended.wait(120)
    assert not job.is_running
    return job


class Owner:
    pass


def test_the_work_is_done_in_another_process():
    job = ended(Job(whose_process, "short"))
    assert (job.share, job.problem) == (0.5, "")
    assert job.result not in (None, os.getpid())


def test_each_way_to_fail_ends_in_a_plain_message(caplog):
    refused = Job(partial(fail, InputError("Choose two classes.")), "short")
    crashed, killed = Job(partial(fail, ValueError("inner")), "short"), Job(vanish, "short")
    assert ended(refused).problem == "Choose two classes."
    assert "server's log" in ended(crashed).problem
    assert "ValueError: inner" in caplog.text
    assert "lack of memory" in ended(killed).problem


def test_a_small_job_is_done_while_long_ones_take_turns():
    owner = Owner()
    first, second = Job(steady, "long", owner), Job(steady, "long", owner)
    assert second.place == 2
    until(lambda: first.work_left and second.work_left)
    assert ended(Job(whose_process, "long")).result
    before = first.share, second.share
    until(lambda: first.share > before[0] and second.share > before[1])
    assert first.seconds_left > 1.2 * first.work_left
    first.cancel()
    assert ended(first).result is None
    assert second.share > before[1]  # it did not have to begin again
    del owner
    assert ended(second).cancelled


def test_a_job_lasts_until_its_last_owner_has_gone():
    old, new = Owner(), Owner()
    job = Job(steady, "long", old)
    job.join(new)
    del old
    assert job.is_running
    job.leave(new)
    assert ended(job).cancelled


def test_a_job_that_never_reports_is_ended_and_the_others_begin_again(monkeypatch):
    monkeypatch.setattr(background, "SHARED_GRACE_SECONDS", 0.1)
    other = Job(steady, "long")
    until(lambda: other.share)
    stuck = Job(endless, "long")
    until(lambda: stuck.share)
    reached = other.share
    stuck.cancel()
    assert not ended(stuck).problem
    until(lambda: (other.share or 0) > reached)
    other.cancel()
    assert not ended(other).problem


def test_only_a_large_server_has_a_worker_for_each_lane(monkeypatch):
    monkeypatch.setattr(BUDGET, "gauges", [lambda: 0])
    for megabytes, n_workers in (1024, 1), (4096, 2):
        monkeypatch.setattr(BUDGET, "total", megabytes * MB)
        processes = {ended(Job(whose_process, lane)).result for lane in ("short", "long")}
        assert len(processes) == n_workers


def test_a_job_waits_for_memory_or_is_refused(monkeypatch):
    used = [900 * MB]
    monkeypatch.setattr(BUDGET, "total", 1000 * MB)
    monkeypatch.setattr(BUDGET, "gauges", [lambda: used[0]])
    assert "more than this server" in ended(Job(whose_process, "short", need=900 * MB)).problem
    job = Job(whose_process, "short", need=400 * MB)
    until(lambda: job.waits_for_memory)
    assert job.share is None
    used[0] = 400 * MB
    assert ended(job).result


def test_only_a_young_job_gives_its_memory_to_a_click_and_then_begins_again(monkeypatch):
    queue = background.Queue()
    monkeypatch.setitem(background.QUEUES, "long", queue)
    monkeypatch.setattr(BUDGET, "total", 1000 * MB)
    monkeypatch.setattr(BUDGET, "gauges", [lambda: 400 * MB, BUDGET.gauges.pop()])
    job = Job(steady, "long", need=400 * MB)
    until(lambda: job.share)

    monkeypatch.setattr(background, "YOUNG_SECONDS", 0)
    with pytest.raises(BusyError), BUDGET.reserve(300 * MB, "This clustering"):
        pass

    monkeypatch.setattr(background, "YOUNG_SECONDS", 3600)
    with BUDGET.reserve(300 * MB, "This clustering"):
        until(lambda: job.waits_for_memory)
        assert job.share is None
    until(lambda: job.share)
    job.cancel()
    assert not ended(job).problem
