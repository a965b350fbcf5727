"""One run of k-means that learns its metric (Bilenko, Basu and Mooney, 2004).

    Σ_rows (‖x − μ_h‖²_h − log det A_h)
      + w Σ_broken must ½(‖xi − xj‖²_hi + ‖xi − xj‖²_hj)
      + w Σ_broken cannot (D²_h − ‖xi − xj‖²_h)

Pairs are taken after closure. D²_h = Σ_j A_h[j, j] · range_j² is the squared diagonal of the
bounding box (for a full metric, the mean over the box's diagonals).
"""

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.cluster import low_rank
from linklab.cluster.kernels.soft import add_broken_pulls
from linklab.cluster.links import Links
from linklab.cluster.lloyd import Partition, Run
from linklab.cluster.low_rank import LowRankMetric, Scatter
from linklab.cluster.metrics import Metric, MetricSpace
from linklab.cluster.penalties import Penalties


class MetricLearning:
    def __init__(
        self,
        space: MetricSpace,
        links: Links,
        *,
        weight: float,
        per_cluster: bool,
        penalise_assignment: bool,
        max_iter: int,
    ) -> None:
        self._space, self._links, self._weight = space, links, weight
        self._per_cluster, self._max_iter = per_cluster, max_iter
        self._penalise = penalise_assignment and len(links.rows) > 0
        self._linked = space.X[links.rows]
        self._cells = np.empty((len(links.sizes) + 2, space.X.shape[1] + 1))

    def run(self, centres: Floats) -> Run:
        X, rows = self._space.X, self._links.rows
        partition = Partition(X, self._space.reduce(centres), self._links, split_groups=True)
        metric: Metric | LowRankMetric = self._space.euclidean()
        # MKMeans' assignment ignores part of the objective, so it can go round in circles.
        seen = set()
        for n_iter in range(1, self._max_iter + 1):
            costs = metric.costs(X, partition.centres)
            wanted = costs.argmin(axis=1)
            if self._penalise:
                previous = partition.labels[rows] if n_iter > 1 else None
                wanted[rows] = self.assign(metric, costs[rows], previous)
            if not partition.update(wanted):
                break
            metric, objective = self.best_metric(partition)
            if (state := hash(partition.labels.tobytes())) in seen:
                break
            seen.add(state)
        centres = partition.centres
        if (basis := self._space.basis) is not None:
            centres, metric = centres @ basis.T, metric.with_basis(basis)
        inertia = float(partition.column_scatter().sum())
        return Run(partition.labels, centres, n_iter, inertia, objective, metric)

    def assign(self, metric: Metric | LowRankMetric, costs: Floats, previous: Ints | None) -> Ints:
        links = self._links
        Z = np.ascontiguousarray(metric.embed(self._linked)) * self._weight**0.5
        price = self._weight * (metric.diagonals() @ self._space.squared_ranges)
        if not metric.is_diagonal:
            # A tilted metric can stretch a link past D, and breaking it must never be a gain.
            reach = ((Z - Z.mean(axis=1, keepdims=True)) ** 2).sum(axis=2).max(axis=1)
            price = np.maximum(price, 4 * reach)
        if len(Z) > 1:
            # The energy rewards must-links that hold, so first charge each row its half of them all.
            sizes, heads = links.sizes, links.starts[:-1]
            means = np.add.reduceat(Z, heads, axis=1) / sizes[:, None]
            squares = ((Z - means.repeat(sizes, axis=1)) ** 2).sum(axis=2)
            totals = np.add.reduceat(squares, heads, axis=1).repeat(sizes, axis=1)
            costs = costs + (sizes.repeat(sizes) * squares + totals).T / 2
        penalties = Penalties(links, Z, reward=0.0, price=price * np.ones(costs.shape[1]))
        return penalties.assign(np.ascontiguousarray(costs), previous)

    def best_metric(self, partition: Partition) -> tuple[Metric | LowRankMetric, float]:
        """The metric that minimises the objective for this partition, and that minimum."""
        space, labels, k = self._space, partition.labels, len(partition.centres)
        if self._per_cluster and not space.diagonal and low_rank.is_worthwhile(space.X.shape, k):
            scatters = (self._scatter_of(partition, h) for h in range(k))
            return low_rank.best_metric(space, scatters, partition.sizes.astype(np.float64))
        clusters_by_metric = [[h] for h in range(k)] if self._per_cluster else [list(range(k))]
        if space.diagonal:
            scatter = partition.column_scatter()
            scatter = scatter if self._per_cluster else scatter.sum(axis=0, keepdims=True)
        else:
            gaps = space.X - partition.centres[labels]
            parts = (gaps[labels == h] for h in range(k)) if self._per_cluster else [gaps]
            scatter = np.array([part.T @ part for part in parts])
        if len(self._linked):
            for index, clusters in enumerate(clusters_by_metric):
                scatter[index] += self._weight * self._broken_scatter(labels, clusters)
        counts = partition.sizes if self._per_cluster else np.array([len(labels)])
        return space.best_metric(scatter, counts.astype(np.float64))

    def _scatter_of(self, partition: Partition, h: int) -> Scatter:
        gaps = self._space.X[partition.labels == h] - partition.centres[h]
        if not len(self._linked):
            return Scatter(gaps, gaps, np.zeros(gaps.shape[1]))
        pulls, diameters = self._broken_pulls(partition.labels, [h])
        pulled = pulls.any(axis=1)
        rows = np.vstack([gaps, self._linked[pulled]])
        weighted = np.vstack([gaps, self._weight * pulls[pulled]])
        return Scatter(rows, weighted, self._weight * diameters)

    def _broken_scatter(self, labels: Ints, clusters: list[int]) -> Floats:
        """The derivative of the two pair terms by the metric that these clusters use."""
        pulls, diameters = self._broken_pulls(labels, clusters)
        if self._space.diagonal:
            return np.asarray(np.einsum("ij,ij->j", self._linked, pulls) + diameters)
        return self._linked.T @ pulls + np.diag(diameters)

    def _broken_pulls(self, labels: Ints, clusters: list[int]) -> tuple[Floats, Floats]:
        X, links = self._linked, self._links
        pulls, linked_labels = np.zeros_like(X), labels[links.rows]
        n_cannot = sum(
            add_broken_pulls(X, linked_labels, h, *links.graph, self._cells, pulls)
            for h in clusters
        )
        return pulls, n_cannot * self._space.squared_ranges
