import hashlib
import io
import tarfile
import threading
import tracemalloc
import zipfile
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support.pictures import encoded, mirror, photos, table_of, zipped

import linklab
from linklab.cli import main
from linklab.data.dataset import Dataset
from linklab.data.pictures.features import pixel_weights
from linklab.data.schema import Schema
from linklab.experiments.pictures import label_columns, try_sets
from linklab.experiments.subsets import of_classes
from linklab.files.pictures import cmu
from linklab.files.pictures.sources import archive_files
from linklab.guidance.answers import Pair
from linklab.results.export.exports import weights_table
from linklab.results.export.program import script
from linklab.results.export.report import clustering_report
from linklab.workspace.commands.answering import AddTruePairs, Say
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.other_work import TryOut
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.scores import Scores
from linklab.workspace.storage.workspace_file import open_workspace, save_workspace
from linklab.workspace.workspace import Workspace

# Dark on the left, mid-grey on the right.
SCENE = np.tile(np.repeat(np.uint8([0, 128]), 20), (30, 1))


def test_every_form_of_a_picture_reads_alike():
    scene, exif = Image.fromarray(SCENE), Image.Exif()
    exif[0x0112] = 6
    deep = Image.fromarray(SCENE.astype(np.uint16) * 257)
    veil = np.dstack([0 * SCENE, 255 - SCENE])  # black, partly transparent over white
    files = {
        "plain.png": encoded(scene),
        "large.webp": encoded(scene.resize((160, 120), Image.NEAREST), "WEBP", lossless=True),
        "turned.jpg": encoded(scene.rotate(90, expand=True), "JPEG", exif=exif, quality=99),
        "deep.png": encoded(deep),
        "deep.tif": encoded(deep, "TIFF"),
        "deep.pgm": encoded(deep, "PPM"),
        "veil.png": encoded(Image.fromarray(veil)),
    }
    clutter = {"__MACOSX/._plain.png": b"x", ".DS_Store": b"x", "Thumbs.db": b"x"}
    table = table_of(files | clutter | {"cut.png": files["deep.png"][:60], "notes.txt": b"hello"})
    assert table.pictures.shape == (7, 30, 40, 1)
    assert np.abs(table.pictures[..., 0].astype(int) - SCENE).mean(axis=(1, 2)).max() < 1
    assert table.notes[-1].endswith("not pictures: cut.png and notes.txt.")


@pytest.mark.parametrize("top", [2, 156, 255, 1000])
def test_a_pgm_in_text_reads_as_its_binary_twin(top):
    values = np.random.default_rng(0).integers(top + 1, size=12)
    text, raw = " ".join(map(str, values)), values.astype(">u2" if top > 255 else "u1").tobytes()
    files = {
        "binary.pgm": f"P5 4 3 {top}\n".encode() + raw,
        "commented.pgm": f"P2\n# a remark\n4 3\n{top}\n{text}".encode(),
        "text.pgm": f"P2\n4 3\n{top}\n{text}\n".encode(),
        "short.pgm": f"P2\n4 3\n{top}\n1 2".encode(),
    }
    binary, *others = table_of(files).pictures.tolist()
    assert others == [binary, binary]


def test_dim_12_bit_pictures_keep_their_contrast():
    files = {
        f"{top}.tif": encoded(Image.fromarray(np.full((4, 4), top, np.uint16)), "TIFF")
        for top in (1024, 4095)
    }
    assert table_of(files).pictures[:, 0, 0, 0].tolist() == [64, 255]


def test_folders_and_archives_on_the_command_line(tmp_path, capsys):
    zipfile.ZipFile(io.BytesIO(zipped(photos()))).extractall(tmp_path)
    with tarfile.open(tmp_path / "album.tar.gz", "w:gz") as tar:
        tar.add(tmp_path / "album", "./album")
    (tmp_path / "pairs.csv").write_text("a,b,kind\nred/1.jpg,blue/2.jpg,cannot\n")
    outputs = []
    for source in "album", "album.tar.gz":
        assert (
            main(["cluster", str(tmp_path / source), "--k=2", f"--pairs={tmp_path}/pairs.csv"]) == 0
        )
        outputs.append(capsys.readouterr().out.splitlines())
    assert outputs[0] == outputs[1]
    assert (outputs[0][:3], outputs[0][-1]) == (
        ["path,cluster", "blue/1.jpg,1", "blue/2.jpg,1"],
        "red/12.jpg,2",
    )


