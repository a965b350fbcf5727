"""Saved work as a rule for other rows."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

from tests.support.pictures import photos, zipped
from tests.support.tables import CLEAN, read
from tests.support.texts import MESSAGES

import linklab
from linklab.cli import main
from linklab.files import blocks, chunks
from linklab.guidance.answers import Example
from linklab.results.describe import changes
from linklab.workspace.applying.applier import Applier
from linklab.workspace.applying.classifier import Classifier
from linklab.workspace.commands.answering import Say
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.fitting import methods
from linklab.workspace.storage.workspace_file import save_workspace
from linklab.workspace.workspace import Workspace

SAMPLES = Path(__file__).parents[2] / "samples"
X, Y = make_blobs(1500, 4, centers=4, cluster_std=1.5, random_state=4)
CUSTOMERS = pd.DataFrame(X.round(3), columns=["a", "b", "c", "d"]).assign(
    id=[f"C{row}" for row in range(len(X))], town=np.array(["Ulm", "Köln"])[np.arange(len(X)) % 2]
)
OLD, NEW = CUSTOMERS[Y < 3][:400], CUSTOMERS[Y < 3][400:]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(work):
    Path("work.linklab").write_bytes(save_workspace(work))
    return linklab.load_workspace("work.linklab")


def customers(method="cop"):
    work = Workspace(read(OLD.to_csv(index=False)))
    work.apply(Configure({"method": method, "k": 3}))
    truth = Y[OLD.index]
    work.apply(
        Say(
            [Example(int(row), f"G{h}") for h in range(3) for row in np.flatnonzero(truth == h)[:4]]
        )
    )
    return work


def applied(capsys, *arguments):
    assert main(["apply", *arguments]) == 0
    out, err = capsys.readouterr()
    return pd.read_csv(io.StringIO(out)), err


@pytest.mark.parametrize("method", methods.METHODS)
def test_every_methods_work_applies_without_the_method(method, monkeypatch):
    shown = (work := customers(method)).analyse().labels + 1
    work = saved(work)
    monkeypatch.setattr(methods.Method, "fit", None)
    assert work.table()["cluster"].tolist() == work.apply(OLD)["cluster"].tolist() == shown.tolist()
    # Slightly other values under other IDs, so that no row is recognised.
    nudged = work.apply(OLD.assign(a=OLD["a"] + 0.001, id="new"))
    assert (nudged["cluster"] == shown).mean() >= 0.99
    result = work.apply(NEW)
    assert result.columns[-4:].tolist() == ["cluster", "cluster name", "confidence", "unfamiliar"]
    assert (result["cluster name"] == [f"G{h}" for h in Y[NEW.index]]).mean() > 0.9
    assert result["unfamiliar"].mean() <= 0.03
    assert work.apply(CUSTOMERS[Y == 3])["unfamiliar"].mean() >= 0.8


def test_the_confidence_is_the_share_that_is_right():
    X, y = make_blobs(6000, 3, centers=3, cluster_std=6, random_state=0)
    shares = Classifier.fit(X[:1500], y[:1500])(X[1500:]).shares
    confidence, right = shares.max(axis=1), shares.argmax(axis=1) == y[1500:]
    for third in np.array_split(confidence.argsort(), 3):
        assert confidence[third].mean() == pytest.approx(right[third].mean(), abs=0.06)


def test_a_row_placed_by_hand_keeps_its_group_by_id_and_no_row_depends_on_others():
    work = customers()
    row, name = next(iter(work.guidance.group_of.items()))
    work = saved(work)
    changed = CUSTOMERS[Y == 2][:1].assign(id=OLD["id"].iloc[row])
    assert work.apply(changed)[["cluster name", "confidence"]].to_numpy().tolist() == [[name, 1]]
    gappy = NEW.assign(a=NEW["a"].mask(NEW.index % 3 == 0))
    assert work.apply(gappy[:40]).equals(work.apply(gappy)[:40])
    assert work.apply(gappy[:1]).equals(work.apply(gappy)[:1])


def test_columns_go_by_name_in_any_file(capsys):
    expected = saved(customers()).apply(NEW)["cluster"].tolist()
    other = NEW.iloc[:, ::-1].rename(columns={"a": "A "}).assign(extra=7)
    other.to_csv("new.csv", sep=";", decimal=",", index=False, encoding="cp1252")
    assert applied(capsys, "work.linklab", "new.csv")[0]["cluster"].tolist() == expected
    NEW.assign(town="Bonn").to_excel("new.xlsx", index=False)
    assert (
        "“town”: new, so counted as gaps: “Bonn”" in applied(capsys, "work.linklab", "new.xlsx")[1]
    )
    NEW.drop(columns="c").to_csv("new.csv", index=False)
    assert main(["apply", "work.linklab", "new.csv"]) == 1
    assert "new.csv lacks the column “c”" in capsys.readouterr().err
    for name in "work.linklab", "new.csv":
        assert main(["apply", "work.linklab", "new.csv", "--out", f"./{name}"]) == 1
        assert "would destroy the input" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_reading_in_blocks_changes_nothing(encoding, capsys, monkeypatch):
    saved(customers())
    text = NEW.assign(b=NEW["b"].mask(NEW.index % 50 == 0)).to_csv(index=False)
    Path("new.csv").write_text(f"December\n{text}Total,,,,,\n", encoding=encoding)
    whole, notes = applied(capsys, "work.linklab", "new.csv")
    monkeypatch.setattr(blocks, "WHOLE_BYTES", 0)
    monkeypatch.setattr(chunks, "CHUNK_CELLS", 600)
    monkeypatch.setattr(chunks, "LEAST_ROWS", 1)
    monkeypatch.setattr("linklab.files.delimited.reading.PIECE_CHARACTERS", 2000)
    assert len(list(blocks.long_table(Path("new.csv")).survey())) > 5
    piecemeal, same_notes = applied(capsys, "work.linklab", "new.csv")
    assert (piecemeal.equals(whole), same_notes) == (True, notes)


def test_the_command_line_saves_and_prints_saved_work(capsys):
    Path("t.csv").write_text(CLEAN, encoding="utf-8")
    assert main(["cluster", "t.csv", "--k=2", "--save", "w.linklab"]) == 0
    printed = capsys.readouterr().out
    assert main(["cluster", "w.linklab"]) == 0
    assert capsys.readouterr().out == printed
    assert main(["cluster", "w.linklab", "--k=3"]) == 1
    assert main(["cluster", "t.csv", "--save", "t.csv"]) == 1
    names = zipfile.ZipFile("w.linklab").namelist()
    assert {Path(name).suffix for name in names} == {".json", ".parquet", ".bin", ".npy"}


def test_texts_and_pictures(monkeypatch):
    work = Workspace(read(pd.DataFrame({"message": MESSAGES}).to_csv(index=False)))
    work.apply(Say([Example(row, ["Parcel", "Invoice", "Password"][row // 3]) for row in range(9)]))
    later = pd.DataFrame({"message": ["another wrong invoice", "where is the parcel"]})
    assert saved(work).apply(later)["cluster name"].tolist() == ["Invoice", "Parcel"]

    files = photos()
    Path("old.zip").write_bytes(zipped(files))
    work = saved(Workspace(linklab.read_images("old.zip")))
    name = next(name for name in files if name.endswith(work.table()["path"][0]))
    (path := Path(Path(name).name)).write_bytes(files[name])
    assert work.apply(path)["cluster"].tolist() == work.table()["cluster"][:1].tolist()


def test_stored_rules_and_version_1_files_apply():
    first = linklab.load_workspace(SAMPLES / "v1.linklab")
    Path("t.csv").write_text(CLEAN, encoding="utf-8")
    assert first.apply("t.csv")["cluster"].tolist() == first.table()["cluster"].tolist()
    expected = pd.read_csv(SAMPLES / "v2-rule-applied.csv", dtype={"id": "str"})
    result = linklab.load_workspace(SAMPLES / "v2-rule.linklab").apply(expected.iloc[:, :-4])
    pd.testing.assert_frame_equal(result, expected, check_dtype=False, atol=0.002)


def test_both_files_side_by_side():
    work = customers()
    later = pd.concat([OLD[1:], NEW[:5]]).assign(town="Ulm")
    moving = later.index[(Y[later.index] == 0)][20]
    later.loc[moving, list("abcd")] = X[Y == 1].mean(axis=0)
    analysis, result = work.analyse(), Applier.of(work)(read(later.to_csv(index=False)).table)
    names = changes.row_names(result.clusters)
    switches = changes.switches(analysis, result.table, names)
    assert [f"C{moving}", "G0", "G1"] in switches.table.to_numpy().tolist()
    assert switches[1:] == (399, 5, 1)
    assert changes.drift(analysis, result)[["Column", "Now"]].to_numpy().tolist() == [
        ["town", "Ulm 100%"]
    ]
