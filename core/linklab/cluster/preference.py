"""K-means with attribute order preferences (Sun et al.): Eq. 4 of the attribute preferences paper."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Floats, Seed, check_number, cluster_means, varying_columns
from linklab.attributes import Attributes
from linklab.cluster.base import LearningKMeans, Runner
from linklab.cluster.links import Links
from linklab.cluster.lloyd import Run, run_lloyd
from linklab.cluster.metrics import Metric
from linklab.guidance.pairset import PairSet
from linklab.guidance.preferences import Order, PreferencesLike
from linklab.metric.programme import solve_weights

PAIRS_IGNORED = "This method uses preferences only, so the pairs have no effect."


class PreferenceKMeans(LearningKMeans):
    """K-means that learns column weights from its own clusters and from preferences.

    Minimises (1/n) Σ_i Σ_j w_j (x_ij − μ_j)² / v_j + λ₁ Σ ξ_p − λ₂ (1 − wᵀw) over the simplex, where
    v_j is column j's variance. `fit` accepts pairs, like every clusterer here, but does not use them.

    Parameters
    ----------
    n_clusters : int
    preferences, column_groups
        As for `CombinedMetric`.
    lam : float or None
        λ₁, the price of missing a margin. None takes d / (number of preferences).
    evenness : float or None
        λ₂, the pull towards equal weights. None takes d.
    init, n_init, max_iter, random_state
        As for `COPKMeans`.

    Attributes
    ----------
    labels_, cluster_centers_, n_iter_, inertia_, objective_, notes_
    weights_, slack_
        As for `CombinedMetric`, but these weights apply to squared, standardised differences.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        preferences: PreferencesLike = None,
        lam: float | None = None,
        evenness: float | None = None,
        column_groups: Sequence[Any] | None = None,
        init: str | ArrayLike = "k-means++",
        n_init: int = 10,
        max_iter: int = 300,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.preferences = preferences
        self.lam = lam
        self.evenness = evenness
        self.column_groups = column_groups
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def _runner(self, X: Floats, links: Links) -> Runner:
        names = getattr(self, "feature_names_in_", None)
        self._attributes = attributes = Attributes.of(X.shape[1], names, self.column_groups)
        self._order = Order.of(self.preferences, attributes)
        varies = attributes.any(varying_columns(X))
        self._variances = np.where(varies, attributes.total(X.var(axis=0)), 1)
        varies |= not varies.any()
        self.notes_ += self._order.notes(attributes, varies)
        if len(links.rows):
            self.notes_.append(PAIRS_IGNORED)
        order, d = self._order.among(varies), int(varies.sum())
        lam = d / max(len(set(order.source)), 1) if self.lam is None else self.lam
        evenness = d if self.evenness is None else self.evenness
        check_number("lam", lam)
        check_number("evenness", evenness, low=1e-9)
        no_links = Links.of(PairSet(len(X)))
        solved: dict[bytes, Floats] = {}  # restarts often reach the same partition

        def run(centres: Floats) -> Run:
            weights, labels, n_iter = varies / d, None, 0
            while n_iter < self.max_iter:
                stretch, previous = self._stretch(weights), labels
                inner = run_lloyd(
                    X * stretch, centres * stretch, no_links, None, self.max_iter - n_iter
                )
                labels, n_iter = inner.labels, n_iter + inner.n_iter
                centres = cluster_means(X, labels)
                scatter = ((X - centres[labels]) ** 2).sum(axis=0)
                distortion = (attributes.total(scatter) / (len(X) * self._variances))[varies]
                if (key := distortion.round(12).tobytes()) not in solved:
                    solved[key] = solve_weights(
                        np.ones(d), distortion / evenness, lam / evenness, order
                    )
                weights = np.zeros(len(varies))
                weights[varies] = w = solved[key]
                if previous is not None and np.array_equal(labels, previous):
                    break
            assert labels is not None
            objective = distortion @ w + lam * order.shortfalls(w).sum() - evenness * (1 - w @ w)
            metric = Metric(self._stretch(weights)[None], np.zeros(1))
            return Run(labels, centres, n_iter, float(scatter.sum()), float(objective), metric)

        return run

    def _stretch(self, weights: Floats) -> Floats:
        return np.sqrt(weights / self._variances)[self._attributes.of_column]

    def _starts(self, X: Floats, mean: Floats, links: Links) -> list[Floats]:
        if not isinstance(self.init, str):
            return super()._starts(X, mean, links)
        stretch = self._stretch(np.ones(len(self._variances)))
        starts = super()._starts(X * stretch, mean, Links.of(PairSet(len(X))))
        return [centres / stretch for centres in starts]

    def _adopt(self, run: Run) -> None:
        assert run.metric is not None
        first_columns = np.unique(self._attributes.of_column, return_index=True)[1]
        assert isinstance(run.metric, Metric)
        self.weights_ = run.metric.factors[0, first_columns] ** 2 * self._variances
        self.slack_ = self._order.slack(self.weights_)
