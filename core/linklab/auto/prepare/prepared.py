"""Everything that depends on neither the guidance nor, until it is asked for, the number of clusters."""

import copy
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.cluster.hierarchy import ward
from scipy.spatial.distance import pdist

from linklab.arrays import Bools, Floats, Ints, row_hashes, steady_order
from linklab.attributes import Attributes
from linklab.auto.numerics import Features, blocks, first_equal, nearest_of, unit_rows
from linklab.auto.prepare.basis import COMPONENTS, MANY_COLUMNS, Basis
from linklab.auto.prepare.columns import Columns, categories, relatedness, smooth_attributes
from linklab.auto.prepare.committee import Committee, Sample, committee_of, to_weights_of
from linklab.auto.prepare.counting import SIGN_OF_GROUPS, Counts, counts_of
from linklab.auto.prepare.extents import Extents, branches, tails
from linklab.auto.prepare.far_rows import FarRows, far_rows
from linklab.auto.prepare.graph import graph_features
from linklab.auto.prepare.islands import linkages_of
from linklab.auto.prepare.nodes import FOLLOWED_NODES, Nodes, Placed
from linklab.auto.prepare.variants import variants_of
from linklab.caching import cached_property
from linklab.guidance.preferences import Order

# The scalings and the committee are fitted to a sample, since Ward's method is quadratic.
SAMPLE_ROWS = 1000
# Many columns, such as a text's, tend to hold many clusters.
WIDE_SAMPLE_ROWS = 1500
# Every distinct row of a table is a node, up to this many. A larger table has fewer, to stay light.
ALL_NODES = 5000
SOME_NODES = 2000
# This many of the graph's smoothest features say in which part of the table a row lies.
SURROUNDINGS = 20
# The head start, in log odds, of a clustering that gives a far clump a cluster of its own.
CLUMP_APART = 3.0
# The prior variance of a score along the ways in which rows differ from their surroundings.
UNOBVIOUS = 14.0


Value = TypeVar("Value")


class Described(NamedTuple):
    """Some rows, in each of the forms in which they can be alike."""

    graph: Features
    points: Features
    columns: Features
    """As z-scores, and then as ranks."""

    @property
    def z_scores(self) -> Features:
        return np.hsplit(self.columns, 2)[0]

    def take(self, rows: Ints | Bools) -> "Described":
        return Described(*(part[rows] for part in self))

    def then(self, others: "Described") -> "Described":
        return Described(*map(np.vstack, zip(self, others, strict=True)))


