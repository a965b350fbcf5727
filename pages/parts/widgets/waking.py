"""Telling a run that she caused from one that a component asked for, such as after a restart."""

from typing import Any

import streamlit as st

SEEN = "messages that woke the page"


def note(key: str) -> None:
    """Call it after such a component."""
    st.session_state.setdefault(SEEN, {})[key] = _message(key)


def is_woken() -> bool:
    """For a callback: whether one of them caused this run."""
    seen = st.session_state.get(SEEN, {})
    return any(_message(key) not in (None, last) for key, last in seen.items())


def _message(key: str) -> Any:
    return st.session_state.get(key, {}).get("message")
