"""Which group each node is likeliest to be in, by Gaussian process regression on the examples.

The kernel is a weighted sum of ways for two rows to be alike: on the neighbour graph, by their
unguided cluster, by Gaussians of their distance, and column by column. The weights climb the
marginal likelihood by MacKay's fixed-point steps, each held back by a prior.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import inv

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.basis import Features
from linklab.auto.evidence import Examples
from linklab.auto.prepared import Prepared


class _Prior(NamedTuple):
    """The kernels' weights before any example."""

    graph: float
    clusters: float
    z_scores: float
    ranks: float
    points: float
    noise: float
    linear: float


# With many columns no single one means much, so the graph and the plain distance count for more.
PRIOR = _Prior(
    graph=0.2, clusters=0.05, z_scores=0.4, ranks=0.4, points=0.01, noise=0.1, linear=0.5
)
WIDE_PRIOR = _Prior(
    graph=1, clusters=0.05, z_scores=0.1, ranks=0.1, points=1, noise=0.2, linear=0.1
)
# The variance of a constant added to a group's scores, which lets groups differ in size.
OFFSET = 0.3
# How many observations the prior is worth: for a kernel's weight, and for a single column's.
KERNEL_PRIOR, COLUMN_PRIOR = 2.0, 1.5
STEPS = 3
# The cost grows with the cube of the examples, so at most this many are learned and set the weights.
MOST_EXAMPLES, WEIGHING_EXAMPLES = 600, 120
# The Gaussians' widths, on the columns and on the points. The mean squared distance between rows is 2.
WIDTHS = (1.0, 1.0, 2.0)
# An example is doubted if, without it, another group leads its own by this many standard deviations.
DOUBTED_LEAD = 2.0
# Errors gather in the scores of a few rival groups, so further groups make them no smaller.
RIVALS = 4


class _Rows(NamedTuple):
    graph: Features
    clusters: Features
    columns: Features
    points: Features


class _Weights(NamedTuple):
    kernels: Floats
    """As in `_Prior`, up to the noise."""
    columns: Floats
    """Of each column, in the linear kernel."""
    stretch: Floats
    """Of each column, inside the Gaussians."""


class Learner:
    """Fitted on construction. Scores are about 1 higher for a row's own group than for the others."""

    def __init__(self, prepared: Prepared, examples: Examples) -> None:
        self._prepared, self._examples = prepared, examples
        clusters = prepared.unguided(prepared.natural_k).memberships
        self._nodes = _Rows(prepared.graph, clusters, prepared.nodes.columns, prepared.nodes.points)
        self._own = own = self._rows(examples.rows)
        self._targets = targets = np.eye(examples.n_groups)[examples.groups] - 1 / examples.n_groups
        some = examples.spread_over_groups(WEIGHING_EXAMPLES)
        self._weights = _weigh(prepared, _Rows(*(part[some] for part in own)), targets[some])
        inverse = _inverse(_kernels(own, self._weights.stretch), own, self._weights)
        self.doubted, self._inverse = _without_doubted(inverse, targets, examples)
        self._pulls = (self._inverse @ targets).astype(np.float32)

    def node_scores(self) -> Features:
        return self._scores(self._nodes)

    def scores_of(self, rows: Ints) -> Features:
        return self._scores(self._rows(rows))

    def held_out(self) -> Floats:
        """(examples, groups): each example's scores had it not been given, under the same weights."""
        scores = _held_out(self._inverse, self._targets)[0]
        scores[self.doubted] = self.scores_of(self._examples.rows[self.doubted])
        return scores

    def _rows(self, rows: Ints) -> _Rows:
        placed, nodes = self._prepared.rows.take(rows), self._nodes
        graph, clusters, points = map(placed.mean_of, (nodes.graph, nodes.clusters, nodes.points))
        return _Rows(graph, clusters, placed.columns, points)

    def _scores(self, rows: _Rows) -> Features:
        own, pulls = self._own, self._pulls
        of_graph, of_clusters, *of_gaussians, _ = self._weights.kernels.tolist()
        scores = rows.graph @ (own.graph.T @ pulls * of_graph) + OFFSET * pulls.sum(axis=0)
        scores += rows.clusters @ (own.clusters.T @ pulls * of_clusters)
        slopes = self._weights.columns[:, None] * (own.columns.T @ pulls)
        scores += rows.columns @ slopes.astype(np.float32)
        gaussians = _gaussians(rows, own, self._weights.stretch)
        for weight, gaussian in zip(of_gaussians, gaussians, strict=True):
            scores += gaussian @ (weight * pulls)
        return np.asarray(scores)


