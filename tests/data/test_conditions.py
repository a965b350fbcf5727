import sqlite3
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linklab
from linklab.data.columns import columns_of
from linklab.data.conditions.meeting import check_values, meeting_in
from linklab.data.conditions.parsing import looks_like_one, parsed
from linklab.errors import InputError

FRAME = pd.DataFrame(
    {
        "Income": [10, 80_000, None, 70_000, 90_000, 5],
        "Region": ["North", "north", "South", None, "Black and white", "Other (specify)"],
        "Joined": ["2020-01-05", "2021-06-01", "2021-06-02", "2019-01-01", "", "2022-02-02"],
        "Mood": ["Disagree", "Agree", "Neutral", "Strongly agree", "Agree", "Disagree"],
        "this is not (it)": [1, 2, 3, 4, 5, 6],
        "Price": ["1,5", "2,25", "1.000,5", "3", "4", "5"],
    }
)
ROLES = {"Income": "number", "Region": "category", "Joined": "date", "Mood": "ordinal"}
DATA = linklab.read_table(FRAME, roles=ROLES | {"this is not (it)": "shown", "Price": "shown"})


def rows(text, data=DATA):
    condition = parsed(text, data.table.columns)
    return np.flatnonzero(meeting_in(condition, columns_of(data.table, data.encoding))).tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Income > 70000 and Region is North", [1]),
        ("income>=70,000", [1, 3, 4]),
        ("Income ≤ $10", [0, 5]),
        ("not Income > 70000", [0, 3, 5]),
        ("Income is empty", [2]),
        ("Income is empty or Income < 6", [2, 5]),
        ("Region != North", [2, 4, 5]),
        ("Region is 'Black and white'", [4]),
        ("(Region is Other (specify) or Region is South) and Income = 5", [5]),
        ("Region contains OUT", [2]),
        ("Region does not contain orth", [2, 4, 5]),
        ("Region is North or Region is South and Income is empty", [0, 1, 2]),
        ("Joined > 2021-06-01", [2, 5]),
        ("Joined is 2021-06-01", [1]),
        ("Mood >= Agree", [1, 3, 4]),
        ("this is not (it) is not 2 and this is not (it) < 4", [0, 2]),
        ('"Price" > 2,5', [2, 3, 4, 5]),
    ],
)
def test_known_answers(text, expected):
    assert rows(text) == expected


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Salary > 5", "no column “Salary”"),
        ("Income >", "a value at its end"),
        ("Income > lots", "a number, not “lots”"),
        ("Region > 5", "holds words"),
        ("(Income > 5", "a closing bracket"),
        ("Income", "a sign"),
        ("Mood > Happy", "not among the answers"),
        ("Region is Nort", "no value “Nort”"),
        ("(" * 500 + "Income > 1", "brackets within"),
        ("Income > 1 and " * 2000, "20,000 characters"),
        ("__import__('os').getcwd() > 1", "no column"),
    ],
)
def test_a_bad_condition_is_named(text, named):
    with pytest.raises(InputError, match=named):
        check_values(text, DATA.table.columns, columns_of(DATA.table, DATA.encoding)) or rows(text)


def test_a_search_for_words_is_no_condition():
    texts = ["Income > 5", "not (Region is x)", "Incme > 5", "my income is late!", "Income"]
    assert [looks_like_one(text, DATA.table.columns) for text in texts] == [1, 1, 1, 0, 0]


