"""The same method and guidance on some of the rows: how stable the clusters are."""

from dataclasses import replace
from typing import Any

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.data.phrases import text_features
from linklab.runtime.progress import Progress
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting import themes
from linklab.workspace.fitting.least_size import with_least_size

RESAMPLES = 8
FEW_RESAMPLES = 3
KEPT_SHARE = 0.8
MOST_ROWS = 3000
# Hennig's threshold for a cluster that should not be trusted.
UNSTABLE = 0.6


def stabilities(analysis: Analysis, progress: Progress) -> list[float]:
    """For each cluster, its mean Jaccard overlap with its best match among a resample's (Hennig 2007)."""
    return list(map(float, _overlaps([analysis], RESAMPLES, progress)[0]))


def overall_stabilities(analyses: list[Analysis], progress: Progress) -> list[float]:
    """For several clusterings of one table: the same, averaged over the rows, from fewer resamples."""
    found = _overlaps(analyses, FEW_RESAMPLES, progress)
    return [float(each[a.labels].mean()) for a, each in zip(analyses, found, strict=True)]


def _overlaps(analyses: list[Analysis], n_resamples: int, progress: Progress) -> list[Floats]:
    overlaps: list[list[Any]] = [[] for _ in analyses]
    for seed in range(n_resamples):
        # What a method prepares for these rows serves each of its numbers of clusters.
        earlier: dict[str, Any] = {}
        for index, analysis in enumerate(analyses):
            progress((seed + index / len(analyses)) / n_resamples)
            rows, k = _sample(analysis, KEPT_SHARE, seed), len(analysis.clusters)
            labels = _labels_of(analysis, rows, analysis.settings.seed + seed + 1, earlier)
            shared = np.zeros((k, labels.max() + 1))
            np.add.at(shared, (analysis.labels[rows], labels), 1)
            sizes = shared.sum(axis=1)
            jaccard = shared / np.maximum(sizes[:, None] + shared.sum(axis=0) - shared, 1)
            overlaps[index].append(np.ma.masked_where(sizes == 0, jaccard.max(axis=1)))
    return [np.ma.stack(each).mean(axis=0).filled(0) for each in overlaps]


def _sample(analysis: Analysis, share: float, seed: int) -> Ints:
    """With every row that the guidance is about."""
    n_rows = len(analysis.dataset)
    size = min(round(share * n_rows), MOST_ROWS)
    drawn = np.random.default_rng(seed).choice(n_rows, size, replace=False)
    group_rows = [row for rows in analysis.example_rows.values() for row in rows]
    return np.union1d(
        drawn, np.array([*analysis.guidance.answered_rows, *group_rows], dtype=np.int64)
    )


def _labels_of(analysis: Analysis, rows: Ints, seed: int, earlier: dict[str, Any]) -> Ints:
    """Of these rows alone, in as many clusters as are on show."""
    k = min(len(analysis.clusters), len(rows))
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
    task = replace(
        task,
        X=task.X[rows],
        settings=replace(task.settings, k=k, seed=seed),
        must=must,
        cannot=cannot,
        earlier=earlier,
        group_rows=group_rows,
        confirmed=(),
        edits=None,
    )
    clusters = analysis.method.fit(task).clusters
    least = analysis.settings.least_rows(len(analysis.X)) * len(rows) // len(analysis.X)
    is_free = ~np.isin(rows, list(analysis.guidance.answered_rows))
    labels = with_least_size(clusters, task.X, least, is_free, keeps_count=True).labels
    return _with_definitions(analysis, rows, labels)


def _with_definitions(analysis: Analysis, rows: Ints, labels: Ints) -> Ints:
    """Names and conditions are guidance too, so they claim their rows in a resample as well."""
    dataset, guidance, labels = analysis.dataset, analysis.guidance, labels.copy()
    groups = [group for group in guidance.real_groups if group.about is not None and not group.lock]
    if groups and len(text_features(dataset)):
        texts, names = themes.Texts.of(dataset, rows), themes.name_vectors(dataset, groups)
        is_complete = guidance.is_complete and len(groups) == len(guidance.real_groups)
        won = themes.sorted_by_name(texts, names, [[] for _ in groups], is_complete=is_complete)
        labels = np.where(won < 0, labels, labels.max() + 1 + won)
    for group in guidance.groups:
        if group.where:
            labels[np.isin(rows, group.locked_rows)] = labels.max() + 1
    return labels
