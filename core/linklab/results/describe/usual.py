"""Where a few rows' values lie among what is usual in some clusters. A filled gap is no value.

It reads the features of a sample, and never the table's cells, so that it is quick at any size.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.data.dataset import Dataset
from linklab.data.encoders.numbers import LogEncoder
from linklab.data.maps.projection import drawn_rows
from linklab.results.describe.summaries import DescribedColumn, real_ones
from linklab.results.describe.units import Unit, unit_of
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key

SAMPLE_ROWS = 1000
# The usual range leaves out this share of a cluster's values at each end.
TAIL = 0.1
# A number with so few different values, such as a yes or no, has no range worth drawing.
FEW_VALUES = 3
NO_VALUES = "no values"


class Usual(NamedTuple):
    """One column in one cluster."""

    words: str
    span: tuple[float, float] | None = None
    """For an amount, its usual range. A strip runs from 0 to 1."""
    holds: tuple[bool, ...] = ()
    """For each row, whether its value is in that range."""
    shares: tuple[float | None, ...] = ()
    """For a category and each row, the share of the cluster that has the same level."""


class Among(NamedTuple):
    title: str
    values: list[str] | None
    """The rows' values, if what is compared is not what their cells say."""
    places: list[float | None]
    """For an amount, where each row is on the strip. None for a gap."""
    usual: list[Usual]


class _Reading(NamedTuple):
    column: DescribedColumn
    unit: Unit | None
    """None for what is counted by level."""
    log_unit: float | None = None

    def amounts(self, features: Floats) -> Floats:
        return np.sinh(features) * self.log_unit if self.log_unit else features


READINGS = Key[dict[str, _Reading]]()


def among_clusters(
    analysis: Analysis, rows: Sequence[int], clusters: Sequence[int], columns: Sequence[str]
) -> list[Among]:
    """For each of these readable columns. The rows themselves do not count towards what is usual."""
    dataset, parts = analysis.dataset, [np.array(rows)]
    for h in clusters:
        is_member = analysis.labels == h
        is_member[parts[0]] = False
        members = np.flatnonzero(is_member)
        parts.append(members[drawn_rows(len(members), SAMPLE_ROWS)])
    readings = analysis.cache.recall(READINGS, dataset.fingerprint, dict)
    found = []
    for name in columns:
        if name not in readings:
            readings[name] = _reading(dataset, name)
        reading = readings[name]
        if dataset.schema.roles[name] == "set":
            found.append(_by_choice(reading.column, parts))
            continue
        own, *others = (_values(reading.column, part) for part in parts)
        if reading.unit:
            found.append(_by_range(reading, reading.unit, own, others))
        else:
            found.append(Among(name, None, [], [_shares(own, each) for each in others]))
    return found


def _reading(dataset: Dataset, name: str) -> _Reading:
    features = np.flatnonzero(np.array(dataset.column_groups) == name)
    column = DescribedColumn(dataset, name, features)
    if column.is_category:
        return _Reading(column, None)
    if column.is_compared:
        return _Reading(column, column.unit)
    sample = _values(column, drawn_rows(len(dataset), SAMPLE_ROWS))
    if len(np.unique(real_ones(sample))) <= FEW_VALUES:
        return _Reading(column, None)
    encoder = dataset.encoding.by_column[name]
    reading = _Reading(column, None, encoder.unit if isinstance(encoder, LogEncoder) else None)
    return reading._replace(unit=unit_of(dataset, name, reading.amounts(sample)))


def _values(column: DescribedColumn, rows: Ints) -> Floats:
    """As they are clustered, with NaN for a gap. For a category, the level's number."""
    dataset, first = column.dataset, column.features[0]
    if column.is_category:
        values = dataset.X[rows, first : first + len(column.features)].argmax(axis=1)
    else:
        values = dataset.X[rows, first]
    return np.where(dataset.is_gap[rows, first], np.nan, values)


def _by_range(reading: _Reading, unit: Unit, own: Floats, others: list[Floats]) -> Among:
    ranges = [_usual_range(each) for each in others]
    ends = real_ones(np.concatenate([own, *ranges]))
    least, most = (ends.min(), ends.max()) if len(ends) else (0, 0)

    def place(value: float) -> float:
        return round(float((value - least) / (most - least)), 3) if most > least else 0.5

    def in_words(values: Floats) -> list[str]:
        return [unit(value) for value in reading.amounts(values).tolist()]

    usual = []
    for each in ranges:
        if not len(each):
            usual.append(Usual(NO_VALUES))
            continue
        low, high = each.tolist()
        holds = tuple(low <= value <= high for value in own.tolist())
        words = " to ".join(dict.fromkeys(in_words(each)))
        usual.append(Usual(words, (place(low), place(high)), holds))
    places = [None if np.isnan(value) else place(value) for value in own]
    column = reading.column
    return Among(column.title, in_words(own) if column.is_compared else None, places, usual)


def _usual_range(values: Floats) -> Floats:
    """Both ends are values that occur, so a count has no decimals. Empty if there are only gaps."""
    real = np.sort(real_ones(values))
    n_out = int(TAIL * len(real))
    return real[[n_out, -1 - n_out]] if len(real) else real


def _shares(own: Floats, values: Floats) -> Usual:
    if not len(real := real_ones(values)):
        return Usual(NO_VALUES)
    shares = tuple(None if np.isnan(level) else float(np.mean(real == level)) for level in own)
    return Usual(" · ".join(map(_percent, shares)), shares=shares)


def _percent(share: float | None) -> str:
    if share is None:
        return "–"
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def _by_choice(column: DescribedColumn, parts: list[Ints]) -> Among:
    """Whole sets of choices seldom repeat, so it takes the choice in which the clusters differ most."""
    own, *others = (column.dataset.X[np.ix_(rows, column.features)] for rows in parts)
    rates = [each.mean(axis=0) for each in others if len(each)]
    j = int(np.ptp(rates, axis=0).argmax()) if rates else 0
    return Among(
        column.dataset.feature_names[column.features[j]],
        ["ticked" if value else "not ticked" for value in own[:, j]],
        [],
        [_shares(own[:, j], each[:, j]) for each in others],
    )
