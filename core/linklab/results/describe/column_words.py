"""The figures by one column, in words and in the column's own units."""

import numpy as np
import pandas as pd

from linklab.results.describe.by_column import ByColumn
from linklab.workspace.analysis import Analysis

MOST_SHOWN = 12
MOST_PERIODS_SHOWN = 6
CAPTIONS = {
    "rate": "The share of each cluster that says yes, with its 95% interval.",
    "amount": "Each cluster's mean and median, and its part of the column's total.",
    "category": "How each cluster divides.",
    "date": "Each cluster's share of the rows of a period. The download has every period.",
}


def caption(analysis: Analysis, found: ByColumn) -> str:
    if found.name not in analysis.dataset.column_groups:
        return CAPTIONS[found.kind]
    return f"{CAPTIONS[found.kind]} This column is clustered on, so its differences are partly by design."


def percent(share: float) -> str:
    return "–" if np.isnan(share) else f"{share:.0%}"


def level_shares(found: ByColumn) -> pd.DataFrame:
    """Of each cluster's rows that have a value, for the first levels and for the others together."""
    figures = found.figures
    filled, counts = figures["rows"] - figures.get("empty", 0), figures[found.levels]
    shown = counts.iloc[:, :MOST_SHOWN]
    # Several choices in a cell would count a row more than once.
    if len(found.levels) > MOST_SHOWN and (counts.sum(axis=1) == filled).all():
        shown = counts.iloc[:, : MOST_SHOWN - 1]
        shown = shown.assign(**{"(others)": filled - shown.sum(axis=1)})
    return shown.div(filled.where(filled > 0), axis=0)


def readable_table(found: ByColumn, names: list[str]) -> pd.DataFrame:
    figures = found.figures
    columns = {"Cluster": names, "Rows": [f"{n:,}" for n in figures["rows"]]}
    if "empty" in figures:
        columns["With a value"] = [f"{n:,}" for n in figures["rows"] - figures["empty"]]
    if found.kind == "rate":
        columns["Yes"] = [percent(rate) for rate in figures["rate"]]
        ends = zip(figures["low"], figures["high"], strict=True)
        columns["95% interval"] = [f"{percent(low)} to {percent(high)}" for low, high in ends]
    elif found.kind == "amount":
        columns["Mean"] = [found.unit(value) for value in figures["mean"]]
        columns["Median"] = [found.unit(value) for value in figures["median"]]
        if found.unit.kind == "number":
            columns["Share of total"] = [percent(share) for share in figures["share of total"]]
    table = pd.DataFrame(columns)
    if found.kind == "category":
        return pd.concat([table, level_shares(found).map(percent)], axis=1)
    if found.kind == "date":
        shown = found.levels[:: max(1, -(-len(found.levels) // MOST_PERIODS_SHOWN))]
        return pd.concat([table, figures[shown].map(percent)], axis=1)
    return table


def bar_lengths(found: ByColumn) -> list[float] | None:
    """From 0 to 1, where one figure sums up each cluster."""
    if found.kind not in ("rate", "amount"):
        return None
    values = found.figures["mean" if found.kind == "amount" else "rate"].fillna(0)
    if values.min() < 0 or not values.max() or found.unit.kind == "year":
        return None
    return list(values / values.max())
