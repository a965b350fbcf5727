"""Tests on a column of words in SQL. As in a condition, case and spaces make no difference."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from linklab.arrays import Bools
from linklab.data.cells.values import NUMBER_GAPS, level_key
from linklab.data.columns import Column
from linklab.results.rule.dialects import Database
from linklab.results.rule.sql_logic import Sql, all_of, among, any_of, laid_out

TRUTHS = {"true": "1", "false": "0"}


def is_text_in_frame(column: Column) -> bool:
    cells = column.in_frame
    if cells is None:
        return False
    values = cells.cat.categories if isinstance(cells.dtype, pd.CategoricalDtype) else cells
    return pd.api.types.infer_dtype(values) == "string"


class Words:
    def __init__(self, column: Column, database: Database) -> None:
        self._column, self._database = column, database
        self._name = database.name(column.own_name)
        self._text = database.as_text(self._name)  # it may be an enum, or a number
        self._key = f"LOWER(REPLACE({self._text}, ' ', ''))"
        names = {name.lower() for name in column.levels[1]}
        self._is_boolean = bool(names) and names <= set(TRUTHS)

    def one_of(self, rows: Bools, unseen: list[str], *, is_negated: bool = False) -> Sql:
        """Whether a cell is like those of these rows, or like one of these values."""
        cells = [*self._cells(rows), *unseen]
        if self._is_boolean:
            cells = [cell.strip().lower() for cell in cells]
            if not self._database.casts_booleans:
                return among(self._name, map(self._database.string, cells), is_negated=is_negated)
            # A database may keep them as words, as 1 and 0, or in a type of their own.
            cells += [TRUTHS[cell] for cell in cells if cell in TRUTHS]
        keys = self._keys(cells)
        if set(keys).isdisjoint(self._keys(self._cells(~rows))):
            return self._among(self._key, keys, is_negated)
        # Here case does tell values apart, as in the genotypes Aa and AA.
        return self._among(f"TRIM({self._text})", [cell.strip(" ") for cell in cells], is_negated)

    def empty(self, *, is_negated: bool = False) -> Sql:
        column = self._column
        if self._is_boolean and not is_text_in_frame(column) and not any(self._cells(column.gaps)):
            return f"{self._name} IS {'NOT ' if is_negated else ''}NULL"
        marks = NUMBER_GAPS if column.kind == "number" else column.gap_keys
        gaps = self._among(
            self._key, self._keys([*sorted(marks), *self._cells(column.gaps)]), is_negated
        )
        return gaps if is_negated else any_of(f"{self._name} IS NULL", gaps)

    def ticks(self, choice: str, *, is_negated: bool) -> Sql:
        """The cell goes between two marks, so that a choice is found only whole."""
        mark = str(self._column.choice_mark)
        seen = {each for cell in self._cells(~self._column.gaps) for each in cell.split(mark)}
        spellings = sorted(each for each in seen if level_key(each) == level_key(choice))
        bare = mark.replace(" ", "")
        parts = [f"{bare}{key}{bare}" for key in self._keys([choice, *spellings])]
        return self._containing(self._database.between(bare, self._key), parts, is_negated)

    def contains(self, part: str, *, is_negated: bool) -> Sql:
        found = self._containing(f"LOWER({self._text})", self._lowered(part), is_negated)
        is_in_a_gap = any(level_key(part) in mark for mark in self._column.gap_keys)
        return all_of(found, self.empty(is_negated=True)) if is_in_a_gap else found

    def _containing(self, sql: str, parts: list[str], is_negated: bool) -> Sql:
        found = any_of(*(self._database.contains(sql, part) for part in parts))
        if not is_negated:
            return found
        return all_of(f"NOT ({laid_out(found)})", self.empty(is_negated=True))

    def _among(self, sql: str, texts: list[str], is_negated: bool) -> str:
        database = self._database
        literals = [database.string(text) for text in texts if text or database.has_empty_text]
        return among(database.exact.format(sql), literals, is_negated=is_negated)

    def _cells(self, rows: Bools) -> list[str]:
        """The different ones, as the database has them: reading strips a tab from their ends."""
        cells = self._column.text
        if self._column.in_frame is not None and is_text_in_frame(self._column):
            cells = self._column.in_frame
        return [str(cell) for cell in cells.iloc[np.flatnonzero(rows)].dropna().unique()]

    def _keys(self, cells: Iterable[str]) -> list[str]:
        keys = (each.replace(" ", "") for cell in cells for each in self._lowered(cell))
        return list(dict.fromkeys(keys))

    def _lowered(self, text: str) -> list[str]:
        """What LOWER may make of it, in any of the usual cases."""
        if text.isascii():
            return [text.lower()]
        cases = [text.lower(), text, text.upper(), text.capitalize(), text.title()]
        cases = [each for each in cases if level_key(each) == level_key(text)]
        found = [each.lower() for each in cases]
        found += ["".join(letter.lower()[0] for letter in each) for each in cases]  # İ and Σ
        if self._database.may_lower_only_ascii:
            found += [each.encode().lower().decode() for each in cases]
        return list(dict.fromkeys(found))
