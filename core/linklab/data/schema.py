"""What a person has said about a table's columns."""

from dataclasses import asdict, dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from linklab.arrays import Ints, check_choice
from linklab.data.cells.values import Text, folded, gap_keys, level_key
from linklab.data.cells.words import TEXT_KINDS
from linklab.data.encoders.comparing import COMPARISONS
from linklab.data.pictures.features import IMAGE_FEATURES
from linklab.guidance.per_row import PerRow

NO_CODES = "nothing"
# Why a row is left out.
BY_HER, BLANK = 1, 2


@dataclass(frozen=True)
class Schema:
    """Each column's role, and how its text is read. None leaves that to the evidence in the table."""

    roles: dict[str, str] = field(default_factory=dict)
    decimal: str | None = None
    dates: str | None = None
    bad_values: str = "refuse"
    features: str | None = None
    """For pictures."""
    text: str | None = None
    """How texts are compared. None is "words"."""
    missing: tuple[str, ...] | None = None
    """Codes for a gap, each CODE or COLUMN=CODE, in place of the guessed ones."""
    orders: dict[str, list[str]] = field(default_factory=dict)
    """For an ordinal column, its levels from low to high."""
    left_out: str | None = None
    """The text of a `PerRow` with BY_HER or BLANK for each row that takes no part. Positions then count
    the others.
    """
    compare: str = "values"

    def __post_init__(self) -> None:
        check_choice("decimal", self.decimal or ".", (".", ","))
        check_choice("dates", self.dates or "day-first", ("day-first", "month-first"))
        check_choice("features", self.features or "pixels", list(IMAGE_FEATURES))
        check_choice("text", self.text or "words", list(TEXT_KINDS))
        check_choice("bad_values", self.bad_values, ("refuse", "gap"))
        check_choice("compare", self.compare, list(COMPARISONS))
        if self.missing is not None:
            codes = [self.missing] if isinstance(self.missing, str | Real) else self.missing
            object.__setattr__(self, "missing", tuple(map(str, codes)))

    def record(self) -> dict[str, Any]:
        """As it is stored."""
        usual = ("left_out", None), ("compare", "values")
        return {key: value for key, value in asdict(self).items() if (key, value) not in usual}

    def left_out_by_her(self) -> Ints:
        """As positions in the whole table."""
        marks = PerRow(self.left_out).values() if self.left_out else np.empty(0)
        return np.flatnonzero(marks == BY_HER)

    def codes_for(self, column: str) -> list[str] | None:
        """Those of `missing` that apply to it. None leaves them to be guessed."""
        if self.missing is None:
            return None
        entries = [entry.rpartition("=") for entry in self.missing]
        own = [code for name, _, code in entries if not name or folded(name) == folded(column)]
        if self.missing and not own:  # only other columns were spoken of
            return None
        return [code for code in own if code.lower() != NO_CODES]

    def gap_keys(self, column: str, text: Text) -> set[str]:
        """What marks a gap in a column of words."""
        codes = self.codes_for(column)
        return gap_keys(text.unique().tolist()) if codes is None else {"", *map(level_key, codes)}

    def columns_with(self, role: str) -> list[str]:
        return [name for name, its in self.roles.items() if its == role]

    def roles_with(self, changes: dict[str, str]) -> dict[str, str]:
        """There is one ID and one true label, so a column that had such a role gives it up."""
        taken = {"id", "label"} & set(changes.values())
        return {
            name: "shown" if role in taken else role for name, role in self.roles.items()
        } | changes
