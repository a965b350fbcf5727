"""What differs between the table of some work and a table that it was applied to."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from linklab.results.describe.summaries import readable_columns, real_ones
from linklab.workspace.analysis import Analysis
from linklab.workspace.applying.applier import Applied

# A column has drifted if this share of its distribution has moved, and that is beyond chance.
DRIFT = 0.1
CHANCE = 0.01


class Switches(NamedTuple):
    table: pd.DataFrame
    """ID, Before and Now."""
    n_shared: int
    n_new: int
    n_gone: int


def shares(analysis: Analysis, applied: Applied) -> pd.DataFrame:
    k = len(analysis.clusters)
    before, now = (
        np.bincount(each, minlength=k) for each in (analysis.labels, applied.decisions.labels)
    )
    points = (100 * (now / now.sum() - before / before.sum())).round(1) + 0.0
    columns = {
        "Cluster": analysis.cluster_names,
        "Before": [f"{n:,} ({n / before.sum():.1%})" for n in before],
        "Now": [f"{n:,} ({n / now.sum():.1%})" for n in now],
        "Change": [f"{change:+.1f} points" if change else "none" for change in points],
    }
    return pd.DataFrame(columns)


def switches(analysis: Analysis, applied: Applied) -> Switches | None:
    """None unless both tables have IDs that name the same rows."""
    dataset = analysis.dataset
    column = dataset.column_with("id")
    if column is None or column not in applied.table.columns or dataset.ids_need_proof:
        return None
    ids = applied.table.text(column)
    old_rows = pd.Index(dataset.table.text(column)).get_indexer(pd.Index(ids))
    shared = np.flatnonzero(old_rows >= 0)
    before, now = analysis.labels[old_rows[shared]], applied.decisions.labels[shared]
    names, moved = np.array(analysis.cluster_names), before != now
    table = pd.DataFrame(
        {
            "ID": ids.to_numpy()[shared[moved]],
            "Before": names[before[moved]],
            "Now": names[now[moved]],
        }
    )
    n_kept = len(set(old_rows[shared]))
    return Switches(table, len(shared), len(ids) - len(shared), len(dataset) - n_kept)


def drift(analysis: Analysis, applied: Applied) -> pd.DataFrame:
    """The columns that have drifted, the furthest first."""
    from scipy.stats import chi2_contingency, ks_2samp

    found = []
    for column in readable_columns(analysis.dataset):
        before, now = real_ones(column.values), real_ones(column.values_in(applied.X, applied.gaps))
        if not len(before):
            continue
        if not len(now):
            moved, chance = 1.0, 0.0
        elif column.is_category:
            # A choice has one level, and the rest is its other.
            old, new = (
                np.append(s, max(1 - s.sum(), 0)).round(12)
                for s in map(column.shares, (before, now))
            )
            moved = np.abs(new - old).sum() / 2
            counts = np.array([old * len(before), new * len(now)])
            chance = chi2_contingency(counts[:, old + new > 0]).pvalue
        else:
            moved, chance = ks_2samp(before, now, method="asymp")[:2]
        if moved >= DRIFT and chance < CHANCE:
            found.append((-moved, column.name, column.summary(before), column.summary(now)))
    return pd.DataFrame([each[1:] for each in sorted(found)], columns=["Column", "Before", "Now"])