class Prepared:
    """Shared between fits, so it never changes, but for what it remembers."""

    def __init__(
        self, X: Floats, attributes: Attributes, order: Order, rng: np.random.Generator
    ) -> None:
        self.attributes = attributes
        # The same for every seed, or the luck of the sample would decide more than the starts do.
        hashes = row_hashes(X)
        n_sampled = WIDE_SAMPLE_ROWS if X.shape[1] >= MANY_COLUMNS else SAMPLE_ROWS
        shuffled = _shuffled(X, hashes, attributes, n_sampled)
        sample = X[shuffled[:n_sampled]]
        self.far = far_rows(X, sample, ~categories(sample, attributes)[attributes.of_column])
        shuffled = _without_lone_rows(shuffled, self.far)
        self.sample_rows = shuffled[:n_sampled].copy()
        if smooth_attributes(sample, attributes).any():  # then equal rows are copies, not a group
            self.sample_rows = self.sample_rows[~pd.Index(hashes[self.sample_rows]).duplicated()]
        sample = X[self.sample_rows]
        self.columns = Columns(X, sample, attributes, order)
        self.basis = Basis(sample, self.columns)
        self.first_equal = first_equal(hashes)
        self.node_rows = _node_rows(self.first_equal, shuffled)
        del shuffled
        at_nodes = X[self.node_rows]
        self.nodes = nodes = Nodes(self.basis.near(at_nodes), self.basis.z_scores(at_nodes))
        self.graph = graph_features(nodes.points)
        self.described = Described(self.graph, nodes.points, self.basis.columns(at_nodes))
        self.rows = self.place(X)
        self.features = self._node_features(X)
        self._scaled = {
            name: scaling(sample).astype(np.float32)
            for name, scaling in self.basis.unguided.items()
        }
        self._trees = {name: _tree(points) for name, points in self._scaled.items()}
        self._linkages = [] if self.is_wide else linkages_of(sample, self.columns)
        self._seed = int(rng.integers(2**31))
        self._remembered: dict[Hashable, Any] = {}

    def place(self, X: Floats) -> Placed:
        shape = len(X), min(FOLLOWED_NODES, len(self.nodes))
        z_scores = np.empty((len(X), self.nodes.z_scores.shape[1]), dtype=np.float32)
        nearest, weights = np.empty(shape, dtype=np.int16), np.empty(shape, dtype=np.float32)
        for block in _blocks_of(X):
            placed = self.nodes.place(self.basis.near(X[block]), self.basis.z_scores(X[block]))
            z_scores[block], nearest[block], weights[block] = placed
        return Placed(z_scores, nearest, weights)

    def lean(self) -> "Prepared":
        """Half the size, without what `filled_from` makes again in a few milliseconds."""
        other = copy.copy(self)
        other.rows = self.rows._replace(z_scores=self.rows.z_scores[:0].copy())
        other.features = self.features[:0].copy()
        other._remembered = {k: v for k, v in self._remembered.items() if k != "to weights"}
        return other

    def filled_from(self, X: Floats) -> "Prepared":
        if len(self.features):
            return self
        other = copy.copy(self)
        z_scores = np.vstack([self.basis.z_scores(X[block]) for block in _blocks_of(X)])
        other.rows = self.rows._replace(z_scores=z_scores)
        other.features = other._node_features(X)
        return other

    def _node_features(self, X: Floats) -> NDArray[np.float16]:
        return self.features_of(X, self.node_rows).astype(np.float16)

    def graph_of(self, rows: Ints) -> Features:
        return self.rows.take(rows).mean_of(self.graph)

    def amounts_of(self, rows: Ints) -> Features:
        """Z-scores without the categories, whose rare levels would make a row look odd."""
        z_scores, is_smooth = (
            self.rows.z_scores[rows],
            self.columns.is_smooth[self.attributes.of_column],
        )
        has_columns = z_scores.shape[1] == len(is_smooth)  # and not principal components
        return z_scores[:, is_smooth] if has_columns and is_smooth.any() else z_scores

    def features_of(self, X: Floats, rows: Ints) -> Features:
        return self.basis.features(X[rows], self.graph_of(rows))

    def describe(self, X: Floats, rows: Ints) -> Described:
        points = self.basis.near(X[rows]).astype(np.float32)
        return Described(self.graph_of(rows), points, self.basis.columns(X[rows]))

    def directions(self, rows: Described) -> tuple[Features, Features]:
        """From the centre, and from what is usual in the rows' own part of the graph."""
        usual, scale = self._usual_points
        within = (rows.points - rows.graph[:, : len(usual)] @ usual) * scale
        return np.asarray(rows.points * self._evening), np.asarray(within * self._evening)

    @cached_property
    def unobvious(self) -> Features:
        """The main directions in which the nodes differ from their surroundings."""
        within = self.directions(self.described)[1]
        within = within - within.mean(axis=0)
        points = within @ np.linalg.eigh(within.T @ within)[1][:, -3 * COMPONENTS :]
        return np.asarray(
            points * (UNOBVIOUS / ((points**2).sum(axis=1).mean() + np.float32(1e-9))) ** 0.5
        )

    @cached_property
    def _evening(self) -> Features:
        """Goes part of the way to making all directions alike, since a weak one may be what she means."""
        variances = self.nodes.points.var(axis=0) + np.float32(1e-9)
        weights = (variances + variances.mean() / 10) ** -0.4
        return np.asarray(np.sqrt(weights * variances.sum() / (weights @ variances)))

    @cached_property
    def _usual_points(self) -> tuple[Features, float]:
        smoothest, points = self.graph[:, :SURROUNDINGS], self.nodes.points
        usual = np.linalg.lstsq(smoothest, points, rcond=1e-3)[0]
        return usual, float(((points - smoothest @ usual) ** 2).sum(axis=1).mean() + 1e-3) ** -0.5

    @cached_property
    def column_variances(self) -> Floats:
        return np.asarray(self.described.columns.var(axis=0, dtype=np.float64) + 1e-9)

    @cached_property
    def column_prior(self) -> Floats:
        """Each column's weight before any example. Together they have a variance of 1."""
        variances, of_column = self.column_variances, self.attributes.of_column
        if len(variances) == 2 * len(of_column):
            weights = np.tile(self.columns.related[of_column], 2)
        else:  # principal components, of which a weak one may be what the person means
            weights = (variances + variances.mean() / 10) ** -0.7
        return np.asarray(weights / (weights @ variances))

    @cached_property
    def axes(self) -> Features:
        """Multiplying by it and its transpose is a ridge regression on the nodes' points."""
        points = self.nodes.points - self.nodes.points.mean(axis=0)
        squares, turn = np.linalg.eigh((points.T @ points).astype(np.float64))
        ridge = max(squares[-30:][0], 1e-3)  # it halves the thirtieth principal axis
        return np.asarray(points @ (turn / np.sqrt(squares.clip(0) + ridge)).astype(np.float32))

    @property
    def is_wide(self) -> bool:
        """A category counts as one column, however many levels it has."""
        is_category = self.columns.is_category
        n_amounts = np.count_nonzero(~is_category[self.attributes.of_column])
        return bool(n_amounts + is_category.sum() >= MANY_COLUMNS)

    @cached_property
    def graph_gram(self) -> Features:
        return self.graph.T @ self.graph

    @cached_property
    def counts(self) -> Counts:
        """Each far clump is a cluster. Left among the other rows, it would make them seem one."""
        clumps = self.far.clumps
        is_usual = ~np.isin(self.sample_rows, np.concatenate([[-1], *clumps]))
        z_scores, ranks = (self._scaled[name][is_usual] for name in ("standardised", "ranked"))
        merits, best = counts_of(z_scores, ranks, self.columns)
        return Counts({k + len(clumps): merit for k, merit in merits.items()}, best + len(clumps))

    @cached_property
    def natural_k(self) -> int:
        """The number of islands, if k-means would cut through them, and otherwise its own best."""
        best = self.counts.best
        counts = [each.n_islands(best) for each in self._linkages]
        return max(counts) + len(self.far.clumps) if any(counts) else best

    @cached_property
    def extents(self) -> Extents:
        sample = self.rows.take(self.sample_rows)
        leaves = nearest_of(self.nodes.points, sample.mean_of(self.nodes.points), 1)[0][:, 0]
        on_graph = _tree(unit_rows(sample.mean_of(self.graph)[:, :COMPONENTS]))
        trees = [self._trees["standardised"], self._trees["ranked"], on_graph]
        by_column = self.nodes.z_scores.T
        return Extents.joined(
            [(branches(tree, leaves), 1.0) for tree in trees if len(tree)]
            + [(tails(column), 0.5 / len(by_column)) for column in by_column]
        )

    def variants(self, k: int) -> Ints:
        def make() -> Ints:
            z_scores, ranks = np.hsplit(self.described.columns, 2)
            return variants_of((z_scores + ranks) / 2, self.graph if self.is_wide else None, k)

        return self.remembered(("variants", k), make)

    def committee(self, X: Floats, k: int) -> Committee:
        def make() -> Committee:
            scaled = {name: points.astype(np.float64) for name, points in self._scaled.items()}
            graph = self.graph_of(self.sample_rows)
            sample = Sample(scaled, self._trees, graph, self._to_weights(X), self.is_wide)
            return self._with_islands(committee_of(sample, k, self._seed, self._favour), X, k)

        return self.remembered(("committee", k), make)

    def broad_committee(self, X: Floats, k: int) -> Committee:
        """With the variants, among which only pairs or preferences can choose."""

        def make() -> Committee:
            variants = self.variants(k)[:, self.rows.nearest[self.sample_rows, 0]]
            return self.committee(X, k).with_variants(variants, self._to_weights(X), self._favour)

        return self.remembered(("broad committee", k), make)

    def _favour(self, labels: Ints) -> float:
        """In log odds, how well labels of the sample follow the preferences and set the far clumps apart."""
        favour = self.columns.favour(labels)
        for clump in self.far.clumps:
            is_in = np.isin(self.sample_rows, clump)
            favour += CLUMP_APART * (not np.isin(labels[is_in], labels[~is_in]).any())
        return favour

    def _to_weights(self, X: Floats) -> Features:
        return self.remembered(
            "to weights", lambda: to_weights_of(self.features_of(X, self.sample_rows))
        )

    def _with_islands(self, committee: Committee, X: Floats, k: int) -> Committee:
        found = [
            (each, labels)
            for each in self._linkages
            for labels in each.clear_islands(k, committee.leader)
        ]
        if not found:
            return committee
        linkage, labels = min(found, key=lambda each: each[0].leak(each[1]))
        at_nodes = linkage.scaling(X[self.node_rows]).astype(np.float32)
        nearest = nearest_of(at_nodes, linkage.points, 1)[0][:, 0]
        return committee.led_by(labels[nearest], self._favour(labels))

    def remembered(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """One of the last few results that no guidance enters."""
        known = self._remembered.get(key)
        if known is None:
            known = make()
            # A new dictionary, since another thread may be reading the old one.
            self._remembered = dict([*self._remembered.items(), (key, known)][-24:])
        return cast(Value, known)


def _blocks_of(X: Floats) -> Iterator[slice]:
    return blocks(len(X), min(X.shape[1], 100))


def _shuffled(
    X: Floats, hashes: NDArray[np.uint64], attributes: Attributes, n_sampled: int
) -> Ints:
    """An order that depends only on the values that count, so that noise or a copy draws no other sample."""
    rows = steady_order(hashes, len(X))
    related, is_own = relatedness(X[rows[:n_sampled]], attributes)
    counts = (is_own & (related > SIGN_OF_GROUPS))[attributes.of_column]
    if counts.all() or not counts.any():
        return rows
    return rows[steady_order(row_hashes(X[:, counts])[rows], len(X))]


def _without_lone_rows(shuffled: Ints, far: FarRows) -> Ints:
    """And with a few rows of each clump first, so that even a large table's sample has it."""
    first = np.concatenate([shuffled[:0], *(clump[:5] for clump in far.clumps)])
    if not len(first) + len(far.lone):
        return shuffled
    return np.append(first, shuffled[~np.isin(shuffled, np.append(first, far.lone))])


def _node_rows(firsts: Ints, shuffled: Ints) -> Ints:
    """Distinct rows, in a random order."""
    rows = firsts[shuffled]
    if np.count_nonzero(rows == shuffled) <= ALL_NODES:
        return np.asarray(pd.unique(rows), dtype=np.int64)
    return np.array(pd.unique(rows)[:SOME_NODES], dtype=np.int64)


def _tree(points: Features) -> Floats:
    return ward(pdist(points)) if len(points) > 1 else np.empty((0, 4))
