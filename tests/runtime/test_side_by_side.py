"""One visitor's slow work holds up nobody else's."""

import threading
from concurrent.futures import ThreadPoolExecutor

import linklab
from linklab.guidance.answers import Pair
from linklab.workspace.commands.answering import Say
from linklab.workspace.fitting.methods import Method
from linklab.workspace.workspace import Workspace


def test_a_fit_goes_ahead_while_another_workspaces_is_under_way(monkeypatch):
    slow, quick = (
        Workspace(linklab.load_dataset(name)).after(Say([Pair(0, 1, "must")]))
        for name in ("wine", "iris")
    )
    has_begun, may_end, fit = threading.Event(), threading.Event(), Method.fit

    def held_fit(method, task):
        if len(task.X) == len(slow.dataset):
            has_begun.set()
            may_end.wait()
        return fit(method, task)

    monkeypatch.setattr(Method, "fit", held_fit)
    with ThreadPoolExecutor(2) as threads:
        try:
            held = threads.submit(lambda: slow.analyse().labels)
            assert has_begun.wait(90)
            assert len(threads.submit(lambda: quick.analyse().labels).result(90)) == 150
            assert not held.done()
        finally:
            may_end.set()
