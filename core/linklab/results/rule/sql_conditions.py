"""A condition in SQL. A NULL meets no comparison, like a gap, and nor does what else marks a gap."""

import re
from collections.abc import Iterator

import numpy as np

from linklab.data.cells.values import level_key, matches
from linklab.data.columns import Column, Columns
from linklab.data.conditions.meeting import OPERATORS, meeting_in, threshold
from linklab.data.conditions.parsing import Comparison, Condition, cited
from linklab.data.conditions.writing import opposite
from linklab.results.rule.dialects import Database
from linklab.results.rule.sql_dates import date_test, has_several_zones, has_zone
from linklab.results.rule.sql_logic import Sql, all_of, among, any_of
from linklab.results.rule.sql_words import Words, is_text_in_frame

PLAIN_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
PLAIN_DATE = r"\d{4}-\d\d-\d\d.*"


class Writer:
    def __init__(self, columns: Columns, database: Database) -> None:
        self._columns, self._database = columns, database
        self._written: dict[Comparison, Sql] = {}
        self._typed: dict[str, Column] = {}
        """Those that must be numbers or dates in the database."""

    def condition(self, condition: Condition) -> Sql:
        if isinstance(condition, Comparison):
            if condition not in self._written:
                self._written[condition] = self._comparison(condition)
            return self._written[condition]
        if condition.word == "not":
            return self.condition(opposite(condition.parts[0]))
        if condition.word == "and":
            return all_of(*map(self.condition, condition.parts))
        return any_of(*self._ways(condition.parts))

    def notes(self) -> Iterator[str]:
        """Where what has been written may be wrong, unless she prepares the column."""
        for name, column in self._typed.items():
            row = _first_odd_row(column)
            if column.kind == "date" and row is not None:
                yield (
                    f"“{name}” has cells such as {cited(column.text.iloc[row])}. The SQL is right "
                    "only if the database has them in a column of dates."
                )
            elif row is not None:
                yield (
                    f"“{name}” has text such as {cited(column.text.iloc[row])}. The SQL is right "
                    f"only if the database has that as the number {_number(column.numbers[row])}."
                )
            if column.kind == "date" and has_several_zones(column):
                yield (
                    f"“{name}” has times from several zones. The SQL cannot go by each row's own "
                    "clock, so a row near the edge of a period may get another cluster."
                )
            elif column.kind == "date" and has_zone(column) and not self._database.keeps_zones:
                yield f"This database keeps no time zone, so the SQL expects “{name}” in UTC."

    def _ways(self, parts: tuple[Condition, ...]) -> Iterator[Sql]:
        """“Is not North, or is empty” needs no list of all that marks a gap."""
        ways = list(parts)
        for part in parts:
            if not isinstance(part, Comparison) or part.sign != "is not":
                continue
            column, empty = self._columns(part.column), Comparison(part.column, "is empty")
            if empty in ways and _is_words(column) and not column.choice_mark:
                ways = [each for each in ways if each not in (part, empty)]
                yield f"{self._database.name(column.own_name)} IS NULL"
                yield self._words(part._replace(sign="is"), is_negated=True)
        yield from map(self.condition, ways)

    def _comparison(self, test: Comparison) -> Sql:
        column, (_, sign, value) = self._columns(test.column), test
        is_negated = "not" in sign
        if "contain" in sign:
            return Words(column, self._database).contains(value, is_negated=is_negated)
        # Codes such as 01100 are words, but `<` can only mean their numbers.
        if not _is_words(column) or (column.kind == "number" and sign in OPERATORS):
            self._typed[column.name] = column
            return self._of_typed(column, test)
        if sign.endswith("empty"):
            return Words(column, self._database).empty(is_negated=is_negated)
        if column.choice_mark:
            return Words(column, self._database).ticks(value, is_negated=is_negated)
        if sign == "is not":
            other = self._words(test._replace(sign="is"), is_negated=True)
            return all_of(other, self.condition(Comparison(column.name, "is not empty")))
        return self._words(test, is_negated=False)

    def _words(self, test: Comparison, *, is_negated: bool) -> Sql:
        column = self._columns(test.column)
        rows = meeting_in(test, self._columns)
        return Words(column, self._database).one_of(
            rows, _values_meeting(column, test), is_negated=is_negated
        )

    def _of_typed(self, column: Column, test: Comparison) -> Sql:
        name, (_, sign, value) = self._database.name(column.own_name), test
        codes = [] if column.kind == "date" else list(map(_number, column.codes))
        if sign == "is not empty":
            return among(name, codes, is_negated=True)
        if sign == "is empty":
            return any_of(f"{name} IS NULL", among(name, codes)) if codes else f"{name} IS NULL"
        if column.kind == "date":
            return date_test(column, sign, value, self._database)
        if column.kind == "number":
            numbers = [_number(threshold(column, value))]
        else:
            values = [each for each in _values_meeting(column, test) if _is_plain(each)]
            numbers = [_number(float(each)) for each in values]
        if sign == "is not":
            return among(name, numbers + codes, is_negated=True)
        if sign == "is" or column.kind != "number":
            return among(name, [each for each in numbers if each not in codes])
        bound = f"{name} {sign} {numbers[0]}"
        return all_of(bound, among(name, codes, is_negated=True)) if codes else bound


def _is_words(column: Column) -> bool:
    """Whether the database has it as text. Some refuse to compare a number with a string."""
    if column.kind == "date" or (column.kind == "number" and column.role in ("number", "log")):
        return False
    if column.table.frame[column.name].dtype.kind == "f":
        return False
    if column.kind == "number" and column.role != "category" and not _has_leading_zeros(column):
        return False
    if column.gaps.all():
        return True
    return _has_leading_zeros(column) or _first_odd_row(column) is not None


def _has_leading_zeros(column: Column) -> bool:
    return bool(matches(column.text, r"0\d+").any())


def _first_odd_row(column: Column) -> int | None:
    """Of those whose cell a database would not take for a number, or for a date."""
    is_odd = ~column.gaps
    if column.kind == "date":
        is_odd &= ~matches(column.text, PLAIN_DATE)
    elif not is_text_in_frame(column):
        is_odd &= ~matches(column.text, PLAIN_NUMBER)
    return int(is_odd.argmax()) if is_odd.any() else None


def _values_meeting(column: Column, test: Comparison) -> list[str]:
    """Also those that no row has. For `is not`, the value that fails it."""
    if test.sign in OPERATORS:
        if not column.order:  # it has only gaps
            return []
        limit, holds = threshold(column, test.value), OPERATORS[test.sign]
        return [name for place, name in enumerate(column.order) if holds(place, limit)]
    if column.kind == "number":  # the database may have dropped a code's zeros
        return [test.value, _number(threshold(column, test.value))]
    is_seen = any(level_key(name) == level_key(test.value) for name in column.levels[1])
    return [] if is_seen and _is_words(column) else [test.value]


def _is_plain(text: str) -> bool:
    return re.fullmatch(PLAIN_NUMBER, text) is not None


def _number(value: float) -> str:
    return np.format_float_positional(value, trim="-")
