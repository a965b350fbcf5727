"""What every encoder does."""

from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.caching import cached_property
from linklab.data.cells.values import is_gap, plain_decimals
from linklab.data.encoders.evidence import NUMBER_ROLES, FileEvidence
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.data.wide import plain_columns
from linklab.errors import InputError, Remedy
from linklab.wording import listed

Values = TypeVar("Values")


class Block(NamedTuple):
    """The features that one column became."""

    values: Floats
    names: list[str]
    gaps: Bools
    """The rows whose value was filled in."""
    cells: Bools | None = None
    """(rows, features): which were filled in, if a row can lack only some."""
    is_empty: Bools | None = None
    """The rows that hold nothing here, if those are not the `gaps`."""


class Source:
    """A table that is being encoded, and the notes that this gives rise to."""

    def __init__(self, table: Table, schema: Schema, evidence: FileEvidence | None = None) -> None:
        """With `evidence`, the table is a block of a longer file."""
        self.table, self.schema, self.evidence = table, schema, evidence or FileEvidence()
        self.notes: list[str] = []
        self.new_levels: dict[str, list[str]] = {}
        """By column: the categories that fitting did not see."""
        self.new_steps: dict[str, list[str]] = {}
        """The same for answers that took their place on a scale."""
        self.unknown_texts: dict[str, Bools] = {}
        """By column: the rows whose text has no word that fitting kept."""
        self.doubtful_codes: dict[str, list[float]] = {}

    @cached_property
    def decimal_marks(self) -> set[str]:
        """Those that a cell in any column of numbers proves."""
        if self.evidence.marks:
            return set().union(*self.evidence.marks.values())
        frame = self.table.frame
        names = (name for name, role in self.schema.roles.items() if role in NUMBER_ROLES)
        texts = (name for name in names if frame[name].dtype.kind != "f")
        return {mark for name in texts for mark in self.table.numbers(name).evidence}

    def plain_numbers(self, column: str) -> Floats | None:
        """A short cut for a wide or long table, if nothing about the column could be in doubt."""
        if self.schema.decimal == ",":
            return None
        values = plain_columns(self.table).get(column)
        return plain_decimals(self.table.frame[column]) if values is None else values

    def is_code(self, column: str) -> Bools:
        """The cells that the user has said are gaps."""
        if not (codes := self.schema.codes_for(column)):
            return np.zeros(len(self.table), dtype=bool)
        return is_gap(self.table.text(column), {code.lower() for code in codes})

    def cell(self, column: str, row: int) -> str:
        value = self.table.text(column).iloc[row]
        place = self.table.place(row)
        return f"{place[0].upper()}{place[1:]}, column “{column}”: “{value[:40]}”"

    def question(self, column: str, row: int, doubt: str, *remedies: Remedy) -> InputError:
        return InputError(
            f"{self.cell(column, row)} {doubt}.",
            lines=[self.table.lines[row]],
            columns=[column],
            remedies=remedies,
        )

    def check_readable(self, column: str, bad: Bools, kind: str) -> None:
        """Refuse the `bad` cells, unless the schema says that they are gaps."""
        rows = np.flatnonzero(bad)
        if not len(rows):
            return
        problem = f"{self.cell(column, rows[0])} is not {kind}"
        if len(rows) > 1:
            problem += f", nor are {len(rows) - 1:,} more in that column"
        if self.schema.bad_values == "gap":
            self.notes.append(f"{problem}. Such cells count as gaps.")
            return
        remedies = [
            Remedy("Make the column a category", {"roles": {column: "category"}}),
            Remedy("Only show the column", {"roles": {column: "shown"}}),
        ]
        if 2 * len(rows) <= len(bad):  # or gaps would be all that is left of the column
            remedies.insert(0, Remedy("Treat such cells as gaps", {"bad_values": "gap"}))
        lines = self.table.lines[rows].tolist()
        raise InputError(f"{problem}.", lines=lines, columns=[column], remedies=remedies)

    def spellings(self, column: str, gaps: Bools | Ints) -> str:
        """How a few of the gaps were written; nothing if they were empty."""
        written = [f"“{text[:20]}”" for text in self.table.text(column).iloc[gaps].unique() if text]
        return listed(written[:3])


class Encoder(ABC, Generic[Values]):
    """Reading is a step of its own, since it costs most and fitting and encoding both need it."""

    names: list[str]
    """Of the features. Fitting sets them."""

    def __init__(self, column: str) -> None:
        self.column = column

    def fit(self, source: Source) -> Self:
        self.learn(self.read(source))
        return self

    def transform(self, source: Source) -> Block:
        return self.encode(self.read(source), source)

    @property
    def attributes(self) -> list[str]:
        """For each feature, the name under which it is scaled and weighed."""
        return [self.column] * len(self.names)

    @abstractmethod
    def read(self, source: Source) -> Values: ...

    @abstractmethod
    def learn(self, values: Values) -> None: ...

    @abstractmethod
    def encode(self, values: Values, source: Source) -> Block: ...
