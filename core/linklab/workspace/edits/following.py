"""The rows that would follow some others into a group: how many by default, and which come next."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Ints
from linklab.workspace.analysis import Analysis
from linklab.workspace.edits.cluster_edits import with_rows_moved
from linklab.workspace.edits.conflicts import judge
from linklab.workspace.fitting.cache import Purpose

# An extent with this overlap (Jaccard's) with some unnamed clusters is taken to mean just those.
NEARLY_ALL = 0.8


class Following(NamedTuple):
    order: Ints
    """Every row that is free to follow, the likeliest first."""
    n_usual: int


def following(analysis: Analysis, rows: Sequence[int], name: str, cluster: int | None) -> Following:
    """AutoCluster judges, whatever the method. `cluster` is None for a new group."""
    from linklab.auto.estimator import fitted_of
    from linklab.auto.infer.following import chances_of_following, likeness_to

    if (group := analysis.guidance.group(name)) and group.where:
        return Following(np.empty(0, dtype=np.int64), 0)
    prepared, given = fitted_of(judge(analysis)).prepared, np.array(rows)
    labels, names, guidance = analysis.labels, analysis.clusters.names, analysis.guidance
    home = np.bincount(labels[given]).argmax()
    # A group can take the place of an unnamed cluster, but only a part of another group.
    most_share = np.mean(labels == home) / 2 if names[home] or cluster is not None else 1.0
    chances = chances_of_following(prepared, labels, given, float(most_share))
    if cluster is None:
        usual = _snapped(chances > 0.5, analysis)
    else:
        usual = _corrected(analysis, rows, cluster, name)

    is_free = labels != (-1 if cluster is None else cluster)
    is_free[given] = is_free[list(guidance.group_of)] = False
    for group in guidance.groups:
        is_free[group.locked_rows] = False
    order = np.argsort(-(4 * usual + chances + likeness_to(prepared, given) / 4), kind="stable")
    return Following(order[is_free[order]], int(np.count_nonzero(usual & is_free)))


def _snapped(reached: Bools, analysis: Analysis) -> Bools:
    labels, names = analysis.labels, analysis.clusters.names
    is_taken = np.bincount(labels, reached) > np.bincount(labels) / 2
    whole = (is_taken & [name is None for name in names])[labels]
    return whole if (whole & reached).sum() >= NEARLY_ALL * (whole | reached).sum() else reached


def _corrected(analysis: Analysis, rows: Sequence[int], cluster: int, name: str) -> Bools:
    """The rows that these would draw into an existing cluster, were they answers."""
    none = np.empty(0, dtype=np.int64)
    before = with_rows_moved(analysis, [], cluster, none)
    after = with_rows_moved(analysis, rows, cluster, none)
    settings = replace(analysis.settings, k="auto", method="auto")
    state = replace(after, settings=settings, accepted=before.accepted, edited_labels=None)
    clusters = replace(analysis, state=state, purpose=Purpose.TRIAL).clusters
    return np.asarray(clusters.labels == clusters.label_of(name))
