"""What every encoder does."""

from abc import ABC, abstractmethod
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.caching import cached_property
from linklab.data.cells.values import Numbers, is_gap, matches, plain_decimals
from linklab.data.cells.worded_numbers import WordedNumbers, says_beyond
from linklab.data.encoders.evidence import NUMBER_ROLES, FileEvidence
from linklab.data.encoders.remarks import Kind, Remark
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.data.wide import plain_columns
from linklab.errors import InputError, Remedy
from linklab.wording import listed

Values = TypeVar("Values")
MOST_JUDGED = 200
MOST_SPELLINGS = 8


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
        self.remarks: list[Remark] = []
        self.new_levels: dict[str, list[str]] = {}
        """By column: the categories that fitting did not see."""
        self.new_steps: dict[str, list[str]] = {}
        """The same for answers that took their place on a scale."""
        self.unknown_texts: dict[str, Bools] = {}
        """By column: the rows whose text has no word that fitting kept."""
        self.doubtful_codes: dict[str, list[float]] = {}
        self.worded_values: dict[str, list[float]] = {}
        """By column: those of its bounds and labelled steps."""

    def note(self, kind: Kind, column: str, text: str, brief: str = "") -> None:
        self.remarks.append(Remark(kind, column, text, brief))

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
        extreme = self._extreme_cell(column, bad)
        warning = f"“{extreme[:40]}” may stand for a very low or high value" if extreme else ""
        if self.schema.bad_values == "gap":
            text = f"{problem}. Such cells count as gaps{f', though {warning}' if warning else ''}."
            self.note(Kind.UNREADABLE, column, text, warning or self.spellings(column, rows))
            return
        remedies = [
            Remedy("Make the column a category", {"roles": {column: "category"}}),
            Remedy("Only show the column", {"roles": {column: "shown"}}),
        ]
        if rows[0] == 0 and self._starts_with_headings():
            problem += ". If the header goes on there, set the header lines option"
        if warning:
            problem += f". {warning}, which a gap would hide, so write a value in its place"
        elif 2 * len(rows) <= len(bad):  # or gaps would be all that is left of the column
            remedies = [*self._as_gaps(column, rows), *remedies]
        lines = self.table.lines[rows].tolist()
        raise InputError(f"{problem}.", lines=lines, columns=[column], remedies=remedies)

    def _starts_with_headings(self) -> bool:
        """Whether a file's first row has words in several columns of numbers."""
        if not self.table.left_out.n_header_lines:
            return False
        names = self.schema.columns_with("number")[:MOST_JUDGED]
        first = Numbers(self.table.frame[names].iloc[0].astype("str"))
        return bool(np.sum(~first.readable & ~first.gaps) > 1 and not first.readable.any())

    def _extreme_cell(self, column: str, bad: Bools | None = None) -> str | None:
        """One that is not read, and that would be drawn to the middle if it were a gap."""
        if self.table.frame[column].dtype.kind == "f":
            return None
        text = self.table.text(column)
        if self.schema.roles.get(column) == "date":
            return next(filter(says_beyond, text[matches(text, r"[^\d].*")].unique()), None)
        found = WordedNumbers(text)
        is_bad = found.unread[found.codes] if bad is None else bad & ~found.is_bare[found.codes]
        cells = np.unique(found.codes[is_bad & ~self.is_code(column)])[:MOST_JUDGED].tolist()
        return next((found.cells[cell] for cell in cells if found.may_be_extreme(cell)), None)

    def _as_gaps(self, column: str, rows: Ints) -> list[Remedy]:
        """`bad_values` speaks of all columns. Where it would harm another, the cells are named."""
        roles, plain = self.schema.roles, plain_columns(self.table)
        others = (name for name in roles if roles[name] in (*NUMBER_ROLES, "date"))
        if not any(self._extreme_cell(n) for n in others if n != column and n not in plain):
            return [Remedy("Treat such cells as gaps", {"bad_values": "gap"})]
        cells = self.table.text(column).iloc[rows].unique().tolist()
        if len(cells) > MOST_SPELLINGS or any("=" in cell for cell in cells):
            return []
        codes = [*(self.schema.missing or ()), *(f"{column}={cell}" for cell in cells)]
        return [Remedy("Treat these cells as gaps", {"missing": codes})]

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
