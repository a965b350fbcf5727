"""Many clusterings made without guidance, each stored as weights on the basis."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import inv

from linklab.arrays import Floats, Ints
from linklab.auto.numerics import Features, one_hot, unit_rows
from linklab.auto.prepare.clusterers import (
    Covariance,
    k_means_labels,
    mixture_labels,
    refined,
    tree_labels,
)
from linklab.auto.prepare.counting import agreements_among
from linklab.auto.prepare.graph import NEIGHBOURS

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
WIDE_GRAPH = 4.5
ISLANDS = 4.0
# Beyond this many clusters, the sample has too few rows in each to tell their shapes.
MOST_MIXED = 20
# Rows × the starts of one k-means.
STARTED_ROWS = 4000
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

    def with_variants(
        self, variants: Ints, to_weights: Features, favour: Callable[[Ints], float]
    ) -> "Committee":
        """`variants` label the sample."""
        words = ["round clusters that weigh the columns unevenly"] * len(variants)
        return self._replace(
            weights=np.hstack([_weights(variants, len(self.weights), to_weights), self.weights]),
            log_prior=np.append([VARIANT + favour(each) for each in variants], self.log_prior),
            descriptions=words + self.descriptions,
        )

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
    to_weights: Features
    is_wide: bool


class _Member(NamedTuple):
    description: str
    labels: Ints
    head_start: float = 0.0


def to_weights_of(features: Features) -> Features:
    """(rows, features): multiplying the rows' scores by it is a ridge regression."""
    exact = features.astype(np.float64)
    gram = exact.T @ exact + RIDGE * np.eye(exact.shape[1])
    return np.asarray(features @ inv(gram, assume_a="pos").astype(np.float32))


def committee_of(sample: Sample, k: int, seed: int, favour: Callable[[Ints], float]) -> Committee:
    """`favour` says, in log odds, how well some labels suit the person's preferences."""
    found = min(k, len(sample.graph))
    # With few rows, k-means gets stuck most easily, and starts cost least.
    n_starts = int(np.clip(STARTED_ROWS // len(sample.graph), 4, 20)) if k <= MOST_MIXED else 2
    members = [
        *_on_columns(sample, found, n_starts, seed),
        _on_graph(sample, found, n_starts, seed),
    ]
    found_labels = [each.labels for each in members]
    log_prior = CONSENSUS * agreements_among(found_labels).mean(axis=1)
    log_prior += [each.head_start + favour(each.labels) for each in members]
    weights = _weights(found_labels, k, sample.to_weights)
    descriptions = [each.description for each in members]
    return Committee(weights, log_prior, descriptions, found_labels[log_prior.argmax()])


def _weights(clusterings: Iterable[Ints], k: int, to_weights: Features) -> Features:
    scores = np.stack([one_hot(labels, k).T - 1 / k for labels in clusterings], axis=1)
    weights = SHARPNESS * scores.reshape(-1, len(to_weights)) @ to_weights
    return np.asarray(weights.reshape(k, scores.shape[1], -1), dtype=np.float32)


def _on_columns(sample: Sample, k: int, n_starts: int, seed: int) -> Iterator[_Member]:
    for name, points in sample.scaled.items():
        where = f"on {name} columns"
        # Many columns tend to share a unit, and z-scores would blow up the quiet ones.
        is_usual = name == "standardised" or (name == "unscaled" and sample.is_wide)
        knit = tree_labels(sample.trees[name], k)
        start = refined(points, knit)
        round_ones = k_means_labels(points, k, n_starts, seed, start)
        yield _Member(f"round clusters {where}", round_ones, USUAL * is_usual)
        if k == 1 or len(points) < 2 * k or not points.any():
            continue
        yield _Member(f"tightly knit clusters {where}", knit)
        if k <= MOST_MIXED:
            # From the tree, so that they depend on no seed and need not agree with the round clusters.
            for covariance, shape in SHAPES.items():
                yield _Member(f"{shape} {where}", mixture_labels(points, start, covariance))


def _on_graph(sample: Sample, k: int, n_starts: int, seed: int) -> _Member:
    """Spectral clustering, with rows of unit length as in Ng, Jordan and Weiss."""
    points = unit_rows(sample.graph[:, : 2 * k]).astype(np.float64)  # more features add noise
    # In a smaller cluster, many of a row's neighbours must lie outside it.
    is_trusted = sample.is_wide and len(points) > 1.5 * NEIGHBOURS * k
    labels = k_means_labels(points, k, n_starts, seed)
    return _Member("chains of neighbours", labels, WIDE_GRAPH if is_trusted else 0.0)
