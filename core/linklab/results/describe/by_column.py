"""The clusters by any one column, whether or not it was clustered on."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linklab.arrays import Floats, Ints
from linklab.data.cells.odd_values import gap_codes
from linklab.data.cells.survey_answers import choices_in
from linklab.data.cells.values import level_key, matches, positions_among
from linklab.data.cells.worded_numbers import WordedNumbers
from linklab.data.columns import SAMPLE, Column
from linklab.data.dataset import find_column
from linklab.errors import InputError
from linklab.results.describe.profiles import telling_columns
from linklab.results.describe.units import Unit, number_unit
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key
from linklab.workspace.kept import shown_data

MOST_LEVELS = 100
MOST_PERIODS = 40
PERIODS = ("D", "W", "M", "Q", "Y")
YES_AND_NO = {"yes": "no", "y": "n", "true": "false", "ja": "nein", "oui": "non", "sí": "no"}
Z_95 = 1.959963984540054
# These name rows or stand for their content, so a count of their values says nothing.
UNCOUNTED_ROLES = ("id", "text", "embedding")
MOST_COMPARED = 40
OWN_HEADINGS = ("cluster", "cluster name", "rows", "empty", "(others)")


@dataclass(frozen=True, eq=False)
class ByColumn:
    name: str
    kind: str
    """One of "rate", "amount", "category" and "date"."""
    figures: pd.DataFrame
    """A row for each label."""
    levels: list[str] = field(default_factory=list)
    """The headings that are a category's values, or periods."""
    unit: Unit = field(default_factory=Unit)
    spreads: Floats | None = None
    """Of an amount, each cluster's 5th, 25th, 50th, 75th and 95th percentiles."""


COLUMN = Key[Column]()
TELLING = Key[list[str]]()


def by_column(analysis: Analysis, name: str, *, with_spreads: bool = False) -> ByColumn:
    """Empty cells count among the `rows`, and in no other figure but `empty`."""
    column, labels = _column(analysis, name), analysis.labels
    rows = analysis.dataset.positions if analysis.dataset.part_of else slice(None)
    column.check_unambiguous()
    sizes, gaps = np.bincount(labels), column.gaps[rows]
    if column.kind == "date":
        found = _over_time(column, column.days[rows], labels)
    elif column.kind == "number" and _is_flag(column):
        found = _flags(column, column.numbers[rows], labels)
    elif column.kind == "number" and not _is_coded(column):
        values = _without_codes(column)[rows]
        if (
            column.role == "place"
            and np.nanmax(values, initial=0) - np.nanmin(values, initial=0) > 180
        ):
            values = _side_by_side(values)
        found, gaps = _amounts(column, values, labels, with_spreads), np.isnan(values)
    else:
        found = _counts(column, column.levels[0][rows], labels)
    found.figures.insert(0, "rows", sizes)
    if gaps.any():
        found.figures["empty"] = np.bincount(labels[gaps], minlength=len(sizes))
    return found


def profile_table(analysis: Analysis, name: str) -> pd.DataFrame:
    """Indexed by the clusters' numbers."""
    table = by_column(analysis, name).figures.set_axis(pd.Index(analysis.numbers, name="cluster"))
    if any(analysis.clusters.names):
        table.insert(0, "cluster name", analysis.cluster_names)
    return table


def countable_columns(analysis: Analysis) -> list[str]:
    """The most telling first. Those that were not clustered on lead, since what they show is news."""
    dataset = shown_data(analysis)
    roles, used = dataset.schema.roles, set(dataset.column_groups)
    names = [name for name in dataset.table.columns if roles.get(name) not in UNCOUNTED_ROLES]

    def compute() -> list[str]:
        unused = [name for name in names if name not in used][:MOST_COMPARED]
        unused += [each.name for each in analysis.state.kept]
        strengths = {name: _strength(analysis, name) for name in unused}
        telling = [each.name for each in telling_columns(analysis.dataset, analysis.labels)]
        ordered = dict.fromkeys([*(name for name in telling if name in names), *names])
        return sorted(ordered, key=lambda name: -strengths.get(name, 0))

    return analysis.cache.recall(TELLING, analysis.key, compute)


