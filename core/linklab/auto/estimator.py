"""AutoCluster: the estimator. It prepares a table once, infers from the guidance, and labels the rows."""

import zlib
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin

from linklab.arrays import Floats, Ints, Seed, as_generator, as_matrix, check_cluster_count
from linklab.attributes import Attributes
from linklab.auto.basis import Features
from linklab.auto.columns import repeated_column
from linklab.auto.evidence import Evidence
from linklab.auto.fitted import Fitted, SeenArray
from linklab.auto.inference import infer
from linklab.auto.labelling import label_rows
from linklab.auto.prepared import Prepared
from linklab.errors import InputError
from linklab.estimators.base import Estimator
from linklab.estimators.offers import HasMemberships, Summarises
from linklab.guidance.checks import PairsLike, check_positions
from linklab.guidance.group_pairs import GroupsLike
from linklab.guidance.preferences import Order, PreferencesLike
from linklab.wording import plural


class AutoCluster(HasMemberships, Summarises, ClusterMixin, Estimator):  # type: ignore[misc]
    """LinkLab's own clusterer. It chooses scaling, metric and cluster shape from the guidance.

    It tolerates mistaken examples, and even contradictory pairs. See docs/methods.md.

    Parameters
    ----------
    n_clusters : int or "auto"
        Clusters beyond the named groups stay unnamed. "auto" chooses how many those are.
    preferences, column_groups
        As for `CombinedMetric`.
    warm_start : bool
        On the same X, reuse what does not depend on the guidance. The result is the same.
    random_state : int, RandomState, Generator or None

    Attributes
    ----------
    labels_, n_clusters_, notes_
    names_ : list
        For each label, the name of its group, or None. The groups come first, in the order given.
    confidence_ : ndarray of shape (n_rows,)
        Each row's membership of its cluster. It ranks rows well, but errs on the low side.
    summary_ : str
        What was chosen, in a sentence.
    """

    def __init__(
        self,
        n_clusters: int | Literal["auto"] = 8,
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

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        *,
        must_link: PairsLike = None,
        cannot_link: PairsLike = None,
        groups: GroupsLike = None,
        confirmed: Iterable[Any] | None = None,
    ) -> Self:
        """Fit to X. Pairs are (m, 2) row positions from 0; `y` is ignored.

        `groups` maps names to example rows. `confirmed` lists the examples and pairs that are never
        to be doubted. If this fails, the estimator is left as it was.
        """
        check_positions(X, must_link, cannot_link, groups, confirmed)
        with self._fitting(X, y) as matrix:
            guidance = Evidence.of(len(matrix), must_link, cannot_link, groups, confirmed)
            k = self._checked_count(len(matrix), guidance)
            self._prepare(matrix)
            self._follow(matrix, guidance, k)
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """Guidance acts here only through what was learned, so a guided row may differ from `labels_`."""
        return np.asarray(self.predict_proba(X).argmax(axis=1))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each row's memberships, of shape (n_rows, n_clusters_)."""
        matrix = self._validated(X, fitting=False)
        return self._prepared.nodes.exact_memberships(self._scores, self._prepared.place(matrix))

    def memberships(self) -> Any:
        return self._memberships

    def _has_seen(self, X: object) -> bool:
        """Whether X is the very array of the last fit, and cannot have changed."""
        return hasattr(self, "_seen") and self._seen.holds(X)

    def _validated(self, X: ArrayLike, *, fitting: bool) -> Floats:
        if fitting and self._has_seen(X) and not hasattr(self, "feature_names_in_"):
            return np.asarray(X)
        return super()._validated(X, fitting=fitting)

    def _checked_count(self, n_rows: int, guidance: Evidence) -> int | None:
        """None stands for "auto"."""
        if isinstance(self.n_clusters, str):
            if self.n_clusters != "auto":
                raise InputError(
                    f'n_clusters must be a whole number or "auto", not {self.n_clusters!r}.'
                )
            return None
        check_cluster_count(self.n_clusters, n_rows)
        if self.n_clusters < len(guidance.names):
            raise InputError(
                f"n_clusters={self.n_clusters} is fewer than the {len(guidance.names)} groups. "
                'Raise it, or use "auto".'
            )
        return int(self.n_clusters)

    def _prepare(self, X: Floats) -> None:
        names = getattr(self, "feature_names_in_", None)
        self._attributes = attributes = Attributes.of(X.shape[1], names, self.column_groups)
        order = Order.of(self.preferences, attributes)
        if not self._has_seen(X):
            self._checksum = zlib.crc32(np.ascontiguousarray(X).data)
        self._seen = SeenArray(X)
        inputs = (attributes.of_column, order.more, order.less, order.margins)
        seed = self.random_state if isinstance(self.random_state, Integral) else None
        key = (X.shape, self._checksum, seed, attributes.names, [a.tobytes() for a in inputs])
        if not (self.warm_start and getattr(self, "_key", None) == key):
            self._prepared = Prepared(X, attributes, order, as_generator(self.random_state))
        self._key: object = key

    def _follow(self, X: Floats, guidance: Evidence, k: int | None) -> None:
        prepared = self._prepared
        inferred = infer(prepared, X, guidance, k)
        self._fitted, scores = Fitted(prepared, guidance, k, inferred), inferred.scores
        memberships = prepared.nodes.memberships(scores, prepared.rows)
        labels, notes = label_rows(memberships, guidance, prepared.first_equal, fill=k is not None)
        used = np.bincount(labels, minlength=scores.shape[1]) > 0
        if not used.all():
            labels, scores = (used.cumsum() - 1)[labels], scores[:, used]
            memberships = memberships[:, used] + np.float32(1e-12)
            memberships /= memberships.sum(axis=1, keepdims=True)
        self._scores: Features = scores
        self._memberships: Features = memberships
        self.labels_: Ints = labels
        self.n_clusters_ = int(used.sum())
        self.names_ = guidance.names + [None] * (self.n_clusters_ - len(guidance.names))
        self.confidence_: Floats = memberships[np.arange(len(X)), labels].astype(np.float64)
        self.summary_ = inferred.summary
        if k is None:
            count = f"{self.n_clusters_} {plural('cluster', self.n_clusters_)}"
            self.summary_ = f"It chose {count}. {inferred.summary}"
        self.notes_ += prepared.notes + notes + self._remarks(len(inferred.doubted))

    def _remarks(self, n_doubted: int) -> list[str]:
        notes = []
        if n_doubted == 1:
            notes.append(
                "1 example goes against the rest. It keeps its group, but draws no rows in. Check it."
            )
        elif n_doubted:
            notes.append(
                f"{n_doubted} examples go against the rest. They keep their groups, but draw no "
                "rows in. Check them."
            )
        prepared = self._prepared
        repeated = repeated_column(self.labels_[prepared.sample_rows], prepared.levels)
        if repeated is not None and len(self._attributes) > 1:
            name = self._attributes.names[repeated]
            column = f"the column “{name}”" if isinstance(name, str) else f"column {name}"
            notes.append(
                f"The clusters merely repeat {column}. Leave it out to see what else is there."
            )
        return notes


def fitted_of(model: AutoCluster) -> Fitted:
    return model._fitted


def matrix_for(model: Any, X: ArrayLike) -> Floats:
    """X as a checked matrix. The check is skipped if the model has just made it."""
    if isinstance(model, AutoCluster) and model._has_seen(X):
        return np.asarray(X)
    return as_matrix(X)
