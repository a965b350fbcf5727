"""The same method and guidance on some of the rows: how stable the clusters are, and how many to have."""

from dataclasses import replace

import numpy as np

from linklab.arrays import Ints
from linklab.errors import InputError
from linklab.results.advise.quality import silhouette
from linklab.runtime.progress import Progress
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.methods import Fit

RESAMPLES = 8
KEPT_SHARE = 0.8
MOST_ROWS = 3000
# Hennig's threshold for a cluster that should not be trusted.
UNSTABLE = 0.6
COUNTS_TRIED = 9


def stabilities(analysis: Analysis, progress: Progress) -> list[float]:
    """For each cluster, its mean Jaccard overlap with its best match among a resample's (Hennig 2007)."""
    k, overlaps = len(analysis.clusters), []
    for seed in range(RESAMPLES):
        progress(seed / RESAMPLES)
        rows = _sample(analysis, KEPT_SHARE, seed)
        labels = _Subset(analysis, rows).fit(k, analysis.settings.seed + seed + 1).labels
        shared = np.zeros((k, labels.max() + 1))
        np.add.at(shared, (analysis.labels[rows], labels), 1)
        sizes = shared.sum(axis=1)
        jaccard = shared / np.maximum(sizes[:, None] + shared.sum(axis=0) - shared, 1)
        overlaps.append(np.ma.masked_where(sizes == 0, jaccard.max(axis=1)))
    means: list[float] = np.ma.stack(overlaps).mean(axis=0).filled(0).tolist()
    return means


def silhouette_by_k(analysis: Analysis, progress: Progress) -> dict[int, float]:
    """Around the present number. All are measured in one space, that of the present fit."""
    rows = _sample(analysis, 1, 0)
    subset, space = _Subset(analysis, rows), analysis.space[rows]
    least = max(2, len(analysis.group_rows), len(analysis.clusters) - COUNTS_TRIED // 2)
    most = min(least + COUNTS_TRIED - 1, len(np.unique(space, axis=0)), len(rows) - 1)
    scores = {}
    for k in range(least, most + 1):
        progress((k - least) / COUNTS_TRIED)
        try:
            scores[k] = silhouette(space, subset.fit(k, analysis.settings.seed).labels)
        except InputError:  # the pairs need more clusters
            continue
    return {k: score for k, score in scores.items() if not np.isnan(score)}


def _sample(analysis: Analysis, share: float, seed: int) -> Ints:
    """With every row that the guidance is about."""
    n_rows = len(analysis.dataset)
    size = min(round(share * n_rows), MOST_ROWS)
    drawn = np.random.default_rng(seed).choice(n_rows, size, replace=False)
    group_rows = [row for rows in analysis.example_rows.values() for row in rows]
    return np.union1d(
        drawn, np.array([*analysis.guidance.answered_rows, *group_rows], dtype=np.int64)
    )


class _Subset:
    def __init__(self, analysis: Analysis, rows: Ints) -> None:
        self._method = analysis.method
        # Without the accepted clusters, which would come back whether or not the data bears them out.
        analysis = replace(analysis, state=replace(analysis.state, accepted=None))
        task = analysis.guided_task(analysis.fitted_group_rows)
        group_rows = {
            name: [np.searchsorted(rows, part).tolist() for part in parts]
            for name, parts in task.group_rows.items()
        }
        must, cannot = (np.searchsorted(rows, pairs) for pairs in (task.must, task.cannot))
        if analysis.failure:  # the clusters on show are those without guidance
            group_rows, must, cannot = {}, must[:0], cannot[:0]
        self._task = replace(
            task,
            X=task.X[rows],
            must=must,
            cannot=cannot,
            earlier={},
            group_rows=group_rows,
            confirmed=(),
            edits=None,
        )

    def fit(self, k: int, seed: int) -> Fit:
        settings = replace(self._task.settings, k=min(k, len(self._task.X)), seed=seed)
        return self._method.fit(replace(self._task, settings=settings))
