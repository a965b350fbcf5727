"""Many clusterings made without guidance, each stored as weights on the basis."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.auto.numerics import Features, one_hot, unit_rows
from linklab.auto.prepare.clusterers import (
    Covariance,
    k_means_labels,
    mixture_labels,
    refined,
    tree_labels,
)
from linklab.auto.prepare.graph import NEIGHBOURS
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
# Head starts in log odds: for agreeing with all other members, for being k-means on z-scores, for
# using the graph in many columns, where only short distances mean much, and for cutting only empty space.
CONSENSUS = 2.0
USUAL = 0.5
WIDE_GRAPH = 3.0
ISLANDS = 4.0
# Beyond this many clusters, the sample has too few rows in each to tell their shapes.
MOST_MIXED = 20
# The prior of each of the variants.
VARIANT = -1.0


class Committee(NamedTuple):
    weights: Features
    """(k, members, features): a member's scores for the k clusters are linear in the features."""
    log_prior: Floats
    descriptions: list[str]
    leader: Ints
    """The likeliest member's labels for the sample."""
    islands: Features | None = None
    """(nodes, k): the scores of the last member, if its shapes are past what the features can express."""

    def led_by(self, islands: Ints, favour: float) -> "Committee":
        """With a member that gives the nodes these labels."""
        k, _, n_features = self.weights.shape
        weights = np.hstack([self.weights, np.zeros((k, 1, n_features), dtype=np.float32)])
        log_prior = np.append(self.log_prior, CONSENSUS + ISLANDS + favour)
        descriptions = [*self.descriptions, "clusters of any shape, parted by empty space,"]
        return Committee(
            weights, log_prior, descriptions, self.leader, SHARPNESS * one_hot(islands, k)
        )


class Sample(NamedTuple):
    """The rows that the members cluster, in each of their forms."""

    scaled: dict[str, Floats]
    trees: dict[str, Floats]
    graph: Features
    features: Features
    is_wide: bool


class _Member(NamedTuple):
    description: str
    labels: Ints
    head_start: float = 0.0


def committee_of(
    sample: Sample, k: int, seed: int, variants: Ints, favour: Callable[[Ints], float]
) -> Committee:
    """`favour` says, in log odds, how well some labels suit the person's preferences."""
    found = min(k, len(sample.graph))
    # With few rows, k-means gets stuck most easily, and starts cost least.
    n_starts = min(max(1000 // len(sample.graph), 10), 40) if k <= MOST_MIXED else 2
    members = [
        *_on_columns(sample, found, n_starts, seed),
        _on_graph(sample, found, n_starts, seed),
    ]
    agreements = np.eye(len(members))
    for (i, a), (j, b) in combinations(enumerate(members), 2):
        agreements[i, j] = agreements[j, i] = agreement_of_codes(a.labels, b.labels).ari
    log_prior = CONSENSUS * agreements.mean(axis=1)
    log_prior += [each.head_start + favour(each.labels) for each in members]
    log_prior[0] += USUAL

    log_prior = np.append(log_prior, [VARIANT + favour(labels) for labels in variants])
    members += [
        _Member("round clusters that weigh the columns unevenly", each) for each in variants
    ]
    features = sample.features.astype(np.float64)
    gram = features.T @ features + RIDGE * np.eye(features.shape[1])
    sums = np.stack([(one_hot(each.labels, k).T - 1 / k) @ features for each in members], axis=1)
    weights = (SHARPNESS * sums @ np.linalg.inv(gram)).astype(np.float32)
    descriptions = [each.description for each in members]
    return Committee(weights, log_prior, descriptions, members[log_prior.argmax()].labels)


def _on_columns(sample: Sample, k: int, n_starts: int, seed: int) -> Iterator[_Member]:
    for name, points in sample.scaled.items():
        where = f"on {name} columns"
        yield _Member(f"round clusters {where}", k_means_labels(points, k, n_starts, seed))
        if k == 1 or len(points) < 2 * k or not points.any():
            continue
        knit = tree_labels(sample.trees[name], k)
        yield _Member(f"tightly knit clusters {where}", knit)
        if k <= MOST_MIXED:
            # From the tree, so that they depend on no seed and need not agree with the round clusters.
            start = refined(points, knit)
            for covariance, shape in SHAPES.items():
                yield _Member(f"{shape} {where}", mixture_labels(points, start, covariance))


def _on_graph(sample: Sample, k: int, n_starts: int, seed: int) -> _Member:
    """Spectral clustering, with rows of unit length as in Ng, Jordan and Weiss."""
    points = unit_rows(sample.graph[:, : 2 * k]).astype(np.float64)  # more features add noise
    # In a smaller cluster, many of a row's neighbours must lie outside it.
    is_trusted = sample.is_wide and len(points) > 1.5 * NEIGHBOURS * k
    labels = k_means_labels(points, k, n_starts, seed)
    return _Member("chains of neighbours", labels, WIDE_GRAPH if is_trusted else 0.0)
