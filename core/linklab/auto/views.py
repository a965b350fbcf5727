"""What the choice of questions needs to know of a fitted clusterer, whichever it is."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csc_array

from linklab.arrays import Floats, Ints, as_codes, as_matrix
from linklab.auto.basis import Features
from linklab.auto.bending import softmax
from linklab.auto.cluster import AutoCluster
from linklab.auto.nodes import leads_of
from linklab.errors import InputError
from linklab.estimators.offers import HasMemberships, LearnsSpace

CANDIDATES = 3000


class Candidates(NamedTuple):
    rows: Ints
    features: Features
    leads: Features


@dataclass
class View:
    """Of any clusterer. Rows are alike if their memberships are."""

    memberships: Features

    def describe(self, rows: Ints) -> Features:
        """Features of unit length at most, whose products say how alike the rows are."""
        return np.sqrt(self.memberships[rows])

    def candidates(self) -> Candidates:
        n_rows = len(self.memberships)
        rows = np.random.default_rng(0).choice(n_rows, min(n_rows, CANDIDATES), replace=False)
        # Scaled down, so that an unexplored cluster comes before any border.
        return Candidates(rows, self.describe(rows), leads_of(self.memberships[rows]) / 5)


@dataclass
class GraphView(View):
    model: AutoCluster

    def describe(self, rows: Ints) -> Features:
        return self.model.prepared.graph_of(rows)

    def candidates(self) -> Candidates:
        prepared = self.model.prepared
        return Candidates(prepared.node_rows, prepared.graph, self.model.inferred.leads)


def view_of(model: Any, X: ArrayLike) -> View:
    is_auto = isinstance(model, AutoCluster)
    matrix = np.asarray(X) if is_auto and model.was_prepared_for(X) else as_matrix(X)
    if len(getattr(model, "labels_", ())) != len(matrix):
        raise InputError("Fit the clusterer to this X before asking it for questions.")
    if is_auto:
        return GraphView(model.memberships(), model)
    if isinstance(model, HasMemberships):
        return View(model.memberships().astype(np.float32))
    space = model.learned_space(matrix) if isinstance(model, LearnsSpace) else matrix
    return View(memberships_by_distance(space, as_codes(model.labels_)))


def memberships_by_distance(Z: Floats, labels: Ints) -> Features:
    Z = Z - Z.mean(axis=0)
    members = csc_array((np.ones(len(Z)), labels, np.arange(len(Z) + 1)))
    means = members @ Z / np.maximum(np.bincount(labels), 1)[:, None]
    # Minus the squared distances, but for each row's own squared length, which a softmax ignores.
    closeness = 2 * means @ Z.T
    closeness -= (means**2).sum(axis=1)[:, None]
    usual = np.einsum("ij,ij->", Z, Z) / len(Z) - closeness.max(axis=0).mean()
    closeness -= closeness.max(axis=0)
    closeness /= usual if usual > 0 else 1
    return np.ascontiguousarray(softmax(closeness.clip(-60).astype(np.float32)).T)
