"""Keeping clusters as a column, what an offer would move, and the first step with texts."""

import re
from collections import Counter
from dataclasses import replace

import pandas as pd

from tests.support.board import Tab
from tests.support.texts import MESSAGES

import linklab
from linklab.board.advice import first_step
from linklab.board.events import NOT_HERS
from linklab.results.advise.proposals import offers_proposal
from linklab.workspace.kept import kept_columns
from linklab.workspace.moves import Moves
from linklab.workspace.terms import Terms

IRIS = linklab.load_dataset("iris")


def test_clusters_are_kept_under_a_free_name_and_removed():
    tab = Tab(IRIS)
    assert tab.state["keeping"] == {"kept": [], "suggested": "3 clusters"}
    names = [f"Cluster {number}" for number in tab.numbers()]
    state = tab.send("keep", name="3 clusters")
    assert state["keeping"] == {"kept": ["3 clusters"], "suggested": "3 clusters (2)"}
    assert tab.send("count", k=2)["keeping"]["suggested"] == "2 clusters"
    assert kept_columns(tab.workspace.analyse())["3 clusters"].tolist() == names

    assert "already" in tab.send("keep", name=IRIS.feature_names[0])["notice"]
    assert tab.send("drop kept", name="3 clusters")["keeping"]["kept"] == []
    assert tab.send("undo")["keeping"]["kept"] == ["3 clusters"]


def test_the_suggested_name_is_not_that_of_a_column():
    frame = pd.DataFrame(IRIS.X, columns=["a", "b", "c", "3 Clusters"])
    tab = Tab(linklab.Work(frame).analysis().dataset, k=3)
    assert tab.state["keeping"]["suggested"] == "3 clusters (2)"


def test_only_the_clusters_that_she_sees_can_be_kept():
    tab = Tab(IRIS)
    tab.type_pair(1, 61)
    tab.send("compare", without=True)
    assert tab.send("keep", name="first")["notice"] == NOT_HERS
    tab.send("compare", without=False)
    tab.send("rename", style=1, name="Large")
    tab.send("split", style=1, parts=2, nested=True)
    assert tab.send("open", name="Large")["keeping"] is None
    assert "parts cannot be kept" in tab.send("keep", name="first")["notice"]
    assert tab.workspace.state.kept == ()


def test_an_assignment_does_not_offer_keeping():
    tab = Tab(IRIS)
    tab.workspace.bind(Terms(tab.workspace.state, (), 100, offers_true_pairs=False))
    assert tab.draw()["keeping"] is None


def test_an_offer_says_what_taking_it_moves_also_without_any_group():
    tab = Tab(IRIS, k=4)
    before, proposal = tab.numbers(), offers_proposal(tab.workspace)
    assert len(proposal.about) > 1
    for title, words in proposal.about.items():
        tab.board.proposal = proposal
        tab.send("accept", option=title)
        ways = Counter((a, b) for a, b in zip(before, tab.numbers(), strict=True) if a != b)
        assert f"Moves {ways.total()} rows ({ways.total() / 150:.0%}): " in words
        listed = re.findall(r"(\d+) from “Cluster (\d+)” to “Cluster (\d+)”", words)
        assert int(listed[0][0]) == max(ways.values())
        assert all(ways[int(a), int(b)] == int(n_rows) for n_rows, a, b in listed)
        tab.send("undo")


def test_the_smaller_moves_are_summed_up():
    moves = Moves(None, ((9, "a", "b"), (5, "a", "c"), (2, "b", "c")))
    assert moves.largest(1) == ["9 from “a” to “b”", "7 in 2 smaller moves"]
    assert moves.largest(2) == moves.lines


def actions(tab):
    step = first_step(tab.board, tab.workspace.analyse())
    return [event["type"] for _, event in step["actions"]] if step else []


def test_with_texts_the_first_step_offers_themes_until_she_has_some():
    frame = pd.DataFrame({"message": [f"{text} {i}" for i in range(5) for text in MESSAGES]})
    texts = linklab.Work(frame, roles={"message": "text"}).analysis().dataset
    tab = Tab(texts, k=3)
    assert actions(tab) == ["themes", "ask"]
    tab.board.asking = "groups"
    assert actions(tab) == ["themes"]
    tab.board.asking = None
    tab.send("define", groups=[{"name": "Billing", "about": MESSAGES[0]}])
    assert actions(tab) == ["ask"]
    assert actions(Tab(replace(texts, own_key="assignment"), k=3)) == ["ask"]
    assert actions(Tab(IRIS)) == []
