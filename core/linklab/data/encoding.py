"""From a table and its roles to a matrix of features."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from linklab.arrays import LARGEST_VALUE, Bools, Floats, check_choice
from linklab.data.roles import FEATURE_ROLES, is_mostly_empty
from linklab.data.table import Table
from linklab.data.values import (
    NUMBER_GAPS,
    SHORT_YEARS,
    Numbers,
    days,
    has_short_year,
    is_gap,
    levels,
)
from linklab.errors import AmbiguousError, listed
from linklab.images.features import IMAGE_FEATURES, image_features
from linklab.limits import check_limit

# Two different levels of a category are then at distance 1.
LEVEL = 0.5**0.5


@dataclass(frozen=True)
class Meaning:
    """How a table's text is to be understood. None leaves a question to the evidence in the table."""

    roles: dict[str, str] = field(default_factory=dict)
    decimal: str | None = None
    dates: str | None = None
    bad_values: str = "refuse"
    features: str | None = None
    """For pictures."""

    def __post_init__(self) -> None:
        check_choice("decimal", self.decimal or ".", (".", ","))
        check_choice("dates", self.dates or "day-first", ("day-first", "month-first"))
        check_choice("features", self.features or "pixels", list(IMAGE_FEATURES))
        check_choice("bad_values", self.bad_values, ("refuse", "gap"))

    def roles_with(self, changes: dict[str, str]) -> dict[str, str]:
        """There is one ID and one true label, so a column that had such a role gives it up."""
        taken = {"id", "label"} & set(changes.values())
        return {
            name: "shown" if role in taken else role for name, role in self.roles.items()
        } | changes


