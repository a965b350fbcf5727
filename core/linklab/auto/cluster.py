"""AutoCluster: a committee of clusterings, bent to the pairs, and their weighted vote."""

import zlib
from collections.abc import Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClusterMixin

from linklab.arrays import (
    Bools,
    Floats,
    Ints,
    Seed,
    as_generator,
    check_cluster_count,
    varying_columns,
)
from linklab.attributes import Attributes
from linklab.auto.basis import Basis, Features
from linklab.auto.committee import Committee, make_committee
from linklab.auto.vote import Vote, credibility, hold_vote, with_own_pairs
from linklab.cluster.links import Links
from linklab.cluster.lloyd import refilled
from linklab.cluster.penalties import Penalties
from linklab.estimators.base import Estimator
from linklab.estimators.offers import HasMemberships, Summarises
from linklab.limits import limit
from linklab.metric.combined import best_weights
from linklab.metric.preferences import Order, PreferencesLike
from linklab.pairs.checks import PairsLike, stacked_pairs
from linklab.pairs.consistent import consistent_subset
from linklab.pairs.pairset import PairSet

SAMPLE_ROWS = 1500
# Features are kept between fits up to this multiple of the limit on cells: 500 MB, or some 300,000
# rows. Those of further rows are made again at each fit, a block at a time.
KEPT_SHARE = 2.5
BLOCK_ROWS = 20_000
# In log odds: so high that a pair is broken only where the others leave no choice.
PRICE = 30.0
# Pairs that the vote gives less than this probability are slips, if they are this many and this share.
LEAST_CREDIBILITY, SLIPS, SLIP_SHARE = 0.3, 4, 0.03


class Prepared(NamedTuple):
    """Everything that does not depend on the pairs."""

    key: object
    basis: Basis
    committee: Committee
    features: Features
    """Of as many of the first rows as there is room for."""
    notes: list[str]


