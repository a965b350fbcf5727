"""Conditions on dates that version 3 stored keep the rows that it gave them."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import linklab
from linklab.workspace.fitting.members import rows_meeting
from linklab.workspace.storage.stored import packed, restore, unpacked

SAMPLE = Path(__file__).parents[2] / "samples/v3-dates.linklab"
TIMES = pd.date_range("2024-01-01", periods=240, freq="12h")
FRAME = pd.DataFrame(
    {"berlin": TIMES.tz_localize("Europe/Berlin"), "plain": TIMES, "x": np.arange(240.0) % 7}
)
ROWS = {
    "zone": list(range(81, 101)),
    "month": [0, 1],
    "slashes": [120, 121],
    "time": [138, 139],
    "after": [row for row in range(184, 240) if row % 7 < 3],
    "same": list(range(158, 168)),
    "moment": [20, 21, 22, 25, 26, 27, 28],
}


def rows_of_conditions(workspace):
    return {
        group.name: np.flatnonzero(
            rows_meeting(group.where, workspace.dataset, workspace.cache)
        ).tolist()
        for group in workspace.guidance.groups
    }


@pytest.mark.parametrize("is_saved_again", [False, True])
def test_a_file_keeps_its_rows_and_applies_as_before(tmp_path, is_saved_again):
    work = linklab.load_workspace(SAMPLE)
    if is_saved_again:
        work.save(tmp_path / "w.linklab")
        work = linklab.load_workspace(tmp_path / "w.linklab")
    assert rows_of_conditions(work.workspace) == ROWS
    names = work.apply(FRAME)["cluster name"]
    assert {name: names.index[names == name].tolist() for name in ROWS} == ROWS


def test_so_does_work_that_the_browser_kept():
    with zipfile.ZipFile(SAMPLE) as archive:
        text = packed(json.loads(archive.read("workspace.json")))
    assert rows_of_conditions(restore(unpacked(text, ""), linklab.read_table(FRAME))) == ROWS


def test_only_what_would_change_is_rewritten():
    group = linklab.load_workspace(SAMPLE).workspace.guidance.group
    assert group("same").where == "plain>=2024-03-20 and plain<2024-03-25"
    assert group("month").where == "plain is 2024-01-01"
    assert group("zone").where == 'berlin >= "2024-02-10 UTC" and berlin < "2024-02-20 UTC"'
