"""Which group each node is likeliest to be in, by Gaussian process regression on the examples.

The kernel is a weighted sum of ways for two rows to be alike: on the neighbour graph, by their
unguided cluster, by a Gaussian of their distance, and column by column. The weights climb the
marginal likelihood by MacKay's fixed-point steps, each held back by a prior.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import inv

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.basis import Features
from linklab.auto.guidance import Examples
from linklab.auto.prepared import Prepared

# The prior weights of the kernels. A table of many columns leans more on the graph.
PRIOR=(.3,.05,.3,.3,.01,.2,.3)
WIDE_PRIOR=(1,.05,.1,.1,1,.2,.1)
OFFSET=.3
# How many observations the prior is worth: for a kernel's weight, and for a single column's.
KERNEL_PRIOR, COLUMN_PRIOR = 3.0, 2.0
STEPS = 3
WEIGHING_EXAMPLES = 120
WIDTH = 2.0
# An example is doubted if, without it, another group leads its own by this many standard deviations.
DOUBTED_LEAD = 2.0


class _Rows(NamedTuple):
    graph: Features
    clusters: Features
    columns: Features
    points: Features
    """Where nearness is measured. With many columns, these keep more detail."""


class _Weights(NamedTuple):
    kernels: Floats
    """Of the graph, the clusters, the Gaussians on z-scores and on ranks, and the noise."""
    columns: Floats
    stretch: Floats
    """Of each column, inside the Gaussians."""


class Learner:
    """Fitted on construction. Scores are about 1 higher for a row's own group than for the others."""

    def __init__(self, prepared: Prepared, examples: Examples, clusters: Features) -> None:
        self._prepared, self._clusters, self._n_groups = prepared, clusters, examples.n_groups
        self._own = self._rows(examples.rows)
        targets = np.eye(self._n_groups)[examples.groups] - 1 / self._n_groups
        some = examples.spread_over_groups(WEIGHING_EXAMPLES)
        self._weights = _weigh(prepared, _Rows(*(part[some] for part in self._own)), targets[some])
        inverse = _inverse(_kernels(self._own, self._weights.stretch), self._own, self._weights)
        held_out, spread = _held_out(inverse, inverse @ targets, targets)
        self.held_out: Floats = held_out / spread[:, None]
        """(examples, groups): each example's scores had it not been given, in standard deviations."""
        self.doubted, pulls = _without_doubted(inverse, targets, examples)
        self._pulls = pulls.astype(np.float32)
        self.usual_spread = float(np.median(spread))

    def node_scores(self) -> Features:
        prepared = self._prepared
        return self._scores(_Rows(prepared.graph, self._clusters, prepared.nodes.columns, prepared.nodes.points))

    def _rows(self, rows: Ints) -> _Rows:
        placed = self._prepared.rows.take(rows)
        return _Rows(
            placed.mean_of(self._prepared.graph), placed.mean_of(self._clusters), placed.columns, placed.mean_of(self._prepared.nodes.points)
        )

    def _scores(self, rows: _Rows) -> Features:
        own, pulls = self._own, self._pulls
        weights = self._weights.kernels.tolist()
        scores = rows.graph @ (own.graph.T @ pulls * weights[0]) + OFFSET * pulls.sum(axis=0)
        scores += rows.clusters @ (own.clusters.T @ pulls * weights[1])
        slopes = self._weights.columns[:, None] * (own.columns.T @ pulls)
        scores += rows.columns @ slopes.astype(np.float32)
        gaussians = _gaussians(rows, own, self._weights.stretch)
        for weight, gaussian in zip(weights[2:-1], gaussians, strict=True):
            scores += gaussian @ (weight * pulls)
        return np.asarray(scores)


