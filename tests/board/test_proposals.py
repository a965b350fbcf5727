"""Put in and Split say what they would do, and do nothing until she agrees."""

from tests.support.board import Tab

import linklab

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
