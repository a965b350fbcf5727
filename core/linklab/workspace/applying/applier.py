"""Giving the rows of another table the clusters of finished work."""

import copy
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from linklab.arrays import Floats, Ints
from linklab.data import vectors
from linklab.data.cells.values import folded
from linklab.data.conditions.meeting import meeting
from linklab.data.encoders.encoding import Encoding
from linklab.data.encoders.evidence import FileEvidence
from linklab.data.roles.guessing import text_columns
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.files.layout.header_rules import JOINT
from linklab.wording import count, listed
from linklab.workspace.applying.rule import Decisions, Rule
from linklab.workspace.fitting.clusters import display_names, named_columns, part_columns
from linklab.workspace.nesting import PART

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
        self._new_steps: dict[str, list[str]] = {}
        self._unknown: Counter[str] = Counter()
        self._evidence = FileEvidence()
        self._table_notes: tuple[str, ...] = ()
        self._n_rows = self._n_unfamiliar = self._n_by_id = self._n_against = 0
        self._lacks_ids = False
        self._n_in_two = 0
        self._inner = {h: Applier(each, **conventions) for h, each in rule.inner.items()}
        for inner in self._inner.values():
            inner._evidence = self._evidence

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
        if (text := self._rule.only_text) and text in absent.values():
            others = [name for name in table.columns if name not in self._encoding.schema.roles]
            texts = (
                others
                if len(table.columns) == 1
                else text_columns(table, dict.fromkeys(others, "shown"))
            )
            if len(texts) == 1:  # whatever its heading
                renames[texts[0]] = text
        if renames:
            styles = {renames.get(name, name): each for name, each in table.cell_styles.items()}
            table = replace(table, frame=table.frame.rename(columns=renames), cell_styles=styles)
        self._encoding.check_columns(table)
        return table

    def study(self, blocks: Iterable[Table]) -> None:
        """Settle how a long file's numbers and dates are written, before any block is applied."""
        for block in blocks:
            self._evidence.take_in(self.prepared(block), self._encoding.schema)

    def __call__(self, table: Table) -> Applied:
        table = self.prepared(table)
        vectors.fill(table, self._encoding.schema)
        X, gaps, source = self._encoding.transform(table, self._evidence)
        decisions = self._rule.decide(X, table, self._met(table))
        self._filled.update({column: len(rows) for column, rows in gaps.items()})
        for column, is_unknown in source.unknown_texts.items():
            decisions.unfamiliar[is_unknown] = True
            self._unknown[column] += int(is_unknown.sum())
        for kept, new in (self._new_levels, source.new_levels), (self._new_steps, source.new_steps):
            for column, levels in new.items():
                kept[column] = list(dict.fromkeys(kept.get(column, []) + levels))[:NEW_LEVELS_KEPT]
        self._table_notes = table.notes
        self._n_rows += len(table)
        self._n_unfamiliar += int(decisions.unfamiliar.sum())
        self._n_by_id += int(decisions.by_id.sum())
        self._n_against += int(decisions.against_values.sum())
        self._lacks_ids = bool(self._rule.by_hand) and self._rule.id_column not in table.columns
        return Applied(table, X, gaps, decisions, self._columns(decisions, table))

    @property
    def notes(self) -> list[str]:
        notes = list(self._table_notes)
        for new, fate in (
            (self._new_levels, "counted as gaps"),
            (self._new_steps, "put on the scale"),
        ):
            for column, levels in new.items():
                names = listed([f"“{level}”" for level in levels])
                notes.append(f"“{column}”: new, so {fate}: {names}.")
        for column, n in (self._filled - self._unknown).items():
            notes.append(f"“{column}”: filled {count(n, 'gap')} as in the saved work.")
        for column, n in (+self._unknown).items():
            notes.append(
                f"“{column}”: no known word in {count(n, 'text')}, so the cluster is a guess."
            )
        notes += self._on_ids()
        if self._n_in_two:
            notes.append(
                f"Two conditions overlap on {count(self._n_in_two, 'row')} here. The earlier one decided."
            )
        if self._n_unfamiliar:
            notes.append(
                f"Unfamiliar, that is unlike any row of the saved work: {self._n_unfamiliar:,} of "
                f"{count(self._n_rows, 'row')}. One or two in a hundred is usual."
            )
        return notes

    def _on_ids(self) -> Iterator[str]:
        column = self._rule.id_column
        if self._lacks_ids:
            yield (
                f"There is no column “{column}”, so the rows that were placed by hand "
                "could not be found by their IDs."
            )
        elif self._rule.proofs and not self._rule.picture_shape:
            yield f"“{column}” may name other rows in each file, so it counts only for unchanged rows."
        if self._n_by_id:
            yield (
                f"Placed by ID, in the group that you gave: {count(self._n_by_id, 'row')}, "
                f"{self._n_against:,} of them against their values."
            )

    def _met(self, table: Table) -> Ints:
        """The label of the first condition that each row meets, or −1."""
        met = np.full(len(table), -1)
        for label, where in self._rule.conditions.items():
            try:
                rows = meeting(where, table, self._encoding, self._evidence)
            except InputError as error:
                raise InputError(
                    f"The condition of “{self._rule.names[label]}”: {error.problem}"
                ) from None
            self._n_in_two += int(np.count_nonzero(rows & (met >= 0)))
            met[rows & (met < 0)] = label
        return met

    def _parts(self, labels: Ints, table: Table) -> Iterator[tuple[Ints, Ints, object]]:
        for label, inner in self._inner.items():
            if len(rows := np.flatnonzero(labels == label)):
                rule, parts = inner._rule, inner(table.take(rows)).decisions.labels
                names = display_names(rule.names, rule.numbers, PART)
                yield rows, np.array(rule.numbers)[parts], np.array(names, dtype=object)[parts]

    def _columns(self, decisions: Decisions, table: Table) -> pd.DataFrame:
        columns = named_columns(decisions.labels, self._rule.names, self._rule.numbers)
        if self._inner:
            columns = columns.join(part_columns(len(table), self._parts(decisions.labels, table)))
        return columns.assign(
            confidence=decisions.confidence.round(3), unfamiliar=decisions.unfamiliar
        )
