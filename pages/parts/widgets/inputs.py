"""Widgets that mirror a value which is held elsewhere."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st


def mirror(key: str, value: object, store: Callable[[Any], None]) -> dict[str, Any]:
    """Widget arguments that show `value` and pass a change to `store`."""
    # Even if it is equal: on another page the same key is a new widget, which would show its default.
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def kept(key: str) -> dict[str, Any]:
    """Widget arguments that keep its value while another tab or page is open."""
    return {"key": key, "persist_state": "session"}


def choose(label: str, titles: Mapping[str, str], **arguments: Any) -> str:
    return str(st.selectbox(label, titles, format_func=titles.__getitem__, **arguments))
