from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.cluster import KMeans

import linklab
from linklab.cli import main
from linklab.errors import InputError
from linklab.experiments import preferences, published, reproduce, utility
from linklab.experiments.origin import Origin
from linklab.experiments.subsets import SIDE
from linklab.experiments.summary import Summary
from linklab.experiments.trials import run_studies
from linklab.teaching import lessons
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.scores import Scores
from linklab.workspace.storage.records import state_in, state_record
from linklab.workspace.workspace import Workspace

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
    expected = stats.spearmanr(large["forecast"], large["ari"] - large["ari_unconstrained"])[0]
    found = cell(small, "forecast", "wine", "mpck", "spearman_forecast")
    assert found["measured"] == pytest.approx(expected)
    assert tiny.groupby("seed").size().tolist() == [25, 5]
    assert tiny["cannot_link"].nunique() > 25


def test_tables_4_and_5_compare_sets_within_a_start():
    """Pooled, the informative sets would look worse, since most of them belong to the bad start."""
    columns = ["seed", "rand_unconstrained", "informativeness", "coherence", "rand"]
    rows = [
        *[(0, 0.5, 1, 1, 0.53)] * 3,
        (0, 0.5, 0, np.nan, 0.5),
        (1, 0.9, 1, 1, 0.91),
        *[(1, 0.9, 0, 1, 0.9)] * 3,
        (1, 0.9, 0, 0.5, 0.88),
        (2, 0.1, 1, 1, 0.7),  # a start that met one kind only
    ]
    trials = pd.DataFrame(rows, columns=columns).assign(
        part="3_pairs", dataset="d", method="m", error="", set=range(len(rows))
    )
    utility.summarise(trials, summary := Summary({}))
    found = summary.frame().set_index(["table", "quantity"])["measured"].to_dict()
    assert found["4", "gain_informative"] == found["4", "difference"] == pytest.approx(2)
    assert found["4", "rand_uninformative"] == pytest.approx(70)
    assert found["5", "gain_incoherent"] == pytest.approx(-2)


@pytest.mark.parametrize("protocol", ["authors", "ours"])
def test_an_opened_trial_scores_the_same(protocol):
    glass = linklab.load_dataset("glass")
    datasets = {"glass": (glass.X, glass.y)}
    result = linklab.reproduce("utility", datasets=datasets, n_trials=2, protocol=protocol)
    is_collapsed = cell(result, "1", "glass", "mk", "rand_unconstrained")["measured"] < 60
    assert is_collapsed == (protocol == "authors")
    work = Workspace(glass)
    work.apply(Configure({"as_published": True, "metric_shape": "full", "scaling": "standard"}))
    for _, trial in result.trials.query("set == 1").iterrows():
        Origin.of_built_in(glass).open_trial(work, trial, protocol)
        analysis = work.analyse()
        scores = Scores(analysis)
        assert [each.rand for each in scores.accuracy] == [trial.rand_unconstrained, trial.rand]
        assert scores.report.informativeness == trial.informativeness
        if trial.part == "25_pairs":
            labels, judge = (
                (analysis.baseline.labels, analysis.labels),
                linklab.AutoCluster(6, random_state=0),
            )
            forecast = linklab.forecast_gain(glass.X, *labels, *work.guidance.links, judge)
            assert forecast == pytest.approx(trial.forecast)


def test_a_stored_as_published_keeps_its_meaning():
    work = Workspace(IRIS)
    work.apply(Configure({"method": "pck", "as_published": True}))
    record = state_record(work.state)
    del record["settings"]["authors_protocol"]
    work.apply(work.changed(settings=state_in(record, len(IRIS)).settings))
    model = work.analyse().fit.model
    assert (model.protocol, model.n_init, model.weight) == ("ours", 1, 1)


def test_the_faces_are_split_215_to_56_by_person_and_a_trial_opens_on_them():
    faces = reproduce.split_faces(None)
    frame = faces.table.frame
    assert frame[SIDE].value_counts().tolist() == [215, 56]
    assert frame.groupby("person")[SIDE].nunique().max() == 1
    result = linklab.reproduce("faces", n_trials=2)
    assert "arbitrary" in result.notes[0]
    assert round(100 * linklab.agreement(faces.y, np.zeros(271)).rand, 1) == 67.1
    trial, work = result.trials.iloc[-1], Workspace(faces)
    Origin.of_split_faces(faces).open_trial(work, trial, "authors")
    assert Scores(work.analyse()).accuracy[1].rand == trial.rand
    with pytest.raises(InputError, match="too few"):
        reproduce.split_faces(linklab.load_dataset("faces-20"))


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
    assert "CMU faces in an arbitrary split" in result.notes[0]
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


def test_tables_1_and_2():
    """With 250 trials, chance adds about 0.5 to a miss in Table 1, and 4 in Table 2."""
    data = {name: linklab.load_dataset(name) for name in utility.DATASETS}
    studies = utility.studies({n: (d.X, d.complete_labels) for n, d in data.items()}, None, 250, 0)
    large = [replace(each, judge=None) for each in studies if each.tags["part"] == "25_pairs"]
    utility.summarise(run_studies(large, 1, None), summary := Summary(published.UTILITY))
    cells = summary.frame().set_index("table").dropna(subset="published")
    misses = (cells["measured"] - cells["published"]).abs()
    assert (misses["1"] <= 2).sum() >= 28
    assert (misses["2"] <= 9).sum() >= 12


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