CONDITIONS = st.recursive(
    st.builds(
        "{} {} {}".format,
        st.sampled_from("ab"),
        st.sampled_from(["<", ">=", "=", "!="]),
        st.integers(0, 3),
    ),
    lambda inner: (
        st.builds("not ({})".format, inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
    max_leaves=6,
)
GRID = pd.DataFrame([(a, b) for a in (0, 1, 3, None) for b in (1, 2, None)], columns=["a", "b"])


@given(CONDITIONS)
def test_it_agrees_with_sqlite_also_on_gaps(text):
    database = sqlite3.connect(":memory:")
    GRID.to_sql("t", database)
    expected = [
        row for (row,) in database.execute(f"select [index] from t where {text} order by 1")
    ]
    database.close()
    assert rows(text, linklab.read_table(GRID, roles={"a": "number", "b": "number"})) == expected


@given(st.text('Income Region()"<>=! and or not is 5,.', max_size=40))
def test_any_text_is_read_or_refused(text):
    with suppress(InputError):
        assert set(rows(text)) <= set(range(len(FRAME)))


BERLIN = pd.Series(pd.date_range("2024-01-01", "2024-12-31", tz="Europe/Berlin"))
ZONED = {
    "typed": BERLIN,
    "offsets": BERLIN.astype("str"),
    "names": BERLIN.dt.strftime("%d %b %Y %H:%M %Z"),
    "west": BERLIN.dt.tz_localize(None).add(pd.Timedelta(hours=23)).dt.tz_localize("America/Lima"),
    "no zone": BERLIN.dt.tz_localize(None),
}


def dated(days, role="date"):
    return linklab.read_table(
        pd.DataFrame({"day": days, "x": range(len(days))}), roles={"day": role, "x": "number"}
    )


@pytest.mark.parametrize("role", ["date", "shown"])
@pytest.mark.parametrize("form", ZONED)
def test_dates_go_by_their_own_clock_and_a_month_is_all_its_days(form, role):
    data, february = dated(ZONED[form], role), list(range(31, 60))
    assert rows("day >= 2024-02-01 and day < 2024-03-01", data) == february
    assert rows("day is 2024-02", data) == rows("day is Feb 2024", data) == february
    assert rows("day > 2024-01 and day <= 2024-02", data) == february
    assert rows("day is 2024-07-01", data) == [182]
    assert len(rows("day is not 2024-02", data)) == 366 - 29
    assert len(rows("day is 2024", data)) == 366


def test_a_time_is_a_moment_and_may_name_its_zone():
    data = dated(pd.date_range("2024-02-01", periods=30, freq="h", tz="Europe/Berlin"))
    assert rows("day is 2024-02-01 03:00", data) == [3]
    assert rows("day <= 2024-02-01 00:00", data) == [0]
    assert rows("day is 2024-02-01T03:00Z", data) == [4]
    assert rows("day is 2024-02-01 UTC", data) == list(range(1, 25))


def test_a_profile_counts_the_months_of_the_columns_own_zone():
    work = linklab.Work(
        pd.DataFrame({"day": BERLIN, "x": BERLIN.dt.month == 2}), {"day": "shown"}, k=2
    )
    months = work.profile("day").drop(columns="rows")
    assert months.columns[0] == "2024-01"
    assert set(months.to_numpy().ravel()) == {0, 1}


def test_a_date_that_could_be_two_is_asked_about_unless_the_column_shows_which():
    with pytest.raises(InputError, match="Write 2024-02-01 or 2024-01-02"):
        rows("day is 01/02/2024", dated(BERLIN))
    assert rows("day is 01.02.2024 or day is 02/13/2024", dated(BERLIN)) == [31, 43]
    for role in "date", "shown":
        assert rows("day is 01/02/2024", dated(BERLIN.dt.strftime("%d/%m/%Y"), role)) == [31]
        assert rows("day is 01/02/2024", dated(BERLIN.dt.strftime("%m/%d/%Y"), role)) == [1]


@pytest.mark.parametrize(
    "start", ["a", "Income > a", "Region is a", "Joined > a", "Mood > a", "Income is"]
)
@pytest.mark.parametrize("filler", [" ", "x", " (", " is"])
def test_a_long_slip_gets_a_short_message(start, filler):
    text = start + filler * (19_000 // len(filler)) + "b"
    with pytest.raises(InputError) as refusal:
        check_values(text, DATA.table.columns, columns_of(DATA.table, DATA.encoding)) or rows(text)
    assert len(str(refusal.value)) < 250
