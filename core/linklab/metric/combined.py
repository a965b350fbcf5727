"""The metric of the attribute preferences paper: pairs and preferences in one programme."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from linklab.arrays import Floats, Ints, check_number, varying_columns
from linklab.attributes import Attributes
from linklab.guidance.pairset import PairSet
from linklab.guidance.preferences import Order, PreferencesLike
from linklab.metric.base import MetricTransformer, differences
from linklab.metric.programme import solve_weights
from linklab.metric.scatter import without_zeros

FEW_MUST_LINKS = 5


class CombinedMetric(MetricTransformer):
    """Learns a weight for each column from pairs, preferences or both (Eq. 7 to 9).

    Minimises Σ S_j w_j² + λ Σ ξ_p over w ≥ 0 with Σw = 1, D·w ≥ 1 and
    w_more − w_less + ξ_p ≥ margin / α. S sums squared differences over must-links, and D absolute
    differences over cannot-links. `transform` gives X·w.

    Parameters
    ----------
    preferences : list of (more, less, margin)
        Columns are positions or names. The margin is a number, or "little", "clearly", "much"
        (0.4, 1 and 2 times the mean weight), or "same" for about equally important.
    lam : float or None
        λ, the price of missing a margin. None takes the mean of S.
    alpha : float
        Above 0 and at most 1. Margins are divided by it.
    column_groups : sequence of length n_features, optional
        A name for each column. Columns with the same name, such as the levels of a category, share
        one weight, and preferences then refer to these names.

    Attributes
    ----------
    weights_ : ndarray
        One per column (or group), summing to 1.
    slack_ : ndarray
        ξ: by how much each preference misses its margin.
    lam_ : float
        The λ that was used.
    notes_ : list of str
        What had to be relaxed, and any cycle of preferences.
    """

    def __init__(
        self,
        preferences: PreferencesLike = None,
        *,
        lam: float | None = None,
        alpha: float = 1.0,
        column_groups: Sequence[Any] | None = None,
    ) -> None:
        self.preferences = preferences
        self.lam = lam
        self.alpha = alpha
        self.column_groups = column_groups

    def _learn(self, X: Floats, pairs: PairSet, notes: list[str]) -> Floats:
        check_number("alpha", self.alpha, low=1e-6, high=1)
        if self.lam is not None:
            check_number("lam", self.lam)
        names = getattr(self, "feature_names_in_", None)
        attributes = Attributes.of(X.shape[1], names, self.column_groups)
        order = Order.of(self.preferences, attributes, self.alpha)
        varies = attributes.any(varying_columns(X))
        varies |= not varies.any()
        notes += order.notes(attributes, varies)

        S = attributes.total(np.square(differences(X, pairs.must_link)).sum(axis=0))[varies]
        D = np.sqrt(attributes.total(differences(X, pairs.cannot_link) ** 2)).sum(axis=0)[varies]
        lam = default_lam(X, pairs.must_link, attributes) if self.lam is None else float(self.lam)
        if S.any():
            S, raised = without_zeros(S, attributes.total(X.var(axis=0))[varies])
            if raised:
                notes.append(
                    f"No must-link varies in {attributes.describe(np.flatnonzero(varies)[raised])}, "
                    "so nothing holds its weight down, and it was capped at the top weight. That may "
                    "be chance: a must-link between rows that differ in it would correct it."
                )
        else:
            S = np.ones(len(S))
            if len(pairs):
                notes.append("No must-link joins rows that differ, so all columns start equal.")
        if 0 < len(pairs.must_link) < FEW_MUST_LINKS:
            notes.append("With so few must-links, the weights rest largely on chance. Add more.")
        if D.max() < 1 and len(pairs):
            cause = "are too short in these units" if len(pairs.cannot_link) else "are missing"
            notes.append(f"Cannot-links {cause}, so the rule that keeps them apart was left out.")

        weights = np.zeros(len(attributes))
        weights[varies] = best_weights(S, D if D.max() >= 1 else None, lam, order.among(varies))
        self.weights_, self.slack_, self.lam_ = weights, order.slack(weights), lam
        return weights[attributes.of_column]


def default_lam(X: Floats, must_link: Ints, attributes: Attributes) -> float:
    """The mean of S over the attributes. The paper prints 1/n, but only 1/d gives its Table 8."""
    n_varying = np.count_nonzero(attributes.any(varying_columns(X)))
    return float(np.square(differences(X, must_link)).sum() / max(n_varying, 1)) or 1.0


def best_weights(S: Floats, D: Floats | None, lam: float, order: Order) -> Floats:
    """Solve the programme with the objective divided by its own size, which can be anything."""
    pairs_only = S.min() / S / (S.min() / S).sum()
    missed = order.shortfalls(pairs_only)
    size = S @ pairs_only**2 + np.minimum(lam * missed, S[order.more] * missed**2).sum()
    if D is not None:
        size += 1 / (D**2 / S).sum()
    for _ in range(5):
        weights = _polished(solve_weights(S / size, 0 * S, lam / size, order, D), S, D, order)
        size, guess = S @ weights**2, size
        if 1e-3 < size / guess < 1e3:
            break
    return weights


def _polished(weights: Floats, S: Floats, D: Floats | None, order: Order) -> Floats:
    """Where D·w ≥ 1 is slack, columns that no preference names share their weight exactly as 1/S."""
    free = np.ones(len(S), dtype=bool)
    free[order.more] = free[order.less] = False
    exact = weights.copy()
    exact[free] = weights[free].sum() / S[free] / (1 / S[free]).sum()
    return exact if D is None or D @ exact >= 1 else weights
