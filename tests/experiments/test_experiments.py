from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.cluster import KMeans

import linklab
from linklab.cli import main
from linklab.experiments import preferences, published, reproduce, utility
from linklab.experiments.trials import pairs_in, run_studies
from linklab.pairs.pair import as_pair_list
from linklab.teaching import lessons
from linklab.workspace.editing import Workspace

IRIS = linklab.load_dataset("iris")


@pytest.fixture(scope="module")
def small():
    return linklab.reproduce("utility", n_trials=6)


def cell(result, *key):
    return result.summary.set_index(["table", "dataset", "method", "quantity"]).loc[key]


def test_the_command_writes_the_same_for_any_number_of_workers(small, tmp_path):
    assert main(["reproduce", "utility", "--trials=6", "--jobs=2", f"--out={tmp_path}"]) == 0
    summary = pd.read_csv(tmp_path / "summary.csv")
    assert list(summary)[:8] == [
        "table",
        "dataset",
        "method",
        "quantity",
        "published",
        "measured",
        "low",
        "high",
    ]
    assert summary["measured"].tolist() == pytest.approx(
        small.summary["measured"].tolist(), nan_ok=True
    )
    assert summary["published"].count() == 32 + 16 + 20 + 32 + 32 + 32
    assert len(pd.read_csv(tmp_path / "trials.csv")) == 16 * (6 + 30)
    assert "(paper 87.8)" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_summary_is_what_the_trials_say(small):
    rows = small.trials.query("dataset == 'wine' and method == 'mpck'")
    large, tiny = (rows[rows["part"] == part] for part in ("25_pairs", "3_pairs"))
    interval = stats.ttest_1samp(100 * large["rand"], 0).confidence_interval()
    found = cell(small, "1", "wine", "mpck", "rand_constrained")
    assert found.tolist() == pytest.approx([90.6, 100 * large["rand"].mean(), *interval, 6])
    worse = (large["rand"] < large["rand_unconstrained"]).mean()
    assert cell(small, "2", "wine", "mpck", "percent_worse")["measured"] == pytest.approx(
        100 * worse
    )
    incoherent = tiny[(tiny["coherence"] < 1) & (tiny["informativeness"] == 0)]
    assert cell(small, "5", "wine", "mpck", "rand_incoherent")["measured"] == pytest.approx(
        100 * incoherent["rand"].mean()
    )


def test_a_trial_opened_in_a_workspace_scores_the_same(small):
    for trial in small.trials.query("dataset == 'iris' and seed == 4 and error == ''").itertuples():
        work = Workspace(IRIS)
        pairs = as_pair_list(pairs_in(trial.must_link), pairs_in(trial.cannot_link))
        work.try_out(pairs, method=trial.method, seed=4, as_published=True)
        analysis = work.analyse()
        assert [each.rand for each in analysis.accuracy] == [trial.rand_unconstrained, trial.rand]
        assert analysis.report.informativeness == trial.informativeness


class Moody:
    """Someone else's estimator, which fails on odd seeds."""

    n_clusters = random_state = None

    def fit(self, X, must_link=None, cannot_link=None):
        if self.random_state % 2:
            raise RuntimeError("not today")
        self.labels_ = KMeans(self.n_clusters, random_state=0).fit_predict(X)


def test_own_data_and_estimators_with_failures_counted():
    result = linklab.reproduce(
        "utility", datasets={"iris": (IRIS.X, IRIS.y)}, estimators={"m": Moody()}, n_trials=4
    )
    assert result.summary["published"].isna().all()
    assert cell(result, "failed", "iris", "m", "failed_25_pairs")[["measured", "n"]].tolist() == [
        2,
        4,
    ]
    assert cell(result, "1", "iris", "m", "rand_constrained")["n"] == 2
    assert set(result.trials["error"]) == {"", "RuntimeError: not today"}


