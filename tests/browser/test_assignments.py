import io
import re

import pandas as pd
from playwright.sync_api import expect

PHONE = {"width": 390, "height": 800}
PROJECTOR = {"width": 1280, "height": 720}
SMALLEST_TEXT = """(root) => Math.min(...[...root.querySelectorAll("*")]
    .filter((node) => [...node.childNodes].some((child) => child.nodeType === Node.TEXT_NODE))
    .map((node) => parseFloat(getComputedStyle(node).fontSize)))"""
FITS = "(node) => node.scrollHeight <= node.clientHeight && node.scrollWidth <= node.clientWidth"
# On Shapes: corners, rows 1 and 4 are bottom left and right, and rows 6 and 3 top left and right.
ACROSS_AND_APART = [(1, 4, "same"), (3, 6, "same"), (1, 6, "different")]


def link_shown(app):
    return app.page.get_by_test_id("stCode").inner_text().strip()


def answer(app, pairs):
    for pair in pairs:
        app.type_pair(*pair)


def hand_in(app, name):
    app.page.get_by_role("button", name="Hand in").click()
    app.page.get_by_label("Your name").fill(name)
    app.press("Make my hand-in")
    return link_shown(app)


def turn_to(app, screen):
    """With the arrow keys. On the way, each screen's text must be large and all in view."""
    projector = app.page.locator(".ll-projector")
    while True:
        expect(projector).to_have_attribute("data-waiting", "false")
        assert projector.evaluate(SMALLEST_TEXT) >= 22
        expect(projector).to_be_in_viewport(ratio=1)
        assert projector.locator(".ll-body").evaluate(FITS)
        if (now := projector.get_attribute("data-screen")) == screen:
            return projector
        app.page.keyboard.press("ArrowRight")
        expect(projector).not_to_have_attribute("data-screen", now)


