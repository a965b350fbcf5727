"""Everything that depends on neither the guidance nor, until it is asked for, the number of clusters."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints, varying_columns
from linklab.attributes import Attributes
from linklab.auto import columns
from linklab.auto.basis import MANY_COLUMNS, Basis, Features
from linklab.auto.committee import Committee, CommitteeMaker
from linklab.auto.counting import natural_k
from linklab.auto.graph import graph_features
from linklab.auto.nodes import FOLLOWED_NODES, Nodes, Placed, first_equal_rows
from linklab.auto.vote import hold_vote
from linklab.caching import cached_property
from linklab.guidance.preferences import Order
from linklab.metric.combined import best_weights

# The scalings and the committee are fitted to a sample, since Ward's method is quadratic.
SAMPLE_ROWS = 1500
# Every distinct row of a table is a node, up to the first number. A larger table has the second.
ALL_NODES, SOME_NODES = 5000, 2000
# Rows are placed in blocks of about this many values, which bounds the memory.
BLOCK_CELLS = 100_000
KEPT_COMMITTEES = 8
# The ridge of `axes` halves the principal axis of this rank, and damps the weaker ones.
STRONG_AXES = 30


class Unguided(NamedTuple):
    """The result for one k without guidance."""

    committee: Committee
    memberships: Features
    """(nodes, k)."""
    summary: str


class Prepared:
    """Shared between fits, so it never changes, but for remembering the committees."""

    def __init__(
        self, X: Floats, attributes: Attributes, order: Order, rng: np.random.Generator
    ) -> None:
        self.attributes = attributes
        shuffled = rng.permutation(len(X))
        self.sample_rows = shuffled[:SAMPLE_ROWS].copy()
        sample = X[self.sample_rows]
        weights, self.notes = _preferred_weights(X, attributes, order)
        is_category = columns.categories(sample, attributes)
        self.levels = columns.levels_of(sample, attributes, is_category)
        has_preferences = len(order) > 0
        related = np.ones(len(attributes))
        if not has_preferences:
            related = columns.relatedness(sample, attributes)
        self._related = related[attributes.of_column]
        self.basis = Basis(sample, attributes, weights, related, is_category)

        self.first_equal = first_equal_rows(X)
        distinct = self.first_equal[shuffled]
        distinct = distinct[np.sort(np.unique(distinct, return_index=True)[1])]
        self.node_rows = distinct if len(distinct) <= ALL_NODES else distinct[:SOME_NODES].copy()
        at_nodes = X[self.node_rows]
        self.nodes = Nodes(*self.basis.position(at_nodes))
        self.graph = graph_features(self.nodes.points)
        self.rows = self.place(X)
        self.features = self.features_of(X, self.node_rows)
        self._scaled = self.basis.scaled(sample)
        self._maker = CommitteeMaker(
            self._scaled,
            self.graph_of(self.sample_rows),
            self.features_of(X, self.sample_rows),
            int(rng.integers(2**31)),
            has_preferences=has_preferences,
            is_wide=self.is_wide,
        )
        self._unguided: dict[int, Unguided] = {}

    def place(self, X: Floats) -> Placed:
        step = max(1, BLOCK_CELLS // min(X.shape[1], 100))
        shape = len(X), min(FOLLOWED_NODES, len(self.nodes))
        columns = np.empty((len(X), self.nodes.columns.shape[1]), dtype=np.float32)
        nearest, weights = np.empty(shape, dtype=np.int16), np.empty(shape, dtype=np.float32)
        for start in range(0, len(X), step):
            block = slice(start, start + step)
            placed = self.nodes.place(*self.basis.position(X[block]))
            columns[block], nearest[block], weights[block] = placed
        return Placed(columns, nearest, weights)

    def features_of(self, X: Floats, rows: Ints) -> Features:
        return self.basis.features(X[rows], self.graph_of(rows))

    def graph_of(self, rows: Ints) -> Features:
        return self.rows.take(rows).mean_of(self.graph)

    @property
    def is_wide(self) -> bool:
        return len(self.attributes.of_column) >= MANY_COLUMNS

    @cached_property
    def graph_gram(self) -> Features:
        return self.graph.T @ self.graph

    @cached_property
    def column_variances(self) -> Floats:
        return np.asarray(self.nodes.columns.var(axis=0, dtype=np.float64) + 1e-9)

    @cached_property
    def column_prior(self) -> Floats:
        """Each of the nodes' columns' weight before any example. Together they have a variance of 1."""
        weights = np.ones(self.nodes.columns.shape[1])
        if len(weights) == 2 * len(self._related):  # or they are principal components
            weights = np.tile(self._related, 2)
        return np.asarray(weights / (weights @ self.column_variances))

    @cached_property
    def axes(self) -> Features:
        """(nodes, axes): multiplying by it and its transpose is a ridge regression on the nodes' points."""
        points = self.nodes.points - self.nodes.points.mean(axis=0)
        squares, turn = np.linalg.eigh((points.T @ points).astype(np.float64))
        ridge = max(squares[-STRONG_AXES:][0], 1e-3)
        return np.asarray(points @ (turn / np.sqrt(squares.clip(0) + ridge)).astype(np.float32))

    @cached_property
    def natural_k(self) -> int:
        return natural_k(self._scaled["standardised"])

    def unguided(self, k: int) -> Unguided:
        known = self._unguided.get(k)
        if known is None:
            committee = self._maker.committee(k)
            none = np.empty((0, 2), dtype=np.int64)
            vote = hold_vote(committee, self.features[:0], none, np.empty(0, dtype=bool))
            known = Unguided(committee, vote.memberships(self.features), vote.summary)
            # A new dictionary, since another thread may be reading the old one.
            self._unguided = dict([*self._unguided.items(), (k, known)][-KEPT_COMMITTEES:])
        return known


def _preferred_weights(X: Floats, attributes: Attributes, order: Order) -> tuple[Floats, list[str]]:
    weights = np.ones(len(attributes))
    if not len(order) or not (varies := attributes.any(varying_columns(X))).any():
        return weights, []
    weights[varies] = varies.sum() * best_weights(weights[varies], None, 1.0, order.among(varies))
    return weights, order.notes(attributes, varies)
