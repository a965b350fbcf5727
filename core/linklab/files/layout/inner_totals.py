"""Totals among the rows: one on top, or a subtotal under each section. They need the whole table."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats
from linklab.caching import cached_property
from linklab.data.cells.values import Numbers, matches, plain_decimals
from linklab.data.table import Table
from linklab.files.layout.footer_rules import ROUNDING, TO_KEEP, TOTAL_WORD
from linklab.wording import listed, plural

LABEL_COLUMNS = 3
COLUMNS_ADDED = 12
SAMPLE = 200


def without_inner_totals(table: Table) -> Table:
    if len(table) < 5 or not may_have_totals(table, is_top=True):
        return table
    totals = InnerTotals()
    totals.take_in(table)
    return totals.taken_out_of(table)


def may_have_totals(block: Table, *, is_top: bool) -> bool:
    return bool(_say_total(block).any() or (is_top and _top_is_large(block)))


class _Mark(NamedTuple):
    """A row that may be a total."""

    line: int
    values: Floats
    sums: Floats
    """Of the rows up to and with it: each column's total, and how many of its values are not 0."""


class InnerTotals:
    """A row goes only if it adds up. Except on top and at the end, it must also say that it is a total."""

    _first: _Mark
    _last: _Mark

    def __init__(self) -> None:
        self._labelled: list[_Mark] = []
        self._n_rows = 0

    def take_in(self, block: Table) -> None:
        """Each block of the table in turn."""
        values = _amounts(block, len(block))
        sums = _terms(values).cumsum(axis=1)
        if self._n_rows:
            sums += self._last.sums[:, None]

        def mark(row: int) -> _Mark:
            return _Mark(int(block.lines[row]), values[row].copy(), sums[:, row].copy())

        if not self._n_rows:
            self._first = mark(0)
        self._labelled += map(mark, np.flatnonzero(_say_total(block)).tolist())
        self._last, self._n_rows = mark(-1), self._n_rows + len(block)

    def taken_out_of(self, block: Table) -> Table:
        """With a note on all of them, wherever they are."""
        lines = [line for line in self._lines if line not in block.options.get("keep_lines", [])]
        if not lines:
            return block
        is_total = np.isin(block.lines, lines)
        note = f"Left out {plural('line', len(lines))} {listed(lines)}: the sum of other rows. {TO_KEEP}"
        left_out = replace(
            block.left_out,
            lines=tuple(sorted([*block.left_out.lines, *lines])),
            inner_rows=tuple(np.flatnonzero(is_total).tolist()),
        )
        frame, notes = block.frame[~is_total].reset_index(drop=True), (*block.notes, note)
        return replace(
            block, frame=frame, lines=block.lines[~is_total], notes=notes, left_out=left_out
        )

    @cached_property
    def _lines(self) -> list[int]:
        if not self._n_rows:
            return []
        first, last, totals = self._first, self._last, []
        may_be_on_top = self._n_rows > 10 or any(
            each.line == first.line for each in self._labelled[:1]
        )
        if may_be_on_top and _adds_up(first.values, last.sums - first.sums, least=3):
            totals.append(first)
        for mark in self._labelled:
            section = mark.sums - _terms(mark.values) - (totals[-1].sums if totals else 0)
            # A section may have a single row, but then only a word tells its total from a copy.
            if mark.line != first.line and _adds_up(mark.values, section, least=1 if totals else 2):
                totals.append(mark)
        if (
            totals and totals[-1].line != last.line
        ):  # a grand total, which the subtotals had obscured
            rest = last.sums - sum(_terms(each.values) for each in [*totals, last])
            totals += [last] * _adds_up(last.values, rest, least=3)
        return [each.line for each in totals]


def _terms(values: Floats) -> Floats:
    return np.stack([np.nan_to_num(values), np.abs(values) > 0])


def _say_total(table: Table) -> Bools:
    found = [
        matches(table.text(name), f"(?i).*({TOTAL_WORD}).*")
        for name in table.columns[:LABEL_COLUMNS]
    ]
    return np.asarray(np.any(found, axis=0))


def _amounts(table: Table, n_rows: int) -> Floats:
    """Always as many columns, though a block may lack a blank one."""
    values = np.full((min(n_rows, len(table)), COLUMNS_ADDED), np.nan)
    for j, name in enumerate(table.columns[:COLUMNS_ADDED]):
        text = table.text(name).head(n_rows)
        if (plain := plain_decimals(text)) is not None:
            values[:, j] = plain
        elif Numbers(text.head(SAMPLE)).readable.any():
            numbers = Numbers(text)
            values[:, j] = numbers.values("," if numbers.evidence == {","} else ".")
    return values


def _top_is_large(table: Table) -> bool:
    """A quick test on a sample, since adding up a long table takes time."""
    values = _amounts(table, SAMPLE)
    n_larger = (values[0] > np.fmax.reduce(values[1:], axis=0)).sum()
    return bool(n_larger and 2 * n_larger >= (~np.isnan(values[0])).sum())


def _adds_up(row: Floats, sums: Floats, least: int) -> bool:
    """Whether half of its numbers or more are sums of at least so many values."""
    is_sum = np.isclose(row, sums[0], rtol=ROUNDING) & (sums[1] >= least)
    return bool(is_sum.any() and 2 * is_sum.sum() >= (~np.isnan(row)).sum())
