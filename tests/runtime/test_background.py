import os
import time
from functools import partial

from linklab.errors import InputError
from linklab.runtime.background import Job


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


def ended(job):
    job.thread.join(120)
    assert not job.thread.is_alive()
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


def test_a_lane_takes_turns_and_drops_work_that_nobody_waits_for():
    owner = Owner()
    first = Job(endless, "long", owner)
    while not first.share:
        assert first.is_running
        time.sleep(0.02)
    queued, dropped = Job(whose_process, "long"), Job(endless, "long")
    assert ended(Job(whose_process, "short")).result
    dropped.cancel()
    assert (ended(dropped).share, queued.share) == (None, None)
    del owner
    assert ended(first).cancelled
    assert ended(queued).result
