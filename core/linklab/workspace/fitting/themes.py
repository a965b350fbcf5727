"""Sorting texts by the names of groups. The result is where a fit starts, as if she had accepted it.

See "From a name" in docs/methods.md.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints, centre_distances
from linklab.auto.numerics import Features, softmax
from linklab.data.dataset import Dataset
from linklab.data.phrases import phrase_vectors, text_features
from linklab.guidance.groups import Group
from linklab.workspace.fitting.clusters import Clusters
from linklab.workspace.fitting.neighbours import Neighbours

TEMPERATURE = 0.04
ROUNDS = 5
NEIGHBOURS = 10
# A text fits a theme if it is this alike, as a share of how alike the theme's ten best texts are.
LEAST_LIKENESS = 0.4
# Few names say little about what all names share, so the texts' mean counts as so many more.
STAND_IN_NAMES = 1
# An unnamed cluster that the themes leave less of than this is no cluster any more.
LEAST_REMNANT = 0.2
LONGEST_QUOTE = 600


class Texts(NamedTuple):
    mean: Floats
    points: Features
    """Centred, and of length 1."""
    neighbours: Neighbours

    @classmethod
    def of(cls, dataset: Dataset, rows: Ints | slice = slice(None)) -> "Texts":
        vectors = dataset.X[rows][:, text_features(dataset)]
        points = _unit(vectors - (mean := vectors.mean(axis=0)))
        return cls(mean, points, Neighbours.of(points, NEIGHBOURS))


def phrase_of(group: Group) -> str:
    return f"{group.name}: {group.about}" if group.about else group.name


def quotes_of(dataset: Dataset, rows: Sequence[int]) -> list[str]:
    """Each row's texts on one line, as a codebook has them."""
    columns = [
        dataset.table.text(name).iloc[list(rows)] for name in dataset.schema.columns_with("text")
    ]
    lines = (" ".join(" ".join(cells).split()) for cells in zip(*columns, strict=True))
    return [
        each if len(each) <= LONGEST_QUOTE else f"{each[: LONGEST_QUOTE - 1]}…" for each in lines
    ]


def name_vectors(dataset: Dataset, groups: Sequence[Group]) -> Floats:
    """Zeros for a group that is no theme."""
    vectors = np.zeros((len(groups), len(text_features(dataset))))
    if themes := [j for j, group in enumerate(groups) if group.about is not None]:
        vectors[themes] = phrase_vectors(dataset, [phrase_of(groups[j]) for j in themes])
    return vectors


def sorted_by_name(
    texts: Texts, names: Floats, examples: Sequence[Sequence[int]], *, is_complete: bool
) -> Ints:
    """Each row's group, or −1 if it fits none.

    Examples stand in only for a group without a name. A theme's are left to the fit, which learns from
    them how far the names can be trusted.
    """
    points, has_name = texts.points, np.count_nonzero(names, axis=1) > 0
    shown = np.array([points[list(rows)].sum(axis=0) for rows in examples])
    shown[has_name] = 0
    used = np.flatnonzero(has_name | shown.any(axis=1))
    if not len(used):
        return np.full(len(points), -1)

    def cosines(centre: Floats) -> Features:
        return np.asarray(points @ _unit(_unit(names - centre) * has_name[:, None] + shown)[used].T)

    centre = (names.sum(axis=0) + STAND_IN_NAMES * texts.mean) / (has_name.sum() + STAND_IN_NAMES)
    by_name = cosines(centre)
    shares = _balanced(by_name)
    for _ in range(ROUNDS):
        shares = (shares + texts.neighbours.mean_of(shares)) / 2
        shares = _balanced((by_name + points @ _unit(shares.T @ points).T) / 2)
    best = (shares + texts.neighbours.mean_of(shares)).argmax(axis=1)
    if is_complete:
        return np.asarray(used[best])

    likeness = cosines(texts.mean)
    likeness = (likeness + texts.neighbours.mean_of(likeness)) / 2
    bar = LEAST_LIKENESS * np.sort(likeness, axis=0)[-NEIGHBOURS:].mean(axis=0)
    return np.where(likeness[np.arange(len(best)), best] > bar[best], used[best], -1)


def with_themes(clusters: Clusters, names: Sequence[str], won: Ints, points: Features) -> Clusters:
    """`won` has each row's place among the names, or −1 if it is to stay in its cluster."""
    clusters = clusters.with_names(names)
    labels = np.array([*map(clusters.names.index, names), -1])[won]
    labels = np.where(won < 0, clusters.labels, labels)
    before, after = (
        np.bincount(each, minlength=len(clusters)) for each in (clusters.labels, labels)
    )
    is_gone = (after < LEAST_REMNANT * before) & [name is None for name in clusters.names]
    if len(rows := np.flatnonzero(is_gone[labels])):
        distances = centre_distances(points.astype(np.float64), labels, len(clusters))(rows)
        labels[rows] = np.where(is_gone, np.inf, distances).argmin(axis=1)
    return Clusters(labels, clusters.names).tidied()


def _balanced(cosines: Floats | Features) -> Features:
    """Halfway towards equal sizes, or a name that is close to everything would take it all."""
    shares = softmax(np.asarray(cosines / TEMPERATURE, dtype=np.float32))
    shares /= np.sqrt(shares.mean(axis=0) + 1e-12)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def _unit(vectors: Floats | Features) -> Features:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), dtype=np.float32)
