"""What the choice of questions needs to know of a fitted clusterer, whichever it is."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csc_array

from linklab.arrays import Floats, Ints, as_codes, cluster_means
from linklab.auto.automatic import Automatic, fitted_of, matrix_for
from linklab.auto.numerics import Features, leads_of, softmax
from linklab.errors import InputError
from linklab.estimators.offers import HasMemberships, LearnsSpace

# A question is chosen among a sample of this many rows.
CANDIDATES = 3000
# A row is left to the last if it is this many times as far from its cluster's middle as most.
OUTLYING = 2.5
# The trust below which the clusters before any answer count as refuted.
REFUTED = 0.2


class ModelView(NamedTuple):
    labels: Ints
    memberships: Callable[[Ints], Floats]
    describe: Callable[[Ints], Features]
    """Features of unit length at most, whose products say how alike some rows are."""
    candidates: Ints
    features: Features
    """Those of the candidates."""
    gram: Features
    """The features' transpose times the features."""
    leads: Features
    """How far each candidate is from being in doubt, from 0 to about 1."""
    amounts: Callable[[Ints], Features]
    """Where some rows lie, for finding odd ones."""
    is_refuted: bool = False
    """The answers go against the obvious clusters of a wide table."""


def view_of(model: Any, X: ArrayLike) -> ModelView:
    matrix = matrix_for(model, X)
    if len(getattr(model, "labels_", ())) != len(matrix):
        raise InputError("Fit the clusterer to this X before asking it for questions.")
    if isinstance(model, Automatic):
        fitted = fitted_of(model)
        prepared, scores = fitted.prepared, fitted.inferred.scores.of_nodes
        leads = leads_of(scores)
        graph = prepared.graph_of, prepared.node_rows, prepared.graph, prepared.graph_gram
        is_refuted = prepared.is_wide and fitted.inferred.scores.trust < REFUTED
        return ModelView(
            model.labels_, model.memberships, *graph, leads, prepared.amounts_of, is_refuted
        )
    labels = as_codes(model.labels_)
    if isinstance(model, HasMemberships):
        memberships = model.memberships()
    else:
        space = model.learned_space(matrix) if isinstance(model, LearnsSpace) else matrix
        memberships = memberships_by_distance(space, labels)

    def describe(rows: Ints) -> Features:
        return np.sqrt(memberships[rows], dtype=np.float32)

    rows = np.random.default_rng(0).choice(len(labels), min(len(labels), CANDIDATES), replace=False)
    rows = _without_outliers(rows, matrix, labels)
    features = describe(rows)
    # The leads are scaled down, so that an unexplored cluster comes before any border.
    leads = (leads_of(memberships[rows]) / 8).astype(np.float32)
    graph = describe, rows, features, features.T @ features

    def amounts(some: Ints) -> Features:
        return np.asarray(matrix[some] - matrix[0], dtype=np.float32)

    return ModelView(labels, memberships.__getitem__, *graph, leads, amounts)


def _without_outliers(rows: Ints, X: Floats, labels: Ints) -> Ints:
    """By its memberships alone, a row far out beyond its cluster would seem the most typical."""
    own = as_codes(labels[rows])
    distances = np.linalg.norm(X[rows] - cluster_means(X[rows], own)[own], axis=1)
    return np.asarray(rows[distances <= OUTLYING * np.median(distances)])


def memberships_by_distance(Z: Floats, labels: Ints) -> Floats:
    Z = Z - Z.mean(axis=0)
    members = csc_array((np.ones(len(Z)), labels, np.arange(len(Z) + 1)))
    means = members @ Z / np.maximum(np.bincount(labels), 1)[:, None]
    # Minus the squared distances, but for each row's own squared length, which a softmax ignores.
    closeness = 2 * means @ Z.T
    closeness -= (means**2).sum(axis=1)[:, None]
    usual = np.einsum("ij,ij->", Z, Z) / len(Z) - closeness.max(axis=0).mean()
    closeness -= closeness.max(axis=0)
    if usual > 0:
        closeness /= usual
    return np.ascontiguousarray(softmax(closeness, axis=0).T)
