"""Many clusterings made without pairs, each stored as weights on the basis."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from linklab.arrays import Floats, Ints
from linklab.auto.basis import Basis, Features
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


@dataclass(frozen=True)
class Committee:
    weights: Features
    """(k, members, features): a member's scores for the k clusters are linear in the features."""
    log_prior: Floats
    descriptions: list[str]
    probes: Features
    """Some rows on which to match one member's clusters with another's."""


def make_committee(basis: Basis, k: int, seed: int, *, weighted: bool) -> Committee:
    """With `weighted` columns there are no mixtures, which would learn the weights away again."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # a poor member only loses the vote
        members = {
            f"{shape} on {name} columns": labels
            for name, points in basis.sample.items()
            for shape, labels in islice(_clusterings(points, k, seed), 2 if weighted else None)
        }
    features = basis.features(basis.sample)
    exact = features.astype(np.float64)
    targets = np.stack([np.eye(k)[:, labels] - 1 / k for labels in members.values()], axis=1)
    weights = (
        SHARPNESS
        * targets
        @ exact
        @ np.linalg.inv(exact.T @ exact + RIDGE * np.eye(exact.shape[1]))
    )
    consensus = [
        np.mean([agreement_of_codes(a, b).ari for b in members.values()]) for a in members.values()
    ]
    log_prior = CONSENSUS * np.array(consensus)
    log_prior[0] += USUAL
    return Committee(weights.astype(np.float32), log_prior, list(members), features[:PROBES].copy())


def _clusterings(points: Floats, k: int, seed: int) -> Iterator[tuple[str, Ints]]:
    yield "round clusters", COPKMeans(k, random_state=seed).fit(points).labels_
    if k == 1 or len(points) < 2 * k or not points.any():
        return
    yield "tightly knit clusters", AgglomerativeClustering(k).fit_predict(points)
    for covariance, shape in SHAPES.items():
        ridge = 0.01 / points.shape[1]
        mixture = GaussianMixture(
            k, covariance_type=covariance, reg_covar=ridge, max_iter=30, random_state=seed
        )
        yield shape, mixture.fit_predict(points)