def test_a_class_from_setting_to_the_projector(app, new_tab, new_visitor, server):
    teacher, page = app, app.page
    teacher.type_pair(7, 8)
    teacher.visit("Learn")
    teacher.tab("Set")
    teacher.choose("Data", "Shapes: corners")
    teacher.choose("Method", "Obey every pair")
    page.get_by_label("Title").fill("Halves")
    page.get_by_label("Task").fill("Part **top** from <b>bottom</b>.")
    page.get_by_label("Most answers").fill("3")
    teacher.press("Check and hand out")
    expect(page.get_by_text("Right answers miss the goal")).to_be_visible()
    expect(page.get_by_test_id("stCode")).to_have_count(0)
    teacher.choose("Method", "Learn and obey")
    teacher.press("Check and hand out")
    expect(page.get_by_text("It can be done")).to_be_visible()
    expect(page.get_by_alt_text("The link as a QR code")).to_be_visible()
    link = link_shown(teacher)

    # The first has other work and a lesson done, runs into the limit, and refreshes.
    first = new_tab().open(link)
    task = first.page.locator(".st-key-task")
    expect(task).to_contain_text("Part **top** from <b>bottom</b>.")
    expect(first.setting("Method")).to_be_disabled()
    first.unfold("Type a pair")
    expect(first.page.get_by_role("button", name="Add true")).to_have_count(0)
    first.press("Edit Cluster 1")
    expect(first.page.locator(".ll-menu > *")).to_have_text(["Show only this"])
    first.page.keyboard.press("Escape")
    first.type_pairs(ACROSS_AND_APART)
    first.type_pair(5, 7)
    expect(first.page.get_by_text("This assignment allows 3 answers")).to_be_visible()
    first.visit("Learn")
    first.page.get_by_text("2. Informative").click()
    expect(first.page.get_by_role("heading", name="2. ")).to_be_visible()
    first.settle()
    answer(first, [("a", "b", "same"), ("b", "c", "same")])
    first.visit("Explore")
    first.open(first.page.url)
    expect(task).to_contain_text("Answers: 3 of 3")
    expect(task).to_contain_text("goal met")
    links = [hand_in(first, "=Student A")]
    assert links[0].startswith(f"{server}/learn?handin=")

    second = new_tab()
    second.page.set_viewport_size(PHONE)
    second.open(link)
    expect(task := second.page.locator(".st-key-task")).to_be_visible()
    assert task.bounding_box()["y"] < second.page.locator(".ll-stage").bounding_box()["y"]
    answer(second, [(1, 6, "same"), (1, 4, "different")])
    links.append(hand_in(second, "Student B"))

    third = new_visitor(link)
    assert third.sees("Part **top** from <b>bottom</b>.")
    answer(third, ACROSS_AND_APART)
    third.fill("Your name", "Student C")
    third.press("Make my hand-in")
    file = {"name": "c.txt", "mimeType": "text/plain", "buffer": third.download("Save as a file")}

    # The teacher comes back in a new session, in which her browser knows the assignment.
    teacher.open_page(f"{server}/learn")
    teacher.tab("Mark")
    pasted = [f"9:00,{each}" for each in (*links, links[0], links[1][:-25])]
    page.get_by_label("Any text that holds the links").fill("\n".join(pasted))
    teacher.press("Mark")
    teacher.upload(file, "Or files")
    for note in r"line 3.*a repeat", r"line 4.*The hand-in is damaged", "gave identical answers":
        expect(page.get_by_test_id("stAlert")).to_contain_text(re.compile(note))
    marks = pd.read_csv(io.BytesIO(teacher.download("Marks (CSV)")))
    columns = ["name", "answers used", "wrong answers", "goal met", "lessons done"]
    assert marks[columns].astype(object).fillna("").to_numpy().tolist() == [
        ["'=Student A", 3, 0, "yes", 1],
        ["Student B", 2, 2, "no", 0],
        ["9:00", "", "", "", ""],
        ["Student C", 3, 0, "yes", 0],
    ]
    page.get_by_role("combobox", name="Open the work of").scroll_into_view_if_needed()
    teacher.settle()
    teacher.choose("Open the work of", "Student B")
    expect(page.locator(".ll-pairs li")).to_have_count(2)

    page.set_viewport_size(PROJECTOR)
    teacher.tab("Projector")
    expect(projector := turn_to(teacher, "goal")).to_contain_text("2 of 3 students")
    expect(turn_to(teacher, "contrast")).to_contain_text("tied with 1 other")
    expect(turn_to(teacher, "dispute")).to_contain_text("Pair 1 of 2")
    expect(projector.get_by_role("heading", level=3)).to_have_text(
        ["Same group: 2", "Different groups: 1"]
    )
    expect(page.get_by_text(re.compile("Student [ABC]"))).to_have_count(0)
    projector.get_by_role("button", name="Show names").click()
    expect(projector.locator('[data-tone="cannot"]')).to_contain_text("Student B")
    projector.get_by_role("button", name="Full screen").click()
    page.wait_for_function("document.fullscreenElement?.matches('.ll-projector')")
    expect(turn_to(teacher, "together")).to_contain_text("ARI 1.000, from 3 pairs")
    projector.get_by_role("button", name="Leave full screen").click()

    # Her choices are there in another tab, whose session has nothing of the first.
    teacher.tab("Mark")
    teacher.press("Back to the marks")
    (lines := page.get_by_role("combobox", name="Lines by one person")).scroll_into_view_if_needed()
    teacher.settle()
    lines.click()
    for name in "=Student A", "Student C":
        page.get_by_role("option", name=name, exact=True).click()
    page.keyboard.press("Escape")
    teacher.press("Join them")
    expect(page.get_by_text("1 of 2 met the goal")).to_be_visible()
    later = new_tab(beside=teacher).open_page(f"{server}/learn")
    later.tab("Mark")
    expect(later.page.get_by_text("1 of 2 met the goal")).to_be_visible()
    later.page.get_by_role("button", name="Forget this class").click()
    later.press("Forget it")
    teacher.tab("Projector")
    expect(page.get_by_text("give the hand-ins under Mark")).to_be_visible()

    teacher.visit("Explore")
    assert teacher.pairs() == []
    teacher.choose("Data", "Iris")
    assert teacher.pairs() == [(6, 7, "must")]
