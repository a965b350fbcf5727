"""Features that rely less on some columns, whether or not those are clustered on."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.data.cells.dates import days
from linklab.data.cells.values import Numbers, Text, is_gap, levels
from linklab.data.schema import Schema
from linklab.data.table import as_text

if TYPE_CHECKING:
    from linklab.data.dataset import Dataset

# Rarer levels count as one. Each level's mean is taken out, so a level of one row would erase that row.
MOST_LEVELS = 50
FEWEST_ROWS = 5
# A column of numbers with no more different values than this is read as a batch's number.
FEW_VALUES = 10
FAINT = 0.3


def avoidable_columns(dataset: "Dataset") -> list[str]:
    return [*dataset.attributes.names, *dataset.schema.columns_with("shown")]


def is_like_a_batch(dataset: "Dataset", name: str) -> bool:
    """Whether it acts mainly through other columns, so that leaving it out would not be enough."""
    return dataset.schema.roles.get(name) in ("shown", "category")


def column_values(dataset: "Dataset", name: str, rows: Ints | slice = slice(None)) -> Floats:
    """(rows, features), centred: the column as it is clustered on, or as it would be."""
    attributes = dataset.attributes
    if name in attributes.names:
        values = dataset.X[rows][:, attributes.of_column == attributes.find(name)]
        return np.asarray(values - values.mean(axis=0))
    text = as_text(dataset.table.frame[name].iloc[rows])
    codes, _ = levels(text)
    if codes.max() >= FEW_VALUES and (amounts := amounts_in(text, dataset.schema)) is not None:
        return np.nan_to_num(amounts - np.nanmean(amounts))[:, None]
    sizes = np.bincount(codes + 1)
    common = np.argsort(-sizes, kind="stable")[:MOST_LEVELS]
    is_level = codes[:, None] + 1 == common[sizes[common] >= FEWEST_ROWS]
    return np.asarray(is_level - is_level.mean(axis=0))


def amounts_in(text: Text, schema: Schema) -> Floats | None:
    """The numbers or days of a column that has no encoder, if most of its filled cells are such."""
    n_filled = np.count_nonzero(~is_gap(text))
    amounts = Numbers(text).values(schema.decimal or ".")
    if 2 * np.isfinite(amounts).sum() <= n_filled:
        amounts = days(text, day_first=schema.dates != "month-first")
    return amounts if 2 * np.isfinite(amounts).sum() > n_filled else None


def relying_less(dataset: "Dataset", X: Floats, avoided: Mapping[str, bool]) -> Floats:
    """X with those columns at 0. Those marked True are also regressed out of all the others."""
    known = [name for name in avoided if name in avoidable_columns(dataset)]
    X = X.copy()
    if traced := [column_values(dataset, name) for name in known if avoided[name]]:
        causes, spreads = np.hstack(traced), X.std(axis=0)
        causes /= causes.std(axis=0) + 1e-300
        trace = causes @ np.linalg.lstsq(causes, X - X.mean(axis=0), rcond=1e-8)[0]
        # A yes or no with hardly any trace stays one. As an amount, a rare yes would be a far clump.
        is_two_valued = ((X.min(axis=0) == X) | (X.max(axis=0) == X)).all(axis=0)
        trace[:, is_two_valued & (trace.std(axis=0) < FAINT * spreads)] = 0
        X -= trace
        X[:, X.std(axis=0) <= 1e-8 * spreads] = 0  # or scaling would blow up what rounding left
    X[:, np.isin(dataset.attributes.names, known)[dataset.attributes.of_column]] = 0
    return X
