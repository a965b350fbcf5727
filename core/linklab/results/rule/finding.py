"""Rules of each length for the clusters on show, and how well each agrees with them."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linklab.arrays import Bools, Ints, check_count
from linklab.data.columns import Column, Columns
from linklab.data.conditions.meeting import meeting_in
from linklab.data.conditions.parsing import Comparison, Condition, parsed
from linklab.data.encoders.places import PlaceEncoder
from linklab.errors import InputError
from linklab.guidance.groups import NONE_OF_THESE
from linklab.results.describe.profiles import telling_columns
from linklab.results.rule.growing import MOST_LEAVES, best_trees, features_of
from linklab.results.rule.tree import Fork, Leaf, Node, paths
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key
from linklab.workspace.fitting.members import columns_in

ENOUGH_AGREEMENT = 0.9
# Where no rule agrees enough, a longer one is not worth a gain of less than this.
NEARLY = 0.01
USUAL_MOST_LEAVES = 32
MOST_ROWS = 40_000
MOST_COLUMNS = 200
HELD_OUT = 0.25
# Below this, the rows that were held out would be too few to measure on, and missed in growing.
FEWEST_TO_HOLD_OUT = 40
RULED_ROLES = ("number", "log", "category", "ordinal", "set", "date", "cyclic", "place")
NO_COLUMNS = (
    "There are no columns to rule on: a rule cannot read texts, pictures, embeddings or times. "
    "To give new rows their clusters, apply the saved work to them."
)
# Small, since each length of rule keeps one for every row.
Labels = NDArray[np.int16]


class Stated(NamedTuple):
    """A group that is a condition."""

    name: str
    condition: Condition
    n_rows: int


@dataclass(frozen=True, eq=False)
class TreeRule:
    stated: list[Stated]
    """The first that a row meets decides."""
    tree: Node | None
    """For the other rows, if there are any. Its counts are of all of them."""
    labels: Labels
    """What it gives each row."""
    agreement: float
    n_tested: int
    is_held_out: bool
    columns: Columns

    @property
    def n_leaves(self) -> int:
        return len(list(paths(self.tree))) if self.tree else 0


RULES = Key[list[TreeRule]]()


def tree_rule(analysis: Analysis, leaves: int | None = None) -> TreeRule:
    """The best with at most so many leaves, or else the shortest that agrees well enough.

    That one leaves no cluster out, unless all do.
    """
    if leaves is not None:
        check_count("leaves", leaves)
        if leaves > MOST_LEAVES:
            raise InputError(f"A rule can have up to {MOST_LEAVES} leaves, not {leaves:,}.")
        found = tree_rules(analysis, max(leaves, USUAL_MOST_LEAVES))
        return [rule for rule in found if rule.n_leaves <= leaves][-1]
    found = tree_rules(analysis)
    found = found[1:] or found  # one leaf is no rule, however large its cluster
    fewest = min(len(clusters_left_out(analysis, rule)) for rule in found)
    found = [rule for rule in found if len(clusters_left_out(analysis, rule)) == fewest]
    best = max(rule.agreement for rule in found)
    wanted = ENOUGH_AGREEMENT if best >= ENOUGH_AGREEMENT else best - NEARLY
    return next(rule for rule in found if rule.agreement >= wanted)


def clusters_left_out(analysis: Analysis, rule: TreeRule) -> list[str]:
    """The names of those to which it gives no row."""
    given = set(np.unique(rule.labels).tolist())
    return [name for h, name in enumerate(analysis.cluster_names) if h not in given]


def tree_rules(analysis: Analysis, most_leaves: int = USUAL_MOST_LEAVES) -> list[TreeRule]:
    """The shortest first."""
    inputs = analysis.key, most_leaves
    return analysis.cache.recall(RULES, inputs, lambda: _rules(analysis, most_leaves))


def ruled_columns(analysis: Analysis) -> list[str]:
    """Those that are clustered on. Times and durations are left out: each database has its own units."""
    dataset, avoided = analysis.dataset, dict(analysis.settings.avoided)
    if dataset.pictures is not None:
        return []
    roles = dataset.schema.roles
    for encoder in dataset.encoding.encoders:
        if isinstance(encoder, PlaceEncoder) and encoder.column in avoided:
            avoided |= dict.fromkeys(encoder.parts, False)
    names = [n for n, role in roles.items() if role in RULED_ROLES and n not in avoided]
    columns = columns_in(dataset, analysis.cache)
    return [name for name in names if not _holds_times(columns(name))]


def _holds_times(column: Column) -> bool:
    if column.role not in ("number", "log", "cyclic") or column.kind == "date":
        return False
    if column.table.frame[column.name].dtype.kind == "f":
        return bool(column.frame_type.kind == "m")
    return bool(column.text.head(1000).str.contains(":", regex=False).any())


def _rules(analysis: Analysis, most_leaves: int) -> list[TreeRule]:
    whole, positions, labels = analysis.dataset.whole, analysis.dataset.positions, analysis.labels
    columns = columns_in(analysis.dataset, analysis.cache)
    given: Labels = np.full(len(labels), -1, np.int16)
    is_free = np.ones(len(labels), dtype=bool)
    is_open, stated = is_free.copy(), []
    for group in analysis.guidance.groups:
        if group.where:
            condition = parsed(group.where, whole.table.columns)
            met = is_free & meeting_in(condition, columns)[positions]
            stated.append(Stated(group.name, condition, int(met.sum())))
            label = analysis.clusters.label_of(group.name)
            given[met], is_free[met] = -1 if label is None else label, False
            is_open[labels == label] = False

    order = np.random.default_rng(0).permutation(len(labels))
    if not len(usable := order[(is_free & is_open)[order]]):
        if NONE_OF_THESE in analysis.clusters.names:
            given[is_free] = analysis.clusters.names.index(NONE_OF_THESE)
        agreement = float(np.mean(given == labels))
        return [TreeRule(stated, None, given, agreement, len(labels), False, columns)]
    is_held_out = len(usable) >= FEWEST_TO_HOLD_OUT
    tested = order[: int(HELD_OUT * len(order))] if is_held_out else order
    grown_on = (usable[~np.isin(usable, tested)] if is_held_out else usable)[:MOST_ROWS]
    # A small cluster needs its rows to get a leaf at all.
    unseen = usable[~np.isin(labels[usable], labels[grown_on])]
    grown_on, tested = np.concatenate([grown_on, unseen]), tested[~np.isin(tested, unseen)]

    @cache
    def passes(test: Comparison) -> Bools:
        return meeting_in(test, columns)[positions]

    def counted(node: Node, rows: Ints, into: Labels) -> Node:
        if isinstance(node, Leaf):
            into[rows] = node.label
            return Leaf(node.label, len(rows), int(np.sum(labels[rows] == node.label)))
        met = passes(node.test)[rows]
        return Fork(
            node.test, counted(node.yes, rows[met], into), counted(node.no, rows[~met], into)
        )

    rules = []
    for tree in _trees(analysis, columns, grown_on, most_leaves):
        ruled = given.copy()
        tree = counted(tree, np.flatnonzero(is_free), ruled)
        agreement = float(np.mean(ruled[tested] == labels[tested]))
        rules.append(TreeRule(stated, tree, ruled, agreement, len(tested), is_held_out, columns))
    return rules


def _trees(analysis: Analysis, columns: Columns, rows: Ints, most_leaves: int) -> list[Node]:
    labels, has_conditions = analysis.labels[rows], any(g.where for g in analysis.guidance.groups)
    if has_conditions and not np.ptp(labels):
        return [Leaf(int(labels[0]), len(rows), len(rows))]
    if (way := analysis.dataset.schema.compare) != "values":
        raise InputError(
            f"A rule tests each column's own value, so it cannot give clusters that go by {way}. "
            "To give new rows their clusters, apply the saved work to them."
        )
    if not (names := ruled_columns(analysis)):
        raise InputError(NO_COLUMNS)
    if len(names) > MOST_COLUMNS:
        names = [
            each.name
            for each in telling_columns(analysis.dataset, analysis.labels)
            if each.name in names
        ]
    positions = analysis.dataset.positions[rows]
    features = [each for name in names for each in features_of(columns(name), columns, positions)]
    return best_trees(features, labels, most_leaves)
