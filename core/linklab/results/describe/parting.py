"""The view that parts the clusters, and when it is worth offering."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.data.maps.discriminants import (
    apartness,
    discriminants,
    neighbours_in,
    turn_towards,
    whitening,
)
from linklab.data.maps.projection import drawn_rows
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key

# The directions are found and judged on so many rows, whatever the table has.
SAMPLE_ROWS = 1000
FEWEST_ROWS = 20
# What a picture must gain in `apartness` to be offered, or to replace the one on show.
CLEAR_GAIN = 0.1
# Below this the clusters still look mixed, and an offer would promise too much.
FAIRLY_APART = 0.6


class Parted(NamedTuple):
    points: Floats
    key: int
    """The points are the same while this is."""
    neighbours: Ints
    """Within the sample."""
    choices: object
    """The clustering that it was made for."""


@dataclass
class _OnShow:
    parted: Parted | None = None


WHITENED = Key[tuple[Floats, Floats]]()
BEST = Key[tuple[Floats, Ints]]()
ON_SHOW = Key[_OnShow]()
NEIGHBOURS = Key[Ints]()


def can_be_parted(analysis: Analysis) -> bool:
    n_rows, n_features = analysis.dataset.X.shape
    if analysis.refusal or n_features <= 2 or n_rows < FEWEST_ROWS:
        return False
    return len(analysis.clusters) > 1


def parted(analysis: Analysis) -> Parted:
    """It stays as it is through her answers, until other directions would be clearly better."""
    on_show = analysis.cache.recall(ON_SHOW, analysis.features_key, _OnShow)
    old, choices = on_show.parted, (analysis.baseline_key, len(analysis.clusters))
    if old and old.choices == choices and not _can_gain(analysis, old.neighbours):
        return old
    rows, (basis, Z) = _sample(analysis), _whitened(analysis)
    directions = _best(analysis)[0]
    if old:
        directions = directions @ turn_towards(Z @ directions, old.points[rows])
    points = analysis.X @ (basis @ directions)
    points -= points[rows].mean(axis=0)
    key = hash(directions.tobytes())
    on_show.parted = Parted(points, key, neighbours_in(points[rows]), choices)
    return on_show.parted


def hides_clusters(analysis: Analysis, points: Floats, key: object) -> bool:
    """Whether the parted view would be clearly better than these points, which `key` names."""
    if not can_be_parted(analysis):
        return False
    rows = _sample(analysis)
    neighbours = analysis.cache.recall(NEIGHBOURS, key, lambda: neighbours_in(points[rows]))
    return _can_gain(analysis, neighbours, FAIRLY_APART)


def _can_gain(analysis: Analysis, neighbours: Ints, least: float = 0) -> bool:
    labels = analysis.labels[_sample(analysis)]
    needed = max(apartness(neighbours, labels) + CLEAR_GAIN, least)
    return needed <= 1 and apartness(_best(analysis)[1], labels) >= needed


def _sample(analysis: Analysis) -> Ints:
    return drawn_rows(len(analysis.dataset), SAMPLE_ROWS)


def _whitened(analysis: Analysis) -> tuple[Floats, Floats]:
    """The basis, and the sample in it."""

    def compute() -> tuple[Floats, Floats]:
        X = analysis.X[_sample(analysis)]
        basis = whitening(X)
        return basis, (X - X.mean(axis=0)) @ basis

    return analysis.cache.recall(
        WHITENED, analysis.features_key, compute, shared=analysis.is_shared
    )


def _best(analysis: Analysis) -> tuple[Floats, Ints]:
    """The directions for the clusters as they are now, and the sample's neighbours along them."""
    labels = analysis.labels[_sample(analysis)]

    def compute() -> tuple[Floats, Ints]:
        Z = _whitened(analysis)[1]
        directions = discriminants(Z, labels)
        return directions, neighbours_in(np.asarray(Z @ directions))

    return analysis.cache.recall(BEST, (analysis.features_key, labels.tobytes()), compute)
