"""A rule as one SQL CASE expression. sqlglot does the quoting and the dialects."""

import math
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
from sqlglot import Dialect, exp

from linklab.data.cells.survey_answers import choices_in
from linklab.data.cells.values import level_key, positions_among
from linklab.data.columns import Column, Columns
from linklab.data.conditions.meeting import OPERATORS, threshold
from linklab.data.conditions.parsing import Comparison, Condition
from linklab.data.conditions.writing import opposite
from linklab.errors import InputError
from linklab.guidance.groups import NONE_OF_THESE
from linklab.results.rule.finding import TreeRule
from linklab.results.rule.tree import Fork, Node
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.clusters import display_names

DIALECTS = [
    *("athena", "bigquery", "clickhouse", "databricks", "duckdb", "hive", "mysql", "oracle"),
    *("postgres", "presto", "redshift", "snowflake", "spark", "sqlite", "trino", "tsql"),
]
OTHER_NAMES = {"postgresql": "postgres", "mssql": "tsql", "sqlserver": "tsql", "mariadb": "mysql"}
SIGNS = {">": exp.GT, ">=": exp.GTE, "<": exp.LT, "<=": exp.LTE, "is": exp.EQ, "is not": exp.NEQ}
TRUTHS = {"true": "1", "false": "0"}
Sql = exp.Expr


def rule_sql(analysis: Analysis, rule: TreeRule, dialect: str | None = None) -> str:
    """It gives the cluster's name, or else its number as text."""
    if dialect is not None:
        dialect = OTHER_NAMES.get(str(dialect).lower(), str(dialect).lower())
        if dialect not in DIALECTS:
            raise InputError(
                f"There is no dialect “{dialect}”. Choose one of {', '.join(DIALECTS)}."
            )
    writer = _Writer(rule.columns, has_date_type=dialect is not None)
    names = display_names(analysis.clusters.names, analysis.clusters.numbers, noun="")

    def case(node: Node | None, whens: list[exp.If]) -> Sql:
        while isinstance(node, Fork):
            whens.append(exp.If(this=writer.condition(node.test), true=case(node.yes, [])))
            node = node.no
        rest = exp.Literal.string(names[node.label] if node else NONE_OF_THESE)
        return exp.Case(ifs=whens, default=rest) if whens else rest

    stated = [
        exp.If(this=writer.condition(each.condition), true=exp.Literal.string(each.name))
        for each in rule.stated
    ]
    whole = case(rule.tree, stated)
    if not isinstance(whole, exp.Case):
        whole = exp.Case(ifs=[exp.If(this=exp.convert(1).eq(1), true=whole)])
    generator = Dialect.get_or_raise(dialect).generator(pretty=True, max_text_width=100)
    return generator.generate(whole)


class _Writer:
    """A NULL meets no comparison, like a gap in a condition. What else marks a gap is made NULL."""

    def __init__(self, columns: Columns, *, has_date_type: bool) -> None:
        self._columns, self._has_date_type = columns, has_date_type

    def condition(self, condition: Condition) -> Sql:
        if isinstance(condition, Comparison):
            return self._comparison(self._columns(condition.column), *condition[1:])
        if condition.word == "not":
            return self.condition(opposite(condition.parts[0]))
        return (exp.and_ if condition.word == "and" else exp.or_)(
            *map(self.condition, condition.parts)
        )

    def _comparison(self, column: Column, sign: str, value: str) -> Sql:
        if sign.endswith("empty"):
            is_empty = _without_gaps(column).is_(exp.null())
            return is_empty if sign == "is empty" else exp.not_(is_empty)
        if "contain" in sign:
            text = exp.Lower(this=exp.cast(_without_gaps(column), "text"))
            # SQLite lowers only ASCII letters, so other capitals are looked for as they are.
            cases = (value.lower(), value, value.capitalize(), value.upper())
            lowered = (each.encode().lower().decode() for each in cases)
            return _containing(text, lowered, is_negated="not" in sign)
        if column.kind == "date":
            return self._date(column, sign, math.floor(threshold(column, value)))
        if column.kind == "number":
            # Codes such as 01100 may be kept as text. Where they are numbers, the database converts.
            is_code = column.role == "category" and value.isdigit() and sign not in OPERATORS
            number = exp.Literal.string(value) if is_code else _number(threshold(column, value))
            return SIGNS[sign](this=_without_gaps(column), expression=number)
        return _choice(column, sign, value) if column.choice_mark else _level(column, sign, value)

    def _date(self, column: Column, sign: str, day: int) -> Sql:
        """All of a day's hours count as that day."""

        def before(day: int) -> Sql:
            text = exp.Literal.string(str(np.datetime64(day, "D")))
            if self._has_date_type:
                return exp.LT(
                    this=exp.cast(_name(column), "date"), expression=exp.cast(text, "date")
                )
            return exp.LT(this=_name(column), expression=text)

        def since(day: int) -> Sql:
            return exp.GTE(**before(day).args)

        if sign == "is":
            return exp.and_(since(day), before(day + 1))
        if sign == "is not":
            return exp.or_(before(day), since(day + 1))
        return (since if ">" in sign else before)(day + (sign in (">", "<=")))


