"""Work that was stored when bounds were gaps, a frame's 99 a code, and a deep header's lines rows."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

from tests.support.tables import read
from tests.support.worded import DEEP_NAMES, WORDED, N, deep_workbook

import linklab
from linklab.workspace.storage.carrying import find_earlier, stored_records
from linklab.workspace.storage.stored import restore

SAMPLES = Path(__file__).parents[2] / "samples"
THEN = json.loads((SAMPLES / "v3-worded.json").read_text())


def stored(title):
    return next(each for each in stored_records(THEN["store"]) if each["title"] == title)


@pytest.mark.parametrize(
    ("name", "key"), [("", "clusters"), ("-deep", "deep"), ("-frame", "frame")]
)
def test_a_workspace_file_has_its_rows_and_clusters(name, key):
    work = linklab.load_workspace(SAMPLES / f"v3-worded{name}.linklab")
    assert work.table()["cluster"].tolist() == THEN[key]


def test_a_saved_rule_applies_as_it_did(tmp_path):
    (path := tmp_path / "new.csv").write_text(WORDED.replace("\ns", "\nt"))
    applied = linklab.load_workspace(SAMPLES / "v3-worded.linklab").apply(path)
    assert applied["cluster"].tolist() == THEN["applied"]
    assert applied["confidence"].tolist() == pytest.approx(THEN["confidence"])
    assert any("5 in “lead”" in note for note in applied.attrs["notes"])


def test_a_frames_saved_rule_keeps_its_code():
    frame = pd.read_csv(io.StringIO(WORDED))[["price", "x"]].add([0, 0.01])
    applied = linklab.load_workspace(SAMPLES / "v3-worded-frame.linklab").apply(frame)
    assert applied["confidence"].tolist() == pytest.approx(THEN["frame applied"])
    assert any("5 in “price”" in note for note in applied.attrs["notes"])


def test_the_browser_finds_its_work_under_the_same_key():
    data, record = read(WORDED, "worded.csv"), stored("worded.csv")
    assert record["data"] == data.key
    workspace = restore(record, data)
    assert workspace.guidance.pairs == ((0, 1, "must"), (2, 3, "cannot"))
    assert workspace.dataset.schema.roles["height"] == "shown"


def test_the_browsers_work_moves_up_with_the_rows_below_a_deep_header():
    [earlier] = find_earlier([stored("deep.xlsx")], read(deep_workbook(), "deep.xlsx"))
    assert earlier.state.guidance.pairs == ((0, 2, "must"), (1, N - 2, "cannot"))
    [preference] = earlier.state.guidance.preferences
    assert preference[:2] == (f"sales: {DEEP_NAMES[1]}", f"sales: {DEEP_NAMES[2]}")
    assert not earlier.lost


def test_a_rule_finds_its_columns_under_a_deep_header(tmp_path):
    (path := tmp_path / "deep.xlsx").write_bytes(deep_workbook())
    applied = linklab.load_workspace(SAMPLES / "v3-worded-deep.linklab").apply(path)
    assert applied["cluster"].tolist() == THEN["deep"][3:]
