"""The same method and guidance on some of the rows: how stable the clusters are."""

from dataclasses import replace
from typing import Any

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.data.phrases import text_features
from linklab.guidance.guidance import Guidance
from linklab.guidance.moving import moved
from linklab.guidance.settling import holds
from linklab.runtime.progress import Progress
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting import themes
from linklab.workspace.fitting.facts import Proposed, settle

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
    return np.union1d(drawn, np.array(list(analysis.guidance.answered_rows), dtype=np.int64))


def _labels_of(analysis: Analysis, rows: Ints, seed: int, earlier: dict[str, Any]) -> Ints:
    """Of these rows alone, in as many clusters as are on show.

    Only her answers guide it. Clusters that she accepted would come back whether or not the data
    bears them out.
    """
    X, places = analysis.X[rows], np.full(len(analysis.X), -1)
    places[rows] = np.arange(len(rows))
    guidance = Guidance() if analysis.failure else moved(analysis.guidance, places)
    groups = {group.name: list(group.examples) for group in guidance.real_groups if group.examples}
    least = analysis.settings.least_rows(len(analysis.X)) * len(rows) // len(analysis.X)
    k = max(min(len(analysis.clusters), len(rows)), len(groups))
    settings = replace(analysis.settings, k=k, seed=seed, min_size=least)
    task = replace(
        analysis.task(*guidance.links), X=X, settings=settings, earlier=earlier, groups=groups
    )
    clusters = analysis.method.fit(task).clusters
    said = Guidance().with_answers(guidance.answers)
    proposed = Proposed(clusters, lambda: X, holds(clusters.labels, *said.stacked))
    labels = settle(proposed, said, settings, np.full(len(rows), -1), None).labels
    return _with_definitions(analysis, rows, labels)


def _with_definitions(analysis: Analysis, rows: Ints, labels: Ints) -> Ints:
    """Names and conditions are guidance too, so they claim their rows in a resample as well."""
    dataset, guidance, labels = analysis.dataset, analysis.guidance, labels.copy()
    groups = [
        group for group in guidance.real_groups if group.about is not None and not group.is_closed
    ]
    if groups and len(text_features(dataset)):
        texts, names = themes.Texts.of(dataset, rows), themes.name_vectors(dataset, groups)
        is_complete = guidance.is_complete and len(groups) == len(guidance.real_groups)
        won = themes.sorted_by_name(texts, names, [[] for _ in groups], is_complete=is_complete)
        labels = np.where(won < 0, labels, labels.max() + 1 + won)
    for index, group in enumerate(guidance.groups):
        if group.where:
            labels[analysis.members[rows] == index] = labels.max() + 1
    return labels
