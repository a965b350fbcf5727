"""Takes the pictures of the README and the guide, by doing the guide's jobs in Chromium.

python scripts/make_pictures.py
"""

import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, expect, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.browser.driver import CHROMIUM_FLAGS, ROOT, App, find_chromium, serve
from tests.browser.test_notebook import jupyter_lab

THEMES = """Birds
Clothes
Furniture
Minerals
Trees
Boats: boats and ships
Dishes: food that is cooked
Instruments: musical instruments"""
FIRST_CELL = """
import linklab, pandas as pd
iris = linklab.load_dataset("iris")
work = linklab.Work(pd.DataFrame(iris.X, columns=iris.feature_names), k=3)
work.show()
"""


def take(page: Page, name: str) -> None:
    path = ROOT / f"docs/pictures/{name}.png"
    page.mouse.move(0, 0)
    page.evaluate("document.querySelector('[data-testid=stMain]')?.scrollTo(0, 0)")
    page.wait_for_timeout(2000)  # until moved rows have shed their old colour
    page.screenshot(path=path)
    Image.open(path).quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def in_the_app(browser: Browser, url: str) -> None:
    app = App(page := browser.new_page(viewport={"width": 1280, "height": 760})).open(url)
    app.press("Add true pairs")
    for pair in (
        (53, 78, "same"),
        (102, 111, "same"),
        (61, 102, "different"),
        (73, 135, "different"),
    ):
        app.type_pair(*pair)
    page.get_by_text("Type a pair").click()
    page.get_by_label("Order of the pairs").select_option("moved")
    page.get_by_role("button", name="Clear").focus()
    page.keyboard.press("Tab")  # to the first pair, which rings the rows that it moves
    take(page, "explore")

    app.press("Same group")
    app.choose("Data", "Wine")
    app.choose("Scale the columns", "Equal spread")
    page.get_by_text("Method and settings").click()
    for number, name in enumerate(["Rich", "Light", "Dark"], start=1):
        app.rename(f"Cluster {number}", name)
    take(page, "segments")
    app.press("Ask me")
    take(page, "question")
    app.press("Ask me")
    app.visit("Results")
    app.tab("As a rule")
    app.choose("Database", "PostgreSQL")
    take(page, "rule")

    app.visit("Explore")
    app.choose("Data", "Definitions")
    app.press("Compare by meaning", exact=False)
    expect(page.get_by_role("combobox", name="Compare texts")).to_have_value("Meaning (English)")
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    app.press("New group…")
    page.get_by_label("One theme a line").fill(THEMES)
    page.get_by_label("These are all my groups").check()
    app.press("Make it")
    expect(page.get_by_text("A map: rows that are alike")).to_be_visible()
    take(page, "themes")


def in_a_notebook(browser: Browser, folder: Path) -> None:
    with jupyter_lab(browser, folder) as notebook:
        notebook.page.evaluate("jupyterapp.shell.collapseLeft()")
        board = notebook.board(FIRST_CELL)
        notebook.click_points(board, 15, 41)
        expect(board.locator(".ll-pairs li")).to_have_count(1)
        expect(board.locator(".ll-outcome")).to_have_attribute("data-review", "done")
        take(notebook.page, "notebook")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        with serve(Path(scratch, "log")) as server:
            in_the_app(chromium, server.url)
        in_a_notebook(chromium, Path(scratch))
