"""The board's logic, through the messages that the browser sends and gets."""

import pytest

from tests.support.board import Tab

import linklab
from linklab.workspace.settings import View

IRIS = linklab.load_dataset("iris")


@pytest.fixture
def tab():
    return Tab(IRIS)


def test_a_repeated_event_is_applied_once_and_acknowledged(tab):
    events = [tab.event("add", pairs=[[0, 1, "must"]]), tab.event("undo")]
    tab.deliver(tab.message(events[0]))
    state = tab.deliver(tab.message(*events))
    assert tab.deliver(tab.message(*events)) == state
    assert (tab.pairs(), state["acknowledged"], state["canRedo"]) == ([], ["test", 2], True)


def test_events_for_an_earlier_server_are_not_applied(tab):
    tab.deliver(tab.message(tab.event("add", pairs=[[0, 1, "must"]])) | {"session": "old"})
    assert tab.pairs() == []


def test_an_event_waits_until_its_data_is_open(tab):
    other = Tab(linklab.load_dataset("wine"))
    tab.deliver(tab.message(other.event("add", pairs=[[0, 1, "must"]])))
    assert tab.pairs() == []
    tab.workspace = other.workspace
    tab.deliver({})
    assert tab.pairs() == [(0, 1, "must")]


def test_a_large_part_is_sent_only_when_it_changes(tab):
    def sent(state):
        return {name for name, part in state["parts"].items() if "value" in part}

    assert sent(tab.draw()) == set()
    # A merge lowers k, also for the clusters without answers.
    assert sent(tab.send("merge", style=0, other=1)) == {"labels", "unguided"}
    assert sent(tab.send("add", pairs=[[0, 1, "cannot"]])) == {"labels"}


def test_typed_rows_are_checked(tab):
    assert "rows are numbered from 1 to 150" in tab.type_pair(0, 5)["notice"]
    assert "two different rows" in tab.type_pair(5, 5)["notice"]
    assert tab.type_pair(5, 6)["notice"] == ""
    assert "said that already" in tab.type_pair(6, 5)["notice"]


def test_a_contradiction_outlasts_further_pairs_until_it_is_settled(tab):
    tab.type_pair(1, 2)
    tab.type_pair(2, 3)
    conflict = tab.type_pair(1, 3, "cannot")["conflict"]
    assert conflict["chain"] == [[0, 1, "must"], [1, 2, "must"], [0, 2, "cannot"]]
    assert tab.type_pair(7, 8)["conflict"] == conflict
    assert tab.send("replace", pairs=[[0, 1, "must"]])["conflict"] is None
    assert tab.pairs() == [(1, 2, "must"), (6, 7, "must"), (0, 2, "cannot")]
    tab.type_pair(1, 2)
    assert tab.send("undo")["conflict"] is None


def test_a_proposal_lapses_when_the_work_changes(tab):
    assert len(tab.send("split", style=0, parts=2)["clusters"]) == 4
    state = tab.type_pair(1, 2)
    assert (state["proposal"], len(state["clusters"])) == (None, 3)
    assert len(tab.send("accept", option="Split")["clusters"]) == 3


def test_a_cluster_that_has_gone_is_not_mistaken_for_another(tab):
    tab.send("merge", style=0, other=1)
    assert "no cluster 2" in tab.send("rename", style=1, name="A")["notice"]
    assert [cluster["name"] for cluster in tab.state["clusters"]] == ["Group A", "Cluster 3"]


def test_with_one_cluster_there_is_nothing_to_ask():
    card = Tab(IRIS, k=1).send("ask", kind="pairs")["asking"]
    assert card["rows"] == []
    assert card["ending"].startswith("With one cluster, every answer")


def test_the_views_say_what_they_are():
    tab = Tab(IRIS, method="mpck")
    assert tab.state["view"]["note"].startswith("Only a projection")
    tab.workspace.view = View("columns")
    assert tab.draw()["view"]["axes"] == ["sepal length", "sepal width"]
    tab.workspace.view = View("learned")
    assert tab.draw()["view"]["note"].startswith("Rescaled by the learned distance")
