"""Giving the rows of another table the clusters of finished work."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from linklab.arrays import Floats, Ints
from linklab.data import vectors
from linklab.data.cells.values import folded
from linklab.data.columns import columns_of
from linklab.data.conditions.meeting import meeting_in
from linklab.data.conditions.parsing import parsed
from linklab.data.encoders.comparing import on_no_total
from linklab.data.encoders.encoding import Encoded, Encoding
from linklab.data.encoders.evidence import FileEvidence
from linklab.data.roles.guessing import text_columns
from linklab.data.table import Table
from linklab.data.together import units_of
from linklab.errors import InputError
from linklab.files.layout.header_rules import JOINT
from linklab.wording import count, listed
from linklab.workspace.analysis import Analysis
from linklab.workspace.applying.deciding import Decider, Leanings, own_table
from linklab.workspace.applying.known_rows import keys_of
from linklab.workspace.applying.rule import Rule
from linklab.workspace.fitting.cache import Key
from linklab.workspace.fitting.clusters import Clusters, display_names, named_columns, part_columns
from linklab.workspace.nesting import PART, inside
from linklab.workspace.storage.earlier_readings import names_as_read_then
from linklab.workspace.workspace import Workspace

NEW_LEVELS_KEPT = 50

DECIDER = Key[Decider]()


class Applied(NamedTuple):
    table: Table
    """With its columns named as in the saved work."""
    X: Floats
    clusters: Clusters
    """A row that is left out has the label −1."""
    added: pd.DataFrame
    """The columns to add to the table."""


class Applier:
    """Call it on a table, or on each of its blocks in turn."""

    def __init__(self, rule: Rule, analysis: Analysis, **conventions: Any) -> None:
        """`analysis` is of the work that the rule was made from."""
        self.rule = rule
        # Last month's conventions decide only what this month's cells leave open.
        given = {
            name: value for name, value in conventions.items() if value not in (None, "refuse")
        }
        schema = replace(replace(rule.encoding.schema, decimal=None, dates=None), **given)
        self._encoding = rule.encoding.for_new_rows(schema)
        self._decider = analysis.cache.recall(
            DECIDER, (rule, analysis.key), lambda: _decider(rule, analysis)
        )
        self._decided: Ints | None = None
        """For all the rows of a long file, if some are kept together."""
        self._filled: Counter[str] = Counter()
        self._new_levels: dict[str, list[str]] = {}
        self._new_steps: dict[str, list[str]] = {}
        self._unknown: Counter[str] = Counter()
        self._evidence = FileEvidence()
        self._table_notes: tuple[str, ...] = ()
        self._n_rows, self._has_ids = 0, False
        self._counts: Counter[str] = Counter()
        self._inner = {
            h: Applier(each, inside(analysis, rule.names[h] or ""), **conventions)
            for h, each in rule.inner.items()
        }
        for inner in self._inner.values():
            inner._evidence = self._evidence

    @classmethod
    def of(cls, workspace: Workspace, **conventions: Any) -> "Applier":
        return cls(workspace.rule(), workspace.analyse(), **conventions)

    def prepared(self, table: Table) -> Table:
        """Case and spacing in a column's name make no difference."""
        absent = {
            folded(name): name for name in self._encoding.schema.roles if name not in table.frame
        }
        renames = {n: absent.pop(folded(n)) for n in table.columns if folded(n) in absent}
        # Work may have been saved before a header's lower lines were joined to the names.
        if absent:
            renames |= names_as_read_then(table, list(self._encoding.schema.roles))
            absent = {key: name for key, name in absent.items() if name not in renames.values()}
        for name in table.columns if absent else ():
            first_part = folded(name.partition(JOINT)[0])
            if first_part in absent and name not in (*renames, *self._encoding.schema.roles):
                renames[name] = absent.pop(first_part)
        if (text := self.rule.only_text) and text in absent.values():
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

    def join_across(self, blocks: Callable[[], Iterable[Table]]) -> None:
        """Rows that are kept together may lie in any block, so decide all of them before any is applied."""
        columns = self._encoding.schema.columns_with("together")
        if not columns:
            return
        leanings, cells, n_before = [], [], 0
        for block in map(self.prepared, blocks()):
            read = self._read(block, n_before)[1]
            leanings.append(read._replace(chances=read.chances[:, :0].copy()))  # to hold less
            cells.append({name: block.text(name) for name in columns if name in block.frame})
            n_before += len(block)
        frame = pd.concat(map(pd.DataFrame, cells), ignore_index=True)
        self._decided = self._labels(
            Leanings.joined(leanings), Table("", frame, np.arange(n_before))
        )

        def rows_with(label: int) -> Iterator[Table]:
            assert self._decided is not None
            labels = self._decided
            for block in blocks():
                own, labels = np.flatnonzero(labels[: len(block)] == label), labels[len(block) :]
                if len(own):
                    yield block.take(own)

        for label, inner in self._inner.items():
            if label in self._decided:
                inner.join_across(partial(rows_with, label))

    def __call__(self, table: Table) -> Applied:
        table = self.prepared(table)
        encoded, leanings, n_in_two = self._read(table, self._n_rows)
        X, gaps, source = encoded.X, encoded.gaps, encoded.source
        if self._decided is None:
            labels = self._labels(leanings, table)
        else:
            labels = self._decided[self._n_rows : self._n_rows + len(table)]
        unfamiliar = leanings.unfamiliar & ((labels >= 0) | leanings.is_blank)
        self._filled.update({column: len(rows) for column, rows in gaps.items()})
        for column, is_unknown in source.unknown_texts.items():
            unfamiliar[is_unknown] = True
            self._unknown[column] += int(is_unknown.sum())
        for kept, new in (self._new_levels, source.new_levels), (self._new_steps, source.new_steps):
            for column, levels in new.items():
                kept[column] = list(dict.fromkeys(kept.get(column, []) + levels))[:NEW_LEVELS_KEPT]
        self._table_notes = table.notes
        self._n_rows += len(table)
        self._has_ids = self._decider.known.id_column in table.columns

        is_given = self._decider.given(leanings)
        by_values = np.where(leanings.met < 0, leanings.labels, leanings.met)
        self._counts["in two"] += n_in_two
        self._counts["no total"] += encoded.n_without_total
        self._counts["unfamiliar"] += int(np.sum(unfamiliar & (labels >= 0)))
        self._counts["given"] += int(is_given.sum())
        self._counts["against"] += int(np.sum(is_given & (labels != by_values)))
        self._counts["left out"] += int(np.sum((labels < 0) & ~leanings.is_blank))
        self._counts["blank"] += int(np.sum((labels < 0) & leanings.is_blank))
        clusters = Clusters(labels, tuple(self._decider.names), tuple(self._decider.numbers))
        added = self._columns(clusters, table).assign(
            confidence=self._decider.confidence(leanings, labels), unfamiliar=unfamiliar
        )
        return Applied(table, X, clusters, added)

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
        if filled := self._filled - self._unknown:
            gaps = listed(filled.most_common(), lambda each: f"{each[1]:,} in “{each[0]}”", most=5)
            how = "A row is placed by the values that it has."
            if not self.rule.heeds_gaps:
                how = "They were filled as in the saved work."
            notes.append(f"{count(filled.total(), 'gap')}: {gaps}. {how}")
        if n_without_total := self._counts["no total"]:
            notes.append(on_no_total(n_without_total))
        if n_blank := self._counts["blank"]:
            notes.append(
                f"No cluster for {count(n_blank, 'row')} without a value in any column that is in use."
            )
        for column, n in (+self._unknown).items():
            notes.append(
                f"“{column}”: no known word in {count(n, 'text')}, so the cluster is a guess."
            )
        notes += self._on_ids()
        if n_in_two := self._counts["in two"]:
            notes.append(
                f"Two conditions overlap on {count(n_in_two, 'row')} here. The earlier one decided."
            )
        if n_unfamiliar := self._counts["unfamiliar"]:
            notes.append(
                f"Unfamiliar, that is unlike any row of the saved work: {n_unfamiliar:,} of "
                f"{count(self._n_rows, 'row')}. One or two in a hundred is usual."
            )
        return notes

    def _on_ids(self) -> Iterator[str]:
        known, counts = self._decider.known, self._counts
        if (column := known.id_column) and self._decider.has_given_rows:
            if not self._has_ids:
                yield (
                    f"There is no column “{column}”, so the rows that were placed by hand, locked or "
                    "left out could not be found by their IDs."
                )
            elif known.proving_columns is not None and not self.rule.picture_shape:
                yield f"“{column}” may name other rows in each file, so it counts only for unchanged rows."
        if counts["given"] and self._has_ids:
            yield (
                f"Placed by ID, in the group that you gave: {count(counts['given'], 'row')}, "
                f"{counts['against']:,} of them against their values."
            )
        if counts["left out"]:
            yield f"Left out, as in the saved work: {count(counts['left out'], 'row')}."

    def _read(self, table: Table, n_before: int) -> tuple[Encoded, Leanings, int]:
        """And how many rows meet two conditions."""
        vectors.fill(table, self._encoding.schema)
        encoded = self._encoding.transform(table, self._evidence)
        met, n_in_two = _met(self.rule, table, self._encoding, self._evidence)
        if not self.rule.heeds_gaps:
            encoded = encoded._replace(
                known_share=np.ones(len(table)), is_blank=np.zeros(len(table), dtype=bool)
            )
        return encoded, self._decider.leanings(encoded, met, table, n_before), n_in_two

    def _labels(self, leanings: Leanings, table: Table) -> Ints:
        units = None
        if any(name in table.frame for name in self._encoding.schema.columns_with("together")):
            units, rows = np.arange(len(table)), np.flatnonzero(~self._decider.left_out(leanings))
            if len(rows):
                units[rows] = rows[units_of(table.take(rows), self._encoding.schema)]
        return self._decider.labels(leanings, units)

    def _parts(self, labels: Ints, table: Table) -> Iterator[tuple[Ints, Ints, object]]:
        for label, inner in self._inner.items():
            if len(rows := np.flatnonzero(labels == label)):
                parts = inner(table.take(rows)).clusters
                names = np.array(display_names(parts.names, parts.numbers, PART), dtype=object)
                yield rows, np.array(parts.numbers)[parts.labels], names[parts.labels]

    def _columns(self, clusters: Clusters, table: Table) -> pd.DataFrame:
        columns = named_columns(clusters.labels, clusters.names, clusters.numbers)
        if not self._inner:
            return columns
        return columns.join(part_columns(len(table), self._parts(clusters.labels, table)))


