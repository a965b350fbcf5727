from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.support import literal

import linklab
from linklab.auto.check import forecast
from linklab.errors import InputError

WINE = linklab.load_dataset("wine")
TRUTH = WINE.complete_labels
PLAIN = linklab.COPKMeans(3, random_state=0).fit(WINE.X).labels_
PAIRS = linklab.sample_pairs(TRUTH, 25, random_state=0)
NONE = np.empty((0, 2), dtype=np.int64)


def test_expected_ari_agrees_with_the_sum_over_pairs():
    rng = np.random.default_rng(0)
    shares, labels = rng.dirichlet([0.3] * 3, size=20), rng.integers(4, size=20)
    assert forecast.expected_ari(shares, labels) == pytest.approx(
        literal.expected_ari(shares, labels)
    )


def test_a_sure_vote_forecasts_the_true_gain_and_a_blank_one_expects_chance():
    sure = forecast.StandIn(WINE.X, np.eye(3)[TRUTH], *PAIRS, NONE[:, 0])
    assert sure.gain(PLAIN, TRUTH) == pytest.approx(1 - linklab.agreement(TRUTH, PLAIN).ari)
    assert forecast.expected_ari(np.full((178, 3), 1 / 3), PLAIN) == pytest.approx(0, abs=1e-12)


def test_likeness_agrees_with_a_ridge_regression_on_listed_products():
    rng = np.random.default_rng(1)
    X, labels = rng.integers(9, size=(15, 3)).astype(float), rng.integers(3, size=15)
    must, cannot = np.array([[0, 1], [2, 3]]), np.array([[1, 4], [5, 6], [7, 14]])
    Z = stats.zscore(stats.rankdata(X, axis=0)) / 3**0.5

    def product(a, b):
        return (np.outer(Z[a], Z[b]) + np.outer(Z[b], Z[a])).ravel() / 2**0.5

    given = [*must, *cannot]
    design = np.array([product(*pair) for pair in given])
    surprise = np.array([1, 1, 0, 0, 0]) - [(1 + Z[a] @ Z[b]) / 3 for a, b in given]
    w = np.linalg.solve(design.T @ design + forecast.RIDGE * np.eye(9), design.T @ surprise)
    joined = [(a, b) for a, b in combinations(range(15), 2) if labels[a] == labels[b]]
    beyond_chance = sum(Z[a] @ Z[b] / 3 + product(a, b) @ w for a, b in joined)
    room = (105 / 3 + len(joined)) / 2 - len(joined) / 3
    assert forecast.Likeness(X, 3, must, cannot).ari(labels) == pytest.approx(beyond_chance / room)


def test_it_is_a_difference_and_ignores_what_the_clusters_are_called():
    gain = linklab.forecast_gain(WINE.X, PLAIN, TRUTH, *PAIRS)
    assert gain == pytest.approx(1 - linklab.agreement(TRUTH, PLAIN).ari, abs=0.2)
    assert linklab.forecast_gain(WINE.X, WINE.y, 7 - PLAIN, *PAIRS) == pytest.approx(-gain)
    assert linklab.forecast_gain(WINE.X, PLAIN, 2 - PLAIN, *PAIRS) == pytest.approx(0, abs=1e-12)


def test_a_warm_judge_is_refitted_and_changes_nothing():
    judge = linklab.AutoCluster(3, warm_start=True, random_state=0)
    judge.fit(WINE.X, must_link=[(0, 177), (1, 100)])
    gain = linklab.forecast_gain(WINE.X, PLAIN, TRUTH, *PAIRS, judge=judge)
    assert gain == linklab.forecast_gain(WINE.X, PLAIN, TRUTH, *PAIRS)
    assert literal.satisfies(judge.labels_, *PAIRS)


@pytest.mark.parametrize("kind", ["pairs", "groups"])
def test_the_guidance_decides_which_of_two_halvings_is_right(kind):
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]).repeat(30, axis=0)
    X = corners + np.random.default_rng(0).normal(scale=0.08, size=corners.shape)
    for right, wrong in corners.T, corners.T[::-1]:
        pairs, groups = linklab.sample_pairs(right, 12, random_state=0), None
        if kind == "groups":
            pairs, groups = (None, None), {h: np.flatnonzero(right == h)[::12] for h in (0, 1)}
        assert linklab.forecast_gain(X, wrong, right, *pairs, groups=groups) > 0.5


def test_it_ranks_sets_better_than_informativeness():
    judge, rows = linklab.AutoCluster(3, warm_start=True, random_state=0), []
    for seed in range(30):
        must, cannot = linklab.sample_pairs(TRUTH, 25, random_state=seed)
        model = linklab.PCKMeans(3, random_state=0).fit(WINE.X, must_link=must, cannot_link=cannot)
        gain = linklab.forecast_gain(WINE.X, PLAIN, model.labels_, must, cannot, judge)
        informative = linklab.informativeness(PLAIN, must, cannot)
        rows.append((linklab.agreement(TRUTH, model.labels_).ari, gain, informative))
    _, ours, theirs = stats.spearmanr(rows).statistic[0]
    assert ours > 0.9 > 0.7 > theirs


def test_a_sample_stands_for_a_large_table(monkeypatch):
    whole = forecast.Likeness(WINE.X, 3, *PAIRS).ari(TRUTH)
    monkeypatch.setattr(forecast, "MOST_ROWS", 100)
    monkeypatch.setattr(forecast, "MOST_COLUMNS", 10)
    monkeypatch.setattr(forecast, "MOST_PAIRS", 20)
    assert forecast.Likeness(WINE.X, 3, *PAIRS).ari(TRUTH) == pytest.approx(whole, rel=0.25)


def test_a_judge_may_name_the_columns_of_a_data_frame():
    frame = pd.DataFrame(WINE.X, columns=WINE.feature_names)
    judge = linklab.AutoCluster(3, preferences=[(*WINE.feature_names[:2], "much")], random_state=0)
    assert linklab.forecast_gain(frame, PLAIN, TRUTH, *PAIRS, judge) > 0.2


@pytest.mark.parametrize("X", [np.ones((1, 1)), np.ones((6, 2)), np.eye(2)])
def test_tables_with_nothing_to_tell(X):
    together, apart = np.zeros(len(X)), np.arange(len(X))
    assert linklab.forecast_gain(X, together, together, None, None) == 0
    assert np.isfinite(linklab.forecast_gain(X, together, apart, None, None))


def test_what_is_refused():
    with pytest.raises(InputError, match="after has 5 rows, but X has 178"):
        linklab.forecast_gain(WINE.X, PLAIN, PLAIN[:5], *PAIRS)
    with pytest.raises(InputError, match="judge must be an AutoCluster, not COPKMeans"):
        linklab.forecast_gain(WINE.X, PLAIN, PLAIN, *PAIRS, linklab.COPKMeans(3))