def _name(column: Column) -> Sql:
    """A frame's column keeps its own spaces, which reading has tidied."""
    source = column.table.source_frame
    own = [] if source is None else [name for name in source if isinstance(name, str)]
    named = (name for name in own if " ".join(name.split()) == column.name)
    return exp.column(exp.to_identifier(next(named, column.name), quoted=True))


def _number(value: float) -> Sql:
    return exp.Literal.number(np.format_float_positional(value, trim="-"))


def _spellings(column: Column) -> tuple[list[str], list[int]]:
    """Each different cell, and its level, which is −1 for a gap."""
    first = np.flatnonzero(~pd.Series(column.text).duplicated())
    return column.text.iloc[first].tolist(), column.levels[0][first].tolist()


def _is_boolean(column: Column) -> bool:
    return bool(column.levels[1]) and {name.lower() for name in column.levels[1]} <= set(TRUTHS)


def _words(column: Column) -> Sql:
    if _is_boolean(
        column
    ):  # a database may keep those as words, as 1 and 0, or in a type of their own
        return exp.Lower(this=exp.cast(_name(column), "text"))
    if column.table.frame[column.name].dtype.kind == "f":
        return _name(column)
    return exp.Trim(this=exp.cast(_name(column), "text") if _has_digits(column) else _name(column))


def _has_digits(column: Column) -> bool:
    return all(re.fullmatch(r"-?\d+", name) for name in column.levels[1])


def _gap_spellings(column: Column) -> list[str]:
    spelled = [cell for cell, code in zip(*_spellings(column), strict=True) if code < 0]
    is_text = column.table.frame[column.name].dtype.kind != "f"
    return list(dict.fromkeys(["", *spelled])) if is_text else []


def _without_gaps(column: Column) -> Sql:
    if column.kind == "date":
        return _name(column)
    if column.kind == "number":
        cell, marks = _name(column), [_number(code) for code in column.codes]
    else:
        cell, marks = _words(column), [exp.Literal.string(each) for each in _gap_spellings(column)]
    for mark in marks:
        cell = exp.Nullif(this=cell, expression=mark)
    return cell


def _level(column: Column, sign: str, value: str) -> Sql:
    names = column.levels[1]
    if sign in OPERATORS:
        places = positions_among(column.order, names)[:-1]
        chosen = np.flatnonzero((places >= 0) & OPERATORS[sign](places, threshold(column, value)))
    else:
        chosen = positions_among(names, [value])[:1]
    cells = [
        cell for cell, code in zip(*_spellings(column), strict=True) if code >= 0 and code in chosen
    ]
    if _is_boolean(column):
        cells = [each for cell in cells for each in (cell.lower(), TRUTHS[cell.lower()])]
    if sign == "is not":
        return exp.not_(_without_gaps(column).isin(*dict.fromkeys(cells or [value])))
    if not cells and sign in OPERATORS:
        return exp.convert(1).eq(0)
    cells = list(dict.fromkeys(cells or [value]))
    return (
        _words(column).eq(exp.Literal.string(cells[0]))
        if len(cells) == 1
        else _words(column).isin(*cells)
    )


def _choice(column: Column, sign: str, value: str) -> Sql:
    """The cell between two marks and without spaces, so that a choice is found only whole."""
    mark = str(column.choice_mark)
    seen = (each for cell in _spellings(column)[0] for each in choices_in(cell, mark))
    spellings = [each for each in seen if level_key(each) == level_key(value)] or [value]
    bare = mark.replace(" ", "")
    text = exp.Literal.string
    tight = exp.Replace(this=_without_gaps(column), expression=text(" "), replacement=text(""))
    marked = exp.DPipe(this=exp.DPipe(this=text(bare), expression=tight), expression=text(bare))
    wanted = (f"{bare}{each.replace(' ', '')}{bare}" for each in spellings)
    return _containing(exp.paren(marked), wanted, is_negated=sign == "is not")


def _containing(text: Sql, parts: Iterable[str], *, is_negated: bool) -> Sql:
    def like(part: str) -> Sql:
        escaped = re.sub(r"[!%_\[]", r"!\g<0>", part)
        found = exp.Like(this=text.copy(), expression=exp.Literal.string(f"%{escaped}%"))
        return (
            found if escaped == part else exp.Escape(this=found, expression=exp.Literal.string("!"))
        )

    any_found = exp.or_(*map(like, dict.fromkeys(parts)))
    return exp.not_(exp.paren(any_found)) if is_negated else any_found
