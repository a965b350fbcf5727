"""A rule as one SQL CASE expression."""

from typing import NamedTuple

from linklab.data.conditions.parsing import comparisons
from linklab.guidance.groups import NONE_OF_THESE
from linklab.results.rule.dialects import Database
from linklab.results.rule.finding import TreeRule
from linklab.results.rule.sql_conditions import Writer
from linklab.results.rule.sql_logic import all_of, laid_out
from linklab.results.rule.tree import paths
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.clusters import display_names

# MySQL would take "age" for a string and give wrong clusters. It runs this kind of comment, and stops.
NOT_FOR_MYSQL = "/*! Plain SQL. For MySQL or MariaDB, choose that dialect. */"


class RuleSql(NamedTuple):
    text: str
    notes: list[str]
    """What must hold in the database, or else the text gives other clusters than the rule."""


def rule_sql(analysis: Analysis, rule: TreeRule, database: Database) -> RuleSql:
    """It gives the cluster's name, or else its number as text."""
    writer = Writer(rule.columns, database)
    names = display_names(analysis.clusters.names, analysis.clusters.numbers, noun="")
    whens = [(writer.condition(each.condition), each.name) for each in rule.stated]
    rest = NONE_OF_THESE
    # Nothing is nested, which SQL Server allows only ten deep. A row that would have passed a test
    # has been taken by an earlier WHEN, so each leaf needs only the tests that lead to it by a yes.
    for steps, leaf in paths(rule.tree) if rule.tree else ():
        if passed := [writer.condition(test) for test, is_passed in steps if is_passed]:
            whens.append((all_of(*passed), names[leaf.label]))
        else:
            rest = names[leaf.label]
    lines = ["CASE" if database.dialect else f"CASE {NOT_FOR_MYSQL}"]
    for test, name in whens or [("1 = 1", rest)]:
        lines += [f"  WHEN {laid_out(test, '    ')}", f"  THEN {database.string(name)}"]
    lines += [f"  ELSE {database.string(rest)}", "END"]
    return RuleSql("\n".join(lines), [*writer.notes(), *_on_repeated_names(rule)])


def column_names(rule: TreeRule) -> list[str]:
    """Those that it tests."""
    tests = [test for each in rule.stated for test in comparisons(each.condition)]
    if rule.tree:
        tests += [test for steps, _ in paths(rule.tree) for test, _ in steps]
    return list(dict.fromkeys(test.column for test in tests))


def has_names_to_fold(rule: TreeRule, database: Database) -> bool:
    """Whether it matters if her table was created with its names in quotes."""
    own = (rule.columns(name).own_name for name in column_names(rule))
    return any(database.folded(name) != name for name in own)


def _on_repeated_names(rule: TreeRule) -> list[str]:
    return [
        f"Two columns have one name, so the SQL calls the later one “{column.name}”."
        for column in map(rule.columns, column_names(rule))
        if column.is_repeat
    ]
