"""A column as an axis of the plot, in its own units."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.data.columns import Column
from linklab.data.dataset import Dataset
from linklab.data.encoders.categories import CategoryEncoder, OrdinalEncoder, SetEncoder
from linklab.data.encoders.comparing import AS_COMPARED
from linklab.data.encoders.encoding import ENCODERS
from linklab.data.encoders.numbers import DateEncoder, LogEncoder
from linklab.results.describe.ticks import Ticks, date_ticks, log_ticks

MOST_LEVELS = 20
# To either side of a level, whose neighbours are 1 away.
JITTER = 0.3
# Whole numbers that span no more than this hide each other as levels do.
FEW_STEPS = 10
NO_VALUE = "(empty)"


class Axis(NamedTuple):
    title: str
    values: Floats
    ticks: Ticks | None = None
    """Without any, the values are plain numbers."""
    is_spread: bool = False
    """Whether it has levels, about which the rows are spread."""
    gaps: Ints = np.zeros(0, np.int64)
    """These rows lie in a margin, and not at a filled value."""


def axis_names(dataset: Dataset) -> list[str]:
    """The table's columns, and the features of those that have no single value, such as a place."""
    roles = dataset.schema.roles
    columns = [name for name, role in roles.items() if role not in ("id", "text", "set")]
    parts = dataset.encoding.features_with(["set", "place", "cyclic"])
    return list(dict.fromkeys([*columns, *(dataset.feature_names[j] for j in parts)]))


def chosen_axes(dataset: Dataset, wanted: tuple[str, ...]) -> list[str]:
    """Two names. One that is no longer there gives way to the first that is clustered on."""
    kept = [_known_as(dataset, name) for name in wanted[:2]]
    kept += [None] * (2 - len(kept))
    if None not in kept:
        return [name for name in kept if name is not None]
    groups, seen = dataset.column_groups, []
    for feature, name in enumerate(dataset.feature_names):
        seen.append(groups[feature] if _is_a_level(dataset, feature) else name)
        if len(set(seen)) > 2:
            break
    spare = iter([*(name for name in dict.fromkeys(seen) if name not in kept), seen[0], seen[0]])
    return [next(spare) if name is None else name for name in kept]


def _known_as(dataset: Dataset, name: str) -> str | None:
    """Stored views name features, such as “Sex = M”."""
    if dataset.schema.roles.get(name) not in (None, "id", "text", "set"):
        return name
    if name not in dataset.feature_names:
        return None
    feature = dataset.feature_names.index(name)
    return dataset.column_groups[feature] if _is_a_level(dataset, feature) else name


def _is_a_level(dataset: Dataset, feature: int) -> bool:
    return dataset.encoding.feature_roles[feature] == "category"


def column_of(dataset: Dataset, name: str) -> str:
    """What an axis is counted under among the columns that are clustered on."""
    if name in dataset.feature_names:
        return dataset.column_groups[dataset.feature_names.index(name)]
    return name


def axis_of(dataset: Dataset, name: str, side: int) -> Axis:
    """A row's jitter depends only on its place in the table and on the `side`, so it never moves."""
    role = dataset.schema.roles.get(name)
    is_feature = role in (None, "embedding", *ENCODERS) and name in dataset.feature_names
    if role == "category":
        axis = _category(dataset, name)
    elif is_feature:
        axis = _feature(dataset, dataset.feature_names.index(name))
    else:
        axis = _other_column(dataset, name)
    values, ticks, gaps = axis.values, axis.ticks, np.flatnonzero(np.isnan(axis.values))
    if len(gaps):
        low, high = _ends(values)
        margin = low - max((high - low or 1) / 8, 1 if axis.is_spread else 0)
        values = np.where(np.isnan(values), margin, values)
        ticks = ticks and [[(margin, NO_VALUE), *each] for each in ticks]
    if axis.is_spread:
        jitter = np.random.default_rng(side).uniform(-JITTER, JITTER, len(dataset.whole))
        values = values + jitter[dataset.positions]
    return axis._replace(values=values, ticks=ticks, gaps=gaps)


def _category(dataset: Dataset, name: str) -> Axis:
    encoder = dataset.encoding.by_column[name]
    assert isinstance(encoder, CategoryEncoder)
    start = dataset.column_groups.index(name)
    codes = dataset.X[:, start : start + len(encoder.names)].argmax(axis=1)
    codes[dataset.gaps.get(name, [])] = -1
    return _levels(name, codes, encoder.levels)


def _feature(dataset: Dataset, feature: int) -> Axis:
    name, column = dataset.feature_names[feature], dataset.column_groups[feature]
    values, encoder = dataset.X[:, feature].copy(), dataset.encoding.by_column.get(column)
    values[dataset.gaps.get(column, [])] = np.nan
    if feature in dataset.encoding.compared:
        return Axis(f"{name} ({AS_COMPARED[dataset.schema.compare]})", values)
    if isinstance(encoder, OrdinalEncoder):
        return _steps(name, values, encoder.levels)
    if isinstance(encoder, SetEncoder):
        return _steps(name, values, ["no", "yes"])
    if isinstance(encoder, DateEncoder):
        return Axis(name, values, date_ticks(*_ends(values)))
    if isinstance(encoder, LogEncoder):
        return Axis(f"{name} (log scale)", values, log_ticks(*_ends(values), encoder.unit) or None)
    return _numbers(dataset, name, values)


def _other_column(dataset: Dataset, name: str) -> Axis:
    column = Column(name, dataset.table, dataset.encoding)
    is_words = column.role in ("label", "together") or name in dataset.table.word_columns
    if is_words or column.kind == "words":
        return _levels(name, *column.levels)
    if column.kind == "date":
        return Axis(name, column.days, date_ticks(*_ends(column.days)))
    return _numbers(dataset, name, column.numbers)


def _numbers(dataset: Dataset, name: str, values: Floats) -> Axis:
    low, high = _ends(values)
    # Where the plot is all of the data, each point must lie just where the method sees it.
    if dataset.X.shape[1] <= 2 or high - low > FEW_STEPS or (values % 1 > 0).any():
        return Axis(name, values)
    steps = np.arange(low, high + 1).tolist()
    return Axis(name, values, [[(step, f"{step:.0f}") for step in steps]], is_spread=True)


def _levels(name: str, codes: Ints, names: list[str]) -> Axis:
    """In their usual order. Beyond the commonest, they share one place."""
    sizes = np.bincount(codes[codes >= 0], minlength=len(names))
    common = np.sort(np.argsort(-sizes, kind="stable")[:MOST_LEVELS])
    places = np.append(np.full(len(names), float(len(common))), np.nan)  # −1 picks the last
    places[common] = np.arange(len(common))
    others = ["(others)"] if len(names) > len(common) else []
    return _steps(name, places[codes], [*(names[j] for j in common), *others])


def _steps(name: str, places: Floats, names: list[str]) -> Axis:
    ticks = [(float(place), text) for place, text in enumerate(names)]
    return Axis(name, places, [ticks], is_spread=True)


def _ends(values: Floats) -> tuple[float, float]:
    real = values[~np.isnan(values)]
    return (float(real.min()), float(real.max())) if len(real) else (0.0, 0.0)
