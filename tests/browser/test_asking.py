from itertools import combinations

from playwright.sync_api import expect

import linklab

IRIS = linklab.load_dataset("iris")


def asked_rows(app):
    expect(app.page.get_by_role("button", name="Not sure")).to_have_attribute(
        "aria-disabled", "false"
    )
    names = app.page.locator(".ll-compared thead th[data-row]").all_inner_texts()
    return tuple(int(name.removeprefix("Row ")) - 1 for name in names)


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


def test_the_gallery_asks_with_pictures(open_at):
    app = open_at("Gallery")
    app.press("Open the faces")
    app.press("Ask me")
    app.press("Same group?")
    expect(app.page.locator(".ll-compared .ll-thumb")).to_have_count(2)
    expect(app.page.locator(".ll-compared")).to_have_text("")  # their names hold the person
    expect(app.page.locator(".ll-tile.picked")).to_have_count(2)
    app.press("Different")
    expect(app.page.locator(".ll-pairs li")).to_contain_text("different groups")


def test_pairs_lead_to_enough_clusters_and_then_to_named_groups(app):
    app.type_pairs((a, b, "different") for a, b in combinations((1, 61, 101, 118), 2))
    expect(app.page.locator(".ll-notes")).to_contain_text("cannot hold with 3 clusters")
    app.press("Use 4 clusters")
    assert len(app.clusters()) == 4
    expect(app.page.locator(".ll-pairs")).not_to_contain_text("violated")

    app.type_pairs([(1, 2), (2, 3), (61, 62), (62, 63)])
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
    *allowed, refused = ((a, b, "different") for a, b in combinations((1, 61, 101, 118), 2))
    app.type_pairs(allowed)
    app.type_pair(*refused)
    way_out = app.page.get_by_role("button", name="Use 4 clusters").bounding_box()
    # By its place, since a click on the element would first scroll it into view.
    app.page.mouse.click(way_out["x"] + 10, way_out["y"] + 10)
    expect(app.page.locator(".ll-pairs li")).to_have_count(6)


def test_a_doubted_pair_is_confirmed_in_the_list(app):
    linked = {1: range(2, 7), 61: range(62, 67), 103: (104, 105, 106, 108, 110)}
    app.type_pairs((first, row) for first, others in linked.items() for row in others)
    app.type_pairs((a, b, "different") for a, b in combinations(linked, 2))
    app.type_pair(21, 103)
    pair = app.page.locator('[data-pair="20 102 must"]')
    expect(pair).to_contain_text("doubted")
    app.press("Confirm 21 and 103")
    expect(pair).not_to_contain_text("doubted")
    expect(pair.locator(".ll-pair")).to_be_focused()  # and not Flip, which now stands there


def test_a_question_draws_its_row_among_the_groups_also_on_a_phone(app):
    app.rename("Cluster 1", "<i>Small</i>")
    app.rename("Cluster 2", "Middle")
    app.press("Edit Middle")
    app.press("Lock its members")
    app.press("Ask me")
    card = app.page.locator(".ll-question")
    expect(card).to_contain_text("“Middle” is locked")
    expect(card.get_by_role("columnheader", name="<i>Small</i>")).to_be_visible()
    line = card.locator("tbody tr", has_text="petal length")
    small, large = line.locator("td.ll-usual").all()
    expect(small).to_have_text("1.3 to 1.7")
    for width in 1366, 390:
        app.page.set_viewport_size({"width": width, "height": 768})
        bar, dot = (small.locator(part).bounding_box() for part in ("i", ".ll-pin"))
        assert bar["x"] + bar["width"] < dot["x"]
        assert card.evaluate("(node) => node.scrollWidth <= node.clientWidth")
    expect(large.locator(".ll-pin")).to_have_count(1)


def test_clusters_are_kept_and_removed_by_keyboard(app):
    dialog, keys = app.page.get_by_role("dialog", name="Keep these clusters"), app.page.keyboard
    app.press("Keep as a column…")
    expect(dialog.get_by_label("Name of the column")).to_have_value("3 clusters")
    keys.type("cluster")
    keys.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text("There is a column “cluster” already")
    keys.type("s <b>")
    keys.press("Enter")
    expect(dialog.get_by_role("status")).to_contain_text("Kept as “clusters <b>”")
    expect(dialog.get_by_role("status")).to_contain_text("Colour by")
    keys.press("Enter")
    expect(dialog).to_be_hidden()

    expect(app.page.get_by_role("button", name="Keep as a column (1)…")).to_be_focused()
    keys.press("Enter")
    keys.type("Clusters <b>")
    expect(dialog.get_by_role("button", name="Replace it")).to_be_visible()
    dialog.get_by_role("button", name="Remove the column clusters <b>").press("Enter")
    expect(dialog.get_by_role("button", name="Close")).to_be_focused()
    expect(dialog.get_by_role("button", name="Remove")).to_have_count(0)
