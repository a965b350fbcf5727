"""The rows that would follow some others into a group: how many by default, and which come next."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Ints
from linklab.guidance.groups import NONE_OF_THESE
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Purpose
from linklab.workspace.judging import judge
from linklab.workspace.state import State

# An extent with this overlap (Jaccard's) with some unnamed clusters is taken to mean just those.
NEARLY_ALL = 0.8


class Following(NamedTuple):
    order: Ints
    """Every row that is free to follow, the likeliest first."""
    n_usual: int


def following(
    analysis: Analysis, rows: Sequence[int], name: str, cluster: int | None, answered: State | None
) -> Following:
    """AutoCluster judges, whatever the method. For a group that has a `cluster` already, `answered`
    is the state in which the rows are its examples.
    """
    from linklab.auto.automatic import fitted_of
    from linklab.auto.infer.following import chances_of_following, likeness_to

    labels, names, group = analysis.labels, analysis.clusters.names, analysis.guidance.group(name)
    if group and group.is_closed:
        return Following(np.empty(0, dtype=np.int64), 0)
    is_free = (labels != analysis.clusters.label_of(name)) & (labels != cluster)
    is_free &= analysis.members < 0
    is_free[[*rows, *analysis.guidance.group_of, *(group.outsiders if group else ())]] = False
    if name == NONE_OF_THESE:
        order = np.argsort(-analysis.oddness, kind="stable")
        return Following(order[is_free[order]], 0)

    prepared, given = fitted_of(judge(analysis)).prepared, np.array(rows)
    home = np.bincount(labels[given]).argmax()
    # A group can take the place of an unnamed cluster, but only a part of another group.
    most_share = np.mean(labels == home) / 2 if names[home] or answered else 1.0
    chances = chances_of_following(prepared, labels, given, float(most_share))
    usual = _drawn_in(analysis, answered, name) if answered else _snapped(chances > 0.5, analysis)
    # Likeness only orders the rows whose chances are much the same.
    merits = chances + likeness_to(prepared, given) / 4
    order = np.lexsort((-merits, ~usual))
    return Following(order[is_free[order]], int(np.count_nonzero(usual & is_free)))


def _snapped(reached: Bools, analysis: Analysis) -> Bools:
    labels, names = analysis.labels, analysis.clusters.names
    is_taken = np.bincount(labels, reached) > np.bincount(labels) / 2
    whole = (is_taken & [name is None for name in names])[labels]
    return whole if (whole & reached).sum() >= NEARLY_ALL * (whole | reached).sum() else reached


def _drawn_in(analysis: Analysis, answered: State, name: str) -> Bools:
    state = replace(answered, settings=replace(answered.settings, k="auto", method="auto"))
    clusters = replace(analysis, state=state, purpose=Purpose.TRIAL).clusters
    return np.asarray(clusters.labels == clusters.label_of(name))