def _weigh(prepared: Prepared, own: _Rows, targets: Floats) -> _Weights:
    n_groups = targets.shape[1]
    targets = targets * n_groups**0.5  # each of the n_groups − 1 free scores then has variance 1
    variances, usual = prepared.column_variances, prepared.column_prior
    prior = WIDE_PRIOR if prepared.is_wide else PRIOR
    usual_kernels, linear = np.array(prior[:-1]), prior.linear
    columns = own.columns.astype(np.float64)

    def stretch(slopes: Floats) -> Floats:
        # Halfway to the learned weights, since a column may matter without a linear trend.
        squares = np.sqrt(usual * slopes)
        return np.asarray(np.sqrt(2 * squares / (squares @ variances)))

    weights = _Weights(usual_kernels, linear * usual, stretch(usual))
    if n_groups < 2:
        return weights
    for _ in range(STEPS):
        kernels = _kernels(own, weights.stretch)
        inverse = _inverse(kernels, own, weights)
        pulls = inverse @ targets
        # A new weight is the squared size of what it fitted, over the degrees of freedom that took.
        size = weights.kernels**2 * np.tensordot(kernels, pulls @ pulls.T)
        freedom = (n_groups - 1) * weights.kernels * np.tensordot(kernels, inverse)
        of_kernels = (size + KERNEL_PRIOR * usual_kernels) / (freedom + KERNEL_PRIOR)
        size = weights.columns**2 * ((columns.T @ pulls) ** 2).sum(axis=1)
        freedom = (n_groups - 1) * weights.columns * (inverse @ columns * columns).sum(axis=0)
        total = linear * (size / weights.columns).sum()
        linear = (total + KERNEL_PRIOR * prior.linear) / (freedom.sum() + KERNEL_PRIOR)
        of_columns = (size + COLUMN_PRIOR * linear * usual) / (freedom + COLUMN_PRIOR)
        weights = _Weights(of_kernels, of_columns, stretch(of_columns))
    return weights


def _kernels(own: _Rows, stretch: Floats) -> Floats:
    products = [own.graph @ own.graph.T, own.clusters @ own.clusters.T]
    # In single precision the distances between outliers are too rough to invert the kernel.
    exact = own._replace(
        columns=own.columns.astype(np.float64), points=own.points.astype(np.float64)
    )
    return np.array([*products, *_gaussians(exact, exact, stretch), np.eye(len(own.graph))])


def _inverse(kernels: Floats, own: _Rows, weights: _Weights) -> Floats:
    linear = (own.columns * weights.columns) @ own.columns.T
    return np.asarray(inv(np.tensordot(weights.kernels, kernels, 1) + linear + OFFSET))


def _gaussians(some: _Rows, others: _Rows, stretch: Floats) -> list[Features]:
    """On the z-scores and on the ranks, which are the two halves of the columns, and on the points."""
    factors = stretch.astype(np.float32)
    a, b = ([*np.hsplit(rows.columns * factors, 2), rows.points] for rows in (some, others))
    return [_gaussian(*each) for each in zip(a, b, WIDTHS, strict=True)]


def _gaussian(a: Features, b: Features, width: float) -> Features:
    exponent = a @ (2 / width * b.T)
    exponent -= np.einsum("ij,ij->i", a, a)[:, None] / width
    exponent -= np.einsum("ij,ij->i", b, b) / width
    return np.asarray(np.exp(exponent.clip(-30, 0, out=exponent), out=exponent))


def _held_out(inverse: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Leave-one-out scores and their standard deviations, in closed form (Rasmussen and Williams, 5.12)."""
    precision = np.maximum(inverse.diagonal(), 1e-12)
    # The kernel's weights were fitted to targets of variance 1, which are √groups times these.
    spread = np.sqrt(1 / precision / min(targets.shape[1], RIVALS))
    return targets - inverse @ targets / precision[:, None], spread


def _rival_leads(scores: Floats, groups: Ints) -> Floats:
    """For each example, by how much the best of the other groups leads its own."""
    each = np.arange(len(groups))
    others = scores.copy()
    others[each, groups] = -np.inf
    return np.asarray(others.max(axis=1) - scores[each, groups])


def _without_doubted(inverse: Floats, targets: Floats, examples: Examples) -> tuple[Bools, Floats]:
    """The doubted examples, and the inverse kernel with zeros in their place.

    The worst go first, since a wrong example makes its right neighbours look wrong too.
    """
    doubted = np.zeros(len(examples), dtype=bool)
    left = np.bincount(examples.groups)
    while True:
        held_out, spread = _held_out(inverse, targets)
        leads = _rival_leads(held_out, examples.groups) / spread
        leads[doubted | examples.confirmed | (left[examples.groups] < 2)] = -np.inf
        # Among many examples a round takes several, though never two of one group.
        worst = np.argsort(-leads, kind="stable")[: 1 + len(examples) // 100]
        worst = worst[leads[worst] > DOUBTED_LEAD]
        worst = worst[np.unique(examples.groups[worst], return_index=True)[1]]
        if not len(worst):
            return doubted, inverse
        doubted[worst] = True
        left[examples.groups[worst]] -= 1
        inverse = inverse - inverse[:, worst] @ inv(inverse[np.ix_(worst, worst)]) @ inverse[worst]