@pytest.mark.parametrize("features", ["pixels", "eigenfaces", "descriptor"])
def test_pictures_travel_in_workspaces_reports_and_scripts(features, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("a.zip").write_bytes(zipped(photos()))
    work = Workspace(linklab.read_images("a.zip", features=features))
    work.apply(Say([Pair(0, 20, "cannot")]))
    opened = open_workspace(save_workspace(work))
    assert np.array_equal(opened.dataset.pictures, work.dataset.pictures)
    assert Scores(opened.analyse()).accuracy[1].ari == 1
    # Each cluster has four in the opening table, five typical and five borderline ones, and its mean.
    assert clustering_report(opened.analyse()).count('<img src="data:image/') == 2 * (4 + 10 + 1)
    exec(script(opened, linklab.Work.on), {})
    printed = [line.rpartition(",")[2] for line in capsys.readouterr().out.splitlines()]
    assert printed == ["cluster"] + ["1"] * 12 + ["2"] * 12


def test_limits(monkeypatch):
    monkeypatch.setenv("LINKLAB_LIMIT_SCALE", "0.001")
    small = encoded(Image.new("L", (100, 100)))
    table = table_of({f"{i}.png": small for i in range(20)})
    assert table.pictures.size <= 50_000
    assert "50 × 50 to stay within the limit" in table.notes[0]
    for files, message in (
        ({f"{i}.png": small for i in range(21)}, "20 pictures"),
        ({"a.png": small, "huge.png": encoded(Image.new("L", (400, 400)))}, "too large.*huge.png"),
        ({"a.png": bytes(2_000_000)}, "unpacked"),
        ({"inner.zip": zipped({"a.png": bytes(2_000_000)})}, "unpacked"),
        ({"a.png": small}, "only 1 readable picture,"),
    ):
        with pytest.raises(ValueError, match=message):
            table_of(files)
    with pytest.raises(ValueError, match="cut short"):
        archive_files(zipped({"a.png": small})[:-9])


def test_the_built_in_faces():
    few, everyone = linklab.load_dataset("faces"), linklab.load_dataset("faces-40")
    assert (few.X.shape, len(set(few.y))) == ((50, 46 * 56), 5)
    assert (len(everyone), len(set(everyone.y))) == (398, 40)
    # A picture whose bytes had slipped would not be nearest to its own person.
    squares = (everyone.X**2).sum(axis=1) - 2 * everyone.X @ everyone.X.T + 1e9 * np.eye(398)
    assert (everyone.y[squares.argmin(axis=1)] == everyone.y).mean() > 0.97


def test_the_cmu_layout_in_both_archives(reference):
    small = reference / "cmu-faces/faces_4.tar.gz"
    wrapped = table_of({"faces.tar.gz": small.read_bytes(), "faces.html": b"notes"})
    full = linklab.read_images(
        reference / "cmu-faces/faces.zip", roles={"pose": "label"}, features="descriptor"
    )
    assert (wrapped.pictures.shape, full.pictures.shape) == ((624, 30, 32, 1), (624, 120, 128, 1))
    assert wrapped.frame.nunique().tolist() == [624, 20, 4, 4, 2]
    assert set(full.y) == {"left", "right", "straight", "up"}


def test_downloading(monkeypatch, tmp_path):
    content, seen, pause = bytes(200_000), [], threading.Event()
    download = cmu.Download("t", "/faces.tar.gz", hashlib.sha256(content).hexdigest())
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(cmu, "SILENCE_SECONDS", 0.3)
    for served, wait, message in (
        (content[1:], None, "checksum"),
        (content, pause, r"\(timed out\).*upload it"),
    ):
        with mirror(served, wait) as (address, _):
            monkeypatch.setenv("LINKLAB_CMU_MIRROR", address)
            with pytest.raises(ValueError, match=message):
                cmu.fetch(download)
            if wait:
                wait.set()
    monkeypatch.setattr(cmu, "SILENCE_SECONDS", 20)
    with mirror(content) as (address, asked):
        monkeypatch.setenv("LINKLAB_CMU_MIRROR", address)
        assert cmu.fetch(download, seen.append) == cmu.fetch(download) == content
    assert (asked, seen[-1]) == (["/faces.tar.gz"], 1)


def test_downloading_without_a_cache_and_within_limits(monkeypatch, tmp_path):
    content = bytes(200_000)
    download = cmu.Download("t", "/faces.tar.gz", hashlib.sha256(content).hexdigest())
    (tmp_path / "a file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a file"))
    with mirror(content) as (address, _):
        monkeypatch.setenv("LINKLAB_CMU_MIRROR", address)
        assert cmu.fetch(download) == content
        monkeypatch.setattr(cmu, "TOTAL_SECONDS", -1)
        with pytest.raises(ValueError, match=r"\(it took too long\).*upload it"):
            cmu.fetch(download)
        monkeypatch.setenv("LINKLAB_LIMIT_SCALE", "0.00005")
        with pytest.raises(ValueError, match=r"limit of 0\.01 MB.*upload it"):
            cmu.fetch(download)


