"""Showing what the user can mend, with a button for each remedy."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pages.parts.widgets.inputs import refusable
from pages.parts.widgets.text import plain

from linklab.errors import InputError, Remedy
from linklab.runtime.budget import BusyError
from linklab.workspace.commands.configuring import may_configure
from linklab.workspace.workspace import Workspace


def ask(question: InputError, answer: Callable[[dict[str, Any]], None]) -> None:
    """For a file that can be read in more than one way."""
    st.warning(plain(question.problem), title="How should this be read?")
    with st.container(horizontal=True):
        for label, options in question.remedies:
            key = f"{question.problem} {label}"
            st.button(plain(label), on_click=answer, args=(options,), key=key)


def failed_fit(failure: InputError, workspace: Workspace, configure: Callable[..., None]) -> None:
    remedies = [each for each in failure.remedies if may_configure(workspace, each.options)]
    advice = "Remove one of those pairs. " if failure.remedies else ""
    if remedies:
        advice = "Remove one of those pairs, or change a setting. "
    st.error(
        f"{plain(failure.problem)} {advice}These are the clusters without pairs.",
        title="The pairs could not be used",
    )
    _offer_settings(remedies, configure)


def refused(refusal: InputError, workspace: Workspace, configure: Callable[..., None]) -> None:
    st.error(
        f"{plain(refusal.problem)} Your pairs and groups are kept.",
        title="Too much for this server",
    )
    remedies = [each for each in refusal.remedies if may_configure(workspace, each.options)]
    _offer_settings(remedies, configure)
    if isinstance(refusal, BusyError) and st.button("Try again"):
        st.rerun()


def _offer_settings(remedies: list[Remedy], configure: Callable[..., None]) -> None:
    with st.container(horizontal=True):
        for label, settings in remedies:
            if st.button(label):
                refusable(partial(configure, **settings))()
                st.rerun()  # the whole page, since the sidebar shows the settings
