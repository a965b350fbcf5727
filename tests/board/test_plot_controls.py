"""Through the notebook's line, which carries the same messages as the app's."""

import json
from dataclasses import replace

import pytest

from tests.support.classes import BRIEF
from tests.support.plots import customer_work, hidden_groups
from tests.support.work import refreshed

from linklab import Work
from linklab.board.board import Board
from linklab.notebook.line import Line
from linklab.teaching.assignment import Assignment
from linklab.workspace.settings import View


class Plot:
    def __init__(self, workspace):
        self.workspace, self.line = workspace, Line(Board(), is_gallery=False)
        self.n_sent, self.parts = 0, {}
        self.deliver()

    def deliver(self, *events):
        cached = {name: part["tag"] for name, part in self.parts.items()}
        message = {"session": self.line.board.session, "client": "test", "cached": cached}
        update = self.line.answer(self.workspace, message | {"events": events})
        self.state = json.loads(json.dumps(update, allow_nan=False))
        self.sent = {name: part for name, part in self.state["parts"].items() if "value" in part}
        self.parts |= self.sent
        return self.state

    def send(self, type, **details):
        self.n_sent += 1
        return self.deliver(
            {"type": type, "data": self.state["data"], "number": self.n_sent} | details
        )

    def change(self, **changes):
        return self.send("view", changes=changes)["view"]

    def part(self, name):
        return self.parts[name]["value"]


def test_a_change_of_view_is_drawn_and_stored_but_is_no_step():
    plot = Plot(customer_work().workspace)
    state = plot.workspace.state
    assert plot.part("choices")["axes"] == ["spend", "joined", "town", "mood", "kids"]
    view = plot.change(kind="columns", columns=["town", "mood"], measure="confidence")
    assert view["axes"] == view["chosen"]["columns"] == ["town", "mood"]
    assert [word for _, word in plot.part("ticks")[0][0]] == ["<b>Cork</b>", "Ayr", "Bath"]
    assert plot.part("shading")["title"] == "Confidence"
    assert [(name, cells[1]) for name, cells in plot.part("onAxes")] == [
        ("town", "Bath"),
        ("mood", "disagree"),
    ]
    assert "rows" not in plot.sent
    assert plot.workspace.state is state
    assert refreshed(plot.workspace).view == View("columns", ("town", "mood"), measure="confidence")


@pytest.mark.parametrize(
    "changes", [{"kind": "3d"}, {"zoom": 2}, {"measure": "x"}, {"colour_by": []}]
)
def test_a_view_that_does_not_exist_is_refused(changes):
    plot = Plot(customer_work().workspace)
    plot.change(**changes)
    assert plot.state["notice"]
    assert plot.workspace.view == View()


def test_the_colours_of_a_measure_follow_the_answers():
    plot = Plot(Work("iris", k=3).workspace)
    plot.change(measure="placed by")
    assert plot.part("shading")["names"] == ["the model"]
    plot.deliver()
    assert plot.sent == {}
    plot.send("add", pairs=[[7, "Mine"]])
    assert plot.part("shading")["names"] == ["the model", "an example"]


def test_the_offer_goes_once_taken_and_a_click_then_sends_no_points():
    plot = Plot(hidden_groups()[0].workspace)
    assert plot.state["view"]["chosen"]["hidesClusters"]
    assert not plot.change(kind="parted")["chosen"]["hidesClusters"]
    assert "points" in plot.sent
    assert plot.send("add", pairs=[[0, 2, "must"]])["pairCount"] == 1
    assert "points" not in plot.sent


def test_a_kept_clustering_enters_the_menus_and_leaves_them():
    work = customer_work()
    plot = Plot(work.workspace)
    work.keep_as("first try")
    plot.change(kind="columns", columns=["first try", "kids"], colour_by="first try")
    assert plot.part("choices")["axes"][0] == plot.part("choices")["colours"][0] == "first try"
    assert plot.part("shading")["names"] == ["Cluster 1", "Cluster 2", "Cluster 3"]
    work.drop_kept("first try")
    chosen = plot.deliver()["view"]["chosen"]
    assert (chosen["columns"], chosen["colourBy"]) == (["spend", "kids"], None)
    assert plot.part("shading") is None


def test_the_figure_is_sent_until_the_request_is_taken_back():
    plot = Plot(Work("iris", k=3).workspace)
    assert plot.state["figure"] is None
    plot.change(kind="columns", columns=["petal width", "sepal width"])
    plot.send("request", what="figure")
    assert plot.deliver()["figure"]["layout"]["xaxis"]["title"]["text"] == "petal width"
    assert plot.send("request", what=None)["figure"] is None


def test_an_assignments_hidden_labels_cannot_be_drawn():
    source = Work("corners").workspace
    assert BRIEF.label in Plot(source).part("choices")["axes"]
    plot = Plot(Assignment.of(source, replace(BRIEF, hidden=("labels",))).workspace())
    wish = {"columns": [BRIEF.label] * 2, "colour_by": BRIEF.label, "show_truth": True}
    view = plot.change(kind="columns", **wish)
    assert view["chosen"]["showsTruth"] is plot.part("truth") is plot.part("shading") is None
    menus = plot.part("choices")
    assert BRIEF.label not in [*view["axes"], *menus["axes"], *menus["colours"]]
    assert "True label" not in json.dumps(plot.send("request", what="figure")["figure"])
