"""Work that outlives a refresh: the browser's store (see store.js) and share links."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import streamlit as st

from pages.parts import browser
from pages.parts.text import count, plain
from pages.parts.visitor import Visitor, built_in

from linklab.data.builtin import BUILT_IN
from linklab.files.state import (
    for_browser,
    guidance_in,
    packed,
    refusing_damage,
    restore,
    state_of,
    unpacked,
)
from linklab.guidance import Guidance
from linklab.workspace import Workspace

KEY = "store"
# Proxies commonly refuse a request line over 8 kB.
LONGEST_LINK = 7500


def receive(visitor: Visitor) -> bool:
    """Take what the browser has sent, if anything new."""
    message = browser.message_from(KEY)
    link = st.query_params.get("share")
    with visitor.lock:
        if message.get("session") != visitor.session or message["number"] <= visitor.store_answered:
            return False
        visitor.store_answered = message["number"]
        if message.get("unable"):
            visitor.store_unable = True
            visitor.toasts.append(
                "This browser cannot keep your work. Save it on the Results page."
            )
        if "merge" in message:
            _merge(visitor, **message["merge"])
        if not visitor.restored:
            _restore(visitor, message)
            if link:
                _follow_link(visitor, link)
            visitor.restored = True
    if link:
        del st.query_params["share"]  # or a refresh would undo what is done from here on
    return True


def store(visitor: Visitor) -> None:
    with visitor.lock:
        key = visitor.workspace.dataset.key
        # A click can reach the data that was open before this one.
        recent = list(visitor.workspaces.items())[-2:] if visitor.restored else []
        data = {
            "session": visitor.session,
            "answered": visitor.store_answered,
            "unable": visitor.store_unable,
            "current": visitor.awaited or key,
            "work": {key: for_browser(workspace) for key, workspace in recent},
        }
        toasts, visitor.toasts = visitor.toasts, []
    for toast in toasts:
        st.toast(plain(toast), duration="long")
    browser.mount("store.js", KEY, data, {})


def reminder(visitor: Visitor) -> None:
    with suppress(ValueError):
        state = unpacked(visitor.stored.get(visitor.awaited or "", ""), "")
        st.info(
            f"Upload {plain(str(state['title']))} again on the Data page to go on where you left off, "
            f"with your {count(len(state['pairs']), 'pair')}."
        )


def share_link(workspace: Workspace) -> str | None:
    """None if the work is too large for a link."""
    address = (st.context.url or "").rsplit("/", 1)[0]
    link = f"{address}/?share={packed(state_of(workspace))}"
    return link if len(link) <= LONGEST_LINK else None


def _restore(visitor: Visitor, message: Mapping[str, Any]) -> None:
    visitor.stored = dict(message.get("stored", {}))
    for key, workspace in list(visitor.workspaces.items()):
        visitor.workspaces[key] = visitor.with_stored_work(workspace)
    last = message.get("last")
    visitor.open(last if last in BUILT_IN else visitor.workspace.dataset.key)
    visitor.awaited = last if last in visitor.stored else None


def _follow_link(visitor: Visitor, link: str) -> None:
    try:
        state = unpacked(link, "The shared link")
        with refusing_damage("The shared link"):
            dataset = built_in(state["data"])
        visitor.take_over(restore(state, dataset))
    except ValueError as error:
        visitor.toasts.append(f"{error} Ask for the whole link again.")
        return
    if visitor.workspace.can_undo:
        visitor.toasts.append("Opened the shared work. Undo brings back the pairs that you had.")


def _merge(visitor: Visitor, key: str, before: str | None, now: str) -> None:
    with suppress(ValueError), refusing_damage(""):
        old, new = (
            guidance_in(unpacked(text, "")) if text else Guidance() for text in (before, now)
        )
        visitor.workspaces[key].merge(old, new)
