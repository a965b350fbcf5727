"""A rerun must not destroy her clicks."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import linklab
from linklab import Work
from linklab.cli import main

pytestmark = pytest.mark.filterwarnings("error")
FLOWERS = pd.DataFrame(linklab.load_dataset("iris").X, columns=list("abcd"))
STEPS = {
    "pair": lambda work: work.same(10, 60),
    "example": lambda work: work.answer(10, "A"),
    "name": lambda work: work.rename(2, "A"),
    "lock": lambda work: work.lock(1),
    "condition": lambda work: work.add_group("Long", where="c > 5"),
    "preference": lambda work: work.prefer("a", "b"),
    "left out": lambda work: work.exclude([3]),
    "kept": lambda work: work.keep_as("first"),
    "inside": lambda work: work.inside(1).same(0, 1),
}


def begun():
    work = Work(FLOWERS, k=3)
    work.split(1, nested=True)
    return work


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_only_what_this_work_never_had_keeps_the_old_file(step, tmp_path):
    path, first, same = tmp_path / "a.linklab", begun(), begun()
    for work in first, same:
        step(work)
        work.save(path)
    content = path.read_bytes()
    with pytest.warns(UserWarning, match="never had, so it was kept as a-1.linklab"):
        begun().save(path)
    assert (tmp_path / "a-1.linklab").read_bytes() == content != path.read_bytes()

    first.save(path)
    first.undo()
    first.configure(seed=1)  # Redo no longer leads to it
    first.save(path)
    assert names(tmp_path) == ["a-1.linklab", "a.linklab"]


def test_loaded_work_may_take_back_rename_and_leave_out(tmp_path):
    path, work = tmp_path / "a.linklab", Work(FLOWERS, k=3)
    work.same(10, 60)
    work.different(20, 120)
    work.answer(30, "A")
    work.save(path)
    work = linklab.load_workspace(path)
    work.exclude([0])  # the other rows' positions change
    work.forget(10, 60)
    work.rename("A", "B")
    work.save(path)
    assert names(tmp_path) == ["a.linklab"]


def test_other_data_damage_and_newer_files_are_kept_under_free_names(tmp_path):
    path, other, work = tmp_path / "a.linklab", Work(FLOWERS[:100], k=2), Work(FLOWERS, k=3)
    path.touch()
    other.save(path)
    work.save(path)  # only settings are lost
    for each in work, other:
        each.same(0, 1)
    work.save(path)
    with pytest.warns(UserWarning, match="other data, so it was kept as a-1"):
        other.save(path)
    path.write_text("no zip")
    path.chmod(0o600)
    mode = path.stat().st_mode
    with pytest.warns(UserWarning, match="cannot be read .* a-2"):
        work.save(path)
    assert (tmp_path / "a-2.linklab").read_text() == "no zip"
    assert path.stat().st_mode == mode
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("workspace.json", json.dumps({"version": 999}))
    with pytest.warns(UserWarning, match="cannot be read .* a-3"):
        work.save(path)


def test_a_long_frame_comes_back_whether_or_not_its_values_repeat(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(6000, 2)), columns=["x", "y.z"])
    work = Work(frame.assign(n=frame["x"].round(), word=["a", "b"] * 3000), k=2)
    work.save(tmp_path / "a.linklab")
    assert linklab.load_workspace(tmp_path / "a.linklab").table().equals(work.table())


def test_the_command_line_says_it_in_a_note(tmp_path, capsys):
    path, work = tmp_path / "a.linklab", Work("iris")
    work.same(0, 1)
    work.save(path)
    assert main(["cluster", "iris", "--save", str(path)]) == 0
    assert "note: The earlier a.linklab holds answers" in capsys.readouterr().err
    assert len(linklab.load_workspace(tmp_path / "a-1.linklab").pairs()) == 1
