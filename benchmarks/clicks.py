"""From the second click of a pair to the updated scores, in a real browser, against a bare page.

python benchmarks/clicks.py [ROWS ...]
"""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from common import SHARED_DATA, print_table
from playwright.sync_api import Browser, sync_playwright
from sklearn.datasets import make_blobs

import linklab
from linklab.data.maps.projection import drawn_rows, project

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.browser.driver import CHROMIUM_FLAGS, App, find_chromium, serve
from tests.browser.test_notebook import jupyter_lab

N_PAIRS, N_GROUPS = 25, 30
# The gallery shows about 50 pictures at once, and each is clicked only once.
N_PICTURE_PAIRS = 15
# Between answers. The verdict and the effects may still be under way, as they would be for her.
PAUSE_MS = 700
BARE = """
import streamlit as st
st.session_state.n = st.session_state.get("n", 0) + st.button("Add")
st.metric("Clicks", st.session_state.n)
"""
# From the next release of the pointer to the first frame in which an element holds a text.
STOPWATCH = """([selector, text]) => {
  window.taken = new Promise((resolve, reject) => addEventListener("pointerup", () => {
    const start = performance.now();
    const shown = () => document.querySelector(selector)?.textContent.includes(text)
      && !document.querySelector('.ll-board:not([data-waiting="0"])');
    const poll = () => requestAnimationFrame(() => (shown() ? resolve(performance.now() - start) : poll()));
    poll();
    setTimeout(() => reject(new Error(`${selector} never held “${text}”`)), 30000);
  }, { once: true, capture: true }));
}"""


def median_click(app: App, locate, before: int = 0, n_pairs: int = N_PAIRS) -> float:
    """`locate(i)` gives the place on the screen of the i-th of some rows that are all different."""
    times = []
    for index in range(n_pairs):
        app.page.keyboard.press("sd"[index % 2])
        app.page.mouse.click(*locate(2 * index))
        second = locate(2 * index + 1)
        app.page.evaluate(STOPWATCH, ['[data-card="effect"]', f" of {before + index + 1}Moved"])
        app.page.mouse.click(*second)
        times.append(app.page.evaluate("window.taken"))
        app.page.wait_for_timeout(PAUSE_MS)
    return statistics.median(times)


def tile_centre(app: App, index: int) -> tuple[float, float]:
    tile = app.page.locator(".ll-tile:not([data-badge], .picked)").nth(index % 2)
    tile.hover()
    box = tile.bounding_box()
    return box["x"] + 20, box["y"] + 20


def on_pictures(app: App) -> float:
    return median_click(app, lambda index: tile_centre(app, index), n_pairs=N_PICTURE_PAIRS)


