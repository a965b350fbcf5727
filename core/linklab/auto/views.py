"""What the choice of questions needs to know of a fitted clusterer, whichever it is."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csc_array

from linklab.arrays import Floats, Ints, as_codes
from linklab.auto.basis import Features
from linklab.auto.bending import softmax
from linklab.auto.estimator import AutoCluster, fitted_of, matrix_for
from linklab.auto.fitted import Fitted
from linklab.auto.nodes import leads_of
from linklab.errors import InputError
from linklab.estimators.offers import HasMemberships, LearnsSpace

# A question is chosen among a sample of this many rows.
CANDIDATES = 3000
# The leads are scaled down, so that an unexplored cluster comes before any border.
LEAD_SHARE = 0.2


class Candidates(NamedTuple):
    rows: Ints
    features: Features
    gram: Features
    """The features' transpose times the features."""
    leads: Features


@dataclass
class ModelView:
    """Of any clusterer. Rows are alike if their memberships are."""

    memberships: Features

    def describe(self, rows: Ints) -> Features:
        """Features of unit length at most, whose products say how alike the rows are."""
        return np.sqrt(self.memberships[rows])

    def candidates(self) -> Candidates:
        n_rows = len(self.memberships)
        rows = np.random.default_rng(0).choice(n_rows, min(n_rows, CANDIDATES), replace=False)
        features, leads = self.describe(rows), LEAD_SHARE * leads_of(self.memberships[rows])
        return Candidates(rows, features, features.T @ features, leads)


@dataclass
class GraphView(ModelView):
    """Of an AutoCluster. Rows are alike if they are close on its neighbour graph."""

    fitted: Fitted

    def describe(self, rows: Ints) -> Features:
        return self.fitted.prepared.graph_of(rows)

    def candidates(self) -> Candidates:
        prepared = self.fitted.prepared
        return Candidates(
            prepared.node_rows, prepared.graph, prepared.graph_gram, self.fitted.inferred.leads
        )


def view_of(model: Any, X: ArrayLike) -> ModelView:
    matrix = matrix_for(model, X)
    if len(getattr(model, "labels_", ())) != len(matrix):
        raise InputError("Fit the clusterer to this X before asking it for questions.")
    if isinstance(model, AutoCluster):
        return GraphView(model.memberships(), fitted_of(model))
    if isinstance(model, HasMemberships):
        return ModelView(model.memberships().astype(np.float32))
    space = model.learned_space(matrix) if isinstance(model, LearnsSpace) else matrix
    return ModelView(memberships_by_distance(space, as_codes(model.labels_)))


def memberships_by_distance(Z: Floats, labels: Ints) -> Features:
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
    return np.ascontiguousarray(softmax(closeness.clip(-60).astype(np.float32)).T)
