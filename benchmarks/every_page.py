"""Starting the app and opening each page in Chromium, against a bare Streamlit app of two pages."""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from common import seconds
from every_input import PLAIN_PICTURES, PLAIN_TABLE, Input, Timing
from playwright.sync_api import Browser, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from pages.parts.session.addresses import PAGES
from tests.browser.driver import CHROMIUM_FLAGS, App, find_chromium, serve

BARE = f"""
import streamlit as st

def first():
    st.button("Add")

def second():
    if file := st.file_uploader("A table"):
        script = {{}}
        exec({PLAIN_PICTURES!r} if file.name.endswith(".zip") else {PLAIN_TABLE!r}, script)
        st.dataframe(script["read"](file).iloc[:100, :2])

st.navigation([st.Page(first, title="First"), st.Page(second, title="Second")], position="top").run()
"""
# When each selector is first painted. Playwright's own waits look too seldom to tell.
STOPWATCH = """
window.painted = {};
(function look() {
  for (const selector of %s) if (document.querySelector(selector)) painted[selector] ??= Date.now() / 1000;
  requestAnimationFrame(look);
})();
"""
STARTS = 5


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
    """From the command on, with empty caches in numba and the browser."""

    def until(start_server: Callable, *selectors: str) -> list[float]:
        with new_tab(browser) as app:
            app.page.add_init_script(STOPWATCH % json.dumps(selectors))
            start = time.time()
            with start_server() as server:
                app.page.goto(server.url)
                app.page.wait_for_function("(last) => painted[last]", arg=selectors[-1])
                return [app.page.evaluate("painted")[each] - start for each in selectors]

    def serve_ours() -> object:
        return serve(folder / "log", env={"NUMBA_CACHE_DIR": str(folder / "empty")})

    runs = [
        until(serve_ours, ".ll-stage[data-ready]", ".js-plotly-plot")
        + until(lambda: serve_bare(folder), '[data-testid="stButton"]')
        for _ in range(STARTS)
    ]
    points, axes, bare = map(statistics.median, zip(*runs, strict=True))
    yield Timing("the first start, to the points", points, "a bare app's start", bare)
    yield Timing("the first start, to the axes", axes, "a bare app's start", bare)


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
