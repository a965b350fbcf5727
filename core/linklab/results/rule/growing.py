"""The best tree of each size: a large one is grown, and cut back with the fewest errors."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.data.cells.survey_answers import choices_in
from linklab.data.columns import Column, Columns
from linklab.data.conditions.meeting import meeting_in
from linklab.data.conditions.parsing import Comparison
from linklab.results.rule.tree import Fork, Leaf, Node

GROWN_LEAVES = 256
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
        yield Feature(column, column.values[rows])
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
    """From one leaf upwards, each with fewer errors than the one before. Counts are of these rows."""
    from scipy.stats import rankdata
    from sklearn.tree import DecisionTreeClassifier

    # Ranks, since the tree works in single precision and could not tell large values apart.
    ranks = [rankdata(each.values, "dense", nan_policy="omit") for each in features]
    X = np.column_stack(ranks).astype(np.float32)
    model = DecisionTreeClassifier(max_depth=DEEPEST, max_leaf_nodes=GROWN_LEAVES, random_state=0)
    reached = model.fit(X, labels).decision_path(X).tocsc()

    def rows_at(node: int) -> Any:
        return reached.indices[reached.indptr[node] : reached.indptr[node + 1]]

    def cut_back(node: int) -> dict[int, tuple[int, Node]]:
        """By the number of leaves, the best tree from here down and how many rows it gets right."""
        counts = np.bincount(labels[rows_at(node)])
        leaf = Leaf(int(counts.argmax()), int(counts.sum()), int(counts.max()))
        best: dict[int, tuple[int, Node]] = {1: (leaf.n_agreeing, leaf)}
        left, right = model.tree_.children_left[node], model.tree_.children_right[node]
        if left < 0:
            return best
        feature = features[model.tree_.feature[node]]
        test, is_left = _test(
            feature, feature.values[rows_at(left)], feature.values[rows_at(right)]
        )
        yeses, noes = map(cut_back, (left, right) if is_left else (right, left))
        for a, (a_right, yes) in yeses.items():
            for b, (b_right, no) in noes.items():
                if a + b <= most_leaves and a_right + b_right > best.get(a + b, (0,))[0]:
                    best[a + b] = a_right + b_right, Fork(test, yes, no)
        gaining: dict[int, tuple[int, Node]] = {}
        record = 0
        for size in sorted(best):
            if best[size][0] > record:
                gaining[size], record = best[size], best[size][0]
        return gaining

    return [tree for _, tree in cut_back(0).values()]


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
