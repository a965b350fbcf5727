import io
import threading
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.test_groups import agree
from tests.support.pictures import mirror, photos, zipped


def test_faces_from_the_first_pair_to_a_loaded_set(open_at):
    app = open_at("Gallery")
    app.press("Open the faces")
    for name in "s1/1", "s3/1":
        app.press(f"Picture {name}")
    for words in "same groupinformativesatisfied", "moves 1 rowharmed":
        expect(app.page.locator(".ll-pairs li")).to_contain_text(words)
    expect(app.page.locator(".ll-pairs .ll-thumb")).to_have_count(2)
    expect(app.page.locator("section:has([data-row='0']) [data-row='20']")).to_be_attached()
    app.choose("Method", "MPCKMeans")
    app.visit("Columns")
    app.tab("Which pixels count")
    expect(app.page.get_by_alt_text("Pixel weights")).to_be_visible()
    app.visit("Results")
    expect(app.page.get_by_alt_text("The mean picture", exact=True)).to_have_count(5)
    app.visit("Experiments")
    app.experiment("Helpful and harmful sets")
    app.page.get_by_label("Trials").fill("4")
    app.press("Find helpful and harmful sets")
    app.press("Load")
    expect(app.page.locator(".ll-pairs li")).to_have_count(2)
    app.visit("Explore")
    app.page.wait_for_selector(".ll-plotly.js-plotly-plot")
    first_point = app.page.evaluate(
        "[...'xy'].map((a) => document.querySelector('.ll-plotly').data[0][a][0])"
    )
    app.page.mouse.move(*app.pixels([first_point])[0])
    expect(app.page.locator(".ll-tooltip .ll-thumb")).to_be_visible()


@pytest.fixture
def album(open_at, tmp_path):
    """Blue pictures are rows 0 to 11, and red ones 12 to 23."""
    (path := tmp_path / "album.zip").write_bytes(zipped(photos()))
    app = open_at("Data")
    app.upload(path)
    app.visit("Gallery")
    expect(app.page.locator(".ll-tile")).to_have_count(24)
    return app


def tile(app, row):
    return app.page.locator(f'.ll-tile[data-row="{row}"]')


def band_of(app, row):
    return app.page.locator(f'.ll-band:has([data-row="{row}"])')


def drag(app, source, target):
    source.hover()
    app.page.mouse.down()
    app.page.mouse.move(700, 700)  # some targets appear only once the drag has begun
    box = target.bounding_box()
    app.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    app.page.mouse.up()
    app.page.mouse.move(0, 0)
    app.settle()


def test_each_folder_or_batch_opens_by_itself(open_at, tmp_path):
    zipfile.ZipFile(io.BytesIO(zipped(photos()))).extractall(tmp_path)
    loose = sorted((tmp_path / "album/blue").iterdir())
    app = open_at("Data")
    app.upload(loose[0])
    expect(app.page.get_by_text("Choose all your pictures at once")).to_be_visible()
    for chosen, label, n in (
        (loose[1:4], "A table", 3),
        (loose[4:9], "A table", 5),
        (tmp_path / "album/red", "A folder", 12),
        (tmp_path / "album", "A folder", 24),
    ):
        app.upload(chosen, label)
        expect(app.page.get_by_text(f"{n} pictures", exact=True)).to_be_visible()
    app.visit("Gallery")
    expect(app.card("effect")).to_contain_text("1.000")


def test_pictures_are_boxed_dragged_named_and_exported(album):
    app = album
    app.page.emulate_media(reduced_motion="no-preference")  # as she sees the pictures move
    app.page.keyboard.down("Shift")
    drag(app, tile(app, 0), tile(app, 2))
    app.page.keyboard.up("Shift")
    expect(app.page.locator(".ll-tile.picked")).to_have_count(3)
    drag(app, tile(app, 1), app.page.locator(".ll-target", has_text="New group"))
    app.page.get_by_label("Name of the new group").fill("Sea")
    app.press("Put in")
    agree(app)
    expect(app.page.locator('[data-name="Sea"]')).to_contain_text("3 examples")
    expect(band_of(app, 0)).to_contain_text("Sea")

    drag(app, tile(app, 5), band_of(app, 20).locator("header"))
    app.press("Only this row")
    expect(band_of(app, 20).locator('[data-row="5"]')).to_be_visible()
    drag(app, tile(app, 23), band_of(app, 0).locator("header"))
    agree(app)
    expect(app.page.locator('[data-name="Sea"]')).to_contain_text("4 examples")
    assert app.pairs() == []

    app.visit("Results")
    app.tab("Export")
    archive = zipfile.ZipFile(io.BytesIO(app.download("Pictures (zip)")))
    assert archive.read("Sea/red_12.jpg") == photos()["album/red/12.jpg"]


