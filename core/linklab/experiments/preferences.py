"""Every table and figure of the attribute preferences paper."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from linklab.arrays import Floats, Ints
from linklab.attributes import Attributes
from linklab.cluster.mpck import MPCKMeans
from linklab.experiments import published
from linklab.experiments.summary import Summary, groups
from linklab.experiments.trials import Study
from linklab.experiments.utility import Data
from linklab.guidance.sampling import sample_pairs
from linklab.metric.combined import CombinedMetric, default_lam
from linklab.metric.simulate import simulate_preferences
from linklab.metric.xing import XingMetric

DATASETS = (
    "iris",
    "pima-diabetes",
    "soybean-small",
    "wdbc",
    "spambase",
    "ionosphere",
    "protein",
    "balance-scale",
)
CURVES = {"pima-diabetes": "F4", "wdbc": "F5", "ionosphere": "F6", "protein": "F7"}
# What the paper itself sets for single data sets (section 4.1).
SMALL_ALPHA = ("ionosphere", "spambase")
DISJOINT = ("protein",)
CURVE_PERCENTS = (1, 5, 10, 20, 30, 40, 50)
LAM_FACTORS = (0, 0.01, 0.1, 1, 10, 100)
T_TEST_TRIALS = 10
LABELS_NOTE = (
    "The combined method's preferences are made from the true labels, "
    "which the other methods never see."
)
NOTES = [
    LABELS_NOTE,
    "There are 5% must-links and 6% cannot-links. Each method makes one "
    "k-means++ start from the same seed. Xing's metric is diagonal. Tables 3 to 6 use the first "
    "ten trials, as the paper has ten.",
    "Table 1's pairs are unpublished, so each λ is taken at the same multiple of the default as there.",
]


class Scaled:
    """CombinedMetric with λ as a multiple of its default."""

    def __init__(self, metric: CombinedMetric, factor: float) -> None:
        self._parameters, self._factor = metric.get_params(), factor

    def fit(self, X: Floats, *, must_link: Ints, cannot_link: Ints) -> Self:
        lam = self._factor * default_lam(
            np.asarray(X), must_link, Attributes.of(X.shape[1], None, None)
        )
        metric = CombinedMetric(**self._parameters | {"lam": lam})
        metric.fit(X, must_link=must_link, cannot_link=cannot_link)
        self.transform, self.lam_, self.slack_ = metric.transform, lam, metric.slack_
        return self


class NoRescaling:
    def fit(self, X: Floats, **_: Ints) -> Self:
        return self

    def transform(self, X: Floats) -> Floats:
        return X


def studies(
    data: Data, estimators: Mapping[str, Any] | None, n_trials: int, seed: int
) -> list[Study]:
    made = []
    for name, (X, truth) in data.items():
        preferences = simulate_preferences(X, truth, disjoint=name in DISJOINT)
        combined = CombinedMetric(preferences, alpha=0.1 if name in SMALL_ALPHA else 1.0)
        rivals = {
            "kmeans": NoRescaling(),
            "xing": XingMetric(),
            "mpck": MPCKMeans(init="k-means++", n_init=1),
        }
        methods = {**(estimators or rivals), "combined": combined}
        main = Study({}, X, truth, methods, _sizes(len(X), 11), n_trials, seed, with_baseline=False)
        parts: list[tuple[str, float, dict[str, Any]]] = [("main", 11, {})]
        parts.append(("no_ratio", 10, {"sizes": {"pairs": round(0.1 * len(X))}}))
        parts += [
            ("lambda", f, {"estimators": {"combined": Scaled(combined, f)}}) for f in LAM_FACTORS
        ]
        if name in CURVES or name not in DATASETS:
            parts += [
                ("curve", percent, {"sizes": _sizes(len(X), percent)}) for percent in CURVE_PERCENTS
            ]
        if name == "iris":
            scaled = {
                lam: Scaled(combined, lam / published.TABLE_1_DEFAULT) for lam in published.TABLE_1
            }
            parts += [
                ("slack", lam, {"estimators": {"combined": each}}) for lam, each in scaled.items()
            ]
        made += [
            replace(main, tags={"part": part, "dataset": name, "at": at}, **changes)
            for part, at, changes in parts
        ]
    return made


def _sizes(n_rows: int, percent: float) -> dict[str, int]:
    """Must-links and cannot-links at 5 to 6, and at least one of each."""
    return {
        kind: max(1, round(n_rows * percent / 100 * elevenths / 11))
        for kind, elevenths in (("must", 5), ("cannot", 6))
    }


def summarise(trials: pd.DataFrame, summary: Summary) -> None:
    for (part, dataset, method, at), rows in groups(trials, "part", "dataset", "method", "at"):
        means = {
            "main": [
                ("F1", "rand", "rand"),
                ("F1", "ari", "ari"),
                ("F2", "nmi", "nmi"),
                ("F3", "pairwise_f", "pairwise_f"),
            ],
            "no_ratio": [("F8", "rand", "rand"), ("F8", "ari", "ari")],
            "lambda": [("F9", f"rand_at_{at:g}", "rand")],
            "curve": [(CURVES.get(dataset, "F4"), f"rand_at_{at:g}", "rand")],
            "slack": [("1", f"slack_at_{at:g}", "slack")],
        }[part]
        if (part, method) == ("main", "combined"):
            means += [("8", "rand", "rand"), ("8", "lambda", "lam")]
        for table, quantity, column in means:
            summary.mean((table, dataset, method, quantity), rows.get(column, []))

    main = trials[
        (trials["part"] == "main") & (trials["seed"] < trials["seed"].min() + T_TEST_TRIALS)
    ]
    for table, index in ("3", "rand"), ("4", "nmi"), ("5", "pairwise_f"):
        for (dataset,), rows in groups(main, "dataset"):
            _t_tests(summary, table, dataset, index, rows)
        _t_tests(summary, "6", "all", index, main)
    for (dataset,), rows in groups(trials[trials["part"] == "curve"], "dataset"):
        _t_tests(summary, "7", dataset, "rand", rows)
    _solve_times(summary, min(trials["seed"].nunique(), T_TEST_TRIALS))


def _t_tests(summary: Summary, table: str, dataset: str, index: str, rows: pd.DataFrame) -> None:
    ours = rows.loc[rows["method"] == "combined", index]
    for (method,), theirs in groups(rows[rows["method"] != "combined"], "method"):
        summary.p_value((table, dataset, method, f"p_{index}"), ours, theirs[index])


def _solve_times(summary: Summary, repeats: int) -> None:
    """Figures 10 and 11. Timed here, when the workers are idle."""
    rng, truth = np.random.default_rng(0), np.arange(200) % 2
    must, cannot = sample_pairs(truth, n_must=10, n_cannot=12, random_state=0)
    cases = [("F10", d, d, d // 4) for d in (4, 10, 30, 100, 300, 1000)]
    cases += [("F11", m, 100, m) for m in (1, 10, 30, 100, 300)]
    for figure, at, d, n_preferences in cases:
        X = rng.normal(np.outer(truth, rng.random(d)))
        metric = CombinedMetric(simulate_preferences(X, truth, n_preferences))
        times = []
        for _ in range(repeats + 1):
            start = time.perf_counter()
            metric.fit(X, must_link=must, cannot_link=cannot)
            times.append(time.perf_counter() - start)
        summary.mean((figure, "synthetic", "combined", f"seconds_at_{at}"), times[1:])
