import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import linklab
from linklab.data.maps.projection import project

IRIS = linklab.load_dataset("iris")
POINTS = project(IRIS.X).points


def click_rows(app, *rows):
    for pixel in app.pixels(POINTS[list(rows)]):
        app.page.mouse.click(*pixel)
    app.settle()


def test_two_clicks_give_the_librarys_scores_and_clusters(app):
    app.choose("Method", "COPKMeans")
    click_rows(app, 117, 106)
    app.page.keyboard.press("d")
    click_rows(app, 41, 60)
    must, cannot = [(106, 117)], [(41, 60)]
    assert app.pairs() == [(106, 117, "must"), (41, 60, "cannot")]
    expect(app.score("informativeness").locator(".ll-score")).to_have_text("0.50")
    expect(app.score("coherence")).to_contain_text(f"{linklab.coherence(IRIS.X, must, cannot):.2f}")
    labels = linklab.COPKMeans(3, random_state=0).fit_predict(
        IRIS.X, must_link=must, cannot_link=cannot
    )
    expect(app.card("effect")).to_contain_text(
        f"0.730 → {linklab.agreement(IRIS.y, labels).ari:.3f}"
    )
    drawn = app.page.evaluate("document.querySelector('.ll-plotly').data.map(t => t.x.length)")
    assert sorted(drawn) == sorted(np.bincount(labels))


@pytest.mark.parametrize(("width", "height"), [(1024, 768), (820, 1180)])
def test_the_plot_and_both_scores_fit_on_a_projector_and_a_tablet(app, width, height):
    app.press("Add true pairs")
    app.page.set_viewport_size({"width": width, "height": height})
    for part in ".ll-stage", ".ll-score >> nth=0", ".ll-score >> nth=1":
        expect(app.page.locator(part)).to_be_in_viewport(ratio=1)


def test_20_pairs_clicked_200_ms_apart_while_zoomed_in(app):
    whole = app.ranges()
    app.page.mouse.move(*app.pixels([[1.2, 0]])[0])
    app.page.mouse.wheel(0, -300)
    app.page.wait_for_function(
        f"document.querySelector('.ll-plotly').layout.xaxis.range[0] > {whole[0][0]}"
    )
    zoomed = app.ranges()
    pixels = np.array(app.pixels(POINTS))
    (left, right), (bottom, top) = zoomed
    visible = ([left, bottom] < POINTS).all(axis=1) & ([right, top] > POINTS).all(axis=1)
    alone = np.sort(np.linalg.norm(pixels[:, None] - pixels, axis=2), axis=1)[:, 1] > 4
    rows = np.random.default_rng(0).permutation(np.flatnonzero(visible & alone))[:40].reshape(20, 2)
    expected = [
        (min(pair), max(pair), "cannot" if i % 3 else "must") for i, pair in enumerate(rows)
    ]
    for pair, (*_, kind) in zip(rows, expected, strict=True):
        app.page.keyboard.press("s" if kind == "must" else "d")
        for row in pair:
            app.page.mouse.click(*pixels[row])
            app.page.wait_for_timeout(200)
    app.settle()
    assert app.pairs() == expected
    assert app.ranges() == zoomed


def test_escape_cancels_and_hover_hides_the_label_until_asked(app):
    click_rows(app, 117)
    expect(app.page.locator(".ll-status")).to_contain_text("Row 118 picked")
    expect(app.page.locator(".ll-tooltip")).to_contain_text("sepal length7.7")
    assert "virginica" not in app.page.content()
    app.page.keyboard.press("Escape")
    click_rows(app, 41, 60)
    assert app.pairs() == [(41, 60, "must")]
    app.on_plot("Show the true labels").check()
    expect(app.page.locator(".ll-keys")).to_contain_text("virginica")


def test_a_lasso_links_a_group_in_one_step(app):
    app.page.keyboard.press("l")
    corners = app.pixels([[3, 1.6], [3.7, 1.6], [3.7, 1], [3, 1]])
    app.page.mouse.move(*corners[0])
    app.page.mouse.down()
    for corner in corners[1:]:
        app.page.mouse.move(*corner, steps=3)
    app.page.mouse.up()
    app.press("Link them")
    assert app.pairs() == [(117, 131, "must")]
    app.press("Undo")
    assert app.pairs() == []


def tap_row(app, row):
    touch = app.page.context.new_cdp_session(app.page)
    [(x, y)] = app.pixels(POINTS[[row]])
    for kind, points in ("touchStart", [{"x": x + 6, "y": y - 6}]), ("touchEnd", []):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_touch_makes_a_pair_and_leaves_no_tooltip(app):
    tooltip = app.page.locator(".ll-tooltip")
    tap_row(app, 41)
    expect(tooltip).to_contain_text("Row 42")
    expect(tooltip).to_be_hidden()
    tap_row(app, 117)
    assert tooltip.is_hidden()
    app.settle()
    assert app.pairs() == [(41, 117, "must")]


def test_on_a_phone_the_status_line_is_whole_and_names_no_key(new_tab, server):
    app = new_tab()
    app.page.set_viewport_size({"width": 390, "height": 844})
    status = app.open(server).page.locator(".ll-status")
    before = status.inner_text()
    tap_row(app, 41)
    expect(status).not_to_have_text(before)
    assert "Esc" not in status.inner_text()
    assert status.evaluate("(node) => node.scrollWidth <= node.clientWidth")


