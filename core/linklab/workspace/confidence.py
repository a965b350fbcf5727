"""The chance that a cluster is a row's right group. The table, the exports and applying all mean this."""

import numpy as np
from scipy.special import expit

from linklab.arrays import Floats, Ints, cluster_means, safe_ratio, squared_distances
from linklab.auto.numerics import blocks
from linklab.data.encoders.filling import for_few_values
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key

# A row under this is unsure, wherever that is shown.
UNSURE = 0.6


class Chances:
    """The model's own view of each cluster on show, before anything that she placed is heeded.

    A method without memberships compares the distances to that cluster's centre and to the nearest other.
    """

    def __init__(self, analysis: Analysis) -> None:
        fit, self._X = analysis.fit, analysis.X
        self._model = fit.model if fit.sureness else None
        self._metric = fit.metric if analysis.method.learns_metric else None
        self.sources = np.arange(len(analysis.clusters))
        """For each cluster, the one of the model's that it stands for."""
        if self._model:
            self.sources = analysis.clusters.overlaps(fit.clusters).argmax(axis=1)
        else:
            self._centres = cluster_means(analysis.space, analysis.labels)

    def of_rows(self, rows: Ints) -> Floats:
        """(rows, clusters), with what pairs say of these very rows."""
        if self._model:
            return np.asarray(self._model.memberships(rows).take(self.sources, 1, mode="clip"))
        return self.of_points(self._X[rows])

    def of_points(self, X: Floats) -> Floats:
        """The same for any values of the features."""
        if self._model:
            return np.asarray(self._model.predict_proba(X).take(self.sources, 1, mode="clip"))
        if len(self._centres) == 1:
            return np.ones((len(X), 1))
        points, origin = self._metric.learned_space(X) if self._metric else X, self._centres[0]
        lengths = np.sqrt(squared_distances(points - origin, self._centres - origin))
        nearest, second = np.hsplit(np.partition(lengths, 1, axis=1)[:, :2], 2)
        return 1 - safe_ratio(lengths, lengths + np.where(lengths == nearest, second, nearest))


CHANCES = Key[Chances]()
CONFIDENCE = Key[Floats]()


def chances(analysis: Analysis) -> Chances:
    return analysis.cache.recall(CHANCES, analysis.key, lambda: Chances(analysis))


def confidence(analysis: Analysis, rows: Ints | None = None) -> Floats:
    """Of these rows, or of all. It is 1 for a row that she placed or locked, or that meets a condition."""
    if rows is None:
        every = np.arange(len(analysis.labels))
        return analysis.cache.recall(CONFIDENCE, analysis.key, lambda: confidence(analysis, every))
    labels, k, model = analysis.labels[rows], len(analysis.clusters), chances(analysis)
    found = np.empty(len(rows))
    for block in blocks(len(rows), k):
        found[block] = np.take_along_axis(model.of_rows(rows[block]), labels[block, None], 1)[:, 0]
    found = with_gaps(found, analysis.dataset.known_share[rows], k)
    if analysis.guidance.misfits:
        of_none = expit(analysis.misfit_odds[rows])
        found = np.where(analysis.styles[labels] < 0, of_none, found * (1 - of_none))
    found[np.isin(rows, list(analysis.guidance.group_of)) | (analysis.members[rows] >= 0)] = 1
    return found


def with_gaps(found: Floats, known_share: Floats, n_clusters: int) -> Floats:
    return np.asarray(np.minimum(found, for_few_values(found, known_share, n_clusters)))
