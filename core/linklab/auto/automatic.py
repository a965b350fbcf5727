"""AutoCluster's work: it prepares a table once, infers from the guidance, and labels the rows.

LinkLab's own fronts use this class, since importing scikit-learn would take a third of a small run.
"""

import copy
import weakref
import zlib
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from linklab.arrays import Floats, Ints, Seed, as_generator, as_matrix, check_cluster_count
from linklab.attributes import Attributes
from linklab.auto.evidence import Edits, Evidence
from linklab.auto.infer.labelling import broken_pair_notes, label_rows
from linklab.auto.infer.linked import Linked
from linklab.auto.infer.model import Inferred, infer
from linklab.auto.numerics import Features, blocks, one_hot, softmax
from linklab.auto.prepare.prepared import Prepared
from linklab.errors import InputError
from linklab.estimators.fitting import Fitting
from linklab.estimators.offers import HasMemberships, Summarises
from linklab.guidance.checks import PairsLike, check_positions
from linklab.guidance.group_pairs import GroupsLike
from linklab.guidance.preferences import Order, PreferencesLike
from linklab.wording import doubt_notes, plural


class Fitted(NamedTuple):
    """What one fit knows, for the modules that choose questions and check answers."""

    prepared: Prepared
    evidence: Evidence
    k: int | None
    """None stands for "auto"."""
    inferred: Inferred
    linked: Linked
    used: Ints
    """For each label, its column in the scores. One that only a pair has opened is past them."""


class _SeenArray:
    """Recognises a read-only array again, without keeping it alive or being saved with it."""

    def __init__(self, X: Floats | None = None) -> None:
        self._array = None if X is None or X.flags.writeable else weakref.ref(X)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _SeenArray, ()

    def holds(self, X: object) -> bool:
        known = self._array() if self._array else None
        return known is not None and known is X and not known.flags.writeable


