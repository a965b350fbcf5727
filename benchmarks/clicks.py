"""From the second click of a pair to the updated scores, in a real browser on loopback.

python benchmarks/clicks.py
"""

import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import SHARED_DATA, print_table
from playwright.sync_api import sync_playwright

import linklab
from linklab.data.projection import project

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/browser"))
from driver import CHROMIUM_FLAGS, App, find_chromium, serve

N_PAIRS = 25
# Resolves in the frame after the scores and the list both show the next pair.
STOPWATCH = """(count) => {
  window.taken = new Promise((resolve) => addEventListener("pointerup", () => {
    const start = performance.now();
    const shown = () => document.querySelectorAll(".ll-pairs li").length === count
      && document.querySelector('[data-card="effect"]').textContent.includes(` of ${count}Moved`);
    const poll = () => requestAnimationFrame(() => (shown() ? resolve(performance.now() - start) : poll()));
    poll();
  }, { once: true, capture: true }));
}"""


def median_click(app: App, locate) -> float:
    """`locate(i)` gives the place on the screen of the i-th of some rows that are all different."""
    times = []
    for index in range(N_PAIRS):
        app.page.keyboard.press("sd"[index % 2])
        app.page.mouse.click(*locate(2 * index))
        second = locate(2 * index + 1)
        app.page.evaluate(STOPWATCH, index + 1)
        app.page.mouse.click(*second)
        times.append(app.page.evaluate("window.taken"))
        app.settle()
    return statistics.median(times)


def tile_centre(app: App, index: int) -> tuple[float, float]:
    tile = app.page.locator(f'.ll-tile[data-row="{12 * index}"]')
    tile.hover()
    box = tile.bounding_box()
    return box["x"] + 20, box["y"] + 20


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(Path(folder) / "log") as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        app = App(browser.new_page(viewport={"width": 1366, "height": 768})).open(server.url)
        points = np.unique(project(linklab.load_dataset("iris").X).points.round(3), axis=0)[::2]
        pixels = app.pixels(points)
        iris = median_click(app, pixels.__getitem__)
        app.visit("Data")
        app.upload(SHARED_DATA / "cmu-faces/faces_4.tar.gz")
        app.visit("Gallery")
        faces = median_click(app, lambda index: tile_centre(app, index))
    rows = [
        ("Iris", f"{iris:.0f}", "1×"),
        ("624 CMU faces, k = 20", f"{faces:.0f}", f"{faces / iris:.2f}×"),
    ]
    print_table(["data", "median, ms", "÷ Iris (target 2×)"], rows)
