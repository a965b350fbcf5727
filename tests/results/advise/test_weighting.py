"""What is said about the columns is what happened to them."""

import pandas as pd
import pytest

from linklab import Work
from linklab.results.advise.weighting import idle_preferences
from linklab.results.export.exports import weights_table


def explained(work, name):
    table = work.table()
    values = table[name].astype(float)
    return values.groupby(table["cluster"]).transform("mean").var() / values.var()


def test_under_automatic_the_export_has_how_far_the_clusters_follow_each_column():
    work = Work("iris", k=3)
    before = explained(work, "sepal width")
    work.prefer("sepal width", "petal length", "much")
    row = weights_table(work.analysis()).set_index("column").loc["sepal width"]
    assert row.to_dict() == pytest.approx(
        {
            "share of variance explained": explained(work, "sepal width"),
            "without your preferences": before,
        }
    )
    assert explained(work, "sepal width") > before + 0.1


def test_a_learned_distance_exports_its_weights():
    work = Work("iris", k=3, method="combined")
    work.prefer("petal length", "sepal width")
    weights = weights_table(work.analysis())["weight"]
    assert weights.tolist() == pytest.approx([0.25, 0.125, 0.375, 0.25], abs=1e-4)


@pytest.mark.parametrize("method", ["auto", "combined"])
def test_only_a_constant_column_is_said_never_to_vary(method):
    work = Work("iris", k=3, method=method)
    work.prefer("sepal width", "petal length")
    work.rely_less("petal length")
    assert "never var" not in " ".join(work.notes)

    frame = pd.DataFrame({"a": range(30), "b": [0.5, 3.5, 9.5] * 10, "c": [1.5, 7.5] * 15})
    work = Work(frame.assign(flat=1.5), dict.fromkeys([*frame, "flat"], "number"), 2, method)
    work.prefer("a", "b")
    work.rely_less("c")
    assert "Columns that never vary get no weight: flat." in work.notes


def reasons(work):
    return {each[:2]: why for each, why in idle_preferences(work.analysis()).items()}


def test_each_preference_that_changed_nothing_has_its_reason():
    work = Work("iris", k=3)
    work.prefer("petal length", "sepal width", "same")
    assert "alike has changed nothing" in reasons(work)["petal length", "sepal width"]
    work.undo()
    work.prefer("sepal width", "petal length", "much")
    assert reasons(work) == {}
    before = work.table()
    work.prefer("sepal width", "petal width", "little")
    assert work.table().equals(before)
    assert "has changed nothing" in reasons(work)["sepal width", "petal width"]


def test_a_preference_over_a_column_that_is_left_out_says_so():
    work = Work("wine", k=3)
    work.prefer("ash", "hue")
    work.rely_less("hue")
    assert reasons(work)["ash", "hue"].endswith("you also rely less on “hue”.")
