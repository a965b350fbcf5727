"""What a row is like: the rows nearest to it, and the words that it shares with a cluster."""

import numpy as np

from linklab.arrays import Ints, squared_distances
from linklab.data.cells.words import words_of
from linklab.results.describe.keywords import word_table
from linklab.workspace.analysis import Analysis

MOST_WORDS = 5
# A word speaks for a cluster if this many times as many of its texts have it.
LEAST_RATIO = 1.5


def nearest(analysis: Analysis, row: int, among: Ints, n: int) -> list[int]:
    """Under the learned distance, if the method has one."""
    among, X, metric = among[among != row], analysis.X, analysis.fit.metric
    points = X[np.append(row, among)]
    if metric and analysis.method.learns_metric:
        points = metric.learned_space(points)
    gaps = squared_distances(points[1:], points[:1])[:, 0]
    return list(among[np.argsort(gaps, kind="stable")[:n]].tolist())


def telling_words(analysis: Analysis, row: int, labels: tuple[int, int]) -> list[list[str]]:
    """For each of two clusters, the row's words that far more of its texts have than of the other's."""
    dataset = analysis.dataset
    if not (columns := dataset.schema.columns_with("text")):
        return [[], []]
    rows, has_word, vocabulary = word_table(analysis)
    own = set(words_of(" ".join(dataset.table.frame[name].array[row] for name in columns)))
    places = np.flatnonzero([word in own for word in vocabulary])
    is_in = (analysis.labels[rows] == np.array(labels)[:, None]) & (rows != row)
    counts = is_in @ has_word[:, places]
    shares = (counts + 0.5) / (is_in.sum(axis=1, keepdims=True) + 1)
    ratios = np.where(counts > 0, shares / shares[::-1], 0)
    order = np.argsort(-shares * np.log(ratios + 1e-9), axis=1, kind="stable")
    return [
        [vocabulary[places[j]] for j in best if ratio[j] >= LEAST_RATIO][:MOST_WORDS]
        for best, ratio in zip(order, ratios, strict=True)
    ]
