"""The reference folder's awkward inputs, each with its right result."""

import pandas as pd
import pytest

from linklab import Work, agreement
from linklab.cli.entry import main


@pytest.fixture
def folder(reference):
    return reference / "pitfalls"


@pytest.mark.parametrize(
    ("name", "options", "least"),
    [
        ("tick-boxes.csv", {"k": 3}, 0.95),
        ("emoji.csv", {"k": 3}, 0.95),
        ("korean.csv", {"k": 3}, 0.9),
        ("white-icons.zip", {"k": 3}, 0.9),
        ("round-the-clock.csv", {"k": 3, "roles": {"hour of day": "cyclic"}}, 0.95),
        ("text-beside-date.csv", {"k": 4}, 0.95),
        ("clock-times.csv", {"k": 3}, 0.9),
        ("one-far-row.csv", {}, 0.9),
        ("documents.zip", {"k": 4}, 0.9),
    ],
)
def test_the_groups_are_found(folder, name, options, least):
    analysis = Work(folder / name, **options).analysis()
    assert agreement(analysis.dataset.label_codes, analysis.labels).ari >= least


@pytest.mark.parametrize(
    ("name", "n_rows", "columns"),
    [
        ("unspaced-ids.csv", None, ["income", "age"]),
        ("phone-amounts.csv", None, ["iPhone", "Android", "Laptop"]),
        ("id-named-measure.csv", None, ["NO", "NO2", "O3", "Index"]),
        ("not-a-form.csv", None, ["Position", "IP", "Status", "ERA"]),
        ("rare-first-row.csv", 60, ["colour", "shape", "material"]),
        ("last-row.csv", 40, ["price", "stock"]),
        ("baskets.csv", 90, ["items"]),
        ("avif.zip", 18, None),
        ("title-block.csv", 40, None),
        ("year-ranges.csv", None, ["built", "months", "incidents"]),
        ("far-cell.xlsx", 60, None),
    ],
)
def test_the_right_rows_and_columns(folder, name, n_rows, columns):
    data = Work(folder / name, k=2).workspace.dataset.whole
    assert len(data) == (n_rows or len(data))
    assert data.attributes.names == (columns or data.attributes.names)


@pytest.mark.parametrize("name", ["below-zero", "top-tier", "sodium", "seats", "letter-case"])
def test_no_real_value_becomes_a_gap(folder, name):
    data = Work(folder / f"{name}.csv", k=2).workspace.dataset
    assert not data.gaps
    assert data.X.std(axis=0).all()


def test_versions_are_no_dates(folder):
    assert (
        Work(folder / "versions.csv", k=2).workspace.dataset.schema.roles["app version"]
        == "category"
    )


def test_a_stray_cell_on_another_sheet_does_no_harm(folder):
    assert len(Work(folder / "far-cell-other-sheet.xlsx", k=2, sheet="Sheet").table()) == 60


@pytest.mark.parametrize(("stem", "ending"), [("renumbered", "csv"), ("camera", "zip")])
def test_a_running_number_or_a_file_name_places_no_other_row(folder, stem, ending):
    work = Work(folder / f"{stem}-old.{ending}", groups=folder / f"{stem}-groups.csv")
    assert "Placed by ID" in " ".join(work.apply(folder / f"{stem}-old.{ending}").attrs["notes"])
    assert "Placed by ID" not in " ".join(
        work.apply(folder / f"{stem}-new.{ending}").attrs["notes"]
    )


def test_new_texts(folder):
    work = Work(folder / "messages-old.csv", k=4)
    assert work.apply(folder / "unknown-words-new.csv")["unfamiliar"].tail(4).all()
    assert len(work.apply(folder / "few-lines-new.txt")) == 1
    assert work.apply(folder / "few-commas-new.txt")["cluster"].nunique() == 3


def test_our_export_reads_as_its_input(folder, tmp_path):
    work, out, again = (str(tmp_path / name) for name in ("w.linklab", "o.csv", "a.csv"))
    assert main(["cluster", str(folder / "own-export.csv"), "--save", work, "--out", out]) == 0
    assert main(["apply", work, out, "--out", again]) == 0
    assert pd.read_csv(again)["cluster"].equals(pd.read_csv(out)["cluster"])
