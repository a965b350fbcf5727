"""The events behind the cards, and what the scores say about answers to Ask me."""

import pytest

from tests.support.board import Tab

import linklab
from linklab.guidance.answers import Pair
from linklab.results.describe.units import in_excel_format
from linklab.workspace.commands.answering import Say

IRIS = linklab.load_dataset("iris")


def sizes(tab):
    return {cluster["name"]: cluster["size"] for cluster in tab.state["clusters"]}


def test_a_condition_makes_a_group_and_a_bad_one_says_why():
    tab = Tab(IRIS)
    tab.send("define", groups=[{"name": "Long", "where": "petal lengh > 5"}])
    assert "petal lengh" in tab.state["notice"]
    tab.send("define", groups=[{"name": "Long", "where": "petal length > 5"}])
    assert sizes(tab)["Long"] == (IRIS.X[:, 2] > 5).sum()


def test_an_event_about_rows_that_have_since_moved_up_is_not_applied():
    tab = Tab(IRIS)
    leaving, late = tab.event("exclude", rows=[0]), tab.event("add", pairs=[[1, 2, "must"]])
    tab.deliver(tab.message(leaving, late))
    assert (sum(sizes(tab).values()), tab.pairs()) == (149, [])
    assert "Do it again" in tab.state["notice"]
    tab.send("include")
    assert sum(sizes(tab).values()) == 150


def test_answers_inside_a_group_move_no_row_out_of_it():
    tab = Tab(IRIS)
    tab.send("rename", style=0, name="Small")
    tab.send("split", style=0, parts=2, nested=True)
    outer = tab.workspace.analyse().labels
    tab.send("open", name="Small")
    assert sum(sizes(tab).values()) == 50
    tab.send("add", pairs=[[0, 4, "cannot"]])
    assert tab.numbers()[0] != tab.numbers()[4]
    assert (tab.workspace.analyse().labels == outer).all()


def test_a_page_is_one_step():
    tab = Tab(IRIS)
    tab.send("rename", style=0, name="Small")
    rows = tab.send("ask", kind="page", style=0)["asking"]["rows"]
    tab.send("add", pairs=[[row, "Small"] for row in rows[1:]], rows=rows[:1], asked="page")
    assert set(tab.workspace.guidance.group_of) == set(rows[1:])
    assert not set(tab.state["asking"]["rows"]) & set(rows)
    tab.send("undo")
    assert tab.state["asking"]["rows"] == rows


def test_right_answers_to_ask_me_never_lead_to_a_second_look():
    tab = Tab(IRIS)
    tab.send("ask", kind="groups")
    offered = set()
    for _ in range(50):
        row = tab.state["asking"]["rows"][0]
        tab.send("add", pairs=[[row, IRIS.y[row]]], asked="groups")
        if step := tab.review()["step"]:
            offered.update(dict(step["actions"]))
    assert "Cannot tell: low for hard questions." in tab.cards
    assert "random sets" not in tab.cards
    assert "Show the most doubted" not in offered


def test_examples_are_not_called_her_pairs():
    tab = Tab(IRIS)
    tab.send("add", pairs=[[0, "A"], [1, "A"], [2, "B"], [60, "C"]])
    # It gets wrong only that A differs from B.
    assert "20% of what you said was news." in tab.cards
    assert "1 of the 5 pairs that your answers imply" in tab.cards


def test_coherence_says_in_view_where_it_cannot_tell():
    many, few = Tab(linklab.load_dataset("faces")), Tab(IRIS)
    for tab in many, few:
        tab.send("random", count=30)
    assert "cannot tell here" in many.state["scores"]["summary"]
    assert "cannot tell" not in few.cards.lower()


def test_her_own_pairs_are_still_set_against_random_ones():
    tab = Tab(IRIS)
    tab.workspace.apply(Say([Pair(0, 1, "must"), Pair(60, 120, "cannot")]))
    tab.draw()
    assert "random sets" in tab.cards


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.033, "0.0%", "3.3%"),
        (-1234.5, '"€"#,##0.00', "-€1,234.50"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (40, "00000", "00040"),
        (45000, "yyyy-mm-dd", ""),
    ],
)
def test_a_number_is_shown_in_its_sheets_format(value, code, shown):
    assert in_excel_format(value, code) == shown


def test_the_page_on_show_stays_while_another_cluster_is_named():
    tab = Tab(IRIS)
    tab.send("rename", style=0, name="Small")
    rows = tab.send("ask", kind="page")["asking"]["rows"]
    assert tab.send("rename", style=1, name="Medium")["asking"]["rows"] == rows


def test_the_groups_keep_their_keys_from_question_to_question():
    tab = Tab(IRIS)
    for row in 0, 60, 120:
        tab.send("add", pairs=[[row, IRIS.y[row]]])
    tab.send("ask", kind="groups")
    for _ in range(6):
        assert tab.state["asking"]["offers"] == ["setosa", "versicolor", "virginica"]
        row = tab.state["asking"]["rows"][0]
        tab.send("add", pairs=[[row, IRIS.y[row]]], asked="groups")
