"""Tables 1 to 6 and section 4.3 of the constraint-set utility paper."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from linklab.arrays import Floats, Ints
from linklab.experiments import published
from linklab.experiments.summary import Summary, groups
from linklab.experiments.trials import Study
from linklab.workspace.methods import METHODS

Data = Mapping[str, tuple[Floats, Ints]]

DATASETS = ("glass", "ionosphere", "iris", "wine")
SMALL_SETS_PER_TRIAL = 5
NOTES = [
    "k is the number of classes. Each method makes one start, from the same "
    "seed with and without pairs. COPKMeans uses the published greedy rule, and PCKMeans w = 1.",
    "As in the paper, a set without both kinds of pair counts as coherent. Informative means above 0.",
]


def studies(
    data: Data, estimators: Mapping[str, Any] | None, n_trials: int, seed: int
) -> list[Study]:
    parts = {
        "25_pairs": ({"pairs": 25}, n_trials),
        "3_pairs": ({"pairs": 3}, SMALL_SETS_PER_TRIAL * n_trials),
    }
    return _studies(data, estimators, parts, seed)


def face_studies(
    data: Data, estimators: Mapping[str, Any] | None, n_trials: int, seed: int
) -> list[Study]:
    return _studies(data, estimators, {"2_pairs": ({"must": 1, "cannot": 1}, n_trials)}, seed)


def _studies(
    data: Data,
    estimators: Mapping[str, Any] | None,
    parts: Mapping[str, tuple[dict[str, int], int]],
    seed: int,
) -> list[Study]:
    twins = {} if estimators else {"pck": "cop", "mpck": "mk"}
    estimators = estimators or {
        name: METHODS[name].estimator_class(**METHODS[name].as_published)
        for name in published.UTILITY_METHODS
    }
    return [
        Study(
            {"part": part, "dataset": name},
            X,
            truth,
            estimators,
            sizes,
            n,
            seed,
            same_baseline=twins,
        )
        for name, (X, truth) in data.items()
        for part, (sizes, n) in parts.items()
    ]


def summarise(trials: pd.DataFrame, summary: Summary) -> None:
    trials = trials.assign(coherence=trials["coherence"].fillna(1))
    for (part, *cell), rows in groups(trials, "part", "dataset", "method"):
        dataset, method = cell
        rand, informative, coherent = (
            100 * rows["rand"],
            rows["informativeness"] > 0,
            rows["coherence"] == 1,
        )
        if part == "25_pairs":
            means = {
                ("1", "rand_unconstrained"): 100 * rows["rand_unconstrained"],
                ("1", "rand_constrained"): rand,
                ("1", "ari_unconstrained"): 100 * rows["ari_unconstrained"],
                ("1", "ari_constrained"): 100 * rows["ari"],
                ("6", "rand_all"): rand,
                ("6", "rand_most_coherent"): rand[
                    rows["coherence"].nlargest((len(rows) + 1) // 2).index
                ],
            }
            worse = int((rows["rand"] < rows["rand_unconstrained"] - 1e-12).sum())
            summary.percent(("2", dataset, method, "percent_worse"), worse, int(rand.count()))
        else:
            means = {
                ("3", "informativeness"): rows["informativeness"],
                ("4", "rand_informative"): rand[coherent & informative],
                ("4", "rand_uninformative"): rand[coherent & ~informative],
                ("5", "rand_coherent"): rand[coherent & ~informative],
                ("5", "rand_incoherent"): rand[~coherent & ~informative],
            }
        for (table, quantity), values in means.items():
            summary.mean((table, dataset, method, quantity), values)
    small_sets = trials[trials["part"] == "3_pairs"].drop_duplicates(["dataset", "seed"])
    for (dataset,), rows in groups(small_sets, "dataset"):
        summary.mean(("3", dataset, "all", "coherence"), rows["coherence"])


def summarise_faces(trials: pd.DataFrame, summary: Summary) -> None:
    for (dataset, method), rows in groups(trials, "dataset", "method"):
        for index in "rand", "ari":
            values = 100 * rows[index]
            summary.mean(
                ("4.3", dataset, method, f"{index}_unconstrained"),
                100 * rows[f"{index}_unconstrained"],
            )
            summary.mean(("4.3", dataset, method, f"{index}_constrained"), values)
            summary.add(("4.3", dataset, method, f"{index}_lowest"), values.min(), values.count())
            summary.add(("4.3", dataset, method, f"{index}_highest"), values.max(), values.count())