def test_a_data_frames_column_names_reach_the_estimator():
    datasets = {"own": (pd.DataFrame(IRIS.X, columns=list("abcd")), IRIS.y)}
    estimators = {"mine": linklab.CombinedMetric([("c", "b", "much")])}
    result = linklab.reproduce("faces", datasets=datasets, estimators=estimators, n_trials=2)
    assert set(result.trials["error"]) == {""}


def test_a_run_can_be_cancelled():
    def stop(share):
        raise KeyboardInterrupt(share)

    with pytest.raises(KeyboardInterrupt) as caught:
        linklab.reproduce("utility", progress=stop)
    assert caught.value.args[0] < 0.01


def test_preferences_has_every_table_and_figure_and_says_what_is_missing():
    result = linklab.reproduce("preferences", n_trials=2)
    expected = {*"1345678", *(f"F{i}" for i in (1, 2, 3, 5, 6, 8, 9, 10, 11)), "failed"}
    assert set(result.summary["table"]) == expected
    assert "protein are missing" in " ".join(result.notes)
    assert set(result.trials["error"]) == {""}
    ours, theirs = (
        result.trials.query(f"part == 'main' and method == '{m}'")["nmi"]
        for m in ("combined", "xing")
    )
    assert cell(result, "6", "all", "xing", "p_nmi")["measured"] == pytest.approx(
        stats.ttest_rel(ours, theirs).pvalue
    )


def test_faces_on_the_cmu_set(reference):
    result = linklab.reproduce("faces", n_trials=2, data_dir=reference / "cmu-faces")
    assert "sunglasses" in result.notes[0]
    assert cell(result, "4.3", "faces", "mpck", "rand_highest")["published"] == 66.3


def means(module, experiment, supplied, part, n_trials, methods):
    labelled = reproduce.papers_data(experiment, supplied)[0]
    data = {name: (X, np.unique(y, return_inverse=True)[1]) for name, (X, y) in labelled.items()}
    studies = [
        replace(each, with_baseline=False, estimators={m: each.estimators[m] for m in methods})
        for each in module.studies(data, None, n_trials, 0)
        if each.tags["part"] == part
    ]
    return run_studies(studies, 1, None).groupby(["dataset", "method"])["rand"].mean()


def test_table_1():
    errors = [
        100 * rand - published.UTILITY["1", *key, "rand_constrained"]
        for key, rand in means(
            utility, "utility", {}, "25_pairs", 200, published.UTILITY_METHODS
        ).items()
    ]
    assert (np.abs(errors) <= 3).sum() >= 13


def test_table_8(reference):
    supplied = {
        name: linklab.read_table(reference / f"uci/{name}.csv") for name in reproduce.ELSEWHERE
    }
    rands = means(preferences, "preferences", supplied, "main", 20, ["combined"])
    errors = [rand - published.PREFERENCES["8", *key, "rand"] for key, rand in rands.items()]
    assert len(errors) == 8
    assert (np.abs(errors) <= 0.04).sum() >= 6


def test_sets_are_ranked_by_both_measures():
    X = [[0, 0], [1, 0], [0, 1], [1, 1], [5, 0], [6, 0]]
    clashing, redundant, best = ([(0, 1)], [(2, 3)]), ([(0, 1)], [(4, 1)]), ([(1, 4)], [(0, 2)])
    ranking = linklab.rank_pair_sets(X, [0, 0, 0, 0, 1, 1], [redundant, clashing, best])
    assert ranking.index.tolist() == [2, 0, 1]
    assert ranking.iloc[0, :2].tolist() == [1, 1]


def test_lesson_1_steps_end_where_the_method_does():
    work = lessons.workspace_for("1")
    steps = lessons.iterations(work.analyse())
    final = linklab.COPKMeans(3, init=steps[0].centres).fit(work.dataset.X)
    assert len(steps) > 3
    assert steps[-1].centres == pytest.approx(final.cluster_centers_)


def test_lesson_3_shadows():
    assert lessons.shadows(0, 0, 0).overlap == pytest.approx((1 + 2.4 / 3) / 2)
    assert lessons.shadows(0, 0, 90).coherence == lessons.shadows(-2, 2, 0).coherence == 1
