"""From named columns to a table's frame."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from linklab.data.cells.words import are_sentences
from linklab.data.encoders.remarks import MOST_APART
from linklab.data.table import Table, as_text
from linklab.errors import InputError
from linklab.files.delimited.one_column import ONE_COLUMN
from linklab.limits import check_limit
from linklab.wording import listed

SPACE = " \t\r\n\u00a0\u202f\u200b\u3000\ufeff"
_TEXT = pd.StringDtype("pyarrow", na_value=np.nan)


@dataclass
class Column:
    name: str
    cells: Any
    """Float64 or text, as a series or an array."""
    role: str | None = None
    """If the file declares one."""
    order: list[str] = field(default_factory=list)
    holds_words: bool = False
    """By its type, whatever the cells look like."""


def text_cells(cells: Any) -> Any:
    """An Arrow array as a column of text. A series would cost far more, in a wide table."""
    return pd.arrays.ArrowStringArray(cells, dtype=_TEXT)  # type: ignore[call-arg]


def strings(cells: list[str]) -> Any:
    return text_cells(pa.array(cells, pa.large_string()))


def check_shape(n_rows: int, n_columns: int) -> None:
    check_limit("columns", n_columns, "Keep the columns that vary most, or transpose the table.")
    check_limit("rows", n_rows)
    check_limit("cells", n_rows * n_columns)


def table_of(
    title: str, columns: list[Column], notes: list[str], lines: Any = None, **about: Any
) -> Table:
    """Of a file, where a single column most likely means that the separator was missed."""
    if columns and not len(columns[0].cells):
        raise InputError("The table has columns, but no rows.")
    table = named_table(title, columns, notes, lines, **about)
    if len(table.columns) < 2 and not any(_holds_sentences(table, name) for name in table.columns):
        raise InputError(ONE_COLUMN)
    return table


def named_table(
    title: str, columns: list[Column], notes: list[str], lines: Any = None, **about: Any
) -> Table:
    """Without `lines`, the rows are numbered from 1."""
    named = _named(columns, notes)
    frame = pd.DataFrame({name: column.cells for name, column in named.items()}, copy=False)
    return Table(
        title,
        frame,
        np.arange(1, len(frame) + 1) if lines is None else lines,
        notes=tuple(notes),
        declared={name: column.role for name, column in named.items() if column.role},
        declared_orders={name: column.order for name, column in named.items() if column.order},
        word_columns=frozenset(name for name, column in named.items() if column.holds_words),
        written_names={name: each.name for name, each in named.items() if each.name != name},
        **about,
    )


def tidy_name(name: str) -> str:
    return " ".join(name.strip(SPACE).split())


def _named(columns: list[Column], notes: list[str]) -> dict[str, Column]:
    """Drop blank columns that have no name, and give every other one a name of its own."""
    kept: dict[str, Column] = {}
    renamed: dict[str, str] = {}
    given = [tidy_name(column.name) for column in columns]
    taken, copies = set(given), dict[str, int]()
    for name, column in zip(given, columns, strict=True):
        if not name and column.cells[0] == "" and (column.cells == "").all():
            continue
        wanted = unique = name or f"column {len(kept) + 1}"
        while unique in kept or (unique != name and unique in taken):
            copies[wanted] = copies.get(wanted, 1) + 1
            unique = f"{wanted} ({copies[wanted]})"
        if name and unique != name:
            renamed[unique] = name
        kept[unique] = column
    if len(renamed) > MOST_APART:
        names = listed([f"“{name}”" for name in renamed], most=3)
        notes.append(f"{len(renamed):,} columns repeat a name, and are now called {names}.")
    else:
        notes += [f"A second column “{old}” is now called “{new}”." for new, old in renamed.items()]
    return kept


def _holds_sentences(table: Table, name: str) -> bool:
    return are_sentences(as_text(table.frame[name].head(200)).tolist(), 2)
