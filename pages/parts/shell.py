"""What surrounds every page: navigation, styles, the warm-up and the guard against tracebacks."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from typing import NoReturn

import streamlit as st

from pages.parts import consent
from pages.parts.session import bridge, browser_store, rooms, visitor
from pages.parts.session.addresses import PAGES
from pages.parts.widgets import problems
from pages.parts.widgets.text import plain

from linklab.board.updates import Update
from linklab.cli import warmup
from linklab.errors import InputError
from linklab.paths import ASSETS, BOARD_STYLES
from linklab.runtime.budget import OverBudgetError
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.workspace import Workspace


class _PageEnded(BaseException):
    """Not an Exception, which a guard would catch."""


def run() -> None:
    # A Material icon would make the browser fetch the favicon from a CDN.
    st.set_page_config(page_title="LinkLab", page_icon=ASSETS / "web/icon.svg", layout="wide")
    pages = [
        st.Page(
            f"pages/{name}.py",
            title=title,
            icon=f":material/{icon}:",
            url_path=name if index else "home",
            default=not index,
        )
        for index, (name, title, icon) in enumerate(PAGES)
    ]
    # The default page lives at /, and Streamlit would call /explore "not found".
    pages.append(
        st.Page("pages/explore.py", title="Explore", url_path="explore", visibility="hidden")
    )
    pages.append(
        st.Page("pages/join.py", title="Join a class", url_path="join", visibility="hidden")
    )
    page = st.navigation(pages, position="top")
    st.logo(str(ASSETS / "web/logo.svg"), size="large")
    st.html(_styles())
    try:
        me = visitor.current()
        with st.container(key="unseen-wake"):
            since = bridge.message_from("wake").get("since")
            bridge.mount("wake.js", "wake", Update({"since": since, "session": me.session}, {}))
        with guarded():
            browser_store.receive(me)
            me.catch_up()
        with browser_store.storing(me):
            with guarded(), suppress(_PageEnded):
                page.run()
            with suppress(InputError):  # the board says why a room does not take her
                rooms.report(me)
            rooms.bring_back_running(me)
            with guarded():
                consent.dialog_if_asked(me)
            me.end_run()
    finally:
        warmup.start()  # last, so that the first page has the processor to itself


@cache
def _styles() -> str:
    names = *BOARD_STYLES, "task.css", "app.css", "projector.css", "streamlit_internals.css"
    sheets = ((ASSETS / "web" / name).read_text(encoding="utf-8") for name in names)
    return f"<style>{''.join(sheets)}</style>"


def stop() -> NoReturn:
    """End a page early.

    After st.stop() the work would not be stored, and Streamlit would keep the fragments of the page
    before. A late tick of their timers then draws where there is no place, which blanks the page.
    """
    raise _PageEnded


@contextmanager
def guarded() -> Iterator[None]:
    try:
        yield
    except OverBudgetError as error:
        problems.refused(error, visitor.current().workspace, visitor.current().configure)
    except InputError as error:  # the library's refusals name the cause and the way out
        st.error(plain(error.problem))
    except Exception:
        logging.getLogger("linklab").exception("A page failed")
        st.error(
            "Your pairs are safe. Undo the last step or change a setting to go on. "
            "The details are in the server's log.",
            title="LinkLab could not show this",
        )


def lazy_tabs(panels: Mapping[str, Callable[[], object]], key: str) -> None:
    """Tabs of which only the open one is computed."""
    for tab, panel in zip(
        st.tabs(list(panels), key=key, on_change="rerun"), panels.values(), strict=True
    ):
        if tab.open:
            with tab, guarded():
                panel()
    visitor.current().remember(key)


def lazy_folds(panels: Mapping[str, Callable[[], object]]) -> None:
    """Expanders that are computed only while they are open."""
    for title, panel in panels.items():
        fold = st.expander(title, key=f"fold {title}", on_change="rerun")
        if fold.open:
            with fold, guarded():
                panel()


def wait_for_method(workspace: Workspace) -> None:
    if not METHODS[workspace.settings.method].knows_groups:
        wait_until_warm()


def wait_until_warm() -> None:
    """For whatever runs the papers' methods, which need the compiled kernels."""
    if not warmup.has_kernels():
        with st.spinner("Warming up. This happens once, and takes under a minute."):
            warmup.load_kernels()
