import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import linklab
from linklab.experiments import choosing, foresight
from linklab.guidance.answers import as_pair_list
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.commands.other_work import TryOut
from linklab.workspace.workspace import Workspace

X = [[0, 0], [1, 0], [0, 1], [1, 1], [5, 0], [6, 0]]
LABELS = [0, 0, 0, 0, 1, 1]
CLASHING, REDUNDANT, BEST = ([(0, 1)], [(2, 3)]), ([(0, 1)], [(4, 1)]), ([(1, 4)], [(0, 2)])
CONTRADICTORY = [(0, 4), (4, 1)], [(0, 1)]


@pytest.fixture(autouse=True)
def few_random_sets(monkeypatch):
    monkeypatch.setattr(choosing, "MOST_RANDOM", 20)


def test_undefined_coherence_is_no_merit():
    lone, half = ([(0, 4)], None), ([(1, 4), (4, 5)], [(0, 2)])
    ranking = linklab.rank_pair_sets(X, LABELS, [lone, half, CLASHING, REDUNDANT])
    assert ranking.index[0] == 1
    assert np.isnan(ranking.loc[0, "coherence"])


def test_a_contradictory_set_comes_last_with_no_score():
    ranking = linklab.rank_pair_sets(
        X, LABELS, [CONTRADICTORY, REDUNDANT], row_name="abcdef".__getitem__
    )
    assert ranking.index.tolist() == [1, 0]
    assert ranking["score"].isna().tolist() == [False, True]
    assert "cannot-link (a, b)" in ranking.loc[0, "problem"]


def test_a_forecast_decides_the_rank():
    ranking = linklab.rank_pair_sets(
        X, LABELS, [BEST, REDUNDANT, CLASHING], forecast=lambda must, cannot: cannot[0, 0]
    )
    assert ranking.index.tolist() == [2, 1, 0]


def links(must, cannot):
    return tuple(np.array(each, dtype=np.int64).reshape(-1, 2) for each in (must, cannot))


@pytest.fixture
def wine(tmp_path):
    data = linklab.load_dataset("wine")
    frame = data.table.frame.assign(id=[f"cask-{row + 500}" for row in range(len(data))])
    frame.to_csv(tmp_path / "wine.csv", index=False)
    work = Workspace(
        linklab.read_table(tmp_path / "wine.csv", roles={"id": "id", "class": "label"})
    )
    work.apply(Configure({"method": "cop", "k": 3, "scaling": "none"}))
    return work


def test_sets_that_cannot_be_used_are_explained_by_their_ids(wine):
    square = [(a, b) for a in range(4) for b in range(a)]
    named = {
        "liar": links(*CONTRADICTORY),
        "square": links([], square),
        "lone": links([(0, 1)], []),
    }
    choice = choosing.choose_among(wine.analyse(), named)
    assert "cannot-link (cask-500, cask-501)" in choice.problems["liar"]
    assert "cask-503" in choice.problems["square"]
    assert choice.ranking.query("named")["name"].tolist() == ["lone"]
    assert choice.ranking.query("named")["rank"].item() > 10


def test_the_forecast_is_of_what_opening_the_set_shows(wine):
    choice = choosing.choose_among(wine.analyse(), {})
    gains = []
    for name, forecast in choice.ranking[["name", "forecast"]].iloc[[0, -1]].to_numpy():
        wine.apply(TryOut(as_pair_list(*choice.links[name])))
        shown = wine.analyse()
        labels = shown.baseline.labels, shown.labels
        assert linklab.forecast_gain(shown.X, *labels, *choice.links[name]) == pytest.approx(
            forecast
        )
        gains.append(linklab.agreement(shown.dataset.y, shown.labels).ari)
    assert gains[0] > gains[1]


def test_automatic_is_tested_and_not_forecast(wine):
    wine.apply(Configure({"method": "auto"}))
    truth = wine.dataset.complete_labels
    true = linklab.sample_pairs(truth, 24, random_state=0)
    shuffled = linklab.sample_pairs(np.random.default_rng(0).permutation(truth), 24, random_state=0)
    ranking = choosing.choose_among(wine.analyse(), {"true": true, "guessed": shuffled}).ranking
    assert "forecast" not in ranking
    tested = ranking.set_index("name")["tested"]
    assert tested["true"] > 0.85 > 0.75 > tested["guessed"]


def test_the_two_scores_of_a_measure_agree_with_scipy_and_scikit_learn():
    rng = np.random.default_rng(0)
    gain = pd.Series(rng.normal(scale=0.05, size=60))
    measure = (gain + rng.normal(scale=0.05, size=60)).round(2)
    assert foresight.rank_correlation(measure, gain) == pytest.approx(
        stats.spearmanr(measure, gain)[0]
    )
    clear = gain.abs() > 0.02
    assert foresight.auc(measure, gain) == pytest.approx(
        roc_auc_score(gain[clear] > 0, measure[clear])
    )
    assert foresight.rank_correlation([1, 1], [0, 1]) == 0
    assert np.isnan(
        [foresight.rank_correlation([0, 1], [1, 1]), foresight.auc([0, 1], [1, 1])]
    ).all()
