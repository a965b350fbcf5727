"""Work that outlives a refresh: the browser's store (see store.js) and share links."""

import hashlib
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import streamlit as st

from pages.parts.session import bridge, coursework, rooms
from pages.parts.session.addresses import link_to
from pages.parts.session.visitor import Visitor, built_in
from pages.parts.widgets.text import plain

from linklab.board.updates import Update
from linklab.data.builtin import BUILT_IN
from linklab.data.dataset import Cut
from linklab.errors import InputError, LimitError
from linklab.experiments.subsets import cut_again
from linklab.files.pictures import cmu
from linklab.teaching.notebook import Notebook
from linklab.workspace.commands.other_work import merge_other_tab
from linklab.workspace.state import State
from linklab.workspace.storage.carrying import stored_records
from linklab.workspace.storage.migrations import NewerError
from linklab.workspace.storage.records import state_in
from linklab.workspace.storage.stored import (
    ONLY_SETTINGS,
    for_browser,
    packed,
    record_of,
    refusing_damage,
    restore,
    unpacked,
    what_it_holds,
)
from linklab.workspace.workspace import Workspace

KEY = "store"
# Proxies commonly refuse a request line over 8 kB.
LONGEST_LINK = 7500

# A visitor's new run may begin while her last is still ending.
_run = threading.local()


def receive(visitor: Visitor) -> bool:
    """Take what the browser has sent, if anything new."""
    message = bridge.message_from(KEY)
    link = st.query_params.get("share")
    with visitor.lock:
        if message.get("session") != visitor.session or message["number"] <= visitor.store_answered:
            return False
        visitor.store_answered = message["number"]
        visitor.store_unable = bool(message.get("unable", visitor.store_unable))
        visitor.evicted += [_described(visitor, key) for key in message.get("evicted", ())]
        if "merge" in message:
            _merge(visitor, **message["merge"])
        if not visitor.restored:
            _restore(visitor, message)
            if link and _digest(link) != message.get("followed"):
                _follow_link(visitor, link)
            coursework.resume(visitor)
            visitor.restored = True
    if link:
        del st.query_params["share"]  # or a refresh would undo what is done from here on
    return True


@contextmanager
def storing(visitor: Visitor) -> Iterator[None]:
    """Around a page. One whose work changes in a fragment calls `store` there itself."""
    _run.has_stored = False
    yield
    if not _run.has_stored:
        store(visitor)


def store(visitor: Visitor) -> None:
    _run.has_stored = True
    with visitor.lock:
        key = visitor.workspace.dataset.key
        # A click can reach the data that was open before this one.
        recent = list(visitor.workspaces.items())[-2:] if visitor.restored else []
        work = {key: "" if each.is_untouched else for_browser(each) for key, each in recent}
        if visitor.restored and visitor.notebook != Notebook():
            work[coursework.NOTEBOOK] = visitor.notebook.packed()
        if visitor.restored and (register := visitor.register.packed()):
            work[rooms.REGISTER] = register
        if visitor.restored and (markbook := visitor.markbook.packed()):
            work[coursework.MARKBOOK] = markbook
        data = {
            "session": visitor.session,
            "answered": visitor.store_answered,
            "unable": visitor.store_unable,
            "current": visitor.awaited or key,
            "followed": visitor.followed_link,
            "work": work,
            "slight": visitor.slight,
            "lasting": [coursework.NOTEBOOK, coursework.MARKBOOK, rooms.REGISTER],
            "runs": visitor.own_runs(),
        }
        if visitor.markbook.batches:
            # The store looks for another tab's changes only when its data is new, and a hand-in's
            # link opens in another tab.
            data["time"] = time.time()
        toasts, visitor.toasts = visitor.toasts, []
    for toast in toasts:
        st.toast(plain(toast), duration="long")
    bridge.mount("store.js", KEY, Update(data, {}))


