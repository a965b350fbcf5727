"""New rows get the groups that their own values or a lasting ID earn them, whatever the file's size."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.support.pictures import photos, zipped
from tests.support.tables import read

import linklab
from linklab import Work
from linklab.cli.entry import main
from linklab.files import blocks
from linklab.workspace.storage.carrying import find_earlier
from linklab.workspace.storage.stored import record_with_ids

RNG = np.random.default_rng(0)
IS_BIG = np.arange(60) % 2
TOPICS = "refund invoice charged payment", "parcel courier late address"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def customers(ids, is_big=IS_BIG):
    spend, visits = (RNG.normal(10 + 20 * is_big, 1).round(2) for _ in range(2))
    return pd.DataFrame({"id": ids, "spend": spend, "visits": visits})


def named(frame):
    frame.to_csv("old.csv", index=False)
    work = Work("old.csv", k=2)
    for row in range(4):
        work.answer(row, "Big" if row % 2 else "Small")
    work.save("w.linklab")
    return linklab.load_workspace("w.linklab")


RUNNING = [
    np.arange(60),
    np.arange(1, 61),
    np.arange(2, 182, 3),
    [f"IMG_{n:04}.jpg" for n in range(60)],
]


@pytest.mark.parametrize("ids", RUNNING)
def test_a_running_number_counts_only_with_the_same_values(ids):
    work = named(old := customers(ids))
    new = customers(ids, 1 - IS_BIG)
    new.iloc[0] = old.iloc[0]
    new.to_csv("new.csv", index=False)
    applied = work.apply("new.csv")
    assert applied["cluster name"][:4].tolist() == ["Small", "Small", "Big", "Small"]
    assert any("1 row, 0 of them against" in note for note in applied.attrs["notes"])

    [earlier] = find_earlier([record_with_ids(work.workspace)], linklab.read_table("new.csv"))
    assert earlier.state.guidance.group_of == {0: "Small"}


def test_a_real_id_keeps_its_group_and_a_note_says_so():
    ids = [f"C{n:03}" for n in range(60)]
    applied = named(customers(ids)).apply(customers(ids, 1 - IS_BIG))
    assert applied["cluster name"][:5].tolist() == ["Small", "Big", "Small", "Big", "Big"]
    assert any("4 rows, 4 of them against" in note for note in applied.attrs["notes"])


def test_another_picture_under_the_same_name_is_judged_by_its_looks():
    files = photos()
    Path("old.zip").write_bytes(zipped(files))
    work = Work("old.zip", k=2)
    work.answer(0, "Blue")
    work.answer(12, "Red")
    swapped = dict(zip(files, reversed(files.values()), strict=True))
    Path("new.zip").write_bytes(zipped(swapped))
    assert work.apply("new.zip")["cluster name"].tolist() == ["Red"] * 12 + ["Blue"] * 12
    assert find_earlier([record_with_ids(work.workspace)], linklab.read_images("new.zip")) == []
    Path("one.jpg").write_bytes(files["album/red/3.jpg"])
    assert work.apply("one.jpg")["cluster name"].tolist() == ["Red"]


def in_both_ways(capsys, monkeypatch, text):
    Path("new.csv").write_text(text)
    results = []
    for whole_bytes in 10**9, 0:
        monkeypatch.setattr(blocks, "WHOLE_BYTES", whole_bytes)
        monkeypatch.setattr("linklab.files.delimited.reading.PIECE_CHARACTERS", 5000)
        monkeypatch.setattr("linklab.files.chunks.CHUNK_CELLS", 600)
        results.append((main(["apply", "w.linklab", "new.csv"]), *capsys.readouterr()))
    assert results[0] == results[1]
    return results[0]


def test_subtotals_are_left_out_of_a_long_file(capsys, monkeypatch):
    named(customers([f"C{n}" for n in range(60)]))
    lines = ["id,spend,visits"]
    for section in range(3):
        lines += [*(f"N{section}-{n},10,30" for n in range(700)), "Subtotal,7000,21000"]
    _, printed, _ = in_both_ways(capsys, monkeypatch, "\n".join([*lines, "All,21000,63000"]))
    assert len(pd.read_csv(io.StringIO(printed))) == 2100


def test_one_late_cell_settles_the_decimal_mark_and_the_order_of_dates(capsys, monkeypatch):
    seen = np.where(IS_BIG, "2024-11-02", "2024-02-11")
    named(customers([f"C{n}" for n in range(60)]).assign(seen=seen))
    rows = [f"N{n};30,125;29,875;11/02/2024" for n in range(2000)]
    text = "\n".join(["id;spend;visits;seen", *rows, "Last;30,5;30,25;11/13/2024", *rows[:100]])
    status, printed, _ = in_both_ways(capsys, monkeypatch, text)
    applied = pd.read_csv(io.StringIO(printed))
    assert (status, set(applied["cluster name"]), applied["unfamiliar"][0]) == (0, {"Big"}, False)


def test_nothing_is_printed_before_a_refusal(capsys, monkeypatch):
    named(customers([f"C{n}" for n in range(60)]))
    rows = [f"N{n},10.5,{'lots' if n == 1500 else 30}" for n in range(2000)]
    assert in_both_ways(capsys, monkeypatch, "\n".join(["id,spend,visits", *rows]))[:2] == (1, "")


def test_a_new_step_takes_its_place_on_the_scale():
    old = pd.DataFrame({"view": ["disagree", "neutral", "agree"] * 20, "same": 1})
    work = Work(old, k=3)
    applied = work.apply(
        pd.DataFrame(
            {"view": ["strongly agree", "agree", "strongly disagree", "disagree"], "same": 1}
        )
    )
    assert (
        applied["cluster"][0]
        == applied["cluster"][1]
        != applied["cluster"][2]
        == applied["cluster"][3]
    )
    assert "put on the scale: “strongly agree”" in " ".join(applied.attrs["notes"])


def test_an_old_outlier_hides_no_unfamiliar_row():
    old = customers(range(60)).drop(columns="id")
    old.loc[7, "spend"] = 5000
    new = pd.DataFrame({"spend": [10.0, 80.0, 10.0], "visits": [10.0, 10.0, 80.0]})
    assert Work(old, k=2).apply(new)["unfamiliar"].tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("name", "content", "n_rows"),
    [
        ("a.txt", "My parcel is late", 1),
        (
            "a.txt",
            "Hello, my parcel is late\nSorry, the courier is lost\nWell, the address is wrong",
            3,
        ),
        ("a.csv", "Comment\nthe parcel is late\nthe courier is lost", 2),
        ("a.csv", "when,Comment\n1,the parcel is late\n2,the courier is lost", 2),
    ],
)
def test_texts_come_in_any_small_form(name, content, n_rows):
    texts = [" ".join(RNG.choice(TOPICS[n % 2].split(), 5)) for n in range(40)]
    work = Work(pd.DataFrame({"message": texts}), k=2)
    Path(name).write_text(content)
    assert work.apply(name)["cluster"].tolist() == [work.table()["cluster"][1]] * n_rows
    unknown = work.apply(pd.DataFrame({"message": ["ganz andere Worte hier"]}))
    assert unknown["unfamiliar"].all()
    assert "no known word in 1 text" in " ".join(unknown.attrs["notes"])


def test_work_from_when_a_first_row_was_taken_for_the_header_finds_its_rows():
    rows = ["teal,oval,silk", *["red,ball,wood", "blue,cube,iron", "red,cube,wood"] * 10]
    text = "\n".join(["colour,shape,material", *rows])
    work = Work(read(text, header_lines=2), k=2)
    work.same(0, 4)
    [earlier] = find_earlier([record_with_ids(work.workspace)], read(text))
    assert [pair[:2] for pair in earlier.state.guidance.pairs] == [(1, 5)]
    assert list(earlier.state.schema.roles) == ["colour", "shape", "material"]