def _decider(rule: Rule, analysis: Analysis) -> Decider:
    """The work's own rows are read as the rule reads new ones, so that equal rows get equal keys."""
    table, dataset = own_table(analysis), analysis.dataset
    encoding = rule.encoding.for_new_rows(rule.encoding.schema)
    is_encoded = rule.encoding is dataset.encoding and table is dataset.table
    own = dataset if is_encoded else encoding.transform(table)
    is_blank = own.is_blank & rule.heeds_gaps
    keys = keys_of(own.X, _met(rule, table, encoding, None)[0], is_blank)
    return Decider(rule, analysis, keys, is_blank)


def _met(
    rule: Rule, table: Table, encoding: Encoding, evidence: FileEvidence | None
) -> tuple[Ints, int]:
    """The label of the first condition that each row meets, or −1; and how many rows meet two."""
    met, n_in_two, columns = np.full(len(table), -1), 0, columns_of(table, encoding, evidence)
    for label, where in rule.conditions.items():
        try:
            rows = meeting_in(parsed(where, table.columns), columns)
        except InputError as error:
            raise InputError(f"The condition of “{rule.names[label]}”: {error.problem}") from None
        n_in_two += int(np.count_nonzero(rows & (met >= 0)))
        met[rows & (met < 0)] = label
    return met, n_in_two
