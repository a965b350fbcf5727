"""The best row about which to ask "which group is this?".

It is the one whose answer most reduces the uncertainty of all rows on the neighbour graph, among
those whose group is in doubt. So the first questions are typical rows of unexplored regions.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cholesky, solve_triangular

from linklab.arrays import Ints, check_count
from linklab.auto.ask.views import ModelView, view_of
from linklab.auto.numerics import Features, nearest_of
from linklab.guidance.checks import as_rows, check_positions
from linklab.guidance.group_pairs import GroupsLike, as_groups

# The variance of the noise in an answer.
RIDGE = 0.5
# A lead of this much over the next group makes a row e times less worth asking about.
LEAD_SCALE = 0.08
# Further examples would cost time, and hardly change where the graph is unexplored.
MOST_KNOWN = 400
# After this many questions at once, the rest are not spread out any further.
SPREAD_QUESTIONS = 100
FIRST_ODD = 6
LOPSIDED = 0.8


def suggest_rows(
    model: Any,
    X: ArrayLike,
    groups: GroupsLike = None,
    n: int = 1,
    skipped: Iterable[Any] | None = None,
) -> list[int]:
    """Up to `n` rows that are worth asking "which group is this?" about, the best first.

    None is an example or was skipped.

    Parameters
    ----------
    model : clusterer
        Fitted to X, best with these groups. Any with `labels_` serves, and `AutoCluster` serves best.
    skipped : row positions, optional
        Those that the person was not sure about.
    """
    check_positions(X, groups, skipped)
    check_count("n", n, least=0)
    view = view_of(model, X)
    n_rows = len(view.labels)
    known = np.concatenate([np.empty(0, dtype=np.int64), *as_groups(groups, n_rows).values()])
    return list(islice(best_rows(view, known, as_rows(skipped, n_rows, "skipped")), n))


def best_rows(
    view: ModelView, known: Ints, skipped: Ints, *, near_known: bool = False
) -> Iterator[int]:
    """Every row but the `known` and the `skipped`, the best first.

    A row that is `near_known` ones tests whether near rows share a group at all.
    """
    is_open = np.ones(len(view.labels), dtype=bool)
    is_open[known] = is_open[skipped] = False
    # A few skipped rows count as known, or the next question would be their nearest neighbour.
    seen = np.concatenate([known, skipped]) if len(skipped) <= MOST_KNOWN // 4 else known
    seen = seen[:: len(seen) // MOST_KNOWN + 1]
    candidates, features = view.candidates, view.features
    uncertainty = _Uncertainty(features, view.gram, view.describe(seen))
    of_candidates = view.labels[candidates]
    is_spoken_of = np.isin(of_candidates, view.labels[known])
    if (odd := odd_row(view, known)) is not None and is_open[odd]:
        is_open[odd] = False
        yield odd
    for _ in range(SPREAD_QUESTIONS):
        leads = view.leads * is_spoken_of  # in any other cluster, a row is wholly in doubt
        if near_known:
            worth = (features @ view.describe(seen).T).max(axis=1) - leads / LEAD_SCALE
        else:
            worth = np.log(uncertainty.reductions()) - leads / LEAD_SCALE
        worth[~is_open[candidates]] = -np.inf
        best = int(worth.argmax())
        if not is_open[candidates[best]]:
            break
        is_open[candidates[best]] = False
        yield int(candidates[best])
        is_spoken_of |= of_candidates == of_candidates[best]
        uncertainty.observe(features[best : best + 1])
    rest = np.flatnonzero(is_open)
    yield from rest[np.argsort(view.memberships(rest).max(axis=1), kind="stable")].tolist()


def odd_row(view: ModelView, known: Ints) -> int | None:
    """At every second question while the answers nearly all fall in one cluster, a row unlike all of them.

    Typical rows would go on confirming that cluster, and a rare group lies out in the tails.
    """
    if len(known) < FIRST_ODD or len(known) % 2:
        return None
    if np.bincount(view.labels[known]).max() < LOPSIDED * len(known):
        return None
    gaps = nearest_of(view.amounts(view.candidates), view.amounts(known[-MOST_KNOWN:]), 1)[1][:, 0]
    # Not the very oddest, which may be a slip, and has no like for the answer to spread to.
    return int(view.candidates[np.argsort(-gaps, kind="stable")[len(gaps) // 200]])


class _Uncertainty:
    """The posterior of a linear model on the features, which is a Gaussian process on the graph."""

    def __init__(self, features: Features, gram: Features, seen: Features) -> None:
        self._features, self._gram = features, gram
        self._covariance = np.eye(features.shape[1], dtype=np.float32)
        if len(seen):
            self.observe(seen)

    def observe(self, seen: Features) -> None:
        shared = seen @ self._covariance
        root = cholesky(shared @ seen.T + RIDGE * np.eye(len(seen), dtype=np.float32), lower=True)
        explained = solve_triangular(root, shared, lower=True)
        self._covariance = self._covariance - explained.T @ explained

    def reductions(self) -> Features:
        """For each row, by how much its answer would lower the total variance."""
        shared = self._features @ self._covariance
        total = np.einsum("ij,ij->i", shared @ self._gram, shared)
        own = np.einsum("ij,ij->i", shared, self._features)
        return np.asarray(np.maximum(total / (own + RIDGE), 1e-12))
