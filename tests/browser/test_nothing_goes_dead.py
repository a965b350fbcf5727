"""What she entered outlasts a stalled server, a restart, and a look at another page."""

import re
import time
from contextlib import contextmanager

import pandas as pd
import psutil
from playwright.sync_api import expect

from tests.browser.driver import serve
from tests.support.texts import MESSAGES

LINES = ["id,x,y,z", *(f"r{i},{i % 2 * 9 + i % 3},{i % 5}.5,{i % 7}.5" for i in range(40))]
# As wake.js sees a connection that has come back. It then asks for a run of the whole page.
RECONNECT = """() => document.querySelector('[data-testid="stApp"]')
    .setAttribute("data-test-connection-state", "CONNECTED")"""


@contextmanager
def stalled(server):
    """All that she does meanwhile reaches it at once."""
    process = psutil.Process(server.pid)
    process.suspend()
    try:
        yield
        time.sleep(0.5)
    finally:
        process.resume()


def test_through_a_stall_and_a_restart(new_tab, own_port, tmp_path):
    (path := tmp_path / "own.csv").write_text("\n".join(LINES))
    log, app = tmp_path / "log", new_tab()
    page = app.page
    with serve(log, port=own_port) as server:
        page.goto(f"{server.url}/gallery")
        faces = page.get_by_role("button", name="Open the faces")
        faces.wait_for()
        app.settle()
        with stalled(server):
            faces.click()
            page.evaluate(RECONNECT)
        expect(page.locator(".ll-tile").first).to_be_visible()
        app.settle()
        expect(page.get_by_role("combobox", name="Data")).to_have_value("Faces: 5 people")

        app.upload(path, "Or your own")
        app.visit("Columns")
        expect(page.get_by_test_id("glide-cell-1-3")).to_have_text("z")
        grid = page.get_by_test_id("data-grid-canvas").bounding_box()
        link = page.get_by_role("link", name="Explore").first.bounding_box()
        with stalled(server):
            page.mouse.click(grid["x"] + 41, grid["y"] + grid["height"] - 17, delay=30)
            page.mouse.click(link["x"] + 20, link["y"] + 10)
        page.wait_for_selector(".ll-stage[data-ready]")
        app.type_pair("r1", "r3")
        app.visit("Results")
        app.download("Save")
        app.visit("Explore")
        app.unfold("Type a pair")

    expect(page.locator(".ll-outage")).to_contain_text("Not connected to the server.")
    # Without the pointer, which Streamlit's own dialog may take at any moment.
    page.get_by_label("Name of Cluster 1", exact=True).evaluate(
        "(field) => { field.value = 'Late'; field.onchange(); }"
    )
    with serve(log, port=own_port):
        expect(page.get_by_text("Upload own.csv again")).to_be_visible()
        app.settle()
        expect(page.locator(".ll-outage")).to_have_count(0)
        app.upload(path, "Or your own")
        expect(page.get_by_text("Not on: id and z.")).to_be_visible()
        app.visit("Explore")
        assert app.pairs() == [(1, 3, "must")]
        assert "Late" in app.clusters()
    assert "Traceback" not in log.read_text()


def test_corrections_outlast_another_page_and_a_part_that_fails_is_named(app):
    page = app.page
    app.rename("Cluster 2", "Medium")
    app.rename("Cluster 3", "Large")
    app.press("Edit Medium")
    app.press("Check its least sure rows")
    menus = page.locator(".ll-page select")
    menus.nth(0).select_option("Large")
    menus.nth(2).select_option(label="Not sure")
    app.visit("Gallery")
    app.visit("Explore")
    assert [menus.nth(each).input_value() for each in range(3)] == ["Large", "Medium", ""]

    page.locator(".ll-scores summary").click()
    expect(page.locator(".ll-scores")).to_have_attribute("open", "")
    page.keyboard.press("Escape")
    expect(page.locator(".ll-scores")).not_to_have_attribute("open", "")

    page.evaluate("document.querySelector('.ll-movement').replaceChildren = null")
    app.press("Edit Large")
    page.get_by_label("Split within this group…").select_option("2")
    expect(page.locator(".ll-parts")).to_have_text(re.compile(r"Part 1 \(\d+\) · Part 2 \(\d+\)"))
    expect(page.locator(".ll-failures")).to_contain_text("The question could not be shown.")
    assert set(app.errors) == {"node.replaceChildren is not a function"}
    app.errors.clear()


def test_on_a_phone_the_tables_text_is_in_view_and_its_header_on_top(app, tmp_path):
    texts = [f"{text} (case {number})" for number in range(5) for text in MESSAGES]
    pd.DataFrame({"message": texts}).to_csv(path := tmp_path / "messages.csv", index=False)
    app.upload(path, "Or your own")
    app.visit("Explore")
    app.page.set_viewport_size({"width": 390, "height": 800})
    app.page.locator(".ll-tools button", has_text="Table").dispatch_event("click")
    text = app.page.locator("td.ll-text").first.bounding_box()
    assert 0 < text["x"] < text["x"] + text["width"] <= 390
    assert app.page.locator(".ll-scroll").evaluate(
        """(box) => {
            box.scrollIntoView({ block: "center" });
            const button = box.querySelector("td button"), head = box.querySelector("th");
            const [from, to] = [button, head].map((node) => node.getBoundingClientRect());
            box.scrollBy(from.x - to.x - 200, from.y - to.y);
            const { x, y, width, height } = button.getBoundingClientRect();
            return document.elementFromPoint(x + width / 2, y + height / 2).closest("th") !== null;
        }"""
    )
