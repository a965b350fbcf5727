"""How alike two rows are: the kernel of a Gaussian process, with weights that the examples set.

It is a sum of ways to be alike. Their weights climb the examples' marginal likelihood by MacKay's
fixed-point steps, each held back by a prior. So a way that the answers contradict loses its say.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import inv

from linklab.arrays import Bools, Floats
from linklab.auto.evidence import Examples
from linklab.auto.numerics import Features, gaussian
from linklab.auto.prepare.prepared import Described, Prepared


class Weights(NamedTuple):
    graph: float
    """Many short paths of neighbours join them."""
    points: float
    """They lie in the same direction from the centre."""
    within: float
    """They differ in the same way from their own surroundings, as two faces that both look left do."""
    near_z_scores: float
    near_ranks: float
    noise: float
    columns: float
    """They are high or low in the same columns. Each column also has a weight of its own."""


# Before any example. With many columns no single one means much, and directions count for more.
PRIOR = Weights(0.2, 0.01, 0.01, 0.4, 0.4, 0.1, 0.5)
WIDE_PRIOR = Weights(0.8, 0.4, 0.7, 0.02, 0.02, 0.2, 0.1)
# The variance of a constant added to a group's scores, which lets groups differ in size.
OFFSET = 0.3
# How many observations a prior is worth.
PRIOR_COUNT = 0.6
# The cost grows with the cube of the examples, so at most this many set the weights.
WEIGHING_EXAMPLES = 120
# An example is doubted if, without it, another group leads its own by this many standard deviations.
DOUBTED_LEAD = 2.0


class Kernel:
    """Fitted on construction. The examples' groups run from 0 without gaps."""

    def __init__(self, prepared: Prepared, described: Described, examples: Examples) -> None:
        self._prepared = prepared
        self.weights = WIDE_PRIOR if prepared.is_wide else PRIOR
        self._slopes = self.weights.columns * prepared.column_prior
        if examples.n_groups > 1:
            some = examples.spread_over_groups(WEIGHING_EXAMPLES)
            self._weigh(described.take(some), _targets(examples)[some])

    def among(self, rows: Described) -> Floats:
        """With the noise."""
        return self._sum([*self._products(rows), *self._gaussians(rows)], rows)

    def spread(self, pulls: Floats, own: Described, to: Described) -> Features:
        """The kernel between `to` and `own`, times the pulls."""
        weights, single = self.weights, pulls.astype(np.float32)
        scores = np.tile(OFFSET * single.sum(axis=0), (len(to.graph), 1))
        for a, b, weight in zip(self._near(to), self._near(own), weights[3:5], strict=True):
            scores += gaussian(a, b) @ (weight * single)
        for a, b, weight in zip(self._linear(to), self._linear(own), weights[:3], strict=True):
            scores += a @ (b.T @ single * weight)
        slopes = self._slopes[:, None] * (own.columns.T @ pulls)
        return np.asarray(scores + to.columns @ slopes.astype(np.float32))

    def _linear(self, rows: Described) -> list[Features]:
        return [rows.graph, *self._prepared.directions(rows)]

    def _near(self, rows: Described) -> list[Features]:
        # Halfway to the learned slopes, since a column may matter without a linear trend.
        squares = np.sqrt(self._prepared.column_prior * self._slopes)
        stretch = np.sqrt(2 * squares / (squares @ self._prepared.column_variances))
        return np.hsplit(rows.columns * stretch.astype(np.float32), 2)

    def _products(self, rows: Described) -> list[Floats]:
        # In single precision the distances between outliers are too rough to invert the kernel.
        exact = (each.astype(np.float64) for each in self._linear(rows))
        return [each @ each.T for each in exact]

    def _gaussians(self, rows: Described) -> list[Floats]:
        """And the noise."""
        exact = (each.astype(np.float64) for each in self._near(rows))
        return [*(gaussian(each, each) for each in exact), np.eye(len(rows.graph))]

    def _sum(self, parts: list[Floats], rows: Described) -> Floats:
        columns = rows.columns.astype(np.float64)
        total = (columns * self._slopes) @ columns.T + OFFSET
        for weight, part in zip(self.weights[:-1], parts, strict=True):
            total += weight * part
        return np.asarray(total)

    def _weigh(self, rows: Described, targets: Floats, n_steps: int = 6) -> None:
        n_free, prior = targets.shape[1] - 1, np.array(self.weights)
        targets = targets * targets.shape[1] ** 0.5  # each free score then has variance 1
        columns, products = rows.columns.astype(np.float64), self._products(rows)
        for _ in range(n_steps):
            parts, weights = [*products, *self._gaussians(rows)], np.array(self.weights)
            inverse = inv(self._sum(parts, rows), assume_a="pos")
            pulls = inverse @ targets
            # A new weight is the squared size of what it fitted, over the degrees of freedom that took.
            outer, slopes = pulls @ pulls.T, self._slopes
            sizes = slopes * ((columns.T @ pulls) ** 2).sum(axis=1)
            freedoms = n_free * slopes * (inverse @ columns * columns).sum(axis=0)
            size = weights * [
                *(weights[:-1] * [np.vdot(part, outer) for part in parts]),
                sizes.sum(),
            ]
            freedom = [
                *(n_free * weights[:-1] * [np.vdot(part, inverse) for part in parts]),
                freedoms.sum(),
            ]
            self.weights = Weights(
                *((size + PRIOR_COUNT * prior) / np.add(freedom, PRIOR_COUNT)).tolist()
            )
            usual = self.weights.columns * self._prepared.column_prior
            self._slopes = (slopes * sizes + PRIOR_COUNT * usual) / (freedoms + PRIOR_COUNT)


def _targets(examples: Examples) -> Floats:
    return np.asarray(np.eye(examples.n_groups)[examples.groups] - 1 / max(examples.n_groups, 1))


def held_out(inverse: Floats, targets: Floats) -> Floats:
    """What each target would be predicted as without itself (Rasmussen and Williams, 5.12)."""
    return np.asarray(targets - inverse @ targets / np.maximum(inverse.diagonal(), 1e-12)[:, None])


def doubts(inverse: Floats, examples: Examples) -> Bools:
    """The examples that go against the others. `inverse` is that of their kernel.

    The worst go first, since a wrong example makes its right neighbours look wrong too.
    """
    doubted, targets = np.zeros(len(examples), dtype=bool), _targets(examples)
    left = np.bincount(examples.groups)
    while examples.n_groups > 1:
        scores = held_out(inverse, targets)
        leads = np.where(targets > 0, -np.inf, scores).max(axis=1) - scores[targets > 0]
        # Errors gather in the scores of a few rival groups, so further groups make them no smaller.
        leads *= np.sqrt(inverse.diagonal().clip(0) * min(examples.n_groups, 4))
        leads[doubted | examples.confirmed | (left[examples.groups] < 2)] = -np.inf
        # Among many examples a round takes several, though never two of one group.
        worst = np.argsort(-leads, kind="stable")[: 1 + len(examples) // 100]
        worst = worst[leads[worst] > DOUBTED_LEAD]
        worst = worst[np.unique(examples.groups[worst], return_index=True)[1]]
        if not len(worst):
            break
        doubted[worst] = True
        left[examples.groups[worst]] -= 1
        inverse = inverse - inverse[:, worst] @ inv(inverse[np.ix_(worst, worst)]) @ inverse[worst]
    return doubted
