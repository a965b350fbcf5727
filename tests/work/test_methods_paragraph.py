"""`methods()` says what was done, and nothing that was not."""

import html

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

import linklab
from linklab import Work
from linklab.results.export.report import clustering_report
from linklab.workspace.fitting.methods import METHODS

IRIS = linklab.load_dataset("iris")
FLOWERS = pd.DataFrame(IRIS.X, columns=list("abcd"))


def test_rows_columns_gaps_answers_and_edits():
    frame = FLOWERS.assign(kind=IRIS.y)
    frame.loc[[3, 4], "a"] = np.nan
    frame.loc[9, list("abcd")] = np.nan
    work = Work(frame, {"kind": "label", "d": "log"}, k=3, seed=7, scaling="range")
    work.exclude([20, 21])
    work.same(0, 1)
    work.different(0, 60)
    work.different(60, 110)
    work.rename(1, "Small")
    work.lock("Small")
    table, text = work.table().dropna(subset="cluster"), work.methods()
    for words in (
        "147 of the 150 rows",
        "2 rows by hand",
        "1 row without a value",
        "4 columns: “a”, “b” and “c”, each as a number; “d”, as a number on a log scale.",
        "“kind” was not clustered on",
        "In “a”, 2 missing values were imputed",
        "from 0 to 1",
        "seed 7",
        "We gave 1 must-link pair and 2 cannot-link pairs.",
        "We locked the members of “Small”.",
        "satisfy 3 of 3 pairs",
        f"silhouette is {silhouette_score(work.analysis().X, table['cluster']):.2f}.",
        f"adjusted Rand index {adjusted_rand_score(table['kind'], table['cluster']):.3f}",
        f"LinkLab {linklab.__version__}.",
    ):
        assert words in text
    assert text in html.unescape(clustering_report(work.analysis()))
    work.undo()
    assert "locked" not in work.methods()


@pytest.mark.parametrize("method", METHODS)
def test_every_method_says_what_it_did_not_use(method):
    work = Work(FLOWERS, method=method)
    assert "no pairs or examples" in work.methods()
    work.same(0, 1)
    work.different(0, 60)
    work.prefer("a", "b")
    text = work.methods()
    assert METHODS[method].estimator.removesuffix("Metric") in text.partition("The method was")[2]
    assert "AutoCluster chose the number of clusters." in text
    assert ("does not learn from pairs" in text) == (method == "preference")
    assert ("not use the preferences" in text) == (method not in ("auto", "preference", "combined"))
    assert "nan" not in text


def test_comparing_conditions_and_the_inside_of_a_group():
    work = Work(FLOWERS, k=3, compare="shares")
    work.add_group("Long", where="c > 5")
    work.split("Long", nested=True)
    outer, inner = work.methods(), work.inside("Long").methods()
    assert "as a share of the row's total" in outer
    assert "“Long” was defined by the condition c > 5. We divided “Long” into 2 parts." in outer
    assert f"the {(FLOWERS.c > 5).sum()} rows in the group “Long”, of 150" in inner
    assert "left out" not in inner


def test_texts_and_pictures():
    assert "TF-IDF" in Work("definitions", k=2).methods()
    text = Work("faces", k=5, features="eigenfaces").methods()
    assert "all 50 pictures" in text
    assert "(eigenfaces): 49 features" in text
    assert "column" not in text
