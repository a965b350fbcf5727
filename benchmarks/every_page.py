"""Starting the app and opening each page in Chromium, against a bare Streamlit app of two pages."""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from common import seconds
from every_input import Input, Timing
from playwright.sync_api import Browser, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from pages.parts.session.addresses import PAGES
from tests.browser.driver import CHROMIUM_FLAGS, App, find_chromium, serve

BARE = """
import streamlit as st

def first():
    st.button("Add")

def second():
    import pandas as pd
    if file := st.file_uploader("A table"):
        st.dataframe(pd.read_csv(file, encoding_errors="replace", on_bad_lines="skip", nrows=None
            if file.name.endswith(".csv") else 1).head(100))

st.navigation([st.Page(first, title="First"), st.Page(second, title="Second")], position="top").run()
"""
STARTS = 3


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)


@contextmanager
def new_tab(browser: Browser) -> Iterator[App]:
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        yield App(context.new_page())


def serve_bare(folder: Path) -> object:
    (folder / "bare.py").write_text(BARE)
    return serve(folder / "log", folder / "bare.py", cwd=folder)


def starts(browser: Browser, folder: Path) -> Iterator[Timing]:
    """From the command to the first thing to click, with empty caches in numba and the browser."""

    def until(start_server: Callable, selector: str) -> float:
        with new_tab(browser) as app:
            start = time.perf_counter()
            with start_server() as server:
                app.page.goto(server.url)
                app.page.wait_for_selector(selector)
                return time.perf_counter() - start

    def serve_ours() -> object:
        return serve(folder / "log", env={"NUMBA_CACHE_DIR": str(folder / "empty")})

    runs = [
        (
            until(serve_ours, ".ll-stage[data-ready]"),
            until(lambda: serve_bare(folder), '[data-testid="stButton"]'),
        )
        for _ in range(STARTS)
    ]
    ours, bare = map(statistics.median, zip(*runs, strict=True))
    yield Timing("the first start", ours, "a bare app's start", bare)


@contextmanager
def servers(browser: Browser, folder: Path) -> Iterator[Callable[[Input], Iterator[Timing]]]:
    """Gives a function that uploads an input and opens each page for the first time on it."""
    with (
        serve(folder / "log") as ours,
        serve_bare(folder) as bare,
        new_tab(browser) as app,
        new_tab(browser) as plain,
    ):
        app.open(ours.url)
        for _, title, _ in reversed(PAGES):  # for the imports, and the browser's scripts
            app.visit(title)
        plain.page.goto(bare.url)

        def turn_the_bare_page() -> float:
            plain.visit("Second")
            return seconds(lambda: plain.visit("First"))

        def openings(given: Input) -> Iterator[Timing]:
            turning = statistics.median(turn_the_bare_page() for _ in range(5))
            plain.visit("Second")
            reading = seconds(lambda: plain.upload(given.path))
            plain.visit("First")
            app.visit("Data")
            yield Timing(
                "uploading", seconds(lambda: app.upload(given.path)), "a bare upload", reading
            )
            for _, title, _ in PAGES:
                taken = seconds(lambda title=title: app.visit(title))
                yield Timing(f"the page {title}", taken, "a bare page", turning)

        yield openings