def reminder(visitor: Visitor) -> None:
    if rooms.room_id_of(visitor.awaited):  # she has nothing to upload
        return
    with suppress(InputError):
        record = unpacked(visitor.stored.get(visitor.awaited or "", ""), "")
        how = f"Upload {plain(str(record['title']))} again on the Data page"
        if record["title"] in [download.title for download in cmu.DOWNLOADS.values()]:
            how = f"Press “{record['title']}” again, under the paper's faces on the Data page,"
        if cut := record.get("cut"):
            how = (
                f"Open {plain(str(cut['title']))} again on the Data page, "
                "and load a set or a trial on the same pictures,"
            )
        st.info(f"{how} to go on where you left off, with your {what_it_holds(record)}.")


def share_link(workspace: Workspace) -> str | None:
    """None if the work is too large for a link."""
    link = link_to("", "share", packed(record_of(workspace)))
    return link if len(link) <= LONGEST_LINK else None


def _described(visitor: Visitor, key: str) -> str:
    """Stored work, for a message."""
    text = for_browser(visitor.workspaces[key]) if key in visitor.workspaces else None
    for record in stored_records({key: text or visitor.stored.get(key, "")}):
        return f"{record['title']} ({what_it_holds(record)})"
    return "data that another tab had open"


def _restore(visitor: Visitor, message: Mapping[str, Any]) -> None:
    visitor.go_on_from(message.get("previous"))
    visitor.lost_runs |= set(map(str, message.get("runs", ()))) - visitor.jobs.keys()
    visitor.stored = dict(message.get("stored", {}))
    records = stored_records(visitor.stored)
    visitor.slight = [each["data"] for each in records if what_it_holds(each) == ONLY_SETTINGS]
    for key, workspace in list(visitor.workspaces.items()):
        visitor.workspaces[key] = visitor.with_stored_work(workspace)
    last = message.get("last")
    visitor.open(last if last in BUILT_IN else visitor.workspace.dataset.key)
    if last in visitor.stored:
        _cut_again(visitor, last)
    visitor.awaited = last if last in visitor.stored else None


def _cut_again(visitor: Visitor, key: str) -> None:
    """Nobody could upload a part of a built-in set."""
    with suppress(InputError), refusing_damage(""):
        if record := unpacked(visitor.stored[key], "").get("cut"):
            cut = Cut(**record)
            part = cut_again(built_in(cut.whole), cut)
            if part.key == key:
                visitor.switch_to(visitor.with_stored_work(Workspace(part)))


def _digest(link: str) -> str:
    """The tab remembers it: in a host's frame, the address keeps the link through a refresh."""
    return hashlib.sha256(link.encode()).hexdigest()[:12]


def _follow_link(visitor: Visitor, link: str) -> None:
    try:
        record = unpacked(link, "The shared link")
        with refusing_damage("The shared link"):
            dataset = built_in(record["data"])
        visitor.take_over(restore(record, dataset))
    except InputError as error:
        advice = (
            "" if isinstance(error, LimitError | NewerError) else " Ask for the whole link again."
        )
        visitor.toasts.append(error.problem + advice)
        return
    visitor.followed_link = _digest(link)
    if visitor.workspace.history.can_undo:
        visitor.toasts.append("Opened the shared work. Undo brings back what you had.")


def _merge(visitor: Visitor, key: str, before: str | None, now: str) -> None:
    if key == coursework.NOTEBOOK:
        visitor.notebook.take_in(now)
        return
    if key == coursework.MARKBOOK:
        visitor.markbook.take_in(now)
        return
    if key == rooms.REGISTER:
        visitor.register.take_in(now)
        return
    with suppress(InputError), refusing_damage(""):
        workspace = visitor.workspaces[key]
        n_rows, record = len(workspace.dataset.whole), unpacked(now, "")
        old = (
            state_in(unpacked(before, ""), n_rows)
            if before
            else State.first(workspace.dataset.whole)
        )
        new = state_in(record, n_rows)
        # That tab has opened a link, a file or a trial, which is no edit of the work here.
        is_other_work = record.get("branch", "") != workspace.history.branch
        if merge_other_tab(workspace, old, new, is_other_work=is_other_work):
            visitor.toasts.append(
                "Another tab gave answers that contradict these. Undo shows that tab's, and Redo these."
            )
