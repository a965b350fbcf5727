import numpy as np
import pandas as pd
import pytest
from plotly.graph_objects import Figure

from tests.support.plots import customer_work, customers
from tests.support.texts import MESSAGES

from linklab import Work
from linklab.errors import InputError
from linklab.results.export.figure import figure
from linklab.workspace.settings import View


def figure_for(work, view=None, **chosen):
    return figure(work.analysis(), view or work.workspace.view, **chosen)


def legend(drawn):
    return [trace.name for trace in drawn.data if trace.showlegend]


def point_traces(drawn):
    return [trace for trace in drawn.data if not trace.showlegend]


def test_each_row_is_at_its_values_in_its_clusters_colour_with_her_pairs():
    work = Work("iris", k=3)
    work.same(0, 1)
    work.different(50, 100)
    work.rename(1, "Small")
    drawn, table = figure_for(work, x="Petal Length", y="petal width"), work.table()
    assert isinstance(drawn, Figure)
    layout = drawn.layout
    assert (layout.xaxis.title.text, layout.yaxis.title.text) == ("petal length", "petal width")
    assert (layout.paper_bgcolor, layout.annotations) == ("white", ())
    sizes = table["cluster"].value_counts()
    names = ["Small (n = 50)", f"Cluster 2 (n = {sizes[2]})", f"Cluster 3 (n = {sizes[3]})"]
    assert legend(drawn) == [*names, "Must-link (1)", "Cannot-link (1)"]
    looks = ("#0072B2", "circle"), ("#E69F00", "square"), ("#009E73", "triangle-up")
    for number, (trace, look) in enumerate(zip(point_traces(drawn), looks, strict=True), 1):
        rows = table[table["cluster"] == number]
        assert np.array_equal(trace.x, rows["petal length"].astype(float))
        assert np.array_equal(trace.y, rows["petal width"].astype(float))
        assert (trace.marker.color, trace.marker.symbol) == look
    assert (list(drawn.data[-1].x[:2]), drawn.data[-1].line.dash) == ([4.7, 6.0], "dash")
    assert legend(figure_for(work, View(links="hidden"))) == names


def test_one_axis_given_leaves_the_other_as_it_was():
    work, view = customer_work(), View("columns", ("town", "mood"))
    for chosen, axes in ({"x": "kids"}, ["kids", "mood"]), ({"y": "town"}, ["mood", "town"]):
        layout = figure_for(work, view, **chosen).layout
        assert [layout.xaxis.title.text, layout.yaxis.title.text] == axes


def test_her_text_stays_text():
    work = customer_work(customers().assign(**{"<i>$a$</i>": "%{x}"}), **{"<i>$a$</i>": "shown"})
    work.rename(1, "<a href='x'>A</a>")
    drawn = figure_for(work, x="town", y="<i>$a$</i>", colour="town")
    assert "&lt;b&gt;Cork&lt;/b&gt;" in drawn.layout.xaxis.ticktext
    assert drawn.layout.yaxis.title.text == "&lt;i&gt;&#36;a&#36;&lt;/i&gt;"
    assert drawn.layout.yaxis.ticktext == ("%&#123;x}",)
    assert not [trace.name for trace in drawn.data if "<" in trace.name]


def test_colourings_and_a_column_of_the_same_name():
    work = customer_work()
    assert legend(figure_for(work, colour="confidence"))[0] == "95% or more"
    assert legend(figure_for(work, colour="placed by"))[0] == "the model"
    assert len(legend(figure_for(work, View(measure="confidence"), colour="cluster"))) == 3
    work = customer_work(customers().assign(confidence=["hi", "lo"] * 45), confidence="shown")
    hers = legend(figure_for(work, colour="confidence"))
    assert hers[:2] == ["hi", "lo"]
    assert hers[2].startswith("Cluster 1 (n = ")
    assert legend(figure_for(work, colour="linklab:confidence"))[0] == "95% or more"


def test_true_labels_are_shown_only_if_asked_for():
    work = Work("iris", k=3)
    assert "setosa" not in figure_for(work).to_json()
    assert legend(figure_for(work, View(show_truth=True)))[3:] == [
        "setosa",
        "versicolor",
        "virginica",
    ]


@pytest.mark.parametrize(
    ("chosen", "problem"),
    [
        ({"x": "age"}, "There is no column “age”. The columns are spend, "),
        ({"y": 3}, "There is no column “3”"),
        ({"x": "id"}, "“id” cannot be an axis. These can: spend, "),
        ({"colour": "sure"}, "no column “sure”.* can also be “cluster”, “confidence”"),
        ({"colour": "id"}, "“id” names the rows"),
    ],
)
def test_a_column_that_cannot_be_drawn_is_refused(chosen, problem):
    work = customer_work(customers().assign(id=[f"c{i}" for i in range(90)]), id="id")
    with pytest.raises(InputError, match=problem):
        figure_for(work, **chosen)


def test_a_sample_is_declared_and_holds_the_rows_of_her_pairs():
    frame = pd.DataFrame({"a": np.arange(30_000) / 7, "b": np.arange(30_000) % 2 * 1e5})
    work = Work(frame, {"a": "number", "b": "number"}, k=2)
    for row in range(0, 20, 4):
        work.same(row, row + 2)
    drawn = figure_for(work)
    across = np.concatenate([trace.x for trace in point_traces(drawn)])
    assert 20_000 < len(across) <= 20_010
    assert np.isin(frame["a"][:20:2], across).all()
    assert f"sample of {len(across):,} of the 30,000 rows" in drawn.layout.annotations[0].text
    assert (
        sum(int(name.split("= ")[1][:-1].replace(",", "")) for name in legend(drawn)[:2]) == 30_000
    )


def test_unnamed_clusters_of_texts_have_their_keywords():
    work = Work(pd.DataFrame({"message": MESSAGES * 3}), {"message": "text"}, k=2)
    work.rename(1, "Mine")
    first, second = legend(figure_for(work, View("pca")))
    assert first.startswith("Mine (n = ")
    assert second.startswith("Cluster 2: ")
