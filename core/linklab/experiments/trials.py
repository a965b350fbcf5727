"""Trials: draw pairs from the labels, cluster with them, and score. They run through joblib."""

import copy
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from linklab.arrays import Floats, Ints
from linklab.auto.check.forecast import StandIn
from linklab.auto.estimator import AutoCluster
from linklab.cluster.rescaled import clusterer_after
from linklab.estimators.base import Estimator
from linklab.guidance.checks import broken_pairs
from linklab.guidance.sampling import draw
from linklab.measures.agreement import agreement_of_codes
from linklab.measures.coherence import coherence
from linklab.runtime.progress import Progress

NO_PAIRS = np.empty((0, 2), dtype=np.int64)
INDICES = ("rand", "ari", "nmi", "pairwise_f")
# Trials × cells of X in one job: small enough for a smooth progress bar and a prompt cancel.
JOB_CELLS = 40_000


@dataclass(frozen=True)
class Study:
    """Trials on one data set. Each estimator gets the same pairs and the same seed."""

    tags: dict[str, Any]
    """Copied into each row of the result."""
    X: Floats
    truth: Ints
    estimators: Mapping[str, Any]
    sizes: Mapping[str, int]
    """How many "pairs" of any kind, or how many "must" and "cannot"."""
    n_trials: int
    first_seed: int = 0
    with_baseline: bool = True
    same_baseline: Mapping[str, str] = field(default_factory=dict)
    """Methods that, with no pairs, are known to be the same as another."""
    frame: pd.DataFrame | None = None
    """X with its column names, for estimators that refer to them."""
    sets_per_start: int = 1
    """So many sets in a row share the estimators' seed, and with it the result without pairs."""
    judge: AutoCluster | None = None
    """If given, each trial has a forecast. It is fitted already, so that no job starts cold."""

    def seed_of(self, number: int) -> int:
        """The estimators' seed for the set of pairs with this number."""
        return self.first_seed + (number - self.first_seed) // self.sets_per_start


def run_studies(
    studies: Sequence[Study], n_jobs: int | None, progress: Progress | None
) -> pd.DataFrame:
    """One row per trial and method. A trial depends on its number alone, not on who runs it."""
    from joblib import Parallel, delayed

    jobs = []
    for study in studies:
        step = int(np.clip(JOB_CELLS // study.X.size, 2, 50))
        step = max(step, study.sets_per_start)
        numbers = range(study.first_seed, study.first_seed + study.n_trials)
        jobs += [
            delayed(run_trials)(study, numbers[i : i + step]) for i in range(0, len(numbers), step)
        ]
    frames: list[pd.DataFrame] = []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*tasks which were still being processed")  # on a cancel
        for frame in Parallel(n_jobs, return_as="generator")(jobs):
            frames.append(frame)
            if progress:
                progress(len(frames) / len(jobs))
    return pd.concat(frames, ignore_index=True)


def run_trials(study: Study, numbers: range) -> pd.DataFrame:
    rows = []
    baselines: dict[tuple[str, int], tuple[Ints, dict[str, float]]] = {}
    for number in numbers:
        must, cannot = trial_pairs(study.truth, study.sizes, number)
        seed = study.seed_of(number)
        shared = {
            **study.tags,
            "seed": seed,
            "set": number,
            "must_link": _text(must),
            "cannot_link": _text(cannot),
        }
        if study.with_baseline:
            shared["coherence"] = coherence(study.X, must, cannot)
        stand_in = None
        if study.judge is not None:
            stand_in = StandIn.by(copy.copy(study.judge), study.X, must, cannot)
        for name, estimator in study.estimators.items():
            row = {**shared, "method": name, "error": ""}
            try:
                if study.with_baseline:
                    if (twin := (study.same_baseline.get(name, name), seed)) not in baselines:
                        plain = _cluster(estimator, study, seed, NO_PAIRS, NO_PAIRS)[0]
                        baselines[twin] = plain, _scores(study, plain, "_unconstrained")
                    plain, before = baselines[twin]
                    row |= before | {
                        "informativeness": np.concatenate(broken_pairs(plain, must, cannot)).mean()
                    }
                labels, model = _cluster(estimator, study, seed, must, cannot)
                row |= _scores(study, labels, "")
                if stand_in and not isinstance(model, AutoCluster):
                    row["forecast"] = stand_in.gain(plain, labels)
                if hasattr(model, "lam_"):
                    row |= {"lam": model.lam_, "slack": model.slack_.sum()}
            except Exception as error:  # a failed trial is a result, and must not end the run
                row["error"] = f"{type(error).__name__}: {error}"
            rows.append(row)
    needed = list(INDICES)
    if study.with_baseline:
        needed += [f"{index}_unconstrained" for index in INDICES] + ["forecast"]
    frame = pd.DataFrame(rows)
    return frame.assign(
        **{name: np.nan for name in [*needed, "informativeness"] if name not in frame}
    )


def trial_pairs(truth: Ints, sizes: Mapping[str, int], seed: int) -> tuple[Ints, Ints]:
    rng = np.random.default_rng([seed, 1])  # another stream than the estimator's
    pairs = np.vstack([draw(truth, kind, count, rng, cap=True) for kind, count in sizes.items()])
    same = truth[pairs[:, 0]] == truth[pairs[:, 1]]
    return pairs[same], pairs[~same]


def pairs_in(text: str) -> Ints:
    return np.array([pair.split(":") for pair in text.split()], dtype=np.int64).reshape(-1, 2)


def _text(pairs: Ints) -> str:
    return " ".join([f"{a}:{b}" for a, b in pairs.tolist()])


def _cluster(estimator: Any, study: Study, seed: int, must: Ints, cannot: Ints) -> tuple[Ints, Any]:
    # Our own estimators never change a parameter in place, and a deep copy costs a tenth of a fit.
    model = copy.copy(estimator) if isinstance(estimator, Estimator) else copy.deepcopy(estimator)
    k = int(study.truth.max()) + 1
    for name, value in ("n_clusters", k), ("random_state", seed):
        if hasattr(model, name):
            setattr(model, name, value)
    X = study.X if study.frame is None else study.frame
    model.fit(X, must_link=must, cannot_link=cannot)
    clusterer = clusterer_after(model, X, n_clusters=k, n_init=1, random_state=seed)
    labels = np.asarray(clusterer.labels_, dtype=np.int64)
    return labels - min(labels.min(), 0), model  # a stranger's estimator may call noise −1


def _scores(study: Study, labels: Ints, suffix: str) -> dict[str, float]:
    return dict(
        zip(
            (index + suffix for index in INDICES),
            agreement_of_codes(study.truth, labels),
            strict=True,
        )
    )
