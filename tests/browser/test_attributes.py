from playwright.sync_api import expect


def expect_weights(app, weights):
    app.page.wait_for_function(
        """(weights) => {
            const drawn = document.querySelector('.js-plotly-plot')?._fullData?.[0].x;
            return drawn && weights.every((weight, j) => Math.abs(drawn[j] - weight) < 1e-4);
        }""",
        arg=weights,
    )


def test_a_preference_is_added_edited_used_and_undone(open_at):
    app = open_at("Columns")
    app.tab("Which matter more")
    expect(app.page.get_by_text("with the method “Automatic”")).to_be_visible()
    app.choose("Method", "CombinedMetric")
    app.pick("This column", "petal length")
    app.press("Add")
    expect(app.page.get_by_text("holds")).to_be_visible()
    expect_weights(app, [0.25, 0.125, 0.375, 0.25])
    app.choose("How much more petal length", "much more")
    app.press("Swap")
    expect_weights(app, [0.25, 0.5, 0, 0.25])
    app.press("Add")
    expect(app.page.get_by_text("go in a circle")).to_be_visible()
    app.press("Undo")
    for title, text in ("What helps most", "Preferences only"), ("Fine-tune", "Total miss"):
        app.unfold(title)
        expect(app.page.get_by_text(text)).to_be_visible()
    app.visit("Explore")
    expect(app.card("effect")).not_to_contain_text("0.730")


def test_an_alternative_clustering_can_be_kept(app):
    app.choose("Data", "Shapes: corners")
    app.visit("Columns")
    app.tab("Rely less on one")
    app.choose("Keep my method", "x")
    app.page.keyboard.press("Escape")
    expect(app.page.get_by_text("x: 9")).to_contain_text("→ 0%")
    app.press("Keep")
    app.visit("Explore")
    expect(app.card("effect")).to_contain_text("(ARI)1.000")
