"""Many clusterings made without pairs, each stored as weights on the basis."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.cluster.hierarchy import ward
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from linklab.arrays import Floats, Ints
from linklab.auto.basis import Features
from linklab.auto.counting import cut, natural_k
from linklab.cluster.cop import COPKMeans
from linklab.measures.agreement import agreement_of_codes

SHAPES = {
    "tied": "equally stretched clusters",
    "diag": "clusters of different widths",
    "full": "clusters of different shapes",
}
RIDGE = 5.0
# A member's score for a row's own cluster is about this much above the others.
SHARPNESS = 4.0
# Before any pair, in log odds: for agreeing with all other members, and for being the usual choice.
CONSENSUS, USUAL = 2.0, 0.5
PROBES = 400
# Beyond this many clusters, the sample has too few rows in each to tell their shapes.
MOST_MIXED = 20


@dataclass(frozen=True)
class Committee:
    weights: Features
    """(k, members, features): a member's scores for the k clusters are linear in the features."""
    log_prior: Floats
    descriptions: list[str]
    probes: Features
    """Some rows on which to match one member's clusters with another's."""


class Candidates:
    """Makes the committee for any k, from a sample under each scaling and on the graph."""

    def __init__(
        self,
        scaled: dict[str, Floats],
        graph: Features,
        features: Features,
        seed: int,
        *,
        has_preferences: bool,
    ) -> None:
        self._scaled, self._graph, self._seed = scaled, graph, seed
        self._has_preferences = has_preferences
        self._trees = {name: ward(points) for name, points in scaled.items() if len(points) > 1}
        exact = features.astype(np.float64)
        gram = exact.T @ exact + RIDGE * np.eye(exact.shape[1])
        self._to_weights = features @ np.linalg.inv(gram).astype(np.float32)
        self._probes = features[:PROBES].copy()

    def natural_k(self) -> int:
        return natural_k(self._scaled["standardised"], self._graph)

    def committee(self, k: int) -> Committee:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # a poor member only loses the vote
            members = dict(self._clusterings(min(k, len(self._graph))))
        weights = np.stack(
            [
                (np.eye(k, dtype=np.float32)[:, labels] - 1 / k) @ self._to_weights
                for labels in members.values()
            ],
            axis=1,
        )
        agreements = np.eye(len(members))
        for (i, a), (j, b) in combinations(enumerate(members.values()), 2):
            agreements[i, j] = agreements[j, i] = agreement_of_codes(a, b).ari
        log_prior = CONSENSUS * agreements.mean(axis=1)
        log_prior[0] += USUAL
        return Committee(SHARPNESS * weights, log_prior, list(members), self._probes)

    def _clusterings(self, k: int) -> Iterator[tuple[str, Ints]]:
        for name, points in self._scaled.items():
            yield f"round clusters on {name} columns", self._k_means(points, k)
            if k == 1 or len(points) < 2 * k or not points.any():
                continue
            yield f"tightly knit clusters on {name} columns", cut(self._trees[name], k)
            # Mixtures would learn the preferred weights away again.
            if self._has_preferences or k > MOST_MIXED:
                continue
            for covariance, shape in SHAPES.items():
                mixture = GaussianMixture(
                    k,
                    covariance_type=covariance,
                    reg_covar=0.01 / points.shape[1],
                    max_iter=30,
                    random_state=self._seed,
                )
                yield f"{shape} on {name} columns", mixture.fit_predict(points)
        yield "chains of neighbours", self._k_means(self._graph.astype(np.float64), k)

    def _k_means(self, points: Floats, k: int) -> Ints:
        n_starts = 10 if k <= MOST_MIXED else 2
        return COPKMeans(k, n_init=n_starts, random_state=self._seed).fit(points).labels_
