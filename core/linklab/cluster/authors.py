"""The four methods as Davidson, Wagstaff and Basu ran them. docs/methods.md lists the differences.

Several of the rules refer to the zero vector, so unlike ours they depend on where the origin lies.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from linklab.arrays import Floats, Ints, cheapest
from linklab.cluster.colouring import assign_greedily
from linklab.cluster.kernels import centres as kernels
from linklab.cluster.kernels.soft import add_broken_pulls
from linklab.cluster.kernels.sweep import sweep
from linklab.cluster.links import Links
from linklab.cluster.lloyd import Run
from linklab.cluster.metrics import Metric
from linklab.cluster.starts import group_centres, initial_centres

PERTURBATION = 0.7
METRIC_SCALE = 0.01
QUIET_SWEEPS = 2
# A scatter below this share of its column's total is rounding, and counts as not positive.
NO_SCATTER = 1e-12


@dataclass(frozen=True)
class Rules:
    """What tells the four methods apart."""

    start: Literal["rows", "groups", "mean"]
    pairs: Literal["obeyed", "penalised", "ignored"]
    """In the assignment."""
    learns_metric: bool = False
    weight: float = 1.0


class AuthorsProtocol:
    def __init__(self, X: Floats, mean: Floats, links: Links, rules: Rules, max_iter: int) -> None:
        """X has had its `mean` taken off, so the zero vector lies at −mean."""
        self._X, self._mean, self._links = X, mean, links
        self._rules, self._max_iter = rules, max_iter
        self._linked = X[links.rows]
        self._file_order = links.rows.argsort()
        self._group_of = np.arange(len(links.sizes)).repeat(links.sizes)
        self._squared_box = (np.maximum(X.max(0), -mean) - np.minimum(X.min(0), -mean)) ** 2
        self._rounding = NO_SCATTER * np.einsum("ij,ij->j", X, X)
        self._cells = np.empty((len(links.sizes) + 2, X.shape[1] + 1))

    def start(self, k: int, rng: np.random.Generator) -> Floats:
        if self._rules.start == "rows":
            return initial_centres(self._X, k, "random", self._links, rng)
        centres = self._mean * PERTURBATION * (rng.random((k, len(self._mean))) - 0.5)
        if self._rules.start == "groups":
            given = group_centres(self._X, k, self._links)
            centres[: len(given)] = given
        return centres

    def run(self, centres: Floats) -> Run:
        X, k = self._X, len(centres)
        labels, weights = np.full(len(X), -1, dtype=np.int64), np.ones(X.shape[1])
        sums, sizes = np.zeros_like(centres), np.zeros(k, dtype=np.int64)
        costs, shifts = np.empty((len(X), k)), np.empty(k)
        n_iter = n_quiet = 0
        while n_quiet < QUIET_SWEEPS and n_iter < self._max_iter:
            kernels.weighted_distances(X, centres, np.tile(weights, (k, 1)), costs)
            moved = kernels.move_rows(X, self._assign(costs, labels, weights), labels, sums, sizes)
            kernels.move_centres(sums, sizes, centres, shifts)
            centres[sizes == 0] = -self._mean
            if self._rules.learns_metric:
                scatter = self._own_scatter(labels, centres) + self._broken_scatter(labels, k)
                positive = scatter > self._rounding
                weights[positive] = METRIC_SCALE * len(X) / scatter[positive]
            n_iter += 1
            n_quiet = 0 if moved else n_quiet + 1
        return self._result(labels, centres, weights, n_iter)

    def _assign(self, costs: Floats, labels: Ints, weights: Floats) -> Ints:
        links, rules, wanted = self._links, self._rules, cheapest(costs)
        if not len(links.rows) or rules.pairs == "ignored":
            return wanted
        if rules.pairs == "obeyed":
            wanted[links.rows] = assign_greedily(links, costs[links.rows])
            return wanted
        Z = self._linked * np.sqrt(rules.weight * weights)
        price = float(rules.weight * weights @ self._squared_box)
        latest = labels[links.rows]
        sweep(costs[links.rows], Z, price, self._file_order, self._group_of, *links.graph, latest)
        wanted[links.rows] = latest
        return wanted

    def _own_scatter(self, labels: Ints, centres: Floats) -> Floats:
        scatter = np.zeros_like(centres)
        kernels.add_column_scatter(self._X, labels, centres, scatter)
        return np.asarray(scatter.sum(axis=0))

    def _broken_scatter(self, labels: Ints, k: int) -> Floats:
        """Each column's part of the penalties, before the metric weighs it."""
        links, linked = self._links, self._linked
        if not len(linked):
            return np.zeros(linked.shape[1])
        pulls, linked_labels = np.zeros_like(linked), labels[links.rows]
        n_cannot = sum(
            add_broken_pulls(linked, linked_labels, h, *links.graph, self._cells, pulls)
            for h in range(k)
        )
        broken = np.einsum("ij,ij->j", linked, pulls) + n_cannot * self._squared_box
        return np.asarray(self._rules.weight * broken)

    def _result(self, labels: Ints, centres: Floats, weights: Floats, n_iter: int) -> Run:
        own = self._own_scatter(labels, centres)
        objective = float(weights @ (own + self._broken_scatter(labels, len(centres))))
        metric = None
        if self._rules.learns_metric:
            log_det = np.log(weights).sum(keepdims=True)
            # The update minimises the objective with this weight on log det A.
            objective -= METRIC_SCALE * len(labels) * float(log_det[0])
            metric = Metric(np.sqrt(weights)[None], log_det)
        return Run(labels, centres, n_iter, float(own.sum()), objective, metric)
