"""The verdict, each pair's effect and what a pair would do, in the browser."""

import re

from playwright.sync_api import expect

import linklab
from linklab.workspace.workspace import Workspace

POINTS = Workspace(linklab.load_dataset("iris")).analyse().projection.points
# The pixels of the overlay that have the accent's colour, which only rings have.
RINGED = """() => {
    const canvas = document.querySelector('canvas[role=img]');
    const pen = new OffscreenCanvas(1, 1).getContext('2d');
    pen.fillStyle = getComputedStyle(canvas).getPropertyValue('--st-primary-color');
    pen.fillRect(0, 0, 1, 1);
    const [accent] = new Uint32Array(pen.getImageData(0, 0, 1, 1).data.buffer);
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return new Uint32Array(data.buffer).some((pixel) => pixel === accent);
}"""


def test_from_the_news_under_the_pointer_to_the_pairs_own_effect(app):
    page, first = app.page, app.clusters()
    page.emulate_media(reduced_motion="no-preference")  # as she sees the rows move
    compare = page.get_by_role("button", name="Show without your answers")
    expect(compare).to_be_hidden()
    expect(page.locator(".ll-ari")).to_be_in_viewport()
    setosa, other, virginica = app.pixels(POINTS[[41, 15, 118]])
    page.mouse.click(*setosa)
    page.mouse.move(*other)
    expect(page.locator(".ll-news")).to_contain_text("No news")
    page.keyboard.press("d")
    expect(page.locator(".ll-news")).to_have_text(re.compile("^News.*together"))
    page.keyboard.press("s")
    page.mouse.click(*virginica)
    app.settle()
    work = linklab.Work("iris", k=3)
    work.same(41, 118)
    expect(page.locator(".ll-moved")).to_contain_text(
        f"Last step moved {work.pairs()['moved'][0]} row"
    )
    app.type_pair(1, 2)
    expect(page.locator(".ll-verdict")).to_contain_text("Too early")

    work.same(0, 1)
    page.get_by_label("Order of the pairs").select_option("moved")
    top = page.locator(".ll-pairs li").first
    expect(top).to_contain_text(
        re.compile(f"42 and 119.*moves {work.pairs()['moved'][0]} row.*harmed")
    )
    assert not page.evaluate(RINGED)
    page.get_by_role("button", name="Clear").focus()
    page.keyboard.press("Tab")
    assert page.evaluate(RINGED)

    assert app.clusters() != first
    page.keyboard.press("w")
    expect(compare).to_have_attribute("aria-pressed", "true")
    assert app.clusters() == first


def test_without_a_pattern_the_next_step_leads_to_the_most_doubted(app):
    app.type_pairs(
        pair
        for row in range(1, 11)
        for pair in [(row, row + 100), (row + 10, row + 20, "different")]
    )
    expect(app.page.locator(".ll-verdict")).to_contain_text("No pattern")
    app.press("Show the most doubted")
    expect(app.page.locator(".ll-pair").first).to_be_focused()
    shown = app.page.locator(".ll-pairs").inner_text()
    assert int(re.findall(r"doubt (\d+)%", shown)[0]) > 50


def test_pictures_tell_the_news_and_examples_can_be_checked(open_at):
    app = open_at("Gallery")
    page = app.page
    app.press("Open the faces")
    first, second = (page.locator(".ll-band").nth(h).locator(".ll-tile").first for h in (0, 1))
    first.click()
    second.focus()
    expect(page.locator(".ll-status")).to_have_text(re.compile("^News.*apart"))
    page.keyboard.press("Enter")
    app.settle()
    page.locator(".ll-pairs li").hover()
    moved = int(re.search(r"moves (\d+)", page.locator(".ll-pairs").inner_text())[1])
    expect(page.locator(".ll-tile.swayed")).to_have_count(moved)

    app.press("Ask me")
    app.press("Which group is this?")
    for name in "Ann", "<b>Bo</b>":
        page.keyboard.press("n")
        page.get_by_label("Name of the new group").fill(name)
        page.keyboard.press("Enter")
        app.settle()
    app.unfold("Check your examples")
    expect(page.locator(".ll-examples li", has_text="moves")).to_have_count(2)
    page.get_by_role("button", name=re.compile("Confirm .* in <b>Bo")).click()
    app.settle()
    expect(page.locator(".ll-examples li")).to_contain_text(["in Ann"])
