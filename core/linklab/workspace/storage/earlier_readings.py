"""Migrating the row positions of earlier versions, whose readers took other lines of a file for rows.

Unlike the other migrations, this needs the table, so it runs when the work is carried over to one.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from linklab.data.cells.values import NUMBER_GAPS, Numbers, is_gap
from linklab.data.table import Table
from linklab.files.columns import SPACE, tidy_name
from linklab.files.layout.header_rules import JOINT
from linklab.workspace.state import State

# How much of a table that reader looked at to find a line of units.
ROWS_JUDGED = 11
COLUMNS_JUDGED = 250


class OldRows(NamedTuple):
    total: int
    positions: list[int]
    """Where each of the table's present rows stood among them."""


def rows_as_read_then(table: Table, old_names: Collection[str]) -> OldRows:
    left_out = table.left_out
    n_above = _header_lines_taken_for_rows(table, old_names)
    n_body = len(table) + len(left_out.inner_rows)
    positions = n_above + np.delete(np.arange(n_body), list(left_out.inner_rows))
    return OldRows(n_above + n_body + left_out.n_at_end, positions.tolist())


def rows_under_version_2(table: Table, old_names: Collection[str], n_old: int) -> OldRows:
    """Its reader, and later ones, could join a rare first row to the header, miss a header below a line
    of numbers, or take the lower lines of a deep header for rows.
    """
    shift = 0
    if len(old_names) == len(table.columns) and list(old_names) != table.columns:
        first_row = (table.text(name).iloc[0] for name in table.columns)
        joined = [
            f"{name}{JOINT}{cell}" for name, cell in zip(table.columns, first_row, strict=True)
        ]
        if n_old == len(table) - 1 and set(joined) & set(old_names):
            shift = -1
        elif table.has_header and all(name.startswith("column ") for name in old_names):
            shift = max(n_old - len(table), 0)
        elif _were_named_by(table, old_names, table.left_out.n_header_lines + len(table) - n_old):
            shift = n_old - len(table)
    return OldRows(len(table) + shift, list(range(shift, len(table) + shift)))


def _were_named_by(table: Table, old_names: Collection[str], n_lines: int) -> bool:
    """Whether the names came from so many of the header's lines, and not from all."""
    if not 0 < n_lines < table.left_out.n_header_lines:
        return False
    cells = {
        tidy_name(cell).removesuffix(":") for line in table.left_out.top[:n_lines] for cell in line
    }
    own = (re.sub(r"^column \d+$| \(\d+\)$", "", name) for name in old_names)
    parts = {part for cell in cells for part in cell.split(JOINT)}
    return all(set(name.removesuffix(":").split(JOINT)) <= parts for name in own if name)


def names_as_read_then(table: Table, old_names: Sequence[str]) -> dict[str, str]:
    """By place, where fewer lines of a deep header once gave several columns one name."""
    if len(old_names) != len(table.columns) or table.left_out.n_header_lines < 3:
        return {}
    names = dict(zip(table.columns, old_names, strict=True))
    stems = [re.sub(r" \(\d+\)$", "", name) for name in old_names]
    parts = zip(table.columns, stems, strict=True)
    are_parts = all(set(old.split(JOINT)) <= set(new.split(JOINT)) for new, old in parts)
    return names if are_parts and len(set(stems)) < len(stems) else {}


def with_present_names(state: State, table: Table) -> State:
    """A column was named by one line of the header, and has since gained the others."""
    if table.left_out.n_header_lines < 2 or len(state.schema.roles) != len(table.columns):
        return state
    names = dict(zip(state.schema.roles, table.columns, strict=True))
    if not all(old in new or old not in names.values() for old, new in names.items()):
        return state  # the columns have changed places
    return with_names_by_place(state, table)


def with_names_by_place(state: State, table: Table) -> State:
    names = dict(zip(state.schema.roles, table.columns, strict=True))
    roles = {names[name]: role for name, role in state.schema.roles.items()}
    preferences = tuple(
        each._replace(more=names.get(each.more, each.more), less=names.get(each.less, each.less))
        for each in state.guidance.preferences
    )
    guidance = replace(state.guidance, preferences=preferences)
    orders = {names.get(name, name): order for name, order in state.schema.orders.items()}
    avoided = tuple((names.get(name, name), trace) for name, trace in state.settings.avoided)
    return replace(
        state,
        schema=replace(state.schema, roles=roles, orders=orders),
        settings=replace(state.settings, avoided=avoided),
        guidance=guidance,
    )


def _header_lines_taken_for_rows(table: Table, old_names: Collection[str]) -> int:
    """The work's names tell which line was its header. All below it were rows, but for a line of units."""
    top, n_lines = table.left_out.top, table.left_out.n_header_lines
    if n_lines < 2:
        return 0
    n_shared = [len(set(map(tidy_name, cells)).intersection(old_names)) for cells in top[:n_lines]]
    below = int(np.argmax(n_shared)) + 1
    if below < n_lines and _was_taken_for_units(top[below : below + ROWS_JUDGED]):
        below += 1
    return n_lines - below


def _was_taken_for_units(lines: Sequence[list[str]]) -> bool:
    """Whether the first line has words over most numbers, and nothing else. This must never change."""
    rows = [cells[:COLUMNS_JUDGED] for cells in lines if len(cells) == len(lines[0])]
    if len(rows) < 3:
        return False
    text = pd.Series([cell.strip(SPACE) for cells in rows for cell in cells], dtype="str")
    first, is_number = text[: len(rows[0])], Numbers(text).readable.reshape(len(rows), -1)
    is_numeric = is_number[1:].mean(axis=0) > 0.5
    if is_number[0].any() or is_numeric.sum() < 2:
        return False
    is_word = ~is_gap(first, NUMBER_GAPS - {"-", "–"})
    if is_word[~is_numeric & np.asarray(first != "-")].any():
        return False
    return bool(is_word[is_numeric].mean() > 0.5)
