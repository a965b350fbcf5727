"""Tables 1 to 6 and section 4.3 of the constraint-set utility paper."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from linklab.arrays import Floats, Ints
from linklab.auto.estimator import AutoCluster
from linklab.experiments import foresight, published
from linklab.experiments.summary import Summary, groups
from linklab.experiments.trials import Study
from linklab.workspace.fitting.methods import AUTHORS_PROTOCOL, METHODS, restarts

Data = Mapping[str, tuple[Floats, Ints]]
Estimators = Mapping[str, Any]

DATASETS = ("glass", "ionosphere", "iris", "wine")
SMALL_SETS_PER_TRIAL = 5
SMALL_SETS_PER_START = 25
PROTOCOL_NOTES = {
    "authors": "k is the number of classes. The methods run as the paper's authors ran them: one "
    "start, from the same seed with and without pairs, and no empty cluster is refilled.",
    "ours": "k is the number of classes. The methods run with LinkLab's defaults, not the paper's: "
    "the best of up to ten starts, from the same seed with and without pairs.",
}
FORECAST_NOTE = (
    "The forecast is LinkLab's own, and not in the paper. It is the change in ARI that Automatic "
    "expects from the same pairs, without the labels."
)
NOTES = [
    "As in the paper, a set without both kinds of pair counts as coherent. Informative means above 0.",
    f"In Tables 3 to 5, {SMALL_SETS_PER_START} sets share each start. Tables 4 and 5 compare sets "
    "within a start, and then average the starts that met both kinds.",
]


def studies(
    data: Data, estimators: Estimators | None, n_trials: int, seed: int, protocol: str = "authors"
) -> list[Study]:
    planned = []
    for name in data:
        large = _study("25_pairs", {"pairs": 25}, name, data, estimators, n_trials, seed, protocol)
        small = replace(
            large,
            tags=large.tags | {"part": "3_pairs"},
            sizes={"pairs": 3},
            n_trials=SMALL_SETS_PER_TRIAL * n_trials,
            sets_per_start=SMALL_SETS_PER_START,
            judge=None,
        )
        planned += [large, small]
    return planned


def face_studies(
    data: Data, estimators: Estimators | None, n_trials: int, seed: int, protocol: str = "authors"
) -> list[Study]:
    sizes = {"must": 1, "cannot": 1}
    return [
        _study("2_pairs", sizes, name, data, estimators, n_trials, seed, protocol) for name in data
    ]


def _study(
    part: str,
    sizes: Mapping[str, int],
    name: str,
    data: Data,
    estimators: Estimators | None,
    n_trials: int,
    seed: int,
    protocol: str,
) -> Study:
    X, truth = data[name]
    k, twins = int(truth.max()) + 1, {}
    if not estimators:
        parameters: Mapping[str, Any] = AUTHORS_PROTOCOL
        twins = {"mpck": "mk"}
        if protocol == "ours":
            parameters, twins = {"n_init": restarts(X, k)}, twins | {"pck": "cop"}
        estimators = {
            method: METHODS[method].estimator_class(**parameters)
            for method in published.UTILITY_METHODS
        }
    judge = AutoCluster(k, warm_start=True, random_state=0).fit(X)
    tags = {"part": part, "dataset": name}
    return Study(
        tags, X, truth, estimators, sizes, n_trials, seed, same_baseline=twins, judge=judge
    )


def summarise(trials: pd.DataFrame, summary: Summary) -> None:
    trials = trials.assign(coherence=trials["coherence"].fillna(1))
    for (part, dataset, method), rows in groups(trials, "part", "dataset", "method"):
        rows = rows[rows["error"] == ""]
        if part == "25_pairs":
            _summarise_large_sets(rows, dataset, method, summary)
            _summarise_foresight(rows, dataset, method, summary)
        else:
            _summarise_small_sets(rows, dataset, method, summary)
    small_sets = trials[trials["part"] == "3_pairs"].drop_duplicates(["dataset", "set"])
    for (dataset,), rows in groups(small_sets, "dataset"):
        summary.mean(("3", dataset, "all", "coherence"), rows["coherence"])


def _summarise_large_sets(rows: pd.DataFrame, dataset: str, method: str, summary: Summary) -> None:
    most_coherent = rows.nlargest((len(rows) + 1) // 2, "coherence")
    means = {
        ("1", "rand_unconstrained"): rows["rand_unconstrained"],
        ("1", "rand_constrained"): rows["rand"],
        ("1", "ari_unconstrained"): rows["ari_unconstrained"],
        ("1", "ari_constrained"): rows["ari"],
        ("6", "rand_all"): rows["rand"],
        ("6", "rand_most_coherent"): most_coherent["rand"],
    }
    for (table, quantity), values in means.items():
        summary.mean((table, dataset, method, quantity), 100 * values)
    worse = int((rows["rand"] < rows["rand_unconstrained"] - 1e-12).sum())
    summary.percent(("2", dataset, method, "percent_worse"), worse, len(rows))


def _summarise_small_sets(rows: pd.DataFrame, dataset: str, method: str, summary: Summary) -> None:
    """A bad start makes every set look informative, so sets are compared only within a start."""
    by_start = rows.groupby("seed")["informativeness"].mean()
    summary.mean(("3", dataset, method, "informativeness"), by_start)
    informative, coherent = rows["informativeness"] > 0, rows["coherence"] == 1
    contrasts = {
        "4": {"informative": coherent & informative, "uninformative": coherent & ~informative},
        "5": {"coherent": coherent & ~informative, "incoherent": ~coherent & ~informative},
    }
    before = 100 * rows.groupby("seed")["rand_unconstrained"].first()
    for table, kinds in contrasts.items():
        means = {kind: rows[which].groupby("seed")["rand"].mean() for kind, which in kinds.items()}
        rand = 100 * pd.DataFrame(means).dropna()
        for kind in kinds:
            summary.mean((table, dataset, method, f"rand_{kind}"), rand[kind])
        for kind in kinds:
            summary.mean((table, dataset, method, f"gain_{kind}"), rand[kind] - before)
        first, second = kinds
        summary.mean((table, dataset, method, "difference"), rand[first] - rand[second])


def _summarise_foresight(rows: pd.DataFrame, dataset: str, method: str, summary: Summary) -> None:
    gain = rows["ari"] - rows["ari_unconstrained"]
    for name, score in ("spearman", foresight.rank_correlation), ("auc", foresight.auc):
        for measure in foresight.MEASURES:
            value = np.nan if rows[measure].isna().any() else score(rows[measure], gain)
            summary.add(("forecast", dataset, method, f"{name}_{measure}"), value, len(rows))


def summarise_faces(trials: pd.DataFrame, summary: Summary) -> None:
    for (dataset, method), rows in groups(trials, "dataset", "method"):
        for index in "rand", "ari":
            before, after = 100 * rows[f"{index}_unconstrained"], 100 * rows[index]
            summary.mean(("4.3", dataset, method, f"{index}_unconstrained"), before)
            summary.mean(("4.3", dataset, method, f"{index}_constrained"), after)
            extremes = {
                "lowest": after.min(),
                "highest": after.max(),
                # What the luck of the start alone can do.
                "unconstrained_highest": before.max(),
            }
            for name, value in extremes.items():
                summary.add(("4.3", dataset, method, f"{index}_{name}"), value, after.count())