def test_new_pictures_are_shown_in_their_groups_and_saved_in_folders(album, tmp_path):
    app = album
    new = {"a.jpg": photos()["album/red/12.jpg"], "b.jpg": photos()["album/red/11.jpg"]}
    (path := tmp_path / "new.zip").write_bytes(zipped(new))
    app.visit("Results")
    app.tab("Apply to new data")
    app.upload(path, "New rows")
    expect(app.page.get_by_alt_text("a.jpg")).to_be_visible()
    archive = zipfile.ZipFile(io.BytesIO(app.download("Pictures (zip)")))
    assert archive.read("Cluster 2/a.jpg") == new["a.jpg"]


def test_a_saved_workspace_gets_its_originals_back(visitor, new_visitor, tmp_path):
    (originals := tmp_path / "album.zip").write_bytes(zipped(photos()))
    visitor.visit("Data")
    visitor.upload(originals)
    assert visitor.sees("24 pictures")
    visitor.visit("Results")
    visitor.tab("Export")
    (saved := tmp_path / "album.linklab").write_bytes(visitor.download("Save the workspace"))
    other = new_visitor()
    for path, kind in (
        (saved, "small working copies"),
        (originals, "original files"),
        (saved, "original files"),
    ):
        other.visit("Data")
        other.upload(path)
        other.visit("Results")
        other.tab("Export")
        assert other.sees(kind)


def test_enlarging_badges_and_a_click_that_slips(album):
    app = album
    tile(app, 0).dblclick()
    picture = app.page.locator(".ll-viewer img")
    expect(picture).to_have_js_property("naturalHeight", 51)  # the working copies are 56 high
    app.page.keyboard.press("ArrowRight")
    expect(picture).to_have_js_property("naturalHeight", 52)
    app.page.keyboard.press("Escape")
    expect(picture).to_be_hidden()

    app.page.keyboard.press("d")
    tile(app, 0).hover(position={"x": 4, "y": 20})
    box = tile(app, 0).bounding_box()
    app.page.mouse.down()
    app.page.mouse.move(box["x"] - 6, box["y"] + 20)
    app.page.mouse.up()
    tile(app, 12).dblclick()  # ends one pair and begins the next
    tile(app, 1).click()
    app.settle()
    assert app.pairs() == [(0, 12, "cannot"), (1, 12, "cannot")]
    expect(tile(app, 0)).to_have_attribute("data-badge", "differs")
    expect(tile(app, 12)).to_have_attribute("data-badge", "2 pairs")
    expect(tile(app, 12)).to_have_class("ll-tile partner")
    app.page.keyboard.press("s")
    app.visit("Results")
    expect(app.page.get_by_text("Typical")).to_have_count(2)
    expect(app.page.get_by_alt_text("The mean picture")).to_have_count(0)


def test_every_cluster_has_a_band_on_view_and_one_can_be_seen_whole(open_at):
    app = open_at("Gallery")
    app.press("Open the digits")
    bands = app.page.locator(".ll-band")
    assert bands.count() >= 3
    for band in bands.all():
        expect(band.locator(".ll-tile").last).to_be_in_viewport(ratio=1)
    everything = bands.first.get_by_role("button", name="See all")
    size = int(everything.inner_text().split()[-1])
    everything.click()
    expect(app.page.locator(".ll-tile")).to_have_count(size)
    app.press("Back to all clusters")
    expect(bands.last).to_be_visible()


