"""Which rule is the usual one, what is said beside it, and how each dialect spells it."""

import warnings

import numpy as np
import pandas as pd
import pytest
import sqlglot

from tests.results.rule.test_sql import customers, run, work_on

import linklab
from linklab.results.rule.dialects import DIALECTS


def blobs(sizes, seed=0):
    rng = np.random.default_rng(seed)
    places = np.repeat(np.arange(len(sizes)), sizes)
    return pd.DataFrame(
        {"x": 10.0 * places + rng.random(len(places)), "y": rng.random(len(places))}
    )


@pytest.mark.parametrize("sizes", [(300, 300, 12), (500, 1, 500, 2), (6,) * 40])
def test_the_usual_rule_has_a_leaf_for_every_cluster(sizes):
    frame = blobs(sizes)
    work = linklab.Work(frame, {"y": "shown"}, k=len(sizes), method="pck")
    with warnings.catch_warnings(action="error"):
        found = run(work.sql(), frame)
    assert set(found) == set(work.table()["cluster"].astype("str"))
    assert work.sql() == work.sql(leaves=work.sql().count("WHEN") + 1)


def test_a_shorter_rule_says_which_cluster_has_no_leaf():
    work = linklab.Work(blobs((300, 300, 12)), {"y": "shown"}, k=3)
    work.rename(int(work.table()["cluster"].iloc[-1]), "Few")
    for call in work.sql, work.adopt_sql:
        with pytest.warns(UserWarning, match="gives no row to “Few”"):
            call(leaves=2)


def test_the_codebook_of_an_adopted_rule_is_a_groups_file(tmp_path):
    work = work_on(frame := customers(), k=4)
    work.add_group("Hers", where="not (grade < high or uses is car) or zip is 01100")
    work.adopt_sql(8)
    work.codebook().to_csv(path := tmp_path / "codebook.csv", index=False)
    other = work_on(frame, groups=path)
    assert other.table()["cluster name"].tolist() == work.table()["cluster name"].tolist()


def test_an_answer_that_is_off_the_scale_stays_in_its_segment():
    grades = ["low", "medium", "high", "don't know"] * 15
    work = linklab.Work(
        pd.DataFrame({"g": grades}), {"g": "ordinal"}, orders={"g": grades[:3]}, k=2
    )
    ruled = run(work.sql(), pd.DataFrame({"g": grades}))
    work.adopt_sql()
    table = work.table().dropna()
    assert table["cluster"].astype("str").tolist() == [ruled[row] for row in table.index]


def test_a_repeated_name_is_ruled_on_and_said():
    frame = blobs((30, 30))[["y", "x"]].set_axis(["x", "x"], axis=1)
    work = linklab.Work(frame, {"x": "shown"}, k=2)
    before = work.table()["cluster"].tolist()
    work.adopt_sql()
    assert work.table()["cluster"].tolist() == before
    with pytest.warns(UserWarning, match=r"calls the later one “x \(2\)”"):
        assert '"x (2)"' in work.sql()


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["$1,200.50", "$9,000.25"], r"“\$1,200.50”.* as the number 1200.5\."),
        (["12%", "80%"], "“12%”.* as the number 0.12"),
        (["31/01/2024", "25/12/2024"], "“31/01/2024”.* column of dates"),
        (["2024-01-01 10:00+01:00", "2024-06-01 10:00-08:00"], "several zones"),
    ],
)
def test_cells_that_a_database_must_convert_are_named(cells, said):
    role = "date" if "2024" in cells[0] else "number"
    work = linklab.Work(pd.DataFrame({"x": cells * 10}), {"x": role}, k=2)
    with pytest.warns(UserWarning, match=said):
        work.sql("postgres")


def test_offsets_in_text_give_each_season_its_own_midnight():
    days = pd.date_range("2024-01-01", periods=200, tz="Europe/Berlin")
    frame = pd.DataFrame({"day": days.astype("str"), "x": np.arange(200.0)})
    work = linklab.Work(frame, k=2)
    work.add_group("Spring", where="day >= 2024-03 and day <= 2024-05")
    sql = work.sql("duckdb")
    assert "2024-03-01 00:00:00+01:00" in sql
    assert "2024-06-01 00:00:00+02:00" in sql
    assert run(sql, frame, "duckdb").count("Spring") == 31 + 30 + 31
    with pytest.warns(UserWarning, match="expects “day” in UTC"):
        assert "2024-05-31 22:00:00" in work.sql("mysql")


@pytest.fixture(scope="module")
def spelled():
    frame = customers().assign(shop=np.arange(400) % 3, Day=pd.date_range("2024", periods=400))
    frame["paid"] = frame["Day"].dt.tz_localize("Europe/Berlin")
    work = linklab.Work(frame, {"shop": "category", "note": "shown"}, k=9)
    where = "shop is 2 and note is not a_b and note contains über and Day > 2024-01-05 10:30"
    work.add_group("Köln", where=f"{where} and paid is 2024-02 and Day < 2025")
    with warnings.catch_warnings(action="ignore"):
        return {dialect: work.sql(dialect, 100) for dialect in DIALECTS}


@pytest.mark.parametrize(
    ("dialect", "has", "lacks"),
    [
        ("bigquery", ["`shop` = 2", "TIMESTAMP '2024-02-01 00:00:00+01:00'"], ["ESCAPE"]),
        ("trino", ['"shop" = 2', "TIMESTAMP '2024-02-01 00:00:00 +01:00'"], ["= '2'"]),
        ("tsql", ["THEN N'Köln'", "N'über'", "NVARCHAR(MAX)", "_BIN2"], [" VARCHAR", "NULLIF"]),
        (
            "oracle",
            ["DATE '2025-01-01'", "TIMESTAMP '2024-01-05 10:30:00'"],
            ["CLOB", "CAST('", "IN (''"],
        ),
    ],
)
def test_dialects_that_are_not_run_keep_to_their_manuals(spelled, dialect, has, lacks):
    assert [each for each in has if each not in spelled[dialect]] == []
    assert [each for each in lacks if each in spelled[dialect]] == []


def test_every_dialect_is_one_flat_case(spelled):
    for dialect, sql in spelled.items():
        assert len(list(sqlglot.parse_one(sql, read=dialect).find_all(sqlglot.exp.Case))) == 1


def test_a_files_own_names_are_kept_also_after_saving(tmp_path):
    frame = blobs((30, 30)).rename(columns={"x": "Total  spend\n(EUR)"})
    frame.to_csv(tmp_path / "t.csv", index=False)
    work = linklab.Work(tmp_path / "t.csv", {"y": "shown"}, k=2)
    work.save(tmp_path / "w.linklab")
    for each in work, linklab.load_workspace(tmp_path / "w.linklab"):
        assert (
            run(each.sql("duckdb"), frame, "duckdb")
            == work.table()["cluster"].astype("str").tolist()
        )
