"""Judging clusterings without true labels, and every method side by side."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.errors import InputError
from linklab.measures.agreement import agreement
from linklab.measures.informativeness import informativeness
from linklab.runtime.progress import Progress
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key, Purpose
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.scores import Scores

SILHOUETTE_ROWS = 2000
FOLDS = 5
SEEDS = 4


def silhouettes(X: Floats, labels: Ints) -> tuple[Floats, Ints]:
    """The silhouette and cluster of each row in a seeded sample; empty if that has one cluster."""
    from sklearn.metrics import silhouette_samples

    rows = np.random.default_rng(0).permutation(len(X))[:SILHOUETTE_ROWS]
    if not 1 < len(set(labels[rows])) < len(rows):
        return np.empty(0), labels[:0]
    return silhouette_samples(X[rows] - X[rows[0]], labels[rows]), labels[rows]


def silhouette(X: Floats, labels: Ints) -> float:
    values = silhouettes(X, labels)[0]
    return float(values.mean()) if len(values) else float("nan")


def held_out(analysis: Analysis) -> float:
    """The share of pairs that hold when the method has seen only the other pairs (five folds)."""
    pairs = analysis.guidance.pairs
    if len(pairs) < 2:
        return float("nan")
    shuffled = [pairs[i] for i in np.random.default_rng(0).permutation(len(pairs))]
    n_broken = 0
    for fold in range(min(FOLDS, len(pairs))):
        hidden = set(shuffled[fold::FOLDS])
        rest = analysis.variant(Purpose.TRIAL, analysis.guidance.with_answers(remove=hidden))
        n_broken += len(Scores(analysis).broken_by(rest.labels) & hidden)
    return 1 - n_broken / len(pairs)


def stability(analysis: Analysis) -> float:
    """The mean ARI between the results of four seeds."""
    seeds = range(analysis.settings.seed + 1, analysis.settings.seed + SEEDS)
    runs = [
        analysis.fit.labels,
        *(analysis.variant(Purpose.TRIAL, seed=seed).fit.labels for seed in seeds),
    ]
    return float(np.mean([agreement(a, b).ari for a, b in combinations(runs, 2)]))


@dataclass(frozen=True)
class MethodResult:
    row_styles: Ints
    scores: dict[str, float]
    failure: InputError | None


JUDGED = Key[MethodResult]()


def judge_all(analysis: Analysis, progress: Progress) -> dict[str, MethodResult]:
    results = {}
    for index, name in enumerate(METHODS):
        progress(index / len(METHODS))
        results[name] = judge(analysis, name)
    return results


def judge(analysis: Analysis, method: str) -> MethodResult:
    def compute() -> MethodResult:
        result = analysis.variant(Purpose.TRIAL, method=method)
        pairs = analysis.guidance.scored_links
        scores = {"informativeness": informativeness(result.unguided_labels, *pairs)}
        if not result.failure:
            scores["satisfied"] = 1 - informativeness(result.labels, *pairs)
            scores["silhouette"] = silhouette(analysis.X, result.labels)
            if accuracy := Scores(result).accuracy:
                scores |= accuracy[1]._asdict()
            else:
                scores |= {"held_out": held_out(result), "stability": stability(result)}
        return MethodResult(result.row_styles, scores, result.failure)

    inputs = analysis.features_key, replace(analysis.settings, method=method), analysis.state
    return analysis.cache.recall(JUDGED, inputs, compute, method)
