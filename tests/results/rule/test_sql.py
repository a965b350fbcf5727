"""The rule, run in SQLite and DuckDB, gives each row what LinkLab says that it does."""

import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest
import sqlglot

import linklab
from linklab.data.conditions.parsing import parsed
from linklab.data.conditions.writing import written
from linklab.results.rule import showing
from linklab.results.rule.dialects import DIALECTS
from linklab.results.rule.finding import tree_rule

SPEND, TOWN, DAY = 'the "spend"; --', "town's is", "select"
NAMES = ['O\'Brien \\ "x"', "Köln; DROP TABLE t", "<b>100%</b>"]
GRADES = ["low", "medium", "high"]
ROLES = {TOWN: "category", "grade": "ordinal", "uses": "set", "zip": "category", "note": "shown"}
ENGINES = [("sqlite", None), ("sqlite", "sqlite"), ("duckdb", None), ("duckdb", "duckdb")]


def customers(n=400, seed=0):
    rng = np.random.default_rng(seed)

    def gappy(values):
        return pd.Series(values).mask(rng.random(n) < 0.08)

    return pd.DataFrame(
        {
            SPEND: gappy(rng.gamma(2, 500, n).round(2)),
            TOWN: gappy(rng.choice(["Köln", "köln ", "O'Hare", "50%_off", "n/a"], n)),
            DAY: gappy(pd.Timestamp("2023-01-01") + pd.to_timedelta(rng.integers(0, 9000, n), "h")),
            "grade": gappy(rng.choice(GRADES, n)),
            "uses": gappy(rng.choice(["bus", "bus; car", "car share; train", "train;bus"], n)),
            "member": rng.random(n) < 0.4,
            "zip": rng.choice(["01100", "20100", "30500"], n),
            "note": rng.choice(["Über 50% off", "50 off", "a_b", "axb"], n),
        }
    )


def work_on(frame, **options):
    return linklab.Work(frame, ROLES, orders={"grade": GRADES}, **options)


def run(sql, frame, engine="sqlite"):
    if engine == "duckdb":
        with duckdb.connect() as database:
            database.register("t", frame)
            return [row[0] for row in database.execute(f"SELECT {sql} FROM t").fetchall()]
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("t", database, index=False)
        return [row[0] for row in database.execute(f"SELECT {sql} FROM t")]


def clusters_of(work):
    analysis = work.analysis()
    names = zip(analysis.clusters.names, analysis.numbers, strict=True)
    return np.array([name or str(number) for name, number in names])


@pytest.fixture(scope="module")
def named():
    work = work_on(customers(), k=8)
    for number, name in enumerate(NAMES, 1):
        work.rename(number, name)
    return work


@pytest.mark.parametrize(("engine", "dialect"), ENGINES)
@pytest.mark.filterwarnings("ignore:The rule gives no row")
@pytest.mark.parametrize("leaves", [1, 2, 7, None, 100])
def test_a_database_gives_each_row_the_rules_cluster(named, engine, dialect, leaves):
    rule = tree_rule(named.analysis(), leaves)
    found = run(named.sql(dialect, leaves), customers(), engine)
    assert found == clusters_of(named)[rule.labels].tolist()
    assert rule.n_leaves <= (leaves or 32)


def test_the_stated_agreement_is_that_on_rows_which_the_tree_has_not_seen(named):
    held_out = np.random.default_rng(0).permutation(400)[:100]
    agrees = run(named.sql(leaves=32), customers()) == clusters_of(named)[named.analysis().labels]
    assert named.sql_agreement().iloc[-1] == pytest.approx(agrees[held_out].mean())
    assert np.delete(agrees, held_out).mean() > agrees[held_out].mean()


def test_the_usual_rule_is_the_shortest_that_agrees_enough():
    work = linklab.Work("iris", k=3)
    shares = work.sql_agreement()
    assert work.sql() == work.sql(leaves=shares.index[shares >= 0.9][0])
    assert work.sql().count("WHEN") == 2


@pytest.mark.parametrize(("engine", "dialect"), ENGINES)
def test_nulls_and_unseen_values_get_a_cluster(named, engine, dialect):
    new = customers(30, seed=1).assign(**{TOWN: "Oslo", "uses": "boat"})
    new.loc[:9, [SPEND, TOWN, DAY, "grade", "uses", "zip"]] = None
    assert set(run(named.sql(dialect, 32), new, engine)) <= set(clusters_of(named))


