from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as PageTimeoutError
from playwright.sync_api import expect

import linklab


def lesson(app, number):
    app.press("Next lesson")
    expect(app.page.get_by_role("heading", name=f"{number}. ")).to_be_visible()
    app.settle()
    assert app.page.url.endswith(f"?lesson={number}")
    expect(app.page.get_by_text("Lesson done")).to_have_count(0)


def expect_done(app):
    expect(app.page.get_by_text("Lesson done")).to_be_visible()


def test_every_lesson_can_be_completed_and_own_work_is_left_alone(app):
    app.type_pair(7, 8)
    app.visit("Learn")
    for pixel in app.pixels(linklab.load_dataset("blobs").X[:2]):
        app.page.mouse.click(*pixel)
    app.type_pair(3, 4, "different")
    expect(app.page.get_by_text("Lesson done")).to_have_count(0)
    while app.page.get_by_role("button", name="Next round").is_enabled():
        app.press("Next round")
    expect_done(app)
    expect(app.page.get_by_text("Your pairs moved")).to_be_visible()
    expect(app.page.get_by_text("moved by the pairs")).to_be_visible()
    app.page.mouse.click(*app.pixels(linklab.load_dataset("blobs").X[:1])[0])
    (left, _), (_, top) = app.ranges()
    x, y = app.pixels([(left, top)])[0]
    app.page.mouse.click(x + 3, y + 3)
    expect(hint := app.page.get_by_text("No point there")).to_be_visible()

    lesson(app, 2)
    expect(hint).to_have_count(0)
    app.press("Try: far joined, near parted")
    expect(app.page.get_by_test_id("stMetricValue")).to_have_text("1.00")
    app.press("Clear")
    app.type_pair("a", "b")
    app.type_pair("b", "c")
    expect_done(app)

    lesson(app, 3)
    for _ in range(6):
        app.page.get_by_role("slider", name="Turn").press("ArrowRight")
    app.page.get_by_text("Show what it does to clusters").click()
    expect(app.page.get_by_text("Those two were picked")).to_be_visible()
    expect_done(app)

    lesson(app, 4)
    for a, b, kind in ("a", "b", "same"), ("b", "c", "same"), ("a", "c", "different"):
        app.type_pair(a, b, kind)
    expect(app.page.get_by_text("That was not added")).to_be_visible()
    for a, b in "ae", "eh", "ah":
        app.type_pair(a, b, "different")
        expect(app.page.get_by_text("That was not added")).to_have_count(0)
    expect_done(app)

    lesson(app, 5)
    app.press("Find one for me")
    expect_done(app)
    expect(app.page.get_by_text("Of 1,000 random")).to_be_visible()

    lesson(app, 6)
    for is_early in True, False:  # the preference, before there were any pairs
        with app.rerun():
            app.page.get_by_text("Prefer: y").click()
        expect(app.page.get_by_text("Pairs come first")).to_have_count(int(is_early))
        expect(app.page.get_by_text("Done: Then find")).to_have_count(0)
    x = linklab.load_dataset("stripes").X[::2, 0]
    app.type_pair(2 * x.argmin() + 1, 2 * x.argmax() + 1)
    app.press("Clear")
    app.page.get_by_text("Prefer: y").click()
    expect_done(app)
    with app.rerun():
        app.page.get_by_text("Show the learned distance").click()
    (left, bottom), (right, top) = app.pixels([(0, 0), (1, 1)])
    assert right - left == pytest.approx(bottom - top, rel=0.02)

    lesson(app, 7)
    for way in ["random", "doubtful"] * 3:
        app.press(f"Ask 5 {way} ones")
    expect_done(app)
    app.page.reload()
    expect(app.page.get_by_text("Lessons done: 1, 2, 3, 4, 5, 6, 7")).to_be_visible()
    app.visit("Explore")
    assert app.pairs() == [(6, 7, "must")]


def test_a_quick_run_a_cancelled_run_and_a_clicked_trial(app, new_visitor, server):
    app.type_pair(5, 6)
    app.visit("Experiments")
    expect(app.page.get_by_text("This is a quick run")).to_be_visible()
    app.page.get_by_label("Trials").fill("1000")
    app.press("Run")
    expect(app.page.get_by_text("Running:")).to_be_visible()
    other = new_visitor()
    other.type_pair(1, 2)
    assert other.pairs() == [(0, 1, "must")]
    app.press("Cancel")
    expect(app.page.get_by_text("The run was cancelled")).to_be_visible()
    expect(app.page.locator(".js-plotly-plot .scatterlayer:has(.point)")).to_have_count(3)
    # Plotly takes a click to mean the point that it has noticed under the pointer, and forgets
    # that point if a move is still waiting in its 50 ms throttle. So press without moving.
    point = app.page.locator(".scatterlayer .point").last
    for _ in range(100):
        point.hover(force=True)
        with suppress(PageTimeoutError):
            app.page.wait_for_selector(".hoverlayer .hovertext", timeout=500)
            break
    app.page.mouse.down()
    app.page.mouse.up()
    expect(app.page.locator(".ll-pairs li")).to_have_count(25)

    app.visit("Experiments")
    app.experiment("Choose a set")
    expect(app.page.get_by_text("Your set ranks")).to_be_visible()

    app.open(server).press("Undo")
    assert app.pairs() == [(4, 5, "must")]
    expect(
        app.page.get_by_label("As its authors ran it").and_(app.page.locator(":checked"))
    ).to_have_count(0)


def test_a_qr_code_fits_a_projector_whole(app):
    def expect_whole():
        expect(code := app.page.locator(".ll-qr")).to_be_in_viewport(ratio=1)
        assert code.bounding_box()["height"] >= 300

    app.page.set_viewport_size({"width": 1280, "height": 720})
    app.visit("Learn")
    app.tab("Assignments")
    app.press("Hand out")
    expect_whole()
    app.page.keyboard.press("Escape")
    app.tab("Set")
    app.page.get_by_label("Title").fill("Three species")
    app.page.get_by_label("Task").fill("Find the few answers that teach the method their border.")
    app.press("Check and hand out")
    with app.rerun():  # the goal is hard, so the most stands in the way
        app.page.get_by_text("Hand it out anyway").click()
    expect_whole()
