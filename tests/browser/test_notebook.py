"""The board in a real JupyterLab."""

import json
import secrets
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PATIENCE, ROOT, free_port, serve

FIRST_CELL = """
import linklab, pandas as pd
iris = linklab.load_dataset("iris")
frame = pd.DataFrame(iris.X, columns=iris.feature_names).rename(index="f{}".format)
work = linklab.Work(frame, k=3)
work.show()
"""
# Where the first board has drawn a point of its first cluster.
PIXEL = """(plot, index) => {
    const box = plot.getBoundingClientRect();
    const { xaxis: x, yaxis: y } = plot._fullLayout;
    const [trace] = plot.data;
    return [box.x + x._offset + x.l2p(trace.x[index]), box.y + y._offset + y.l2p(trace.y[index])];
}"""


class Notebook:
    def __init__(self, page):
        self.page, self.errors, self.requests = page, [], []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))

    def run(self, code):
        """In the last cell, which is empty. Returns its output."""
        cells = self.page.locator(".jp-CodeCell")
        cell = cells.nth(cells.count() - 1)
        cell.locator(".cm-content").fill(code.strip())
        self.page.keyboard.press("Shift+Enter")
        expect(cell.locator(".jp-InputPrompt")).not_to_have_text(["[*]:"])
        expect(cell.locator(".jp-InputPrompt")).not_to_have_text(["[ ]:"])
        return cell.locator(".jp-OutputArea")

    def board(self, code):
        board = self.run(code).locator(".ll-board")
        expect(board).to_have_attribute("data-waiting", "0")
        return board

    def click_points(self, board, *indices):
        plot = board.locator(".ll-plotly.js-plotly-plot")
        plot.scroll_into_view_if_needed()
        for index in indices:
            self.page.mouse.click(*plot.evaluate(PIXEL, index))


@contextmanager
def jupyter_lab(browser, folder):
    kernel = {"name": "python3", "display_name": "Python 3"}
    empty = {"cells": [], "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    (folder / "n.ipynb").write_text(json.dumps(empty))
    settings = folder / ".home/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    port, token = free_port(), secrets.token_hex()
    command = [
        *(
            sys.executable,
            "-m",
            "jupyterlab",
            "--no-browser",
            "--allow-root",
            "--expose-app-in-browser",
        ),
        *("--ip=127.0.0.1", f"--port={port}", f"--IdentityProvider.token={token}"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
    ]
    homes = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    env = dict.fromkeys(homes, str(folder / ".home")) | {"PYTHONPATH": str(ROOT / "core")}
    with (
        serve(
            folder / "log", command=command, port=port, env=env, cwd=folder, health="api"
        ) as server,
        browser.new_context(viewport={"width": 1366, "height": 1000}) as context,
    ):
        notebook = Notebook(page := context.new_page())
        page.goto(f"{server.url}/doc/tree/n.ipynb?token={token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        )
        yield notebook
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")


@pytest.fixture
def notebook(browser, tmp_path):
    with jupyter_lab(browser, tmp_path) as notebook:
        yield notebook
        assert notebook.errors == []
        remote = (url for url in notebook.requests if url.startswith("http"))
        assert [url for url in remote if "//127.0.0.1:" not in url] == []


def test_in_jupyter_lab(notebook):
    """One test, since starting JupyterLab and its kernel is most of the time."""
    check_that_clicks_reach_the_next_cell_and_cells_reach_the_board(notebook)
    check_that_it_explains_by_labels_and_python_sees_the_selection(notebook)


def check_that_it_explains_by_labels_and_python_sees_the_selection(notebook):
    board = notebook.board(FIRST_CELL)
    notebook.click_points(board, 0)
    expect(board.locator(".ll-why")).to_contain_text("Row f0 is in")
    notebook.page.keyboard.press("l")
    notebook.click_points(board, 1, 2)
    expect(board).to_contain_text("2 rows selected")
    expect(notebook.run("work.selection")).to_contain_text("['f1', 'f2']")


def check_that_clicks_reach_the_next_cell_and_cells_reach_the_board(notebook):
    page, board = notebook.page, notebook.board(FIRST_CELL)
    notebook.click_points(board, 0, 1)
    expect(board.locator(".ll-pairs b")).to_have_text("f0 and f1")
    expect(board.locator(".ll-pairs .ll-effect")).to_contain_text("moves")
    expect(board.locator(".ll-verdict")).to_contain_text("Too early")
    page.keyboard.press("a")  # JupyterLab would add a cell
    expect(board.get_by_role("button", name="Not sure")).to_have_attribute("aria-disabled", "false")
    asked = [
        name.removeprefix("Row ") for name in board.locator("thead [data-row]").all_inner_texts()
    ]
    page.keyboard.press("n")
    expect(board.locator(".ll-pairs li")).to_have_count(2)
    expect(page.locator(".jp-CodeCell")).to_have_count(2)
    said = notebook.run("s = work.scores(); print(*s.must_link[0], *s.cannot_link[0])")
    expect(said).to_contain_text(" ".join(["f0", "f1", *asked]))

    board.get_by_label("View", exact=True).select_option(label="Two columns")
    board.get_by_label("Up", exact=True).select_option(label="petal width")
    expect(board.locator(".ytitle")).to_have_text("petal width")
    board.locator(".ll-plot-more summary").click()
    with page.expect_download() as pending:
        board.get_by_role("button", name="Download SVG").click()
    assert "Cannot-link (1)" in pending.value.path().read_text(encoding="utf-8")

    other = notebook.board('linklab.Work("faces", k=3).show()')
    same = notebook.board("work.show()")
    notebook.run('work.rename(1, "<b>Small</b>")')
    for each in board, same:
        expect(each.locator(".ll-cluster").first).to_have_attribute("data-name", "<b>Small</b>")
    for index in 0, 1:
        other.locator(".ll-tile").nth(index).click()
    page.keyboard.press("d")
    expect(other.locator(".ll-pairs li")).to_have_count(1)
    for each, is_pressed in (other, "true"), (board, "false"):
        expect(each.get_by_title("A cannot-link")).to_have_attribute("aria-pressed", is_pressed)
    same.get_by_role("button", name="Delete f0 and f1", exact=True).click()
    expect(board.locator(".ll-pairs li")).to_have_count(1)

    page.evaluate(
        "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})"
    )
    expect(page.locator(".ll-notebook").first).to_have_css("background-color", "rgb(17, 17, 17)")
    page.wait_for_function(
        "(plot) => plot.layout.width === plot.clientWidth",
        arg=same.locator(".ll-plotly").element_handle(),
    )