class Encoder:
    def __init__(self, table: Table, meaning: Meaning) -> None:
        self._table, self._meaning = table, meaning
        self.notes: list[str] = []
        self.has_gap = np.zeros(len(table), dtype=bool)

    def encode(self) -> tuple[Floats, list[str], list[str]]:
        """The matrix, the name of each of its columns, and the table's column behind each."""
        table = self._table
        used = {name: role for name, role in self._meaning.roles.items() if role in FEATURE_ROLES}
        if table.pictures is not None:
            if used:
                raise ValueError(
                    "Pictures are clustered by how they look. Make that column a label or shown only."
                )
            X, names = image_features(table.pictures, self._meaning.features or "pixels")
            return X, names, names
        if not used:
            raise ValueError(
                "No column is a number, a category or a date, so there is nothing to cluster."
            )
        categories = {name: levels(table.text(name)) for name in used if used[name] == "category"}
        names, sources = [], []
        for name in used:
            made = (
                [f"{name} = {level}" for level in categories[name][1]]
                if name in categories
                else [name]
            )
            names += made or [name]
            sources += [name] * max(len(made), 1)
        advice = "Ignore some columns (a category takes one for each level), or use fewer rows."
        check_limit("cells", len(table) * len(names), advice)

        X = np.zeros((len(table), len(names)))
        start = 0
        for name, role in used.items():
            if role == "category":
                codes, width = categories[name][0], max(len(categories[name][1]), 1)
                block, gaps = X[:, start : start + width], codes < 0
                block[~gaps, codes[~gaps]] = LEVEL
                block[gaps] = block.sum(axis=0) / max(np.count_nonzero(~gaps), 1)
            else:
                values, width = self._numbers(name) if role == "number" else self._dates(name), 1
                gaps = np.isnan(values)
                X[:, start] = np.where(gaps, 0 if gaps.all() else np.median(values[~gaps]), values)
            if n_gaps := int(gaps.sum()):
                filler = "the average of its categories" if role == "category" else "its median"
                written = self._spellings(name, gaps)
                spelled = f" (such as {written})" * bool(written)
                self.notes.append(
                    f"“{name}”: filled {n_gaps:,} gap{'s' * (n_gaps > 1)}{spelled} with {filler}."
                )
            self.has_gap |= gaps
            start += width
        self._note_unused_columns()
        summed = X[:, [used[source] == "number" for source in sources]]
        if (
            len(X) > 4
            and summed[-1].any()
            and np.allclose(summed[-1], summed[:-1].sum(axis=0), rtol=1e-3)
        ):
            self.notes.append(
                f"Line {table.lines[-1]} is the sum of the rows above it. If it is a total, delete it."
            )
        return X, names, sources

    def _note_unused_columns(self) -> None:
        table, roles = self._table, self._meaning.roles
        shown = (name for name in roles if roles[name] == "shown")
        if sparse := [f"“{name}”" for name in shown if is_mostly_empty(table, name)]:
            self.notes.append(f"Mostly empty, so shown but not clustered on: {listed(sparse)}.")
        for name in (name for name in roles if roles[name] == "label"):
            if written := self._spellings(name, levels(table.text(name))[0] < 0):
                self.notes.append(
                    f"“{name}”: {written} counts as no label. If it is a class, rename it in the file."
                )

    def _spellings(self, name: str, gaps: Bools) -> str:
        written = [f"“{text[:20]}”" for text in self._table.text(name)[gaps].unique() if text]
        return listed(written[:3])

    def _numbers(self, name: str) -> Floats:
        column = self._table.frame[name]
        if column.dtype.kind == "f":
            values = column.to_numpy(np.float64)
            bad = np.abs(values) > LARGEST_VALUE
            self._check_readable(name, bad, "a usable number")
            return np.where(bad, np.nan, values)
        numbers = Numbers(column)
        self._check_readable(name, ~numbers.readable & ~numbers.gaps, "a number")
        self._check_units(name, numbers)
        if self._meaning.decimal or not numbers.doubtful.any():
            return numbers.values(self._meaning.decimal or ".")
        marks = numbers.evidence or self._table_evidence
        row = int(numbers.doubtful.argmax())
        separator = self._table.separator
        # If every cell has three decimals, the other reading would only change the unit.
        all_alike = "." in column.iloc[row] and numbers.doubtful[numbers.readable].all()
        if not marks and (separator == "," or (separator != ";" and all_alike)):
            marks = {"."}
            if "," in column.iloc[row]:
                self.notes.append(
                    f"{self._cell(name, row)} was read as {numbers.with_point[row]:g}."
                )
        if len(marks) == 1:
            return numbers.values(*marks)
        point, comma = numbers.with_point[row], numbers.with_comma[row]
        raise AmbiguousError(
            f"{self._cell(name, row)} could be {point:g} or {comma:g}.",
            {f"It is {point:g}": {"decimal": "."}, f"It is {comma:g}": {"decimal": ","}},
        )

    def _check_units(self, name: str, numbers: Numbers) -> None:
        column = self._table.frame[name]
        percent = column.str.contains("%", regex=False).to_numpy()
        if 2 * percent.sum() > numbers.readable.sum():
            bare = ~percent & (np.abs(numbers.values(".")) > 1)
            self._check_readable(name, bare, "a percentage like the rest")
            numbers.with_point[bare] = numbers.with_comma[bare] = np.nan
        if (
            len(signs := [sign for sign in "$€£¥₹" if column.str.contains(sign, regex=False).any()])
            > 1
        ):
            self.notes.append(f"“{name}” mixes {listed(signs)}. The amounts were not converted.")

    @cached_property
    def _table_evidence(self) -> set[str]:
        frame = self._table.frame
        texts = (frame[name] for name, role in self._meaning.roles.items() if role == "number")
        return {mark for text in texts if text.dtype.kind != "f" for mark in Numbers(text).evidence}

    def _dates(self, name: str) -> Floats:
        text, order = self._table.text(name), self._meaning.dates
        by_day, by_month = days(text, day_first=True), days(text, day_first=False)
        n_day, n_month = (np.count_nonzero(~np.isnan(values)) for values in (by_day, by_month))
        differ = np.abs(by_day - by_month) > 0
        if n_day != n_month:
            order = order or ("day-first" if n_day > n_month else "month-first")
        # With points, the day is always first.
        elif not order and differ.any() and "." not in text.iloc[differ.argmax()][:3]:
            raise AmbiguousError(
                f"{self._cell(name, int(differ.argmax()))} could have the day or the month first.",
                {"Day first": {"dates": "day-first"}, "Month first": {"dates": "month-first"}},
            )
        values = by_month if order == "month-first" else by_day
        self._check_readable(name, np.isnan(values) & ~is_gap(text, NUMBER_GAPS), "a date")
        if has_short_year(text).any():
            self.notes.append(f"“{name}”: years of two digits were read as {SHORT_YEARS}.")
        return values

    def _check_readable(self, name: str, bad: Bools, kind: str) -> None:
        if not (n_bad := int(bad.sum())):
            return
        more = f", nor are {n_bad - 1:,} more in that column" * (n_bad > 1)
        problem = f"{self._cell(name, int(bad.argmax()))} is not {kind}{more}."
        if self._meaning.bad_values == "gap":
            self.notes.append(f"{problem} Such cells count as gaps.")
            return
        raise AmbiguousError(
            problem,
            {
                "Treat such cells as gaps": {"bad_values": "gap"},
                "Make the column a category": {"roles": {name: "category"}},
                "Only show the column": {"roles": {name: "shown"}},
            },
        )

    def _cell(self, name: str, row: int) -> str:
        value = self._table.text(name).iloc[row]
        return f"Line {self._table.lines[row]}, column “{name}”: “{value[:40]}”"
