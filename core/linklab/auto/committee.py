"""Many clusterings made without guidance, each stored as weights on the basis."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import ward
from scipy.spatial.distance import pdist
from sklearn.exceptions import ConvergenceWarning

from linklab.arrays import Floats, Ints
from linklab.auto.basis import Features
from linklab.auto.graph import NEIGHBOURS, unit_rows
from linklab.auto.mixtures import Covariance, mixture_labels
from linklab.cluster.cop import COPKMeans
from linklab.measures.agreement import agreement_of_codes

SHAPES: dict[Covariance, str] = {
    "tied": "equally stretched clusters",
    "diag": "clusters of different widths",
    "full": "clusters of different shapes",
}
# Of the regression that turns a clustering into weights.
RIDGE = 5.0
# A member's score for a row's own cluster is about this much above the others.
SHARPNESS = 4.0
# Before any pair, in log odds: for agreeing with all other members, and for being the usual choice.
CONSENSUS, USUAL = 2.0, 0.5
# In many columns only short distances mean much, so there the graph's members start well ahead.
WIDE_GRAPH = 3.0
# The graph is clustered on this many of its smoothest features for each cluster. More add noise.
GRAPH_FEATURES_PER_CLUSTER = 2
# The rows on which one member's clusters are matched with another's.
PROBES = 400
# Beyond this many clusters, the sample has too few rows in each to tell their shapes.
MOST_MIXED = 20
# The starts of k-means: up to that many clusters, and beyond.
STARTS, FEW_STARTS = 10, 2


@dataclass(frozen=True)
class Committee:
    weights: Features
    """(k, members, features): a member's scores for the k clusters are linear in the features."""
    log_prior: Floats
    descriptions: list[str]
    probes: Features


class _Member(NamedTuple):
    description: str
    labels: Ints
    head_start: float = 0.0


class CommitteeMaker:
    """Makes the committee for any k, from a sample under each scaling and on the graph."""

    def __init__(
        self,
        scaled: dict[str, Floats],
        graph: Features,
        features: Features,
        seed: int,
        *,
        has_preferences: bool,
        is_wide: bool,
    ) -> None:
        self._scaled, self._graph, self._seed = scaled, graph, seed
        self._has_preferences, self._is_wide = has_preferences, is_wide
        self._trees = {
            name: ward(pdist(points)) for name, points in scaled.items() if len(points) > 1
        }
        exact = features.astype(np.float64)
        gram = exact.T @ exact + RIDGE * np.eye(exact.shape[1])
        self._to_weights = features @ np.linalg.inv(gram).astype(np.float32)
        self._probes = features[:PROBES].copy()

    def committee(self, k: int) -> Committee:
        found = min(k, len(self._graph))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # a poor member only loses the vote
            members = [*self._on_columns(found), self._on_graph(found)]
        targets = np.eye(k, dtype=np.float32) - 1 / k
        weights = np.stack([targets[:, each.labels] @ self._to_weights for each in members], axis=1)
        agreements = np.eye(len(members))
        for (i, a), (j, b) in combinations(enumerate(members), 2):
            agreements[i, j] = agreements[j, i] = agreement_of_codes(a.labels, b.labels).ari
        log_prior = CONSENSUS * agreements.mean(axis=1) + [each.head_start for each in members]
        log_prior[0] += USUAL
        descriptions = [each.description for each in members]
        return Committee(SHARPNESS * weights, log_prior, descriptions, self._probes)

    def _on_columns(self, k: int) -> Iterator[_Member]:
        for name, points in self._scaled.items():
            where = f"on {name} columns"
            yield _Member(f"round clusters {where}", self._k_means(points, k))
            if k == 1 or len(points) < 2 * k or not points.any():
                continue
            yield _Member(f"tightly knit clusters {where}", _cut(self._trees[name], k))
            # Mixtures would learn the preferred weights away again.
            if self._has_preferences or k > MOST_MIXED:
                continue
            # A single start, so that they need not agree with the round clusters.
            start = COPKMeans(k, n_init=1, random_state=self._seed + 1).fit(points).labels_
            for covariance, shape in SHAPES.items():
                yield _Member(f"{shape} {where}", mixture_labels(points, start, covariance))

    def _on_graph(self, k: int) -> _Member:
        """Spectral clustering, with rows of unit length as in Ng, Jordan and Weiss."""
        points = unit_rows(self._graph[:, : GRAPH_FEATURES_PER_CLUSTER * k]).astype(np.float64)
        # In a smaller cluster, many of a row's neighbours must lie outside it.
        is_trusted = self._is_wide and len(points) > 1.5 * NEIGHBOURS * k
        head_start = WIDE_GRAPH if is_trusted else 0.0
        return _Member("chains of neighbours", self._k_means(points, k), head_start)

    def _k_means(self, points: Floats, k: int) -> Ints:
        n_starts = STARTS if k <= MOST_MIXED else FEW_STARTS
        return COPKMeans(k, n_init=n_starts, random_state=self._seed).fit(points).labels_


def _cut(tree: Floats, k: int) -> Ints:
    """The k clusters that are left before the last k − 1 merges of a SciPy linkage."""
    n = len(tree) + 1
    parent = np.arange(2 * n - 1)
    parent[tree[: n - k, :2].astype(np.int64)] = np.arange(n, 2 * n - k)[:, None]
    while ((higher := parent[parent]) != parent).any():
        parent = higher
    return np.asarray(np.unique(parent[:n], return_inverse=True)[1], dtype=np.int64)
