"""What cameras and phones make: large, turned, deep, and chosen in batches."""

import io
import zipfile

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from tests.support.pictures import encoded, photos, table_of, zipped

import linklab
from linklab.cli import main
from linklab.data.pictures import decoding as decoding
from linklab.data.pictures.decoding import upright_rgb
from linklab.files.pictures.batches import batch_files, batch_title
from linklab.files.pictures.reading import picture_table

pillow_heif.register_heif_opener()
RED, BLUE = (220, 20, 20), (20, 20, 220)


def flag(width, height):
    """Red on the left, blue on the right."""
    image = Image.new("RGB", (width, height), RED)
    image.paste(BLUE, (width // 2, 0, width, height))
    return image


def sideways(image, kind, **options):
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(image.rotate(90, expand=True), kind, exif=exif.tobytes(), **options)


def assert_is_flag(pixels):
    """Lossy formats are off by a few levels."""
    corners = np.asarray(pixels)[[0, -1, 0, -1], [0, 0, -1, -1]]
    np.testing.assert_allclose(corners, [RED, RED, BLUE, BLUE], atol=12)


def tiff(values, **options):
    return encoded(Image.fromarray(values), "TIFF", **options)


@pytest.mark.parametrize("kind", ["JPEG", "MPO", "PNG", "WEBP", "TIFF", "HEIF"])
def test_a_turned_picture_is_sized_and_read_upright(kind):
    second = {"save_all": True, "append_images": [flag(8, 8)]} if kind == "MPO" else {}
    content = sideways(flag(80, 48), kind, **second)
    assert Image.open(io.BytesIO(content)).format == kind
    table = table_of({"a": content, "b": content})
    assert (table.pictures.shape, table.notes) == ((2, 48, 80, 3), ())
    assert_is_flag(table.pictures[0])
    assert_is_flag(upright_rgb(content, 224))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF"])
def test_a_large_picture_is_reduced_but_not_below_the_side_asked_for(kind):
    image = upright_rgb(sideways(flag(640, 400), kind), 50)
    assert (image.mode, image.size) == ("RGB", (80, 50))
    assert_is_flag(image)


def test_transparent_and_deep_pictures_become_plain_rgb():
    clear = upright_rgb(encoded(Image.new("RGBA", (4, 4))), 224)
    deep = upright_rgb(tiff(np.uint16([[1024, 4095]])), 224)
    assert clear.getpixel((0, 0)) == (255, 255, 255)
    assert np.asarray(deep).tolist() == [[[64] * 3, [255] * 3]]


def test_the_small_host_reads_phone_photographs_and_skips_what_is_too_large(monkeypatch):
    monkeypatch.setenv("LINKLAB_LIMIT_SCALE", "0.1")
    photo = flag(4032, 3024)
    files = {
        "a.jpg": encoded(photo, "JPEG"),
        "b.jpg": encoded(photo, "JPEG", progressive=True),
        "poster.png": encoded(Image.new("1", (4032, 3024))),
    }
    table = table_of(files)
    assert table.frame["path"].tolist() == ["a.jpg", "b.jpg"]
    assert table.notes[1:] == (
        "Skipped as too large for this server: poster.png. Save such pictures smaller, or as JPEG.",
    )
    assert_is_flag(table.pictures[0])


def test_only_a_jpeg_that_is_reduced_as_it_is_read_may_be_larger_than_a_phones(monkeypatch):
    monkeypatch.setenv("LINKLAB_LIMIT_SCALE", "0.001")
    monkeypatch.setattr(decoding, "PHONE_PIXELS", 200_000)
    assert upright_rgb(encoded(flag(640, 400), "JPEG"), 50).size == (80, 50)
    assert upright_rgb(encoded(flag(480, 400), "HEIF"), 50).size == (60, 50)
    for kind, options in ("JPEG", {"progressive": True}), ("HEIF", {}):
        with pytest.raises(ValueError, match="too many pixels"):
            upright_rgb(encoded(flag(640, 400), kind, **options), 50)


@pytest.mark.parametrize(
    ("values", "dtype", "expected"),
    [
        ([0.2, 0.405, 0.815, 1.02], "f4", [0, 64, 191, 255]),
        ([0, 1e-4, 3e-4, 4e-4], "f4", [0, 64, 191, 255]),
        ([-4, -3, -1, 0], "f4", [0, 64, 191, 255]),
        ([-1000, -500, 500, 1000], "i4", [0, 64, 191, 255]),
        ([np.nan, 2, 3, np.inf], "f4", [0, 0, 255, 255]),
        # These fill a usual scale, and keep it.
        ([0.2, 0.4, 0.6, 0.8], "f4", [51, 102, 153, 204]),
        ([10, 20, 100, 200], "f4", [10, 20, 100, 200]),
    ],
)
def test_float_and_signed_pictures_share_a_scale_that_shows_them(values, dtype, expected):
    table = table_of({f"{i}.tif": tiff(np.full((2, 2), v, dtype)) for i, v in enumerate(values)})
    assert table.pictures[:, 0, 0, 0].tolist() == expected


def test_signed_bytes_do_not_wrap_around():
    files = {
        f"{i}.tif": tiff(np.full((2, 2), value, np.int8).view(np.uint8), tiffinfo={339: 2})
        for i, value in enumerate([-100, -50, 100])
    }
    assert table_of(files).pictures[:, 0, 0, 0].tolist() == [0, 64, 255]


@pytest.mark.parametrize(("name", "encoding"), [("Größe猫", "utf-8"), ("Größe", "cp437")])
def test_names_in_a_zip_that_does_not_state_its_encoding(name, encoding):
    raw, picture = name.encode(encoding), encoded(flag(4, 4))
    stand_in = "#" * len(raw)
    content = zipped({f"{stand_in}.png": picture, "z.png": picture}).replace(stand_in.encode(), raw)
    table = picture_table(batch_files([("a.zip", content)]), "t")
    assert table.frame["path"].tolist() == [f"{name}.png", "z.png"]


def test_each_row_leads_to_its_own_file():
    files = photos() | {"album/blue/0.jpg": b"damaged"}
    table = table_of(files)
    assert [read() for read in table.originals] == [
        files[f"album/{path}"] for path in table.frame["path"]
    ]


def test_the_working_pixels_stay_as_released():
    """Users' work is stored under the fingerprint."""
    values = (np.arange(300 * 400 * 4) ** 2 % 251).astype(np.uint8).reshape(300, 400, 4)
    image = Image.fromarray(values)
    files = {
        f"{mode}.png": encoded(image.convert(mode)) for mode in ("RGBA", "RGB", "P", "LA", "1")
    }
    files["turned.png"] = sideways(image, "PNG")
    files["deep.png"] = encoded(Image.fromarray(values[..., 0].astype(np.uint16) * 16))
    assert table_of(files).fingerprint == "659bf83d67d7d7b1dde1"


def test_loose_files_of_one_name_are_all_kept():
    batch = [(name, encoded(flag(4, 4))) for name in ("b.png", "a.png", "a.png")]
    assert list(batch_files(batch)) == ["b.png", "a.png", "a (2).png"]
    assert batch_title(batch) == "a and 2 more"


def test_several_archives_are_labels_and_share_one_limit(monkeypatch):
    archive = zipped({"1.png": encoded(flag(4, 4)), "padding": bytes(600_000)})
    batch = [("cats.zip", archive), ("dogs.zip", archive)]
    assert picture_table(batch_files(batch), "t").frame["folder"].tolist() == [
        "cats.zip",
        "dogs.zip",
    ]
    monkeypatch.setenv("LINKLAB_LIMIT_SCALE", "0.001")
    with pytest.raises(ValueError, match="1 MB unpacked"):
        batch_files(batch)


def test_several_tables_are_refused():
    with pytest.raises(ValueError, match=r"Choose one of a\.csv and b\.csv"):
        batch_files([("a.csv", b"x"), ("b.csv", b"x")])


def test_one_picture_is_told_what_to_do(tmp_path, capsys):
    (path := tmp_path / "photo.JPG").write_bytes(encoded(flag(8, 8), "JPEG"))
    assert main(["cluster", str(path)]) != 0
    assert "Give the folder that holds your pictures" in capsys.readouterr().err
    with pytest.raises(ValueError, match="Choose all your pictures at once"):
        batch_files([(path.name, path.read_bytes())])


def test_a_file_over_the_limit_in_a_folder_is_called_too_large(tmp_path, monkeypatch):
    monkeypatch.setenv("LINKLAB_LIMIT_SCALE", "0.001")
    small = encoded(flag(8, 8))
    files = {"a.png": small, "b.png": small, "c.png": small + bytes(200_000)}
    zipfile.ZipFile(io.BytesIO(zipped(files))).extractall(tmp_path)
    assert "too large for this server: c.png." in linklab.read_images(tmp_path).notes[0]