def _weigh(prepared: Prepared, own: _Rows, targets: Floats) -> _Weights:
    n_groups = targets.shape[1]
    targets = targets * n_groups**0.5  # each of the n_groups − 1 free scores then has variance 1
    variances, usual = prepared.column_variances, prepared.column_prior
    *kernels, usual_linear = WIDE_PRIOR if prepared.is_wide else PRIOR
    prior = np.array(kernels)
    columns = own.columns.astype(np.float64)

    def stretch(slopes: Floats) -> Floats:
        # Halfway to the learned weights, since a column may matter without a linear trend.
        squares = np.sqrt(usual * slopes)
        return np.asarray(np.sqrt(2 * squares / (squares @ variances)))

    weights, linear = _Weights(prior, usual_linear * usual, stretch(usual)), usual_linear
    for _ in range(STEPS if n_groups > 1 else 0):
        kernels = _kernels(own, weights.stretch)
        inverse = _inverse(kernels, own, weights)
        pulls = inverse @ targets
        # A new weight is the squared size of what it fitted, over the degrees of freedom that took.
        size = weights.kernels**2 * np.tensordot(kernels, pulls @ pulls.T)
        freedom = (n_groups - 1) * weights.kernels * np.tensordot(kernels, inverse)
        of_kernels = (size + KERNEL_PRIOR * prior) / (freedom + KERNEL_PRIOR)
        size = weights.columns**2 * ((columns.T @ pulls) ** 2).sum(axis=1)
        freedom = (n_groups - 1) * weights.columns * (inverse @ columns * columns).sum(axis=0)
        total = linear * (size / weights.columns).sum()
        linear = (total + KERNEL_PRIOR * usual_linear) / (freedom.sum() + KERNEL_PRIOR)
        of_columns = (size + COLUMN_PRIOR * linear * usual) / (freedom + COLUMN_PRIOR)
        weights = _Weights(of_kernels, of_columns, stretch(of_columns))
    return weights


def _kernels(own: _Rows, stretch: Floats) -> Floats:
    gaussians = _gaussians(own, own, stretch)
    products = [own.graph @ own.graph.T, own.clusters @ own.clusters.T]
    return np.array([*products, *gaussians, np.eye(len(own.graph))])


def _inverse(kernels: Floats, own: _Rows, weights: _Weights) -> Floats:
    linear = (own.columns * weights.columns) @ own.columns.T
    return np.asarray(inv(np.tensordot(weights.kernels, kernels, 1) + linear + OFFSET))


def _gaussians(some: _Rows, others: _Rows, stretch: Floats) -> list[Features]:
    """On the z-scores, on the ranks, and on the points."""
    factors = stretch.astype(np.float32)
    a, b = ([*np.hsplit(rows.columns * factors, 2), rows.points] for rows in (some, others))
    return [_gaussian(*both) for both in zip(a, b, strict=True)]


def _gaussian(a: Features, b: Features) -> Features:
    exponent = a @ (2 / WIDTH * b.T)
    exponent -= np.einsum("ij,ij->i", a, a)[:, None] / WIDTH
    exponent -= np.einsum("ij,ij->i", b, b) / WIDTH
    return np.exp(exponent.clip(-30, 0, out=exponent), out=exponent)


def _held_out(inverse: Floats, pulls: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Leave-one-out scores and their standard deviations, in closed form (Rasmussen and Williams, 5.12)."""
    precision = np.maximum(inverse.diagonal(), 1e-12)
    # The kernel's weights were fitted to targets of variance 1, which are √groups times these.
    spread = np.sqrt(1 / precision / min(targets.shape[1], SPREAD_GROUPS))
    return targets - pulls / precision[:, None], spread


SPREAD_GROUPS = 4


def rival_leads(scores: Floats, groups: Ints) -> tuple[Ints, Floats]:
    """For each example, the best of the other groups, and by how much that leads its own."""
    each = np.arange(len(groups))
    others = scores.copy()
    others[each, groups] = -np.inf
    return others.argmax(axis=1), others.max(axis=1) - scores[each, groups]


def _without_doubted(inverse: Floats, targets: Floats, examples: Examples) -> tuple[Bools, Floats]:
    """The worst go first, since a wrong example makes its right neighbours look wrong too."""
    doubted = np.zeros(len(examples), dtype=bool)
    pulls, left = inverse @ targets, np.bincount(examples.groups)
    while True:
        held_out, spread = _held_out(inverse, pulls, targets)
        leads = rival_leads(held_out, examples.groups)[1] / spread
        leads[doubted | examples.confirmed | (left[examples.groups] < 2)] = -np.inf
        worst = np.argsort(-leads, kind="stable")[: 1 + len(examples) // 100]
        worst = worst[leads[worst] > DOUBTED_LEAD]
        worst = worst[np.unique(examples.groups[worst], return_index=True)[1]]
        if not len(worst):
            return doubted, pulls
        doubted[worst] = True
        left[examples.groups[worst]] -= 1
        removal = inverse[:, worst] @ inv(inverse[np.ix_(worst, worst)])
        pulls, inverse = pulls - removal @ pulls[worst], inverse - removal @ inverse[worst]
