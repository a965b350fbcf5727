"""Whether guidance helped, told without labels: AutoCluster's vote stands in for the truth."""

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Floats, Ints, as_codes
from linklab.auto.cluster import AutoCluster, matrix_for
from linklab.errors import InputError
from linklab.pairs.checks import PairsLike
from linklab.pairs.groups import GroupsLike

# The vote errs on the unsure side, so its shares are raised to this power.
SHARPNESS = 2


def forecast_gain(
    X: ArrayLike,
    before: ArrayLike,
    after: ArrayLike,
    must_link: PairsLike,
    cannot_link: PairsLike,
    judge: AutoCluster | None = None,
    *,
    groups: GroupsLike = None,
) -> float:
    """The expected change in ARI from the labels `before` to the labels `after`. Ours, in no paper.

    It trusts the guidance, and it cannot judge AutoCluster's own labels, which it always favours.

    Parameters
    ----------
    before, after : array-like of shape (n_rows,)
        Usually one method's labels without the guidance and with it.
    must_link, cannot_link, groups
        As for `AutoCluster.fit`.
    judge : AutoCluster, optional
        It is refitted to the guidance, which is quick if it has `warm_start` and has seen X.
        By default a new one, with as many clusters as the finer of the two labellings.
    """
    matrix = matrix_for(judge, X)
    old, new = _codes(before, "before", len(matrix)), _codes(after, "after", len(matrix))
    if judge is None:
        k = max(int(old.max()) + 1, int(new.max()) + 1, len(groups or ()))
        judge = AutoCluster(k, random_state=0)
    elif not isinstance(judge, AutoCluster):
        raise InputError(f"judge must be an AutoCluster, not {type(judge).__name__}.")
    # X as given, since the judge's preferences may name its columns.
    judge.fit(X, must_link=must_link, cannot_link=cannot_link, groups=groups)
    truth = likely_truth(judge)
    return expected_ari(truth, new) - expected_ari(truth, old)


def likely_truth(judge: AutoCluster) -> Floats:
    """(rows, classes): the chance that each row is of each class, by a fitted judge."""
    shares = np.asarray(judge.memberships(), dtype=np.float64) ** SHARPNESS
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def expected_ari(truth: Floats, labels: Ints) -> float:
    """The ARI of the expected pair counts, when each row draws its class from its row of `truth`."""
    table = np.array([np.bincount(labels, shares) for shares in truth.T])
    with_itself = float(np.einsum("ij,ij->", truth, truth))
    # Ordered pairs of two different rows: together in both, in the truth, and in the labels.
    both = float((table**2).sum()) - with_itself
    in_truth = float((table.sum(axis=1) ** 2).sum()) - with_itself
    sizes = np.bincount(labels)
    in_labels = float(sizes @ (sizes - 1))
    by_chance = in_truth * in_labels / max(len(labels) * (len(labels) - 1), 1)
    room = (in_truth + in_labels) / 2 - by_chance
    if room < 1e-9:  # both are one cluster, or both have a cluster a row
        return 1.0
    return (both - by_chance) / room


def _codes(labels: ArrayLike, name: str, n_rows: int) -> Ints:
    codes = as_codes(labels, name)
    if len(codes) != n_rows:
        raise InputError(f"{name} has {len(codes)} rows, but X has {n_rows}.")
    return codes
