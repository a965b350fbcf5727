"""A question shows where its rows lie among the groups, and why a group is not offered."""

import numpy as np
import pandas as pd
import pytest

from tests.support.board import Tab

import linklab
from linklab.results.describe import usual
from linklab.results.describe.usual import among_clusters

IRIS = linklab.load_dataset("iris")
LOW, HIGH = range(21), range(21, 42)


def two_groups(roles=None, **columns):
    """Rows 0 to 20, and rows 21 to 41."""
    frame = pd.DataFrame({"size": [*range(21), *range(1000, 1021)], **columns})
    work = linklab.Work(frame, roles={"size": "number", **(roles or {})}, k=2)
    work.add_group("Low", where="size < 500")
    work.add_group("High", where="size >= 500")
    return work.analysis()


def shown(analysis, rows, column):
    clusters = [analysis.clusters.label_of(name) for name in ("Low", "High")]
    return among_clusters(analysis, rows, clusters, [column])[0]


def words(among):
    return [each.words for each in among.usual]


def test_an_amount_lies_on_one_scale_with_each_groups_range():
    among = shown(two_groups(), [10], "size")
    assert words(among) == ["2 to 18", "1,002 to 1,018"]
    assert [each.holds for each in among.usual] == [(True,), (False,)]
    assert among.places == [round(8 / 1016, 3)]
    assert [each.span for each in among.usual] == [(0, 0.016), (0.984, 1)]


def test_a_row_beyond_every_range_is_still_on_the_strip():
    among = shown(two_groups(), [0, 41], "size")
    assert among.places == [0, 1]
    assert [each.holds for each in among.usual] == [(False, False)] * 2


def test_a_filled_gap_is_no_value():
    # The filled values of the first group would be its commonest by far.
    pay = [np.nan] * 17 + [10, 11, 30, 40] + [np.nan] * 21
    kind = [None] * 17 + ["a", "a", "b", "c"] + ["b"] * 21
    analysis = two_groups({"pay": "number", "kind": "category"}, pay=pay, kind=kind)
    among = shown(analysis, [0], "pay")
    assert (words(among), among.places) == (["10 to 40", "no values"], [None])
    assert among.usual[0].holds == (False,)
    assert words(shown(analysis, [0, 19], "kind")) == ["– · 0%", "– · 100%"]
    assert shown(analysis, [17], "kind").usual[0].shares == (pytest.approx(1 / 3),)


def test_a_yes_or_no_is_counted_like_a_category():
    analysis = two_groups({"member": "number"}, member=[1] * 6 + [0] * 15 + [1] * 21)
    assert words(shown(analysis, [0], "member")) == ["25%", "100%"]


def test_ranges_are_in_the_columns_own_units():
    days = pd.date_range("2024-01-01", periods=42).strftime("%Y-%m-%d")
    analysis = two_groups(
        {"spent": "log", "day": "date", "mood": "ordinal"},
        spent=[f"${100 * (row + 1)}" for row in range(42)],
        day=days,
        mood=["Strongly disagree", "Disagree", "Neutral"] * 7 + ["Agree"] * 21,
    )
    assert words(shown(analysis, [10], "spent")) == ["$300 to $1,900", "$2,400 to $4,000"]
    assert words(shown(analysis, [10], "day"))[0] == "2024-01-03 to 2024-01-19"
    assert words(shown(analysis, [10], "mood")) == ["“Strongly disagree” to “Neutral”", "“Agree”"]


def test_of_several_choices_the_one_that_parts_the_groups_is_shown():
    fruit = ["apple; pear"] * 21 + ["apple; plum", "apple", "apple; plum"] * 7
    among = shown(two_groups({"fruit": "set"}, fruit=fruit), [21], "fruit")
    assert (among.title, among.values) == ("fruit: pear", ["not ticked"])
    assert words(among) == ["0%", "100%"]


def test_rows_that_are_compared_by_shares_are_shown_by_them():
    totals = np.arange(1, 21)
    frame = pd.DataFrame({"a": [*totals, *(3 * totals)], "b": [*(3 * totals), *totals]})
    roles = dict.fromkeys(frame, "number")
    analysis = linklab.Work(frame, roles=roles, k=2, compare="shares").analysis()
    (among,) = among_clusters(analysis, [5], analysis.labels[[0, 39]], ["a"])
    assert (among.title, among.values, words(among)) == ("share of a", ["25%"], ["25%", "75%"])


def test_a_small_group_is_not_lost_in_the_sample(monkeypatch):
    monkeypatch.setattr(usual, "SAMPLE_ROWS", 5)
    frame = pd.DataFrame({"size": [*range(300), 1000, 1001]})
    work = linklab.Work(frame, roles={"size": "number"}, k=2)
    work.add_group("Low", where="size < 500")
    work.add_group("High", where="size >= 500")
    assert words(shown(work.analysis(), [0], "size"))[1] == "1,000 to 1,001"


def named(k, n_named):
    tab = Tab(IRIS, k=k)
    for style in reversed(range(n_named)):
        tab.send("rename", style=style, name=f"G{style}")
    return tab


def headings(card):
    return [cluster["name"] for cluster in card["among"]["clusters"]]


def test_the_groups_on_offer_come_first_and_no_true_label_is_shown():
    tab = named(3, 2)
    card = tab.send("ask", kind="groups")["asking"]
    assert headings(card) == [*card["offers"], "Cluster 3"]
    assert [cluster["style"] for cluster in card["among"]["clusters"]] == [1, 0, 2]
    assert sorted(each[0] for each in card["among"]["columns"]) == sorted(IRIS.feature_names)
    assert card["unoffered"] == ""
    assert not any(label in str(card) for label in set(IRIS.y))


def test_a_pair_is_shown_among_its_own_clusters_and_the_nearest_in_their_usual_order():
    tab = Tab(IRIS, k=8)
    card = tab.send("ask", kind="pairs")["asking"]
    numbers = [cluster["style"] + 1 for cluster in card["among"]["clusters"]]
    assert len(numbers) == 4
    assert numbers == sorted(numbers)
    assert {tab.numbers()[row] for row in card["rows"]} <= set(numbers)
    assert all(len(places) == 2 for _, _, places, _ in card["among"]["columns"])


def test_it_says_why_a_group_is_not_offered():
    tab = named(3, 3)
    tab.send("lock", style=0, on=True)
    locked = "“G0” is locked, so it takes no rows until you unlock it."
    card = tab.send("ask", kind="groups")["asking"]
    assert (card["offers"], card["unoffered"]) == (["G2", "G1"], locked)
    assert headings(card) == card["offers"]
    assert tab.send("ask", kind="page")["asking"]["unoffered"] == locked
    assert tab.send("ask", kind="pairs")["asking"]["unoffered"] == ""

    tab.send("define", groups=[{"name": "Long", "where": f'"{IRIS.feature_names[0]}" > 7.5'}])
    card = tab.send("ask", kind="groups")["asking"]
    assert card["unoffered"].startswith(f"{locked} This row does not meet the condition of “Long”.")


def test_with_more_groups_than_keys_it_says_that_their_order_is_no_rank():
    card = named(6, 6).send("ask", kind="groups")["asking"]
    assert card["offers"] == sorted(card["offers"], reverse=True)
    assert card["unoffered"].endswith("in the order that you made them.")
    assert named(4, 4).send("ask", kind="groups")["asking"]["unoffered"] == ""
