"""A decision tree whose tests are conditions. A gap fails every test but “is empty”."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from linklab.data.cells.values import positions_among
from linklab.data.columns import Columns
from linklab.data.conditions.meeting import OPERATORS
from linklab.data.conditions.parsing import Comparison, Condition, Joined
from linklab.data.conditions.writing import joined, opposite


class Leaf(NamedTuple):
    label: int
    n_rows: int
    n_agreeing: int


class Fork(NamedTuple):
    test: Comparison
    yes: "Node"
    no: "Node"


Node = Leaf | Fork
Step = tuple[Comparison, bool]


def paths(node: Node, above: tuple[Step, ...] = ()) -> Iterator[tuple[tuple[Step, ...], Leaf]]:
    """Each leaf, with the tests on the way and whether they were passed."""
    if isinstance(node, Leaf):
        yield above, node
    else:
        yield from paths(node.yes, (*above, (node.test, True)))
        yield from paths(node.no, (*above, (node.test, False)))


def failing(condition: Condition, columns: Columns) -> Condition:
    """What all the rows meet that do not meet it. Unlike `not`, it takes the gaps too."""
    if isinstance(condition, Joined):
        if condition.word == "not":
            return failing(opposite(condition.parts[0]), columns)
        parts = (failing(part, columns) for part in condition.parts)
        return joined("or" if condition.word == "and" else "and", *parts)
    if condition.sign.endswith("empty"):
        return opposite(condition)
    column = columns(condition.column)
    unknown = [Comparison(column.name, "is empty")]
    if column.kind == "ordered" and condition.sign in OPERATORS:  # such as “don't know”
        names = column.levels[1]
        off_scale = compress(names, positions_among(column.order, names) < 0)
        unknown += [Comparison(column.name, "is", name) for name in off_scale]
    return joined("or", opposite(condition), *unknown)


def condition_for(node: Node, label: int, columns: Columns) -> Condition | bool:
    """What a row must meet to get the label. True if all do, and False if none does."""
    if isinstance(node, Leaf):
        return node.label == label
    yes, no = condition_for(node.yes, label, columns), condition_for(node.no, label, columns)
    if isinstance(yes, bool) and yes == no:
        return yes
    ways: list[Condition] = []
    for test, below in (node.test, yes), (failing(node.test, columns), no):
        if isinstance(below, bool):
            ways += [test] * below
        else:
            # If the other branch has the label throughout, its test need not be ruled out.
            ways.append(below if True in (yes, no) else joined("and", test, below))
    return joined("or", *ways)
