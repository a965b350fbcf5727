"""A tab's requests, against a session that only notes what it is asked to run."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from pages.parts import ordering
from pages.parts.streamlit_internals import Request

ROLES, DATA, STORE = "$$ID-1-roles", "$$ID-2-dataset", "$$ID-3-store"


class Session:
    def __init__(self):
        self.line, self.runs, self.is_running = ordering.Line(), [], False

    def ask(self, name, values=(), *, press=False, fragment=False):
        def run():
            self.runs.append(name)
            self.is_running = True

        values = dict(values)
        messages = frozenset(values.keys() & {STORE})
        self.line.take(Request(values, messages, press, fragment, run, lambda: self.is_running))

    async def ran(self):
        await asyncio.sleep(3 * ordering.LOOK_SECONDS)
        return self.runs


def play(scene):
    """In a thread, since Playwright may have a loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, scene(Session())).result()


@pytest.mark.parametrize("fails", [False, True])
def test_a_link_waits_for_the_callbacks_of_a_change_and_not_for_its_page(fails):
    async def scene(tab):
        tab.ask("role", {ROLES: 1})
        tab.ask("link")
        tab.ask("click", fragment=True)
        assert await tab.ran() == ["role"]
        if fails:
            tab.is_running = False
        else:
            tab.line.begin()
        assert await tab.ran() == ["role", "link"]
        tab.line.begin()
        assert await tab.ran() == ["role", "link", "click"]

    play(scene)


@pytest.mark.parametrize("how", [{"press": True}, {"values": {STORE: 9}, "fragment": True}])
def test_a_press_or_a_click_is_finished_unless_she_has_waited_too_long(monkeypatch, how):
    async def scene(tab):
        tab.ask("press", **how)
        tab.line.begin()
        tab.ask("link")
        assert await tab.ran() == ["press"]
        monkeypatch.setattr(ordering, "PRESS_SECONDS", 0)
        assert await tab.ran() == ["press", "link"]

    play(scene)


def test_a_message_of_the_store_never_stops_a_press(monkeypatch):
    monkeypatch.setattr(ordering, "PRESS_SECONDS", 0)

    async def scene(tab):
        tab.ask("press", press=True)
        tab.line.begin()
        tab.ask("store", {STORE: 1})
        assert await tab.ran() == ["press"]
        tab.is_running = False
        assert await tab.ran() == ["press", "store"]

    play(scene)


def test_a_value_is_an_echo_only_where_the_request_had_another_cause():
    tab = Session()
    for values, press, is_echo in [
        ({DATA: 1, STORE: 1}, False, True),
        ({DATA: 2, STORE: 1}, False, False),
        (
            {DATA: 2, STORE: 1},
            True,
            True,
        ),  # a second click, before the page showed the first one's data
        ({DATA: 2, STORE: 1}, False, False),  # she chose the earlier data again
        ({DATA: 3, STORE: 1}, True, False),  # she left a field by pressing a button
        ({DATA: 4, STORE: 2}, False, True),
    ]:
        tab.is_running = False
        tab.ask("run", values, press=press)
        assert tab.line.is_echo("dataset") == is_echo, values