def _strength(analysis: Analysis, name: str) -> float:
    """The share of a column's variance that lies between the clusters, less what chance gives."""
    column, rows, labels = _column(analysis, name), analysis.dataset.positions, analysis.labels
    try:
        column.check_unambiguous()
    except InputError:  # it must not be the one that a page opens on
        return -1
    is_filled = ~column.gaps[rows]
    if column.kind == "words":
        codes = column.levels[0][rows]
        common = np.argsort(-np.bincount(codes[is_filled]))[:MOST_PERIODS]
        values = (codes[is_filled, None] == common).astype(np.float32)
    else:
        values = column.values[rows][is_filled, None]
    frame = pd.DataFrame(values)
    if len(frame) < 2 or not (total := frame.var(ddof=0).sum()):
        return -1
    between = frame.groupby(labels[is_filled]).transform("mean").var(ddof=0).sum()
    return float(between / total - 2 * len(analysis.clusters) / len(frame))


def _column(analysis: Analysis, name: str) -> Column:
    whole = shown_data(analysis).whole
    name = find_column(whole.table.columns, name)
    return analysis.cache.recall(
        COLUMN, (whole.fingerprint, name), lambda: Column(name, whole.table, whole.encoding)
    )


def _is_coded(column: Column) -> bool:
    """Whether its numbers are names, as postcodes are."""
    if column.role in ("number", "log"):
        return False
    if column.role in ("category", "label", "together") or column.name in column.table.word_columns:
        return True
    cells = column.table.frame[column.name].head(SAMPLE)
    return cells.dtype.kind != "f" and bool(matches(cells, r"0\d+").any())


def _without_codes(column: Column) -> Floats:
    """A code such as −999 is a gap, also in a column that is only shown."""
    values, encoding = _with_bounds(column), column.encoding
    is_settled = (
        column.name in encoding.by_column or encoding.schema.codes_for(column.name) is not None
    )
    if is_settled or not (values < 0).any():
        return values
    sure, _ = gap_codes({column.name: values}, []).get(column.name, ([], []))
    return np.where(np.isin(values, [code for code in sure if code < 0]), np.nan, values)


def _with_bounds(column: Column) -> Floats:
    """In a column that is only shown, “<0.5” must not be a gap either, or a mean would lack its lowest."""
    values = column.numbers
    if column.name in column.encoding.by_column or not np.isnan(values).any():
        return values
    plain = column.table.numbers(column.name)
    is_plain = plain.readable.copy()
    worded = WordedNumbers(column.text).fill(plain, skipped=is_plain)
    return np.where(is_plain, values, worded.values(column.decimal))


def _side_by_side(longitudes: Floats) -> Floats:
    """From 0 to 360, if they lie around 180°. Otherwise their mean would be on the far side of the globe."""
    turned = longitudes % 360
    return turned if np.nanstd(turned) < np.nanstd(longitudes) else longitudes


def _is_flag(column: Column) -> bool:
    values = column.numbers
    return bool(((values == 0) | (values == 1) | column.gaps).all() and not column.gaps.all())


def _amounts(column: Column, values: Floats, labels: Ints, with_spreads: bool) -> ByColumn:
    clusters = pd.Categorical.from_codes(labels, pd.RangeIndex(labels.max() + 1), validate=False)
    grouped = pd.Series(values).groupby(pd.CategoricalIndex(clusters))
    figures = grouped.agg(["mean", "median", "sum"]).reset_index(drop=True)
    figures["share of total"] = figures["sum"] / (figures["sum"].sum() or np.nan)
    spreads: Floats | None = None
    if with_spreads:
        quantiles = grouped.quantile(np.array([0.05, 0.25, 0.5, 0.75, 0.95]))
        spreads = np.asarray(quantiles, np.float64).reshape(-1, 5)
    unit = (
        Unit("degrees")
        if column.role == "place"
        else number_unit(column.table, column.name, values)
    )
    return ByColumn(column.name, "amount", figures, unit=unit, spreads=spreads)


