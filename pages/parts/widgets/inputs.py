"""Widgets that mirror a value which is held elsewhere."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from pages.parts import ordering, streamlit_internals
from pages.parts.widgets.text import plain, with_way_out

from linklab.errors import InputError


def refusable(action: Callable[..., object]) -> Callable[..., None]:
    """For a callback that may be refused, and that has no place for a message."""

    def attempt(*arguments: Any) -> None:
        try:
            action(*arguments)
        except InputError as error:
            st.toast(plain(with_way_out(error)), duration="long")

    return attempt


def mirror(key: str, value: object, store: Callable[[Any], None]) -> dict[str, Any]:
    """Widget arguments that show `value` and pass a change to `store`."""
    # Even if it is equal: on another page the same key is a new widget, which would show its default.
    st.session_state[key] = value

    def changed() -> None:
        # No mirror is inside a fragment, so a change that comes with a fragment's run is an echo too.
        if not (streamlit_internals.is_fragment_run() or ordering.is_echo(key)):
            store(st.session_state[key])

    return {"key": key, "on_change": refusable(changed)}


def typed(key: str, value: Any, store: Callable[[Any], None]) -> dict[str, Any]:
    """Like `mirror`, for a field. A run that she did not cause leaves what she is typing alone.

    The widget is a new one whenever the value is, and after each entry, which may have been refused.
    """
    entries = st.session_state.setdefault("entries", Counter())
    own_key = f"{key} {entries[key]} {value!r}"

    def changed() -> None:
        # After a run that was cut short, Streamlit calls back though nothing has changed.
        if st.session_state[own_key] == value:
            return
        entries[key] += 1
        store(st.session_state[own_key])

    return {"key": own_key, "value": value, "on_change": refusable(changed)}


def kept(key: str) -> dict[str, Any]:
    """Widget arguments that keep its value while another tab or page is open."""
    return {"key": key, "persist_state": "session"}


def choose(label: str, titles: Mapping[str, str], **arguments: Any) -> str:
    return str(st.selectbox(label, titles, format_func=titles.__getitem__, **arguments))
