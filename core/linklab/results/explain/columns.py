"""The columns that decide a row between two clusters, found by asking the model itself.

The row's values are changed to the other cluster's usual ones, a column at a time and in several orders.
A column's weight is the mean fall in the log odds when its turn comes: an estimate of its Shapley value.
"""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints, safe_ratio
from linklab.data.dataset import Dataset
from linklab.data.encoders.comparing import AS_COMPARED
from linklab.data.encoders.encoding import ENCODERS
from linklab.data.encoders.numbers import NumberEncoder
from linklab.data.encoders.places import PlaceEncoder
from linklab.results.describe.comparing import readable_cells
from linklab.results.describe.units import Unit
from linklab.workspace.analysis import Analysis
from linklab.workspace.confidence import chances

READABLE_ROLES = (*ENCODERS, "cyclic", "place")
MOST_TRIED = 16
ORDERS = 3
MOST_NAMED = 4
MOST_ODD = 2
# A named column has at least this share of the weight of all that speak for the row's cluster.
LEAST_SHARE = 0.05
# In variances: how much nearer to the other cluster's usual value an odd column must be.
ODD = 0.5


class Reason(NamedTuple):
    column: str
    values: list[float] | list[str]
    """The row's, the usual one in its cluster, and that in the other."""
    cells: list[str]
    """The same, to be read."""
    weight: float
    """Its share of all that speaks for the row's cluster."""


def reasons(
    analysis: Analysis, row: int, labels: tuple[int, int], members: tuple[Ints, Ints]
) -> tuple[list[Reason], list[Reason]]:
    """Those for its own cluster, and the columns in which it is more like the other."""
    dataset, X, attributes = analysis.dataset, analysis.X, analysis.dataset.attributes
    readable = [role in READABLE_ROLES for role in dataset.encoding.feature_roles]
    can_be_read = attributes.any(np.array(readable))
    if dataset.pictures is not None or not can_be_read.any():
        return [], []
    here, there = (_usual_rows(dataset, rows) for rows in members)
    every = np.arange(X.shape[1])
    own, other = (X[rows[attributes.of_column], every] for rows in (here, there))
    variances = attributes.total(X[np.concatenate(members)].var(axis=0))
    leaning = safe_ratio(attributes.total((X[row] - other) ** 2 - (X[row] - own) ** 2), variances)
    is_real = ~attributes.any(dataset.is_gap[row]) & (here >= 0) & (there >= 0)

    candidates = np.flatnonzero(is_real & attributes.any(X[row] != other))
    tried = candidates[np.argsort(-leaning[candidates], kind="stable")[:MOST_TRIED]]
    weights = np.zeros(len(attributes))
    weights[tried] = _shapley_values(analysis, X[row], other, tried, labels).clip(0)
    weights /= weights.sum() or 1
    ranked = np.argsort(-weights, kind="stable")
    named = ranked[(can_be_read & (weights >= LEAST_SHARE))[ranked]][:MOST_NAMED]
    is_odd = can_be_read & is_real & (leaning < -ODD) & (weights < LEAST_SHARE)
    odd = [j for j in np.argsort(leaning, kind="stable") if is_odd[j]][:MOST_ODD]

    def reason(j: int) -> Reason:
        return Reason(*_read(dataset, j, [row, int(here[j]), int(there[j])]), float(weights[j]))

    return [*map(reason, named)], [*map(reason, odd)]


def _usual_rows(dataset: Dataset, rows: Ints) -> Ints:
    """For each column, a row with the median value or the commonest level, or −1 if all have gaps."""
    attributes, values, is_gap = dataset.attributes, dataset.X[rows], dataset.is_gap[rows]
    n_known = np.count_nonzero(~is_gap, axis=0)
    ranked = np.sort(np.where(is_gap, np.inf, values), axis=0)
    medians = ranked[(n_known - 1) // 2, np.arange(len(n_known))]
    means = safe_ratio(values.sum(axis=0, where=~is_gap), n_known.astype(np.float64))
    is_single = (np.bincount(attributes.of_column) == 1)[attributes.of_column]
    squares = np.where(is_gap, np.inf, (values - np.where(is_single, medians, means)) ** 2)
    gaps = np.zeros((len(attributes), len(rows)))
    np.add.at(gaps, attributes.of_column, squares.T)
    return np.where(np.isfinite(gaps.min(axis=1)), rows[gaps.argmin(axis=1)], -1)


def _shapley_values(
    analysis: Analysis, start: Floats, goal: Floats, tried: Ints, labels: tuple[int, int]
) -> Floats:
    n, attributes = len(tried), analysis.dataset.attributes
    turns = np.random.default_rng(0).permuted(np.tile(np.arange(n), (ORDERS, 1)), axis=1)
    turns = np.vstack([turns, n - 1 - turns])  # each order backwards too, which steadies the mean
    turn_of = np.full((len(turns), len(attributes)), n)
    turn_of[:, tried] = turns
    has_moved = turn_of[:, None, attributes.of_column] < np.arange(n + 1)[:, None]
    found = chances(analysis).of_points(np.where(has_moved, goal, start).reshape(-1, len(start)))
    own, other = np.log(found[:, labels] + 1e-6).T
    falls = -np.diff((own - other).reshape(len(turns), n + 1), axis=1)
    return np.asarray(np.take_along_axis(falls, turns, axis=1).mean(axis=0))


def _read(
    dataset: Dataset, attribute: int, rows: list[int]
) -> tuple[str, list[float] | list[str], list[str]]:
    name, way = dataset.attributes.names[attribute], dataset.schema.compare
    feature, encoder = dataset.column_groups.index(name), dataset.encoding.by_column[name]
    if feature in dataset.encoding.compared:
        values, unit = (
            dataset.X[rows, feature].tolist(),
            Unit("share" if way == "shares" else "offset"),
        )
        return f"{name} ({AS_COMPARED[way]})", values, [*map(unit, values)]
    parts = encoder.parts if isinstance(encoder, PlaceEncoder) else [name]
    by_part = (readable_cells(dataset, part, rows) for part in parts)
    cells = [", ".join(each) for each in zip(*by_part, strict=True)]
    if not isinstance(encoder, NumberEncoder):
        return name, cells, cells
    numbers = dataset.table.numbers(name, np.array(rows)).values(encoder.decimal or ".")
    return name, cells if np.isnan(numbers).any() else numbers.tolist(), cells
