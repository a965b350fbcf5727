"""The best tree of each size: a large one is grown, and cut back with the fewest errors."""

import math
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.data.cells.survey_answers import choices_in
from linklab.data.columns import Column, Columns
from linklab.data.conditions.meeting import meeting_in
from linklab.data.conditions.parsing import Comparison
from linklab.results.rule.tree import Fork, Leaf, Node, paths

GROWN_LEAVES = 256
MOST_LEAVES = 128
# Each level costs a bracket when a cluster is written as a condition.
DEEPEST = 16
LEVELS_TRIED = 40


class Feature(NamedTuple):
    column: Column
    values: Floats
    test: Comparison | None = None
    """If the values are 1 and 0, for passing it or not. Otherwise they are cut at a threshold."""


def features_of(column: Column, columns: Columns, rows: Ints) -> Iterator[Feature]:
    if column.kind != "words" and column.role != "category":
        values = column.values[rows]
        # A test names a day, so it could not part two hours of the same one.
        yield Feature(column, np.floor(values) if column.kind == "date" else values)
        return
    codes, names = column.levels
    counts = np.bincount(codes[rows] + 1)[1:]
    common = [names[code] for code in np.argsort(-counts, kind="stable") if counts[code]]
    if mark := column.choice_mark:
        common = list(dict.fromkeys(each for name in common for each in choices_in(name, mark)))
    tests = [Comparison(column.name, "is", name) for name in common[:LEVELS_TRIED]]
    for test in [*tests, Comparison(column.name, "is empty")]:
        yield Feature(column, meeting_in(test, columns)[rows].astype(np.float64), test)


def best_trees(features: list[Feature], labels: Ints, most_leaves: int) -> list[Node]:
    """From one leaf upwards. Counts are of these rows.

    From the first that has a leaf for every label, all have. That one may be longer than was asked,
    and is the only one that may make more errors than the one before.
    """
    from scipy.stats import rankdata

    # Ranks, since the tree works in single precision and could not tell large values apart.
    ranks = [rankdata(each.values, "dense", nan_policy="omit") for each in features]
    X = np.column_stack(ranks).astype(np.float32)
    grown = _Grown(features, X, labels)
    found = grown.cut_back(most_leaves, {})
    if len(grown.homes) < len(np.unique(labels)):  # growing had no time for some small cluster
        balanced = _Grown(features, X, labels, "balanced")
        grown = max(grown, balanced, key=lambda each: len(each.homes))
    housed = grown.cut_back(most_leaves, grown.homes)
    housed = housed or grown.cut_back(MOST_LEAVES, grown.homes)[:1]

    wanted = set(grown.homes.values())
    whole = _gaining(each for each in found + housed if wanted <= _labels_in(each.tree))
    shorter = [each for each in found if not whole or each.size < whole[0].size]
    return [each.tree for each in shorter + whole]


class _Cut(NamedTuple):
    size: int
    n_right: int
    tree: Node


class _Grown:
    def __init__(
        self, features: list[Feature], X: Any, labels: Ints, weights: str | None = None
    ) -> None:
        from sklearn.tree import DecisionTreeClassifier

        model = DecisionTreeClassifier(
            max_depth=DEEPEST, max_leaf_nodes=GROWN_LEAVES, class_weight=weights, random_state=0
        )
        self._reached = model.fit(X, labels).decision_path(X).tocsc()
        self._features, self._labels, self._tree = features, labels, model.tree_
        leaves = np.flatnonzero(self._tree.children_left < 0).tolist()
        by_size = sorted(leaves, key=lambda node: self._counts(node).max())
        largest = {int(self._counts(node).argmax()): node for node in by_size}
        self.homes = {node: label for label, node in largest.items()}
        """The leaf in which each label wins with the most rows."""

    def cut_back(self, most_leaves: int, homes: dict[int, int]) -> list[_Cut]:
        """The best tree of each size in which these leaves' rows keep their label."""

        def below(node: int) -> tuple[list[_Cut], list[int]]:
            """And the labels that are at home there."""
            cuts, kept = [], [homes[node]] if node in homes else []
            left, right = self._tree.children_left[node], self._tree.children_right[node]
            if left >= 0:
                feature = self._features[self._tree.feature[node]]
                test, is_left = _test(
                    feature, feature.values[self._rows(left)], feature.values[self._rows(right)]
                )
                yeses, kept = below(left if is_left else right)
                noes, also_kept = below(right if is_left else left)
                kept = kept + also_kept
                cuts = [
                    _Cut(a.size + b.size, a.n_right + b.n_right, Fork(test, a.tree, b.tree))
                    for a, b in product(yeses, noes)
                    if a.size + b.size <= most_leaves
                ]
            if len(kept) < 2:
                counts = self._counts(node)
                label = kept[0] if kept else int(counts.argmax())
                leaf = Leaf(label, int(counts.sum()), int(counts[label]))
                cuts.append(_Cut(1, leaf.n_agreeing, leaf))
            return _gaining(cuts), kept

        return below(0)[0]

    def _rows(self, node: int) -> Any:
        return self._reached.indices[self._reached.indptr[node] : self._reached.indptr[node + 1]]

    def _counts(self, node: int) -> Ints:
        return np.bincount(self._labels[self._rows(node)])


def _gaining(cuts: Iterable[_Cut]) -> list[_Cut]:
    """Those that get more rows right than any that is no longer."""
    found: list[_Cut] = []
    for cut in sorted(cuts, key=lambda cut: (cut.size, -cut.n_right)):
        if not found or cut.n_right > found[-1].n_right:
            found.append(cut)
    return found


def _labels_in(tree: Node) -> set[int]:
    return {leaf.label for _, leaf in paths(tree)}


def _test(feature: Feature, lower: Floats, higher: Floats) -> tuple[Comparison, bool]:
    """With whether it is the lower values that pass. Gaps must be on the side that fails."""
    column = feature.column
    if feature.test:
        return feature.test, False
    if np.isnan(lower).all() or np.isnan(higher).all():
        return Comparison(column.name, "is empty"), bool(np.isnan(lower).all())
    value = cut_between(column, np.nanmax(lower), np.nanmin(higher))
    gaps_are_high = bool(np.isnan(higher).any())
    if not gaps_are_high and not np.isnan(lower).any():  # later gaps go with most rows
        gaps_are_high = len(higher) > len(lower)
    return Comparison(column.name, "<" if gaps_are_high else ">=", value), gaps_are_high


def cut_between(column: Column, low: float, high: float) -> str:
    """A value, as a condition writes it, that is above `low` and at most `high`."""
    if column.kind == "ordered":
        return column.order[int(high)]
    if column.kind == "date":
        return str(np.datetime64(math.floor(high), "D"))
    return _roundest(low, high).replace(".", column.decimal)


def _roundest(low: float, high: float) -> str:
    """The number with the fewest digits that is above `low` and at most `high`."""
    first = -math.ceil(math.log10(max(abs(low), abs(high))))
    tried = (round(each, n) for n in range(first, first + 17) for each in ((low + high) / 2, high))
    found = next((each for each in tried if low < each <= high), high)
    return np.format_float_positional(found + 0.0, trim="-")
