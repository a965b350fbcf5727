"""Emoji, Korean, lists of words, baskets, folders of texts, and rarer pictures."""

import io

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageDraw

from tests.support.pictures import encoded, zipped
from tests.support.tables import read

import linklab
from linklab.data.cells.words import words_of
from linklab.data.pictures.decoding import working_copy
from linklab.errors import InputError
from linklab.files.tables import parse_table


def test_emoji_and_korean_nouns_are_words():
    assert words_of("great👍🏽👍 day") == ["great", "👍", "👍", "day"]
    assert set(words_of("배송이")) & set(words_of("배송은")) == {"배송"}


def test_a_list_of_words_is_pointed_to_its_meaning():
    words = "nurse\ndoctor\napple\npear\n"
    assert len(parse_table(words.encode(), "w.txt")) == 4
    with pytest.raises(InputError) as refusal:
        read(words, "w.txt")
    (remedy,) = refusal.value.remedies
    assert read(words, "w.txt", schema=remedy.options).awaited


@pytest.mark.parametrize(
    ("separator", "pads"), [(",", False), (", ", False), (";", True), ("\t", False)]
)
def test_a_basket_a_line_becomes_sets(separator, pads):
    rng, items = (
        np.random.default_rng(0),
        ["whole milk", "rye bread", "tea", "red wine", "oat flakes"],
    )
    baskets = [rng.choice(items, 1 + n % 4, replace=False).tolist() for n in range(40)]
    lines = [separator.join(each + [""] * (4 - len(each)) * pads) for each in baskets]
    data = read("\n".join(lines))
    assert data.feature_names == [f"items: {item}" for item in sorted(items)]
    assert data.X.tolist() == [[item in each for item in sorted(items)] for each in baskets]


def test_a_folder_of_texts_is_a_row_a_file(tmp_path):
    files = {
        f"{topic}/{n}.txt": f"All about {topic},\r\n{topic}".encode()
        for topic in ("tea", "rum")
        for n in range(3)
    }
    (tmp_path / "notes.zip").write_bytes(zipped(files | {"tea/scan.pdf": b"%PDF"}))
    work = linklab.Work(tmp_path / "notes.zip", k=2, text="words")
    assert work.table().loc[0, ["path", "folder", "text"]].tolist() == [
        "rum/0.txt",
        "rum",
        "All about rum,\nrum",
    ]
    assert linklab.agreement(work.table()["folder"], work.table()["cluster"]).ari == 1
    assert any("tea/scan.pdf" in note for note in work.notes)
    assert len(work.apply(tmp_path / "notes.zip")) == 6


def test_avif():
    pixels = working_copy(encoded(Image.new("RGB", (40, 40), (200, 30, 30)), "AVIF"), (8, 8), 3)
    assert np.abs(pixels.astype(int) - [200, 30, 30]).max() < 8


@pytest.mark.parametrize("colour", ["white", "black", "red"])
def test_a_shape_on_a_clear_ground_stays_visible(colour):
    image = Image.new("RGBA", (40, 40))
    ImageDraw.Draw(image).ellipse((10, 10, 30, 30), colour)
    assert np.ptp(working_copy(encoded(image, "PNG"), (20, 20), 3)) > 200


def test_a_large_grey_heic_of_16_bits():
    ramp = np.tile(np.linspace(0, 65535, 256).astype(np.uint16), (256, 1))
    pillow_heif.from_bytes("I;16", (256, 256), ramp.tobytes()).save(
        file := io.BytesIO(), quality=90
    )
    line = working_copy(file.getvalue(), (8, 8), 1)[4, :, 0].astype(float)
    assert (np.diff(line) > 0).all()
