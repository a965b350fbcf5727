"""All that LinkLab's Python needs of Streamlit and that has no public interface.

The same for the page is in assets/web/streamlit_internals.js and .css. Each use has a test in
tests/browser/test_streamlit_internals.py, which must pass before pyproject.toml allows a later Streamlit.
"""

import asyncio
from typing import Any

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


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
