"""Enlarged pictures, mean pictures, and the export into folders."""

import base64
import io
import zipfile

import numpy as np
import pytest
from PIL import Image

from tests.support.pictures import encoded, photos, table_of, zipped

import linklab
from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.results.describe.thumbnails import are_aligned, enlarged
from linklab.results.export.picture_folders import pictures_in_folders, safe_name
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.putting import Put
from linklab.workspace.storage.workspace_file import open_workspace, save_workspace
from linklab.workspace.workspace import Workspace


def work_on(files):
    return Workspace(Dataset.of(table_of(files), Schema()))


def exported(work):
    archive = zipfile.ZipFile(io.BytesIO(pictures_in_folders(work.analyse())))
    return {name: archive.read(name) for name in archive.namelist()}


def test_originals_go_into_folders_whose_names_differ_on_any_system():
    work = work_on(files := photos())
    work.apply(Put([0], "../Sea?"))
    work.apply(Put([12], "..\\sea*"))
    found = exported(work)
    assert len(found) == 24
    sea, other = sorted({name.split("/")[0] for name in found}, key=len)
    assert (sea.lower(), other.lower()) == ("_sea_", "_sea_ (2)")
    blue = sea if "S" in sea else other
    for i in range(1, 13):
        assert found[f"{blue}/blue_{i}.jpg"] == files[f"album/blue/{i}.jpg"]


def test_files_whose_names_would_meet_are_all_kept():
    names = "a/b.png", "a_b.png", "A_B.png", "a_b (2).png"
    work = work_on({name: encoded(Image.new("L", (4, 4), i)) for i, name in enumerate(names)})
    work.apply(Configure({"k": 2}))
    work.apply(Put([0, 1, 2, 3], "All"))
    found = exported(work)
    assert len({name.lower() for name in found}) == len(set(found.values())) == 4


def test_a_saved_workspace_exports_its_working_copies_and_says_so():
    work = open_workspace(save_workspace(work_on(photos())))
    found = exported(work)
    copy = found[f"{work.analyse().cluster_names[work.analyse().labels[0]]}/blue_1.png"]
    assert np.array_equal(Image.open(io.BytesIO(copy)), work.dataset.pictures[0])
    assert b"working copies" in found["README.txt"]


def test_a_file_that_has_gone_is_replaced_by_its_copy(tmp_path):
    zipfile.ZipFile(io.BytesIO(zipped(photos()))).extractall(tmp_path)
    work = Workspace(linklab.read_images(tmp_path))
    (tmp_path / "album/red/1.jpg").unlink()
    others = [name.split("/")[-1] for name in exported(work) if not name.endswith(".jpg")]
    assert others == ["red_1.png", "README.txt"]


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("Größe 猫", "Größe 猫"),
        ('a<b>:"|\n', "a_b_____"),
        ("..", "_"),
        ("nul.txt", "_nul.txt"),
        ("Console", "Console"),
        ("end. ", "end"),
        ("e\u0301", "é"),
        ("猫" * 100, "猫" * 30),
    ],
)
def test_safe_names(text, safe):
    assert safe_name(text) == safe


def test_a_picture_is_enlarged_from_its_file_or_else_its_copy():
    def size(picture):
        return Image.open(io.BytesIO(base64.b64decode(picture.url.split(",")[1]))).size

    work = work_on(
        {f"{c}.jpg": encoded(Image.new("RGB", (900, 600), c), "JPEG") for c in ("red", "tan")}
    )
    assert size(enlarged(work.dataset, 1)) == (900, 600)
    copy = enlarged(open_workspace(save_workspace(work)).dataset, 1)
    assert size(copy) == (117, 78)
    assert "working copy" in copy.note


@pytest.mark.parametrize("name", ["faces", "faces-40", "digits"])
def test_faces_and_digits_are_aligned(name):
    assert are_aligned(linklab.load_dataset(name).pictures)


def test_a_bright_sky_in_every_picture_is_no_alignment():
    sky = np.linspace(200, 0, 32)[:, None, None]
    scenes = sky + np.random.default_rng(0).integers(0, 50, (20, 32, 32, 3))
    assert not are_aligned(scenes.astype(np.uint8))


@pytest.mark.parametrize(
    ("path", "expected"), [("photos/cifar-10.zip", False), ("cmu-faces/faces.zip", True)]
)
def test_alignment_of_real_sets(reference, path, expected):
    if not (reference / path).exists():
        pytest.skip(f"there is no {path}")
    assert are_aligned(linklab.read_images(reference / path).pictures) == expected
