"""All that LinkLab's Python needs of Streamlit and that has no public interface.

The same for the page is in assets/web/streamlit_internals.js and .css. Each use has a test in
tests/browser/test_streamlit_internals.py or test_nothing_goes_dead.py, which must pass before
pyproject.toml allows a later Streamlit.
"""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from streamlit import runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx


class Request(NamedTuple):
    """A browser's request for a run."""

    values: dict[str, int]
    """A hash of each widget's value, by an ID that ends in a hyphen and the widget's key."""
    messages: frozenset[str]
    """The IDs of those that are our own components."""
    has_press: bool
    is_for_fragment: bool
    run: Callable[[], None]
    is_running: Callable[[], bool]
    """Whether its session has a run under way."""


def intercept_requests(taker_for: Callable[[str], Callable[[Request], None]]) -> None:
    """Each session's requests go, on the server's loop, to a taker that lasts as long as the session."""
    run = AppSession.request_rerun
    takers: WeakKeyDictionary[AppSession, Callable[[Request], None]] = WeakKeyDictionary()

    def intercept(session: AppSession, client_state: Any) -> None:
        if client_state is None:
            run(session, None)
            return
        if session not in takers:
            takers[session] = taker_for(session.id)
        widgets = client_state.widget_states.widgets
        request = Request(
            {each.id: hash(each.SerializeToString()) for each in widgets},
            frozenset(each.id for each in widgets if each.json_value.startswith('{"message":{')),
            any(each.trigger_value for each in widgets),
            bool(client_state.fragment_id),
            partial(run, session, client_state),
            lambda: session._scriptrunner is not None,
        )
        takers[session](request)

    AppSession.request_rerun = intercept  # type: ignore[method-assign, assignment]


def session_id() -> str | None:
    """Of the session whose script is running. None outside a server."""
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context and runtime.exists() else None


def is_connected(session: str) -> bool:
    return runtime.get_instance().is_active_session(session)


def close_if_disconnected(session: str) -> None:
    """Free all that the session holds. Left alone, Streamlit does that only when another one ends."""
    server = runtime.get_instance()

    async def close() -> None:
        if not server.is_active_session(session):
            server.close_session(session)

    stopped: Any = server.stopped  # a future of the server's loop, on which sessions must be closed
    asyncio.run_coroutine_threadsafe(close(), stopped.get_loop()).result()


def forget_upload(file_id: str) -> None:
    """Streamlit would hold the file until the visit ends, even after its uploader has gone."""
    if context := get_script_run_ctx(suppress_warning=True):
        files: Any = context.uploaded_file_mgr
        files.remove_file(context.session_id, file_id)


def is_fragment_run() -> bool:
    """Whether only a fragment is being run again, and not the page. A callback can ask this too."""
    context = get_script_run_ctx(suppress_warning=True)
    return bool(context and context.fragment_ids_this_run)