def test_the_cmu_faces_download_and_no_fast_click_among_them_is_lost(
    reference, open_at, mirror_port
):
    with mirror((reference / "cmu-faces/faces_4.tar.gz").read_bytes(), port=mirror_port):
        app = open_at("Data")
        app.page.get_by_text("Download the paper's faces").click()
        app.page.get_by_role("button", name="128 × 120").click()
        expect(app.page.get_by_text("does not match its checksum")).to_be_visible()
        app.page.get_by_role("button", name="32 × 30").click()
        expect(app.page.get_by_text("624 pictures")).to_be_visible()
        app.visit("Gallery")
        expect(app.page.locator(".ll-tile").nth(39)).to_be_visible()
        tiles = app.page.eval_on_selector_all(
            ".ll-tile",
            "all => all.slice(0, 40).map((t) => [+t.dataset.row, t.getBoundingClientRect()])",
        )
        clicks = [tiles[i] for i in np.random.default_rng(0).permutation(40)[:20]]
        app.page.keyboard.press("d")
        for _, box in clicks:
            app.page.mouse.click(box["x"] + 20, box["y"] + 20)
            app.page.wait_for_timeout(200)
        app.settle()
        rows = np.sort(np.reshape([row for row, _ in clicks], (10, 2)))
        assert app.pairs() == [(a, b, "cannot") for a, b in rows]


def test_a_hanging_download_can_be_cancelled_and_a_failed_one_gives_its_address(
    visitor, mirror_port
):
    visitor.visit("Data")
    visitor.unfold("Download the paper's faces")
    with mirror(b"", pause := threading.Event(), mirror_port):
        visitor.press("128 × 120")
        visitor.press("Cancel")
        assert "Cancel" not in [button.label for button in visitor.elements("button")]
        pause.set()
    visitor.press("128 × 120")
    assert visitor.sees("could not be fetched")
    address = visitor.elements("code")[0].code_text
    assert address.isascii()
    assert address.endswith("/static/public/124/cmu+face+images.zip")


def test_six_pairs_are_whole_on_a_small_laptop_and_a_band_can_be_named(app):
    app.page.set_viewport_size({"width": 1280, "height": 720})
    app.visit("Gallery")
    app.press("Open the faces")
    app.press("Add true pairs")
    app.page.get_by_test_id("stMain").evaluate("(node) => node.scrollTo(0, 0)")
    for index in range(6):
        expect(app.page.locator(".ll-pairs li").nth(index)).to_be_in_viewport(ratio=1)
    expect(app.page.locator(".ll-side .ll-cluster")).to_have_count(0)
    app.rename("Cluster 1", "Ann")
    expect(app.page.locator(".ll-band").get_by_role("button", name="Edit Ann")).to_be_focused()


def test_a_clash_shows_its_pictures_and_brings_them_into_the_bands(open_at):
    app = open_at("Gallery")
    app.press("Open the digits")
    # Two pairs along nearly the same line: a 0 and a 1, and the same 0 and another 1.
    app.type_pairs([(1, 2), (1, 94, "different")])
    app.page.get_by_label("Number of random true pairs").fill("100")
    app.press("Add true pairs")  # which take the places in the bands
    app.press("Show earlier pairs")
    pair = app.page.locator('[data-pair="0 1 must"] .ll-pair')
    expect(pair.locator(".ll-clashing .ll-thumb").first).to_be_visible()
    assert pair.locator(".ll-clashing").bounding_box()["height"] > 20
    expect(tile(app, 93)).to_have_count(0)
    pair.click()
    for row in 0, 1, 93:
        expect(app.page.locator(f'.ll-tile.lit[data-row="{row}"]')).to_be_visible()


def test_a_picture_keeps_its_colour_and_the_focus_follows_keys_and_a_move(album):
    app = album
    page, colour = app.page, "(node) => getComputedStyle(node).borderBottomColor"
    own = tile(app, 13).evaluate(colour)
    tile(app, 12).click()
    expect(tile(app, 12)).to_have_css("border-bottom-color", own)
    page.keyboard.press("Escape")
    page.mouse.move(0, 0)
    app.rename(band_of(app, 0).locator("h3").text_content(), "Sea")

    tile(app, 12).press("ArrowRight")
    expect(tile(app, 13)).to_be_focused()
    page.keyboard.press("Enter")
    menu = page.get_by_label("Put in…")
    menu.focus()
    menu.select_option("Sea")
    agree(app)
    expect(band_of(app, 0).locator('[data-row="13"]')).to_be_focused()
    page.keyboard.press("Control+z")
    expect(band_of(app, 12).locator('[data-row="13"]')).to_be_focused()
