"""A rule in words, and as a picture in HTML."""

from typing import NamedTuple

import numpy as np

from linklab.data.columns import Columns
from linklab.data.conditions.meeting import threshold
from linklab.data.conditions.parsing import Comparison
from linklab.data.conditions.writing import OPPOSITES, written
from linklab.results.describe.palette import colours_for
from linklab.results.export.templates import render
from linklab.results.rule.finding import ENOUGH_AGREEMENT, TreeRule, clusters_left_out
from linklab.results.rule.tree import Step, paths
from linklab.wording import count, listed
from linklab.workspace.analysis import Analysis


class Segment(NamedTuple):
    name: str
    ways: list[tuple[str, int]]
    """Each way into it, with its number of rows."""


def rule_picture(analysis: Analysis, rule: TreeRule) -> str:
    """All of the users' text in it is escaped."""
    return render(
        "rule.html",
        rule=rule,
        analysis=analysis,
        colours=colours_for(analysis.styles),
        question=lambda test: phrase(test, rule.columns),
    )


def segments(analysis: Analysis, rule: TreeRule) -> list[Segment]:
    found = [Segment(each.name, [(written(each.condition), each.n_rows)]) for each in rule.stated]
    ways = sorted(paths(rule.tree), key=lambda way: -way[1].n_rows) if rule.tree else []
    for h, name in enumerate(analysis.cluster_names):
        own = [(_way(steps, rule), leaf.n_rows) for steps, leaf in ways if leaf.label == h]
        if own:
            found.append(Segment(name, own))
    return found


def agreement_in_words(rule: TreeRule) -> str:
    """Rounded down, so that 100% means every row."""
    return f"{np.floor(round(1000 * rule.agreement, 6)) / 10:g}%"


def standing(analysis: Analysis, rule: TreeRule) -> str:
    """How far it can be trusted."""
    if rule.tree is None and rule.agreement == 1:
        return "Each cluster is a condition, so the rule agrees with the clusters on every row."
    if rule.tree is None:
        others = count(int((rule.labels != analysis.labels).sum()), "row")
        return (
            f"Each cluster is a condition. The rule agrees with them on all but {others}, "
            "such as those placed by hand."
        )
    rows = f"{rule.n_tested:,} rows that it was not made from"
    if not rule.is_held_out:
        rows = f"all {rule.n_tested:,} rows, which are too few to keep some aside for a fair test"
    leaves = f"{rule.n_leaves} {'leaf' if rule.n_leaves == 1 else 'leaves'}"
    sentences = [
        f"With {leaves}, the rule agrees with the clusters on {agreement_in_words(rule)} of {rows}."
    ]
    sentences += on_left_out(analysis, rule)
    if rule.agreement < ENOUGH_AGREEMENT and analysis.dataset.column_with("text"):
        sentences.append("The clusters also follow the texts, which it cannot read.")
    return " ".join(sentences)


def on_left_out(analysis: Analysis, rule: TreeRule) -> list[str]:
    """A sentence, if some cluster has no leaf."""
    missed = [f"“{name}”" for name in clusters_left_out(analysis, rule)]
    return [f"The rule gives no row to {listed(missed)}."] if missed else []


def _way(steps: tuple[Step, ...], rule: TreeRule) -> str:
    """A later bound on a column takes the place of an earlier one on the same side."""
    said: dict[object, str] = {}
    for test, is_passed in steps:
        own = test if is_passed else test._replace(sign=OPPOSITES[test.sign])
        words = phrase(own, rule.columns)
        may_be_gap = not any(each.column == test.column and passed for each, passed in steps)
        if may_be_gap and test.sign in ("<", ">=") and rule.columns(test.column).gaps.any():
            words += " (or empty)"
        said[own[:2] if own.sign in ("<", ">=") else own] = words
    return " and ".join(said.values()) or ("every other row" if rule.stated else "every row")


def phrase(test: Comparison, columns: Columns) -> str:
    name, sign, value = test
    column = columns(name)
    if sign.endswith("empty"):
        return f"{name} {sign}"
    if sign in ("is", "is not"):
        verb = {"is": "has", "is not": "lacks"}[sign] if column.choice_mark else sign
        return f"{name} {verb} “{value}”"
    if column.kind == "date":
        return f"{name} {'before' if sign == '<' else 'from'} {value}"
    if column.kind == "ordered":
        return f"{name} {'below' if sign == '<' else 'at least'} “{value}”"
    number, real = threshold(column, value), column.numbers[~column.gaps]
    if number == 1 and real.min() == 0 and not (real % 1).any():
        return f"has no {name}" if sign == "<" else f"has {name}"
    shown = f"{number:,.0f}" if abs(number) >= 10_000 and not number % 1 else value
    return f"{name} {'under' if sign == '<' else 'at least'} {shown}"