class AutoCluster(HasMemberships, Summarises, ClusterMixin, Estimator):  # type: ignore[misc]
    """LinkLab's own clusterer. It chooses scaling, metric and cluster shape from the pairs.

    It tolerates mistaken and even contradictory pairs. See docs/methods.md.

    Parameters
    ----------
    n_clusters : int
    preferences, column_groups
        As for `CombinedMetric`.
    warm_start : bool
        On the same X, reuse what does not depend on the pairs. The result is the same.
    random_state : int, RandomState, Generator or None

    Attributes
    ----------
    labels_, notes_
    confidence_ : ndarray of shape (n_rows,)
        The vote's share for each row's cluster. It ranks rows well, but errs on the low side.
    summary_ : str
        What was chosen, in a sentence.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        preferences: PreferencesLike = None,
        column_groups: Sequence[Any] | None = None,
        warm_start: bool = False,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.preferences = preferences
        self.column_groups = column_groups
        self.warm_start = warm_start
        self.random_state = random_state

    def predict(self, X: ArrayLike) -> Ints:
        """Pairs act here only through what was learned, so a linked row may differ from `labels_`."""
        return np.asarray(self.predict_proba(X).argmax(axis=1))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each row's shares of the vote, of shape (n_rows, n_clusters)."""
        return self._memberships_of(self._validated(X, fitting=False))

    def memberships(self) -> Floats:
        return self._memberships

    def memberships_under(self, X: Floats, rows: Ints, pairs: Ints, same: Bools) -> Floats:
        return self._vote_on(X, pairs, same).memberships(self._features_of(X, rows))

    def _fit(self, X: Floats, must_link: PairsLike, cannot_link: PairsLike) -> None:
        check_cluster_count(self.n_clusters, len(X))
        pairs, same = stacked_pairs(must_link, cannot_link, len(X))
        self._prepared = prepared = self._prepare(X)
        self._vote = self._vote_on(X, pairs, same)
        memberships = self._memberships_of(X, prepared.features)

        # Doubt is judged before a row hears its own pairs, which would always vouch for themselves.
        doubted = credibility(memberships, pairs, same) < LEAST_CREDIBILITY
        # One odd pair is news. Several among many that fit well are more likely slips.
        doubted &= doubted.sum() >= max(SLIPS, SLIP_SHARE * len(pairs))
        self._memberships = memberships = with_own_pairs(
            memberships, pairs[~doubted], same[~doubted]
        )

        # Of pairs that contradict each other, the least credible give way.
        consistent = consistent_subset(len(X), pairs, same, credibility(memberships, pairs, same))
        kept = consistent & ~doubted
        links = Links.of(PairSet(len(X), pairs[kept & same], pairs[kept & ~same]))

        # The vote only leans towards the pairs. Here the linked rows are made to keep them.
        labels = memberships.argmax(axis=1)
        if len(links.rows):
            costs = -np.log(memberships[links.rows] + 1e-6)
            labels[links.rows] = Penalties.flat(links, self.n_clusters, PRICE).assign(costs, None)
        # scikit-learn's convention is that every label from 0 to k − 1 is used.
        if np.bincount(labels, minlength=self.n_clusters).min() == 0:
            units = [links.pairs.groups, np.arange(len(X))]
            labels = refilled(labels, 1 - memberships.max(axis=1), self.n_clusters, units)
            self.notes_.append(
                "The data and the pairs suggest fewer clusters, so one is very small."
            )
        self.labels_: Ints = labels
        self.confidence_: Floats = memberships[np.arange(len(X)), labels]
        self.summary_ = self._vote.summary
        self.notes_ += prepared.notes
        if doubted.any():
            self.notes_.append(
                f"{doubted.sum()} pairs go against the rest, and were not enforced. Check them."
            )
        if n_dropped := int((~consistent).sum()):
            self.notes_.append(
                f"The pairs contradict each other, so {n_dropped} of them cannot hold."
            )

    def _vote_on(self, X: Floats, pairs: Ints, same: Bools) -> Vote:
        rows, ends = np.unique(pairs, return_inverse=True)
        return hold_vote(
            self._prepared.committee, self._features_of(X, rows), ends.reshape(-1, 2), same, len(X)
        )

    def _features_of(self, X: Floats, rows: Ints) -> Features:
        kept = self._prepared.features
        return kept[rows] if (rows < len(kept)).all() else self._prepared.basis(X[rows])

    def _memberships_of(self, X: Floats, kept: Features | None = None) -> Floats:
        """`kept` are the features of the first rows. Without them it works in double precision,
        since in single precision the last digits depend on the order of the rows."""
        memberships = np.empty((len(X), len(self._vote.weights)))
        for start in range(0, len(X), BLOCK_ROWS):
            block = slice(start, min(start + BLOCK_ROWS, len(X)))
            features: NDArray[Any]
            if kept is None:
                features = self._prepared.basis(X[block]).astype(np.float64)
            else:
                features = (
                    kept[block] if block.stop <= len(kept) else self._prepared.basis(X[block])
                )
            memberships[block] = self._vote.memberships(features)
        return memberships

    def _prepare(self, X: Floats) -> Prepared:
        attributes = Attributes.of(
            X.shape[1], getattr(self, "feature_names_in_", None), self.column_groups
        )
        order = Order.of(self.preferences, attributes)
        inputs = (attributes.of_column, order.more, order.less, order.margins)
        seed = self.random_state if isinstance(self.random_state, Integral) else None
        key = (
            X.shape,
            zlib.crc32(np.ascontiguousarray(X).data),
            self.n_clusters,
            seed,
            [a.tobytes() for a in inputs],
        )
        known: Prepared | None = getattr(self, "_prepared", None)
        if self.warm_start and known and known.key == key:
            return known

        rng = as_generator(self.random_state)
        sample = X[rng.permutation(len(X))[: max(SAMPLE_ROWS, 10 * self.n_clusters)]]
        weights, notes = np.ones(len(attributes)), []
        if len(order) and (varies := attributes.any(varying_columns(X))).any():
            weights[varies] = varies.sum() * best_weights(
                weights[varies], None, 1.0, order.among(varies)
            )
            notes = order.notes(attributes, varies)
        basis = Basis(sample, attributes, weights[attributes.of_column])
        committee = make_committee(
            basis, self.n_clusters, int(rng.integers(2**31)), weighted=len(order) > 0
        )
        n_kept = int(KEPT_SHARE * limit("cells") / basis.width)
        return Prepared(key, basis, committee, basis(X[:n_kept]), notes)
