"""Giving the rows of another table the clusters of finished work."""

import copy
from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from linklab.arrays import Floats, Ints
from linklab.data import vectors
from linklab.data.cells.values import folded
from linklab.data.encoders.encoding import Encoding
from linklab.data.encoders.numbers import AmountEncoder, NumberEncoder
from linklab.data.table import Table
from linklab.errors import InputError, Remedy
from linklab.files.layout.header_rules import JOINT
from linklab.wording import count, listed
from linklab.workspace.applying.rule import Decisions, Rule
from linklab.workspace.fitting.clusters import named_columns

NEW_LEVELS_KEPT = 50


class Applied(NamedTuple):
    table: Table
    """With its columns named as in the saved work."""
    X: Floats
    gaps: dict[str, Ints]
    decisions: Decisions
    added: pd.DataFrame
    """The columns to add to the table."""


class Applier:
    """Call it on a table, or on each of its blocks in turn."""

    def __init__(self, rule: Rule, **conventions: Any) -> None:
        self._rule = rule
        # Last month's conventions decide only what this month's cells leave open.
        given = {
            name: value for name, value in conventions.items() if value not in (None, "refuse")
        }
        schema = replace(replace(rule.encoding.schema, decimal=None, dates=None), **given)
        self._encoding = Encoding(schema, [copy.copy(each) for each in rule.encoding.encoders])
        self._filled: Counter[str] = Counter()
        self._new_levels: dict[str, list[str]] = {}
        self._assumed: dict[str, str] = {}
        self._table_notes: tuple[str, ...] = ()
        self._n_rows = self._n_unfamiliar = 0
        self._lacks_ids = False

    def prepared(self, table: Table) -> Table:
        """Case and spacing in a column's name make no difference."""
        absent = {
            folded(name): name for name in self._encoding.schema.roles if name not in table.frame
        }
        renames = {n: absent.pop(folded(n)) for n in table.columns if folded(n) in absent}
        # Work may have been saved before a header's lower lines were joined to the names.
        for name in table.columns if absent else ():
            first_part = folded(name.partition(JOINT)[0])
            if first_part in absent and name not in (*renames, *self._encoding.schema.roles):
                renames[name] = absent.pop(first_part)
        if renames:
            styles = {renames.get(name, name): each for name, each in table.cell_styles.items()}
            table = replace(table, frame=table.frame.rename(columns=renames), cell_styles=styles)
        self._encoding.check_columns(table)
        return table

    def __call__(self, table: Table) -> Applied:
        table = self.prepared(table)
        vectors.fill(table, self._encoding.schema)
        X, gaps, _, new_levels = self._encoding.transform(table)
        self._check_conventions()
        decisions = self._rule.decide(X, table)

        self._filled.update({column: len(rows) for column, rows in gaps.items()})
        for column, levels in new_levels.items():
            so_far = self._new_levels.get(column, [])
            self._new_levels[column] = list(dict.fromkeys(so_far + levels))[:NEW_LEVELS_KEPT]
        self._table_notes = table.notes
        self._n_rows += len(table)
        self._n_unfamiliar += int(decisions.unfamiliar.sum())
        self._lacks_ids = bool(self._rule.by_hand) and self._rule.id_column not in table.columns
        return Applied(table, X, gaps, decisions, self._columns(decisions))

    @property
    def notes(self) -> list[str]:
        notes = list(self._table_notes)
        for column, levels in self._new_levels.items():
            names = listed([f"“{level}”" for level in levels])
            notes.append(f"“{column}”: new, so counted as gaps: {names}.")
        for column, n in self._filled.items():
            notes.append(f"“{column}”: filled {count(n, 'gap')} as in the saved work.")
        if self._lacks_ids:
            notes.append(
                f"There is no column “{self._rule.id_column}”, so the rows that were placed by hand "
                "could not be found by their IDs."
            )
        if self._n_unfamiliar:
            notes.append(
                f"Unfamiliar, that is unlike any row of the saved work: {self._n_unfamiliar:,} of "
                f"{count(self._n_rows, 'row')}. One or two in a hundred is usual."
            )
        return notes

    def _columns(self, decisions: Decisions) -> pd.DataFrame:
        columns = named_columns(decisions.labels, self._rule.names, self._rule.numbers)
        return columns.assign(
            confidence=decisions.confidence.round(3), unfamiliar=decisions.unfamiliar
        )

    def _check_conventions(self) -> None:
        """A block may prove wrong what an earlier one had to assume."""
        for encoder in self._encoding.encoders:
            if not isinstance(encoder, AmountEncoder) or not (used := encoder.last_used):
                continue
            if self._assumed.setdefault(encoder.column, used) != used:
                option = "decimal" if isinstance(encoder, NumberEncoder) else "dates"
                raise InputError(
                    f"“{encoder.column}” is not written as in the saved work.",
                    remedies=[Remedy(f"Read it as {used}", {option: used})],
                )
