"""A decision tree whose tests are conditions. A gap fails every test but “is empty”."""

from collections.abc import Iterator
from typing import NamedTuple

from linklab.data.conditions.parsing import Comparison, Condition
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


def failing(test: Comparison) -> Condition:
    if test.sign.endswith("empty"):
        return opposite(test)
    return joined("or", opposite(test), Comparison(test.column, "is empty"))


def condition_for(node: Node, label: int) -> Condition | bool:
    """What a row must meet to get the label. True if all do, and False if none does."""
    if isinstance(node, Leaf):
        return node.label == label
    yes, no = condition_for(node.yes, label), condition_for(node.no, label)
    if isinstance(yes, bool) and yes == no:
        return yes
    ways: list[Condition] = []
    for test, below in (node.test, yes), (failing(node.test), no):
        if isinstance(below, bool):
            ways += [test] * below
        else:
            # If the other branch has the label throughout, its test need not be ruled out.
            ways.append(below if True in (yes, no) else joined("and", test, below))
    return joined("or", *ways)
