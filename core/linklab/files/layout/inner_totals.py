"""Totals among the rows: one on top, or a subtotal under each section. They need the whole table."""

from dataclasses import replace

import numpy as np

from linklab.arrays import Floats
from linklab.data.cells.values import Numbers, matches
from linklab.data.table import Table
from linklab.files.layout.footer_rules import ROUNDING, TO_KEEP, TOTAL_WORD
from linklab.wording import listed, plural

LABEL_COLUMNS = 3
COLUMNS_ADDED = 12
SAMPLE = 200


def without_inner_totals(table: Table) -> Table:
    """A row goes only if it adds up. Except on top and at the end, it must also say that it is a total."""
    labelled = np.zeros(len(table), dtype=bool)
    for name in table.columns[:LABEL_COLUMNS]:
        labelled |= matches(table.text(name), f"(?i).*({TOTAL_WORD}).*")
    if len(table) < 5 or not (labelled.any() or _top_is_large(table)):
        return table
    values = _amounts(table, len(table))
    is_total = np.zeros(len(table), dtype=bool)
    is_total[0] = (labelled[0] or len(table) > 10) and _adds_up(values[0], values[1:], least=3)
    start = int(is_total[0])
    for row in np.flatnonzero(labelled).tolist():
        # A section may have a single row, but then only a word tells its total from a copy.
        if _adds_up(values[row], values[start:row], least=1 if is_total.any() else 2):
            is_total[row], start = True, row + 1
    if is_total.any() and not is_total[-1]:  # a grand total, which the subtotals had obscured
        is_total[-1] = _adds_up(values[-1], values[:-1][~is_total[:-1]], least=3)
    is_total &= ~np.isin(table.lines, table.options.get("keep_lines", []))
    if not is_total.any():
        return table

    lines = table.lines[is_total].tolist()
    note = (
        f"Left out {plural('line', len(lines))} {listed(lines)}: the sum of other rows. {TO_KEEP}"
    )
    left_out = replace(
        table.left_out,
        lines=tuple(sorted([*table.left_out.lines, *lines])),
        inner_rows=tuple(np.flatnonzero(is_total).tolist()),
    )
    frame = table.frame[~is_total].reset_index(drop=True)
    notes = (*table.notes, note)
    return replace(table, frame=frame, lines=table.lines[~is_total], notes=notes, left_out=left_out)


def _amounts(table: Table, n_rows: int) -> Floats:
    columns = []
    for name in table.columns[:COLUMNS_ADDED]:
        numbers = Numbers(table.text(name).head(n_rows))
        columns.append(numbers.values("," if numbers.evidence == {","} else "."))
    return np.column_stack(columns)


def _top_is_large(table: Table) -> bool:
    """A quick test on a sample, since adding up a long table takes time."""
    values = _amounts(table, SAMPLE)
    n_larger = (values[0] > np.fmax.reduce(values[1:], axis=0)).sum()
    return bool(n_larger and 2 * n_larger >= (~np.isnan(values[0])).sum())


def _adds_up(row: Floats, others: Floats, least: int) -> bool:
    """Whether half of its numbers or more are sums of at least so many values."""
    total = np.nansum(others, axis=0)
    is_sum = np.isclose(row, total, rtol=ROUNDING) & ((np.abs(others) > 0).sum(axis=0) >= least)
    return bool(is_sum.any() and 2 * is_sum.sum() >= (~np.isnan(row)).sum())
