from itertools import combinations

from playwright.sync_api import expect

import linklab

IRIS = linklab.load_dataset("iris")


def asked_rows(app):
    expect(app.page.get_by_role("button", name="Not sure")).to_have_attribute(
        "aria-disabled", "false"
    )
    names = app.page.locator(".ll-compared thead th").all_inner_texts()
    return tuple(int(name.removeprefix("Row ")) - 1 for name in names if name)


def test_answering_by_keyboard_then_checking(app):
    app.press("Ask me")
    skipped = asked_rows(app)
    app.page.keyboard.press("x")
    assert asked_rows(app) != skipped
    app.page.keyboard.press("u")
    assert asked_rows(app) == skipped
    expected = []
    for _ in range(6):
        a, b = asked_rows(app)
        expected.append((a, b, "must" if IRIS.y[a] == IRIS.y[b] else "cannot"))
        app.page.keyboard.press("y" if IRIS.y[a] == IRIS.y[b] else "n")
    app.settle()
    assert app.pairs() == expected
    expect(app.page.locator(".ll-movement i")).to_have_count(6)

    expect(app.page.locator(".ll-pairs .ll-effect", has_text="moves")).to_have_count(6)
    app.visit("Experiments")
    app.experiment("Does asking pay?")
    app.press("Compare them")
    expect(app.page.get_by_text("Suggested questions")).to_be_visible()


def test_the_gallery_asks_with_pictures(app):
    app.visit("Gallery")
    app.press("Open the faces")
    app.press("Ask me")
    app.press("Same group?")
    expect(app.page.locator(".ll-compared .ll-thumb")).to_have_count(2)
    expect(app.page.locator(".ll-tile.picked")).to_have_count(2)
    app.press("Different")
    expect(app.page.locator(".ll-pairs li")).to_contain_text("different groups")


def test_pairs_lead_to_enough_clusters_and_then_to_named_groups(app):
    for a, b in combinations((1, 61, 101, 118), 2):
        app.type_pair(a, b, "different")
    expect(app.page.locator(".ll-notes")).to_contain_text("cannot hold with 3 clusters")
    app.press("Use 4 clusters")
    assert len(app.clusters()) == 4
    expect(app.page.locator(".ll-pairs")).not_to_contain_text("violated")

    for a, b in (1, 2), (2, 3), (61, 62), (62, 63):
        app.type_pair(a, b)
    pairs, dialog = app.pairs(), app.page.get_by_role("dialog", name="Name your linked sets")
    app.press("Name them…")
    dialog.get_by_label("3 rows: 1, 2, 3").fill("Small")
    dialog.get_by_label("3 rows: 61, 62, 63").fill("small")
    app.press("Make the groups")
    expect(dialog.get_by_role("alert")).to_contain_text("only one can be called")
    dialog.get_by_label("3 rows: 61, 62, 63").fill("Middle")
    app.page.keyboard.press("Enter")
    expect(dialog).to_be_hidden()
    assert app.clusters()["Small"] == 50
    expect(app.page.locator('[data-name="Middle"]')).to_contain_text("3 examples")
    assert app.pairs() == pairs

    app.press("Undo")
    assert not app.clusters().keys() & {"Small", "Middle"}
    expect(app.page.get_by_role("button", name="Name them…")).to_be_visible()


def test_the_way_out_of_a_refusal_is_not_hidden_under_the_header(app):
    app.choose("Method", "COPKMeans")
    for a, b in combinations((1, 61, 101, 118), 2):
        app.type_pair(a, b, "different")
    way_out = app.page.get_by_role("button", name="Use 4 clusters").bounding_box()
    # By its place, since a click on the element would first scroll it into view.
    app.page.mouse.click(way_out["x"] + 10, way_out["y"] + 10)
    expect(app.page.locator(".ll-pairs li")).to_have_count(6)


def test_a_doubted_pair_is_confirmed_in_the_list(app):
    for first, others in (1, range(2, 7)), (61, range(62, 67)), (103, (104, 105, 106, 108, 110)):
        for row in others:
            app.type_pair(first, row)
    for a, b in combinations((1, 61, 103), 2):
        app.type_pair(a, b, "different")
    app.type_pair(21, 103)
    pair = app.page.locator('[data-pair="20 102 must"]')
    expect(pair).to_contain_text("doubted")
    app.press("Confirm 21 and 103")
    expect(pair).not_to_contain_text("doubted")
    expect(pair.locator(".ll-pair")).to_be_focused()  # and not Flip, which now stands there
