"""The grid and the figures in the coherence card."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import AXE, VIOLATIONS
from tests.support.literal import covered_share

from linklab import load_dataset

DRAWN_SHARE = """(figure) => {
    const length = (name) => figure.querySelector(name)?.getTotalLength() ?? 0;
    return length(".overlap") / length(".flat");
}"""


def unfold(app):
    app.score("coherence").click()
    expect(app.page.locator(".ll-scene")).to_have_count(2)
    app.settle()


def test_the_drawn_overlaps_are_the_true_ones_and_keys_choose_a_cell(app):
    app.type_pairs([(51, 83), (85, 136, "different"), (1, 61, "different")])
    unfold(app)
    card, X = app.card("coherence"), load_dataset("iris").X
    cells = card.get_by_role("gridcell")
    expect(cells).to_have_count(2)
    cells.first.click()
    seen = set()
    for key in "Home", "ArrowRight":
        app.page.keyboard.press(key)
        ends = card.locator("[data-flat=must] .ll-end").all_inner_texts()
        a, b, c, d = X[np.array(ends, dtype=int) - 1]
        drawn = [figure.evaluate(DRAWN_SHARE) for figure in card.locator("figure").all()]
        true = [covered_share(c, d, a, b), covered_share(a, b, c, d)]
        assert drawn == pytest.approx(true, abs=1e-4)
        seen.add(tuple(ends))
    assert seen == {("51", "83", "85", "136"), ("51", "83", "1", "61")}

    # The card is written anew, and the choice and the focus stay.
    chosen = cells.last.get_attribute("aria-label")
    app.page.keyboard.press("Control+z")
    expect(cells).to_have_count(1)
    expect(cells).to_be_focused()
    cells.press("Control+y")
    expect(cells).to_have_count(2)
    expect(card.get_by_role("gridcell", name=chosen)).to_be_focused()


def test_a_selected_pair_is_drawn_with_its_pictures_on_a_phone(open_at):
    app = open_at("Gallery")
    app.press("Open the faces")
    app.type_pairs([("s1/1", "s1/2"), ("s2/1", "s2/2"), ("s3/1", "s4/1", "different")])
    app.page.set_viewport_size({"width": 390, "height": 844})
    for name, rows in ("s1/1 and s1/2", "0 1"), ("s2/1 and s2/2", "10 11"):
        app.page.locator(f'[data-pair="{rows} must"] .ll-pair').press("Enter")
        app.score("coherence").locator("xpath=ancestor::summary").press("Enter")
        expect(app.page.locator(".ll-finding")).to_contain_text(name)
        expect(app.page.locator(".ll-scene .ll-thumb")).to_have_count(8)
        assert app.card("coherence").evaluate("(node) => node.scrollWidth <= node.clientWidth")
        if AXE.exists():
            app.page.evaluate(AXE.read_text(encoding="utf-8"))
            assert app.page.evaluate(VIOLATIONS) == []
        app.score("coherence").locator("xpath=ancestor::summary").press("Enter")
