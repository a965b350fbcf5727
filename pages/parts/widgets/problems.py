"""Showing what the user can mend, with a button for each remedy."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.parts.widgets.text import plain

from linklab.errors import InputError
from linklab.runtime.budget import BusyError


def ask(question: InputError, answer: Callable[[dict[str, Any]], None]) -> None:
    """For a file that can be read in more than one way."""
    st.warning(plain(question.problem), title="How should this be read?")
    with st.container(horizontal=True):
        for label, options in question.remedies:
            key = f"{question.problem} {label}"
            st.button(plain(label), on_click=answer, args=(options,), key=key)


def failed_fit(failure: InputError, configure: Callable[..., None]) -> None:
    advice = "Remove one of those pairs, or change a setting. " if failure.remedies else ""
    st.error(
        f"{plain(failure.problem)} {advice}These are the clusters without pairs.",
        title="The pairs could not be used",
    )
    _offer_settings(failure, configure)


def refused(refusal: InputError, configure: Callable[..., None]) -> None:
    st.error(
        f"{plain(refusal.problem)} Your pairs and groups are kept.",
        title="Too much for this server",
    )
    _offer_settings(refusal, configure)
    if isinstance(refusal, BusyError) and st.button("Try again"):
        st.rerun()


def _offer_settings(error: InputError, configure: Callable[..., None]) -> None:
    with st.container(horizontal=True):
        for label, settings in error.remedies:
            if st.button(label):
                configure(**settings)
                st.rerun()  # the whole page, since the sidebar shows the settings
