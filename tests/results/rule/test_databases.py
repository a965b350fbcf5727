"""On awkward rows that the work has not seen, real databases give what `apply` gives."""

import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest

from tests.support import databases

import linklab

pytestmark = pytest.mark.xdist_group("databases")

SPEND = ' Total  "spend"\n`€`'
TOWNS = ["Köln", "Koln", "North", "New York", "a\\b", "50%_off", "O'Hare", "Straße", "Bonn\t"]
UNSEEN = ["NORTH", "north ", "KÖLN", "newyork", "KOLN", "STRASSE", "N/A", "?", "", "Oslo", "ab"]
NAME = "O'Brien \\ “Köln” 100%"
ROLES = dict.fromkeys(["Town", "plan", "gene", "shop", "zip"], "category")
ROLES |= {"grade": "ordinal", "stars": "ordinal", "uses": "set", "note": "shown"}
ORDERS = {"grade": ["low", "medium", "high"], "stars": ["1", "2", "3"]}
TYPES = {
    SPEND: ("float8", "double"),
    "Town": ("text", "varchar(40)"),
    "plan": ("plan", "enum('Free', 'Pro')"),
    "gene": ("char(4)", "char(4)"),
    "shop": ("int", "int"),
    "zip": ("text", "varchar(5) character set latin1"),
    "grade": ("text", "text"),
    "stars": ("int", "int"),
    "uses": ("text", "text"),
    "member": ("boolean", "boolean"),
    "note": ("text", "text"),
    "day": ("timestamptz", "datetime"),
    "seen": ("timestamp", "datetime"),
}
CONDITIONS = [
    "Town is Köln",
    "Town is Koln or Town is North or Town is New York or Town is Straße or Town is Bonn",
    "Town is not North and plan is Pro",
    "Town is a\\b or Town is 50%_off or Town is O'Hare or Town is empty",
    "Town does not contain ö or Town contains n/",
    "gene is Aa or not gene is not aa",
    "shop is 2 or zip is 01100",
    "shop is not 2 and zip is not 01100 and stars >= 2",
    "grade < high and stars is not 1 or grade is empty",
    "uses is car and uses is not bus and member is true",
    "uses is a\\b or member is empty",
    "note contains \\n or note contains a_b or note contains ÜBER 50%",
    "day >= 2024-02-01 and day < 2024-03-01",
    "day is 2024-03-31 or day is 2024-01 or day is 2024-04-01 00:00",
    "day > 2024-02-29 UTC and day is not 2024-03",
    "seen is 2024-02 or seen > 2024-03-31 00:30",
]


def customers(n, seed, unseen=()):
    rng = np.random.default_rng(seed)

    def some(values, kind=None):
        return pd.Series(rng.choice(values, n), dtype=kind).mask(rng.random(n) < 0.08)

    def near_midnight():
        days = pd.to_datetime(
            some(["2024-01-01", "2024-02-01", "2024-03-01", "2024-03-31", "2024-04-01"])
        )
        return days + pd.to_timedelta(rng.choice([-90, -30, 0, 30, 90], n), "min")

    return pd.DataFrame(
        {
            SPEND: some(rng.gamma(2, 500, n).round(2)),
            "Town": some([*TOWNS, *unseen]),
            "plan": some(["Free", "Pro"], "category"),
            "gene": some(["AA", "Aa", "aa"]),
            "shop": some([1, 2, 3], "Int64"),
            "zip": some(["01100", "20100", "30500"]),
            "grade": some(["low", "medium", "high", "don't know", *["HIGH"] * bool(unseen)]),
            "stars": some([1, 2, 3], "Int64"),
            "uses": some(["bus", "bus; car", "car share; a\\b", "car", *["CAR;ab"] * bool(unseen)]),
            "member": some([True, False], "boolean"),
            "note": some(
                ["Über 50% off", "über 50 off", "a_b", "axb", "C:\\new", "new", "uber 50%"]
            ),
            "day": near_midnight().dt.tz_localize("Europe/Berlin"),
            "seen": near_midnight(),
        }
    )


OLD, NEW = customers(300, 0), customers(300, 1, UNSEEN)


def fresh_work(k):
    return linklab.Work(OLD, ROLES, orders=ORDERS, k=k)


@pytest.fixture(scope="module")
def servers():
    with databases.postgres() as postgres, databases.mariadb() as mariadb:
        postgres.ask("CREATE TYPE plan AS ENUM ('Free', 'Pro')")
        for place, server in enumerate((postgres, mariadb)):
            server.load("t", NEW, [types[place] for types in TYPES.values()])
        yield {"postgres": postgres, "mysql": mariadb}


@pytest.fixture(scope="module")
def cases():
    """For each condition and for an adopted tree: the rule in each dialect, and what `apply` gives."""
    work, found = fresh_work(2), {}

    def record(case):
        rules = {each: work.sql(each) for each in ("postgres", "mysql", "sqlite", "duckdb", None)}
        found[case] = rules, work.apply(NEW)["cluster name"].to_numpy()

    for where in CONDITIONS:
        work.add_group(NAME, where=where)
        record(where)
        work.undo()
    work.configure(k=7)
    work.add_group(NAME, where="Town is Köln and not day < 2024-03")
    work.adopt_sql(24)
    record("adopted")
    return found


def check(case, found, applied):
    if case == "adopted":
        assert found == applied.tolist()
    assert 0 < np.sum(applied == NAME) < len(NEW)
    assert [name == NAME for name in found] == (applied == NAME).tolist()


@pytest.mark.filterwarnings("ignore:This database keeps no time zone")
@pytest.mark.parametrize("case", [*CONDITIONS, "adopted"])
class TestEachRow:
    @pytest.mark.parametrize("dialect", ["postgres", "mysql"])
    def test_on_a_server(self, servers, cases, case, dialect):
        rules, applied = cases[case]
        check(case, servers[dialect].run(rules[dialect], "t"), applied)

    def test_in_plain_sql_on_postgres(self, servers, cases, case):
        rules, applied = cases[case]
        check(case, servers["postgres"].run(rules[None], "t"), applied)

    def test_in_sqlite_and_duckdb(self, cases, case):
        rules, applied = cases[case]
        with closing(sqlite3.connect(":memory:")) as lite, duckdb.connect() as duck:
            NEW.to_sql("t", lite, index=False)
            duck.register("t", NEW)
            for database, own in (lite, "sqlite"), (duck, "duckdb"):
                for dialect in own, None:
                    rows = database.execute(f"SELECT {rules[dialect]} FROM t").fetchall()
                    check(case, [name for (name,) in rows], applied)


def test_mysql_refuses_plain_sql_rather_than_misread_it(servers):
    work = linklab.Work(OLD[["shop", "stars"]].astype(float).dropna(), k=2)
    server = servers["mysql"]
    with pytest.raises(RuntimeError, match="choose that dialect"):
        server.run(work.sql(), "t")


def test_postgres_finds_the_columns_of_a_table_with_unquoted_names(servers):
    frame = pd.DataFrame({"Age": [20.5, 21.5, 22.5, 60.5, 61.5, 62.5]})
    work, server = linklab.Work(frame, k=2), servers["postgres"]
    server.load("folded", frame, ["float8"], quoted=False)
    server.load("exact", frame, ["float8"])
    clusters = work.table()["cluster"].astype("str").tolist()
    assert server.run(work.sql("postgres", unquoted_names=True), "folded") == clusters
    assert server.run(work.sql("postgres"), "exact") == clusters