@pytest.fixture(scope="module")
def papers_size():
    rng = np.random.default_rng(0)
    pixels = (
        rng.integers(0, 100, (271, 120, 120, 1)) + 100 * (np.arange(271) % 2)[:, None, None, None]
    ).astype(np.uint8)
    table = table_of(
        {
            f"{i % 2}/{i}.pgm": encoded(Image.fromarray(p[..., 0]), "PPM")
            for i, p in enumerate(pixels)
        }
    )
    return Dataset.of(table, Schema(features="pixels"))


@pytest.mark.parametrize(
    ("method", "shape"),
    [(name, "diagonal") for name in METHODS] + [("mpck", "full"), ("xing", "full")],
)
def test_every_method_at_the_papers_size_without_a_square_matrix(papers_size, method, shape):
    work = Workspace(papers_size)
    # Every method leaves the choice of k to the same fit of Automatic.
    k = "auto" if method in ("auto", "cop") else 2
    work.apply(Configure({"method": method, "metric_shape": shape, "k": k}))
    work.apply(Say([Pair(0, 1, "must"), Pair(0, 270, "cannot")]))
    tracemalloc.start()
    analysis = work.analyse()
    failure, n_clusters, _ = analysis.failure, len(set(analysis.labels)), weights_table(analysis)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (failure, n_clusters) == (None, 2)
    assert peak < 14_400**2 * 8 / 4


@pytest.mark.parametrize("features", ["pixels", "eigenfaces"])
def test_pixel_weights_point_at_the_pixel_that_tells_the_classes_apart(features):
    pixels = np.random.default_rng(0).integers(0, 256, (80, 3, 4), dtype=np.uint8)
    pixels[:, 1, 2] = pixels[:, 1, 2] // 16 + np.arange(80) % 2 * 200
    table = table_of(
        {f"{i % 2}/{i}.png": encoded(Image.fromarray(p)) for i, p in enumerate(pixels)}
    )
    work = Workspace(Dataset.of(table, Schema(features=features)))
    work.apply(Configure({"method": "rca" if features == "pixels" else "xing"}))
    work.apply(AddTruePairs(150))
    weights = pixel_weights(table.pictures, features, work.analyse().unscaled_stretch)
    assert np.unravel_index(weights.argmax(), weights.shape) == (1, 2)


@pytest.mark.parametrize(
    ("column", "n_pictures", "features"), [("team", 50, "pixels"), ("person", 20, "eigenfaces")]
)
def test_a_loaded_set_scores_what_the_search_said(column, n_pictures, features):
    whole = Workspace(linklab.load_dataset("faces", features=features))
    classes = label_columns(whole.dataset)[column][-2:]
    work = Workspace(of_classes(whole.dataset, column, classes))
    assert len(work.dataset) == pytest.approx(n_pictures, abs=1)
    for method, result in try_sets(whole.analyse(), column, classes, n_trials=4).items():
        worst = result.outcomes[-1]
        assert [pair.kind for pair in worst.pairs] == ["must", "cannot"]
        work.apply(TryOut(worst.pairs, asdict(whole.settings) | {"method": method, "k": 2}, column))
        scores = Scores(work.analyse())
        assert [each.rand for each in scores.accuracy] == pytest.approx([result.rand, worst.rand])
        assert (scores.report.informativeness, scores.report.coherence) == (
            worst.informativeness,
            worst.coherence,
        )
