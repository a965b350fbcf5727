"""Put in and Split say what they would do, and do nothing until she agrees."""

from itertools import combinations

from tests.support.board import Tab

import linklab
from linklab.results.advise.proposals import offers_proposal

IRIS = linklab.load_dataset("iris")


def test_put_in_shows_who_follows_and_the_slider_changes_that():
    tab = Tab(IRIS)
    before = tab.workspace.state
    tab.send("put", rows=[117, 118, 122], name="Giants")
    proposal = tab.send("resize", count=6)["proposal"]
    assert proposal["options"] == ["With 6 similar rows", "Only these 3 rows"]
    assert proposal["details"][0] == "Giants would have 9 rows, 6% of all."
    assert "much higher" in proposal["details"][1]
    assert (proposal["slider"]["value"], proposal["slider"]["stops"][-1]) == (6, 147)
    assert (IRIS.X[proposal["ringed"], 2] > 5.5).all()
    assert tab.workspace.state is before

    assert tab.send("accept", option="With 5 similar rows")["notice"].endswith("Choose again.")
    tab.send("accept", option="With 6 similar rows")
    assert tab.numbers().count(tab.numbers()[117]) == 9


def test_a_split_says_which_examples_would_leave():
    tab = Tab(IRIS, k=1)
    tab.send("rename", style=0, name="All")
    tab.send("add", pairs=[[0, "All"], [1, "All"], [120, "All"]])
    details = tab.send("split", style=0, parts=2)["proposal"]["details"]
    assert details[-1] == "1 of your examples would leave All with their part: 121."


def test_each_offer_has_its_own_words_and_none_has_too_few_clusters_for_the_pairs():
    tab = Tab(IRIS, k=4)
    assert "Coarser: 2 clusters" in offers_proposal(tab.workspace).options
    tab.send("add", pairs=[[a, b, "cannot"] for a, b in combinations((0, 60, 100, 117), 2)])
    proposal = offers_proposal(tab.workspace)
    assert min(len(offer.clusters) for offer in proposal.options.values()) >= 4
    assert list(proposal.about) == list(proposal.options)


def test_not_in_this_group_says_where_the_row_went():
    tab = Tab(IRIS, k=2)
    for row, name in (0, "Small"), (100, "Large"):
        tab.send("rename", style=tab.numbers()[row] - 1, name=name)
    tab.send("split", style=tab.numbers()[100] - 1, parts=2, nested=True)
    tab.send("open", name="Large")
    notice = tab.send("not in", rows=[5], name="Large")["notice"]
    assert notice == "That moved 1 row from “Large” to “Small”."
