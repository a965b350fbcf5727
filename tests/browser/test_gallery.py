import io
import zipfile

import numpy as np
from playwright.sync_api import expect

from tests.support.pictures import mirror, photos, zipped


def test_faces_from_the_first_pair_to_a_loaded_set(app):
    app.visit("Gallery")
    app.press("Open the faces")
    for name in "s1/1", "s3/1":
        app.press(f"Picture {name}")
    expect(app.page.locator(".ll-pairs li")).to_contain_text("same groupinformativesatisfied")
    expect(app.page.locator(".ll-pairs .ll-thumb")).to_have_count(2)
    expect(app.page.locator("section:has([data-row='0']) [data-row='20']")).to_be_attached()
    app.choose("Method", "MPCKMeans")
    app.tab("The clusters")
    expect(app.page.get_by_alt_text("Pixel weights")).to_be_visible()
    app.tab("Helpful and harmful")
    app.page.get_by_label("Trials").fill("4")
    app.press("Find helpful and harmful sets")
    app.press("Load")
    expect(app.page.locator(".ll-pairs li")).to_have_count(2)
    app.visit("Explore")
    first_point = app.page.evaluate(
        "[...'xy'].map((a) => document.querySelector('.ll-plotly').data[0][a][0])"
    )
    app.page.mouse.move(*app.pixels([first_point])[0])
    expect(app.page.locator(".ll-tooltip .ll-thumb")).to_be_visible()


def test_a_folder_of_photographs(app, tmp_path):
    zipfile.ZipFile(io.BytesIO(zipped(photos()))).extractall(tmp_path)
    app.visit("Data")
    app.page.get_by_text("Pictures: a folder").click()
    app.upload(tmp_path / "album", "A folder")
    expect(app.page.get_by_text("24 pictures")).to_be_visible()
    app.visit("Gallery")
    expect(app.card("effect")).to_contain_text("1.000")


def test_the_cmu_faces_download_and_no_fast_click_among_them_is_lost(reference, app, mirror_port):
    with mirror((reference / "cmu-faces/faces_4.tar.gz").read_bytes(), port=mirror_port):
        app.visit("Data")
        app.page.get_by_text("Pictures: a folder").click()
        app.page.get_by_role("button", name="128 × 120").click()
        expect(app.page.get_by_text("does not match its checksum")).to_be_visible()
        app.page.get_by_role("button", name="32 × 30").click()
        expect(app.page.get_by_text("624 pictures")).to_be_visible()
        app.visit("Gallery")
        expect(app.page.locator(".ll-tile")).to_have_count(624)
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