def test_typing_editing_and_history(app):
    app.type_pair(0, 5)
    expect(app.page.locator(".ll-status")).to_contain_text("rows are numbered from 1 to 150")
    app.type_pair(1, 2)
    app.type_pair(3, 4, "different")
    app.press("Flip 1 and 2")
    app.press("Delete 3 and 4")
    assert app.pairs() == [(0, 1, "cannot")]
    app.press("Add true pairs")
    app.press("Clear")
    assert app.pairs() == []
    app.press("Undo")
    assert len(app.pairs()) == 11
    app.press("Redo")
    assert app.pairs() == []


def test_a_contradiction_offers_to_replace_a_link(app):
    app.type_pair(1, 2)
    app.type_pair(2, 3)
    app.type_pair(1, 3, "different")
    assert len(app.pairs()) == 2
    expect(app.page.locator(".ll-conflict li b")).to_have_text(["1 and 2", "2 and 3"])
    app.press("Replace this one")
    assert app.pairs() == [(1, 2, "must"), (0, 2, "cannot")]
    expect(app.page.locator(".ll-conflict")).to_be_hidden()


def test_selecting_a_pair_lights_its_clash(app):
    app.type_pair(1, 118)
    app.type_pair(18, 132, "different")
    app.page.get_by_text("clashes with 1 and 118").click()
    expect(app.page.locator(".ll-pairs li.lit")).to_have_count(2)


def test_too_few_clusters_is_explained_in_the_pages_row_numbers(app):
    app.choose("Data", "Shapes: moons")
    app.choose("Method", "COPKMeans")
    for a, b in (1, 2), (2, 3), (1, 3):
        app.type_pair(a, b, "different")
    expect(app.page.get_by_text("rows 1, 2 and 3 cannot all hold in 2 clusters")).to_be_visible()


def test_changing_data_drops_a_half_made_pair_and_keeps_the_rest(app):
    click_rows(app, 41, 60, 117)
    app.choose("Data", "Spambase")
    expect(app.page.locator(".ll-status")).to_contain_text("Click two points")
    assert app.pairs() == []
    app.choose("Data", "Iris")
    assert app.pairs() == [(41, 60, "must")]


def test_the_views_say_what_they_are(app):
    expect(app.page.get_by_text("Only a projection")).to_be_visible()
    app.choose("View", "Two columns")
    expect(app.page.locator(".xtitle")).to_have_text("sepal length")
    app.choose("Method", "MPCKMeans")
    app.choose("View", "Learned distance")
    expect(app.page.get_by_text("Rescaled by the learned distance")).to_be_visible()


def test_the_plots_controls_last_and_give_a_figure_for_print(app):
    name = "<b>$5$</b> & %{x}"
    app.rename("Cluster 1", name)
    app.on_plot("View").focus()
    with app.rerun():
        app.page.keyboard.press("End")
    expect(app.on_plot("View")).to_be_focused()
    app.choose("Up", IRIS.column_with("label"))
    app.choose("Colour by", "Confidence")
    with app.rerun():
        app.page.reload()
    expect(app.page.locator(".ytick")).to_have_text(["setosa", "versicolor", "virginica"])
    expect(app.page.locator(".ll-keys")).to_contain_text("under 60%: unsure")
    texts = app.page.evaluate(
        """(svg) => [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text")]
            .map((node) => node.textContent)""",
        app.figure("SVG").decode(),
    )
    assert {f"{name} (n = 50)", "sepal length", "virginica", "Confidence"} <= set(texts)
    picture = Image.open(io.BytesIO(app.figure("PNG"))).convert("RGBA")
    assert (picture.size, picture.getpixel((0, 0))) == ((2580, 1680), (255, 255, 255, 255))
    app.on_plot("Links").focus()
    app.page.keyboard.press("Escape")
    expect(app.page.locator(".ll-plot-more summary")).to_be_focused()
    expect(app.page.locator(".ll-plot-panel")).to_be_hidden()


def test_the_verdict_arrives_and_its_button_does_what_it_says(app):
    app.choose("Data", "Wine")
    app.choose("Method", "COPKMeans")
    app.press("Add true pairs")
    expect(app.page.locator(".ll-next")).to_contain_text("One column outweighs")
    app.press("Equal spread")
    expect(app.setting("Scale")).to_have_value("Equal spread (z-scores)")


def test_the_keyboard_alone_serves(app):
    app.choose("Data", "Wine")
    expect(app.page.get_by_role("combobox", name="Data")).not_to_be_focused()
    app.page.keyboard.press("r")
    for pair in "1\t2\n", "3\t4\n", "5\t6\n":
        for key in pair:
            app.page.keyboard.press({"\t": "Tab", "\n": "Enter"}.get(key, key))
    app.page.keyboard.press("Control+z")
    app.settle()
    assert app.pairs() == [(0, 1, "must"), (2, 3, "must")]
    app.press("Flip 3 and 4")
    expect(app.page.get_by_role("button", name="Flip 3 and 4")).to_be_focused()
    app.press("Delete 3 and 4")
    expect(app.page.get_by_role("button", name="Delete 1 and 2")).to_be_focused()


def test_a_point_under_another_can_be_picked(app):
    click_rows(app, 101)  # row 143 has the same values
    app.press("Row 143 is here too")
    click_rows(app, 41)
    assert app.pairs() == [(41, 142, "must")]
