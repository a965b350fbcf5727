import pytest
from playwright.sync_api import expect


def drawn_weights(app):
    return app.page.evaluate("Array.from(document.querySelector('.js-plotly-plot')._fullData[0].x)")


def test_a_preference_is_added_edited_used_and_undone(app):
    app.visit("Attributes")
    app.choose("This column", "petal length")
    app.press("Add")
    expect(app.page.get_by_text("holds")).to_be_visible()
    assert drawn_weights(app) == pytest.approx([0.25, 0.125, 0.375, 0.25], abs=1e-4)
    app.choose("How much more petal length", "much more")
    app.press("Swap")
    assert drawn_weights(app) == pytest.approx([0.25, 0.5, 0, 0.25], abs=1e-4)
    app.press("Add")
    expect(app.page.get_by_text("go in a circle")).to_be_visible()
    app.press("Undo")
    for title, text in ("What helps most", "Preferences only"), ("Fine-tune", "Total miss"):
        app.tab(title)
        expect(app.page.get_by_text(text)).to_be_visible()
    app.press("Use these weights on Explore")
    app.visit("Explore")
    expect(app.card("effect")).not_to_contain_text("0.730")


def test_an_alternative_clustering_can_be_kept(app):
    app.choose("Data", "Shapes: corners")
    app.visit("Attributes")
    app.tab("Rely less on a column")
    app.choose("Keep what is good", "x")
    app.page.keyboard.press("Escape")
    expect(app.page.get_by_text("x: 9")).to_contain_text("→ 0%")
    app.press("Keep these pairs and preferences")
    app.visit("Explore")
    expect(app.card("effect")).to_contain_text("→ 1.000")