def on_points(app: App, X: np.ndarray, before: int = 0) -> float:
    points = np.unique(project(X).points[drawn_rows(len(X))].round(3), axis=0)
    return median_click(
        app, app.pixels(points[:: len(points) // (2 * N_PAIRS)]).__getitem__, before
    )


def as_table(X: np.ndarray) -> pd.DataFrame:
    """With more digits, a million rows would pass the limit on a file's size."""
    return pd.DataFrame(X.round(1)).add_prefix("x")


def on_large_table(app: App, path: Path, n_rows: int) -> float:
    X, y = make_blobs(n_rows, 30, centers=3, cluster_std=8, random_state=0)
    as_table(X).assign(label=y).to_csv(path, index=False)
    app.visit("Data")
    app.upload(path)
    app.visit("Explore")
    app.unfold("Type a pair")
    app.page.get_by_label("Number of random true pairs").fill("200")
    app.press("Add true pairs")
    app.page.locator(".ll-tools").scroll_into_view_if_needed()
    assert app.page.get_by_text("A sample of").count() == (n_rows > 20_000)
    return on_points(app, linklab.read_table(path).features(), before=200)


def on_questions(app: App, folder: Path, n_rows: int) -> float:
    """From an answer to "Which group is this?" to the next question, with 30 groups of 3 examples."""
    X, y = make_blobs(n_rows, 30, centers=N_GROUPS, cluster_std=6, random_state=0)
    as_table(X).to_csv(folder / "groups-data.csv", index=False)
    examples = pd.DataFrame({"row": np.arange(n_rows) + 1, "group": y}).groupby("group").head(3)
    examples.to_csv(folder / "groups.csv", index=False)
    app.visit("Data")
    app.upload(folder / "groups-data.csv")
    app.tab("Import pairs")
    app.upload(folder / "groups.csv", "Groups file")
    app.visit("Explore")
    app.press("Ask me")
    times = []
    for _ in range(N_PAIRS):
        app.page.evaluate(STOPWATCH, [".ll-compared", "Row"])
        app.page.locator(".ll-answer").first.click()
        times.append(app.page.evaluate("window.taken"))
        app.page.wait_for_timeout(PAUSE_MS)
    app.press("Ask me")
    return statistics.median(times)


def in_a_notebook(browser: Browser, folder: Path) -> float:
    class Tab(App):
        def __init__(self) -> None:  # there is no Streamlit to listen to
            self.page = notebook.page

        def settle(self) -> None:
            self.page.wait_for_selector('.ll-board[data-waiting="0"]')

    with jupyter_lab(browser, folder) as notebook:
        notebook.board('import linklab; linklab.Work("iris", k=3).show()').focus()
        return on_points(Tab(), linklab.load_dataset("iris").X)


def bare_page(browser: Browser, folder: Path) -> float:
    """Milliseconds from a click to the new number."""
    (folder / "bare.py").write_text(BARE)
    page = browser.new_page()
    with serve(folder / "log", folder / "bare.py", cwd=folder) as server:
        page.goto(server.url)
        page.get_by_role("button", name="Add").wait_for()
        times = []
        for count in range(1, N_PAIRS + 1):
            page.evaluate(STOPWATCH, ['[data-testid="stMetricValue"]', str(count)])
            page.get_by_role("button", name="Add").click()
            times.append(page.evaluate("window.taken"))
            page.wait_for_timeout(100)
    page.close()
    return statistics.median(times)


def measure(browser: Browser, folder: Path) -> Iterator[tuple[str, float, float, str]]:
    bare_click = bare_page(browser, folder)
    app = App(browser.new_page(viewport={"width": 1366, "height": 768}))
    with serve(folder / "log") as server:
        app.open(server.url)
        iris = on_points(app, linklab.load_dataset("iris").X)
        yield "a pair on Iris", iris, bare_click, "the bare page's"
        yield "the same in JupyterLab", in_a_notebook(browser, folder), iris, "the app's"

        for n_rows in map(int, sys.argv[1:] or (20_000, 200_000, 1_000_000)):
            case = f"a pair after 200 on {n_rows:,} × 30, AutoCluster"
            taken = on_large_table(app, folder / "large.csv", n_rows)
            yield case, taken, bare_click, "the bare page's"
            case = f"an answer to the next question on {n_rows:,} × 30, {N_GROUPS} groups"
            yield case, on_questions(app, folder, n_rows), bare_click, "the bare page's"

        app.visit("Data")
        app.upload(SHARED_DATA / "cmu-faces/faces_4.tar.gz")
        app.visit("Gallery")
        app.choose("Method", "COPKMeans")
        faces = on_pictures(app)
        yield "a pair among 624 CMU faces, COPKMeans", faces, iris, "Iris's"
        app.press("Clear")
        app.choose("Method", "AutoCluster")
        faces = on_pictures(app)
        yield "the same with AutoCluster", faces, iris, "Iris's"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        rows = (
            (case, f"{ours:,.0f}", f"{ours / other:.1f}×", f"{other:,.0f} ms, {name}")
            for case, ours, other, name in measure(chromium, Path(scratch))
        )
        print_table(["case", "ms", "ratio", "against"], rows)