def _flags(column: Column, values: Floats, labels: Ints) -> ByColumn:
    """A column of 0 and 1 is an amount too, whose figures all follow from two counts."""
    n_yes, n_filled = (np.bincount(labels, each) for each in (values == 1, values >= 0))
    figures = _rates(n_yes, n_filled)
    figures["mean"], figures["median"] = figures["rate"], (np.sign(figures["rate"] - 0.5) + 1) / 2
    figures["sum"], figures["share of total"] = n_yes, n_yes / (n_yes.sum() or np.nan)
    return ByColumn(column.name, "rate", figures)


def _rates(n_yes: NDArray[Any], n_filled: NDArray[Any]) -> pd.DataFrame:
    """With Wilson's 95% interval, which stays between 0 and 1."""
    n = np.where(n_filled, n_filled, np.nan)
    middle = (n_yes + Z_95**2 / 2) / (n + Z_95**2)
    half = Z_95 * np.sqrt(n_yes * (n - n_yes) / n + Z_95**2 / 4) / (n + Z_95**2)
    ends = {"low": (middle - half).clip(0, 1), "high": (middle + half).clip(0, 1)}
    return pd.DataFrame({"rate": n_yes / n, **ends})


def _counts(column: Column, codes: Ints, labels: Ints) -> ByColumn:
    from scipy.sparse import coo_array

    names, k = column.levels[1], labels.max() + 1
    cells = np.bincount((codes + 1) * k + labels, minlength=(len(names) + 1) * k)
    counts = cells.reshape(-1, k)[1:]
    if mark := column.choice_mark:
        ticked = [{level_key(c): c for c in choices_in(name, mark)} for name in names]
        spelling = {key: choice for each in ticked for key, choice in each.items()}
        place = {key: index for index, key in enumerate(spelling)}
        at = np.array([(place[key], code) for code, each in enumerate(ticked) for key in each])
        counts = coo_array((np.ones(len(at), int), at.T), (len(place), len(names))) @ counts
        names = list(spelling.values())
    order = np.argsort(-counts.sum(axis=1), kind="stable")
    if column.order:
        order = np.argsort(positions_among(column.order, names)[:-1], kind="stable")
    headings = [f"“{names[j]}”" if names[j] in OWN_HEADINGS else names[j] for j in order]
    figures = pd.DataFrame(counts[order[:MOST_LEVELS]].T, columns=headings[:MOST_LEVELS])
    if len(order) > MOST_LEVELS:
        figures["(others)"] = counts[order[MOST_LEVELS:]].sum(axis=0)
    keys = [level_key(name) for name in names]
    for yes, no in YES_AND_NO.items():
        if keys and set(keys) <= {yes, no} and not mark:
            rates = _rates(counts[np.array(keys) == yes].sum(axis=0), counts.sum(axis=0))
            return ByColumn(column.name, "rate", rates.join(figures))
    return ByColumn(column.name, "category", figures, figures.columns.tolist())


def _over_time(column: Column, days: Floats, labels: Ints) -> ByColumn:
    """Each cluster's share of a period's rows, by the shortest period that gives few enough."""
    k, is_dated = labels.max() + 1, ~np.isnan(days)
    codes, distinct = pd.factorize(np.floor(days[is_dated]).astype(np.int64))
    counts = np.bincount(codes * k + labels[is_dated], minlength=len(distinct) * k).reshape(-1, k)
    dates = pd.DatetimeIndex(distinct.astype("datetime64[D]"))
    for length in PERIODS:
        periods = dates.to_period(length)
        if not len(periods) or np.ptp(periods.astype("int64")) < MOST_PERIODS:
            break
    totals = pd.DataFrame(counts).groupby(periods).sum()
    shares = totals.div(totals.sum(axis=1), axis=0).T
    shares.columns = pd.Index([str(period) for period in totals.index])
    return ByColumn(column.name, "date", shares, shares.columns.tolist())