@pytest.mark.parametrize(
    "where",
    [
        f"{SPEND} > 1000.5 and not ({TOWN} is Köln or grade is empty)",
        f"{TOWN} is not O'Hare and {DAY} <= 2023-06-01",
        f"{TOWN} is empty or {DAY} is 2023-03-19 or {DAY} > 2023-12-01",
        "not grade >= medium or (uses is car and member is true)",
        "uses is not bus and zip is 01100",
        "note contains über 50% or note contains a_b",
        f"not ({SPEND} is empty or note contains OFF) and member is not true",
    ],
)
def test_a_group_that_is_a_condition_gets_exactly_its_rows(where):
    work = work_on(frame := customers(), k=3)
    work.add_group("Hers", where=where)
    is_hers = (work.table()["cluster name"] == "Hers").tolist()
    assert 0 < sum(is_hers) < len(frame)
    for engine, dialect in ENGINES:
        assert [name == "Hers" for name in run(work.sql(dialect), frame, engine)] == is_hers
    condition = parsed(where, list(frame))
    assert parsed(written(condition), list(frame)) == condition


def test_a_code_for_a_gap_counts_as_null():
    frame = pd.DataFrame({"x": [*range(60), *[-999] * 5], "y": np.arange(65) % 7})
    work = linklab.Work(frame, k=2, missing=["-999"])
    work.add_group("Small", where="x < 10")
    assert run(work.sql(), frame).count("Small") == 10


def test_the_adopted_rule_agrees_exactly_here_on_new_rows_and_after_saving(tmp_path):
    work = work_on(frame := customers(), k=5)
    work.add_group("Rich", where=f"{SPEND} > 2500")
    work.rename(1, NAMES[0])
    labels, before = tree_rule(work.analysis(), 9).labels, work.table()
    wrong = int(np.flatnonzero(labels != work.analysis().labels)[0])
    work.put([wrong], int(before["cluster"][wrong]), similar=False)
    before, ruled = work.table(), work.analysis().numbers[tree_rule(work.analysis(), 9).labels]
    work.adopt_sql(9)
    assert work.table()["cluster"].tolist() == ruled.tolist()
    assert work.table()["cluster name"].tolist() == run(work.sql(), frame)
    new = customers(200, seed=2)
    assert work.apply(new)["cluster name"].tolist() == run(work.sql("duckdb"), new, "duckdb")
    work.save(tmp_path / "w.linklab")
    assert run(linklab.load_workspace(tmp_path / "w.linklab").sql(), frame) == run(
        work.sql(), frame
    )
    work.undo()
    assert work.table().equals(before)


def test_every_dialect_reads_its_own_rule_back(named):
    for dialect in DIALECTS:
        texts = sqlglot.parse_one(named.sql(dialect, 32), read=dialect).find_all(
            sqlglot.exp.Literal, sqlglot.exp.National
        )
        assert set(NAMES) <= {text.this for text in texts}, dialect


def test_the_picture_and_the_words_have_every_row_and_keep_text_as_text(named):
    analysis = named.analysis()
    rule = tree_rule(analysis, 32)
    picture = showing.rule_picture(analysis, rule)
    assert picture.count('class="ll-leaf"') == rule.n_leaves
    assert NAMES[2] not in picture
    assert sum(n for each in showing.segments(analysis, rule) for _, n in each.ways) == 400


def test_what_cannot_be_done_is_said(named):
    with pytest.raises(ValueError, match="no columns to rule on"):
        linklab.Work("faces", k=2).sql()
    with pytest.raises(ValueError, match=r"no dialect “excel”.*postgres"):
        named.sql("excel")
    with pytest.raises(ValueError, match="leaves"):
        named.sql(leaves=0)


def test_adopting_a_rule_changes_no_locked_group():
    work = linklab.Work("iris", k=3)
    work.lock(2)
    with pytest.raises(ValueError, match="is locked"):
        work.adopt_sql(2)


def test_a_row_placed_against_the_conditions_is_counted():
    work = linklab.Work("iris", k=3)
    work.adopt_sql()
    work.put([0], "Segment 2", similar=False)
    assert "all but 1 row" in showing.standing(work.analysis(), tree_rule(work.analysis()))


def test_single_precision_meets_its_boundary_and_durations_are_not_ruled_on():
    steps = np.arange(60) % 3
    frame = pd.DataFrame(
        {"f": np.float32([0.1, 0.2, 0.3])[steps], "t": pd.to_timedelta(steps, "h")}
    )
    work = linklab.Work(frame, k=3)
    assert '"t"' not in work.sql()
    work.add_group("Low", where="f <= 0.1")
    assert (work.table()["cluster name"] == "Low").sum() == 20
    for engine in "sqlite", "duckdb":
        assert run(work.sql(), frame[["f"]], engine).count("Low") == 20
