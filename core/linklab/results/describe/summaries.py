"""One column within some rows, from its real values only: a filled gap is no evidence."""

from dataclasses import dataclass

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.caching import cached_property
from linklab.data.cells.values import positions_among
from linklab.data.columns import Column, columns_of
from linklab.data.conditions.meeting import meeting_in
from linklab.data.conditions.parsing import Comparison
from linklab.data.dataset import Dataset
from linklab.data.table import Table
from linklab.results.describe.units import Unit, unit_of

LEVELS_NAMED = 3
# A median says of how many values it is if a larger share are gaps. A rate says so if any are.
FEW_GAPS = 0.05


@dataclass(frozen=True, eq=False)
class DescribedColumn:
    """A number, a date or a category."""

    dataset: Dataset
    name: str
    features: Ints

    @property
    def is_category(self) -> bool:
        return bool(self.dataset.is_level[self.features[0]])

    @cached_property
    def unit(self) -> Unit:
        if self.is_compared:
            return Unit("share" if self.dataset.schema.compare == "shares" else "offset")
        return unit_of(self.dataset, self._heading, self.values)

    @cached_property
    def is_mostly_zero(self) -> bool:
        """A yes or no, or a small count. Its median says little, so the share above 0 is given."""
        real = real_ones(self.values)
        if self.is_compared or self.is_category or not len(real):
            return False
        if self.unit.steps or self.unit.kind == "date":
            return False
        is_count = real.min() == 0 and not (real % 1).any()
        return bool(is_count and (real.max() == 1 or np.mean(real == 0) >= 0.5))

    @cached_property
    def levels(self) -> list[str]:
        return [
            self.dataset.feature_names[j].removeprefix(f"{self.name} = ") for j in self.features
        ]

    @cached_property
    def values(self) -> Floats:
        if self.is_compared or self.dataset.schema.roles[self._heading] == "number":
            feature = self.features[0]
            return np.where(self.dataset.is_gap[:, feature], np.nan, self.dataset.X[:, feature])
        return self.values_in(self.dataset.table, self.dataset.X)

    def values_in(self, table: Table, X: Floats) -> Floats:
        """NaN for a gap. For a category, each row's level. Shares and shapes are described as such."""
        column = Column(self._heading, table, self.dataset.encoding)
        if self.is_compared:
            return np.where(column.gaps, np.nan, X[:, self.features[0]])
        if not self.is_category:
            return column.values
        codes, names = column.levels
        places = positions_among(self.levels, names)[codes]
        return np.where(places < 0, np.nan, places)

    @property
    def is_compared(self) -> bool:
        return self.features[0] in self.dataset.encoding.compared

    @property
    def is_rate(self) -> bool:
        return self.is_category or self.is_mostly_zero

    @property
    def title(self) -> str:
        """The name, and what the figures are of if that is not the column's own values."""
        if not self.is_compared:
            return self.name
        is_share = self.dataset.schema.compare == "shares"
        return f"share of {self.name}" if is_share else f"{self.name} for the row's level"

    @property
    def _heading(self) -> str:
        return self.dataset.column_groups[int(self.features[0])]

    def shares(self, values: Floats) -> Floats:
        """Of each level."""
        real = real_ones(values).astype(np.int64)
        return np.bincount(real, minlength=len(self.levels)) / max(len(real), 1)

    def median(self, values: Floats) -> str:
        real = real_ones(values)
        return self.unit(float(np.median(real))) if len(real) else "–"

    def summary(self, values: Floats) -> str:
        """The median with the quartiles, or the commonest levels."""
        if not len(real := real_ones(values)):
            return "–"
        if self.is_category:
            shares = self.shares(real)
            common = np.argsort(-shares, kind="stable")[:LEVELS_NAMED]
            return ", ".join(
                f"{self.levels[j]} {shares[j]:.0%}" for j in common if shares[j]
            ) + of_how_many(values)
        if self.is_mostly_zero:
            return f"{np.mean(real != 0):.0%} above 0{of_how_many(values)}"
        low, high = map(self.unit, np.quantile(real, [0.25, 0.75]))
        return f"{self.median(real)} ({low} to {high}){of_how_many(values, FEW_GAPS)}"

    def spread(self, values: Floats) -> Floats:
        """The 5th, 25th, 50th, 75th and 95th percentiles."""
        real = real_ones(values)
        return np.percentile(real, [5, 25, 50, 75, 95]) if len(real) else np.full(5, np.nan)


class Choice(DescribedColumn):
    """One choice of a column of several, as a category of its own."""

    @cached_property
    def levels(self) -> list[str]:
        return ["ticked"]

    def values_in(self, table: Table, X: Floats) -> Floats:
        """0 if it is ticked, as the number of that level, and otherwise 1."""
        ticked = Comparison(self._heading, "is", self.name.removeprefix(f"{self._heading}: "))
        return np.where(meeting_in(ticked, columns_of(table, self.dataset.encoding)), 0.0, 1.0)

    def shares(self, values: Floats) -> Floats:
        return np.array([np.mean(values == 0) if len(values) else 0.0])

    def summary(self, values: Floats) -> str:
        return f"{self.shares(values)[0]:.0%}"


def readable_columns(dataset: Dataset) -> list[DescribedColumn]:
    if dataset.table.pictures is not None:
        return []
    features: dict[str, list[int]] = {}
    for j in np.flatnonzero(dataset.is_readable).tolist():
        features.setdefault(dataset.column_groups[j], []).append(j)
    columns: list[DescribedColumn] = []
    for name, each in features.items():
        if dataset.schema.roles[name] == "set":
            columns += [Choice(dataset, dataset.feature_names[j], np.array([j])) for j in each]
        else:
            columns.append(DescribedColumn(dataset, name, np.array(each)))
    return columns


def of_how_many(values: Floats, tolerated: float = 0) -> str:
    """To follow a figure, if more than this share of the values are gaps."""
    n_real = len(real_ones(values))
    return f" of the {n_real:,} with a value" if n_real < (1 - tolerated) * len(values) else ""


def real_ones(values: Floats) -> Floats:
    return values[~np.isnan(values)]