class Automatic(HasMemberships, Summarises, Fitting):
    """See `AutoCluster`."""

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
        edits: Edits | None = None,
    ) -> Self:
        """Fit to X. Pairs are (m, 2) row positions from 0; `y` is ignored.

        `groups` maps names to example rows. `confirmed` lists the examples and pairs that are never
        to be doubted. `edits` is for LinkLab's own workspace. If this fails, the estimator is left as it was.
        """
        check_positions(X, must_link, cannot_link, groups, confirmed)
        with self._fitting(X, y) as matrix:
            evidence = Evidence.of(len(matrix), must_link, cannot_link, groups, confirmed, edits)
            k = self._checked_count(len(matrix), evidence)
            self._prepare(matrix)
            self._follow(matrix, evidence, k)
            if edits is None:  # a workspace knows the true causes, and names them itself
                self.notes_ += broken_pair_notes(self.labels_, evidence, self._fitted.linked)
        return self

    def with_parameters(self, **parameters: Any) -> Self:
        """A copy that shares what was prepared."""
        other = copy.copy(self)
        vars(other).update(parameters)
        return other

    def predict(self, X: ArrayLike) -> Ints:
        """Guidance acts here only through what was learned, so a guided row may differ from `labels_`."""
        return np.asarray(self.predict_proba(X).argmax(axis=1))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each row's memberships, of shape (n_rows, n_clusters_)."""
        matrix = self._validated(X, fitting=False)
        scores, placed = self._fitted.inferred.scores, self._prepared.place(matrix)
        # In double precision, since in single the last digits depend on the order of the rows.
        trend, missed = self._prepared.nodes.surface(scores.of_nodes)
        exact = placed.z_scores.astype(np.float64) @ trend + placed.mean_of(missed)
        return self._by_label(softmax(scores.sharpness * exact))

    def memberships(self, rows: Ints | None = None) -> Floats:
        """They are computed when asked for, since they can be larger than the table."""
        fitted = self._fitted
        rows = np.arange(len(self.labels_)) if rows is None else rows
        found = fitted.inferred.scores.memberships(rows)
        heard = np.isin(rows, fitted.linked.rows)
        found[heard] = fitted.linked.memberships[fitted.linked.rows.searchsorted(rows[heard])]
        memberships, is_given = self._by_label(found), np.isin(rows, fitted.evidence.facts.rows)
        memberships[is_given] = one_hot(self.labels_[rows[is_given]], self.n_clusters_)
        return memberships

    @property
    def confidence_(self) -> Floats:
        every, confidence = np.arange(len(self.labels_)), np.empty(len(self.labels_))
        for block in blocks(len(every), self.n_clusters_):
            memberships, labels = self.memberships(every[block]), self.labels_[block]
            confidence[block] = memberships[np.arange(len(labels)), labels]
        return confidence

    def _by_label(self, memberships: Floats | Features) -> Floats:
        padded = np.pad(memberships.astype(np.float64), [(0, 0), (0, 1)])
        kept = padded[:, self._fitted.used.clip(max=memberships.shape[1])] + 1e-12
        return np.asarray(kept / kept.sum(axis=1, keepdims=True), dtype=np.float64)

    def _has_seen(self, X: object) -> bool:
        """Whether X is the very array of the last fit, and cannot have changed."""
        return hasattr(self, "_seen") and self._seen.holds(X)

    def _validated(self, X: ArrayLike, *, fitting: bool) -> Floats:
        if fitting and self._has_seen(X) and not hasattr(self, "feature_names_in_"):
            return np.asarray(X)
        return super()._validated(X, fitting=fitting)

    def _checked_count(self, n_rows: int, evidence: Evidence) -> int | None:
        """None stands for "auto"."""
        if isinstance(self.n_clusters, str):
            if self.n_clusters != "auto":
                raise InputError(
                    f'n_clusters must be a whole number or "auto", not {self.n_clusters!r}.'
                )
            return None
        check_cluster_count(self.n_clusters, n_rows)
        if self.n_clusters < len(evidence.names):
            raise InputError(
                f"n_clusters={self.n_clusters} is fewer than the {len(evidence.names)} groups. "
                'Raise it, or use "auto".'
            )
        return int(self.n_clusters)

    def _prepare(self, X: Floats) -> None:
        names = getattr(self, "feature_names_in_", None)
        self._attributes = attributes = Attributes.of(X.shape[1], names, self.column_groups)
        order = Order.of(self.preferences, attributes)
        if not self._has_seen(X):
            self._checksum = zlib.crc32(np.ascontiguousarray(X).data)
        self._seen = _SeenArray(X)
        inputs = (attributes.of_column, order.more, order.less, order.margins)
        seed = self.random_state if isinstance(self.random_state, Integral) else None
        key = (X.shape, self._checksum, seed, attributes.names, [a.tobytes() for a in inputs])
        if self.warm_start and getattr(self, "_key", None) == key:
            self._prepared: Prepared = self._prepared.filled_from(X)
        else:
            self._prepared = Prepared(X, attributes, order, as_generator(self.random_state))
        self._key: object = key

    def _follow(self, X: Floats, evidence: Evidence, k: int | None) -> None:
        prepared = self._prepared
        inferred = infer(prepared, X, evidence, k)
        labels, notes, linked = label_rows(inferred.scores, evidence, k)
        is_used = np.bincount(labels) > 0
        self._fitted = Fitted(prepared, evidence, k, inferred, linked, np.flatnonzero(is_used))
        self.labels_: Ints = labels if is_used.all() else (is_used.cumsum() - 1)[labels]
        self.outliers_ = prepared.far.lone
        self.n_clusters_ = int(is_used.sum())
        self.names_ = evidence.names + [None] * (self.n_clusters_ - len(evidence.names))
        self.summary_ = inferred.summary
        if k is None:
            count = f"{self.n_clusters_} {plural('cluster', self.n_clusters_)}"
            self.summary_ = f"It chose {count}. {inferred.summary}"
        self.notes_ += (
            prepared.columns.notes
            + notes
            + doubt_notes(len(inferred.doubted), len(inferred.doubted_pairs))
        )


def fitted_of(model: Automatic) -> Fitted:
    return model._fitted


def lean_model(model: Automatic) -> Automatic:
    """An unfitted one that holds only what makes a warm start quick."""
    lean = Automatic()
    lean._prepared, lean._key = model._prepared.lean(), model._key
    return lean


def matrix_for(model: Any, X: ArrayLike) -> Floats:
    """X as a checked matrix. The check is skipped if the model has just made it."""
    if isinstance(model, Automatic) and model._has_seen(X):
        return np.asarray(X)
    return as_matrix(X)
