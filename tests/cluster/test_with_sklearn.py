"""What people hand to an estimator from the rest of their scikit-learn work."""

import cvxpy
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import linklab

IRIS = linklab.load_dataset("iris")


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (
            pd.DataFrame({"x": [1, 2, 3], "day": pd.date_range("2024", periods=3)}),
            "'day' holds dates",
        ),
        (pd.DataFrame({"x": [1, 2, 3], "day": pd.date_range("2024", periods=3).date}), "numbers"),
        ({"x": [1, 2, 3]}, "DataFrame"),
        (sparse.eye_array(3).tocsr(), "toarray"),
    ],
)
def test_other_kinds_of_data_are_both_errors(X, message):
    calls = linklab.COPKMeans(2).fit, linklab.AutoCluster(2).fit
    for call in *calls, lambda X: linklab.coherence(X, [(0, 1)], [(1, 2)]):
        with pytest.raises(ValueError, match=message) as caught:
            call(X)
        assert isinstance(caught.value, TypeError)


def test_folds_that_renumber_the_pairs_are_refused():
    pipeline = make_pipeline(StandardScaler(), linklab.PCKMeans(n_init=1))
    search = GridSearchCV(pipeline, {"pckmeans__n_clusters": [3]}, scoring="adjusted_rand_score")
    search.fit(IRIS.X, IRIS.y)  # without pairs, folds do no harm
    with pytest.raises(ValueError, match="renumbers"):
        search.fit(IRIS.X, IRIS.y, pckmeans__must_link=[(0, 1)])


def test_a_search_on_all_rows_keeps_the_pairs_true():
    rows = np.arange(len(IRIS))
    search = GridSearchCV(
        linklab.COPKMeans(random_state=0),
        {"n_clusters": [2, 3]},
        cv=[(rows, rows)],
        scoring=lambda model, X: float(model.labels_[0] == model.labels_[149]),
    )
    search.fit(IRIS.X, must_link=[(0, 149)])
    assert search.cv_results_["mean_test_score"].tolist() == [1, 1]


def test_a_solver_that_ran_out_of_steps_has_solved_nothing(monkeypatch):
    solve = cvxpy.Problem.solve

    def cut_short(problem, **options):
        solve(problem, **options)
        problem._status = cvxpy.USER_LIMIT

    monkeypatch.setattr(cvxpy.Problem, "solve", cut_short)
    with pytest.raises(ValueError, match="found no weights"):
        linklab.CombinedMetric([(0, 1, 0.4)]).fit(IRIS.X, must_link=[(0, 1)], cannot_link=[(0, 60)])
