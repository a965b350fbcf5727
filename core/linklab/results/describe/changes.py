"""What differs between the table of some work and a table that it was applied to."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linklab.data.table import Table
from linklab.results.describe.summaries import readable_columns, real_ones
from linklab.workspace.analysis import Analysis
from linklab.workspace.applying.applier import Applied
from linklab.workspace.fitting.clusters import Clusters, display_names

# A column has drifted if this share of its distribution has moved, and that is beyond chance.
DRIFT = 0.1
CHANCE = 0.01
LEFT_OUT = "(left out)"

Names = NDArray[np.object_]


class Switches(NamedTuple):
    table: pd.DataFrame
    """ID, Before and Now."""
    n_shared: int
    n_new: int
    n_gone: int


def shares(analysis: Analysis, now: Names) -> pd.DataFrame:
    """`now` has the name of each new row's cluster."""
    names = list(dict.fromkeys([*analysis.cluster_names, *pd.unique(now)]))
    old, new = (
        pd.Series(each).value_counts().reindex(names, fill_value=0).to_numpy()
        for each in (row_names(analysis.clusters), now)
    )
    points = (100 * (new / new.sum() - old / old.sum())).round(1) + 0.0
    columns = {
        "Cluster": names,
        "Before": [f"{n:,} ({n / old.sum():.1%})" for n in old],
        "Now": [f"{n:,} ({n / new.sum():.1%})" for n in new],
        "Change": [f"{change:+.1f} points" if change else "none" for change in points],
    }
    return pd.DataFrame(columns)


def row_names(clusters: Clusters) -> Names:
    """The name of each row's cluster."""
    names = [*display_names(clusters.names, clusters.numbers), LEFT_OUT]
    return np.array(names, object)[clusters.labels]


def switches(analysis: Analysis, table: Table, names: Names) -> Switches | None:
    """None unless both tables have IDs that name the same rows."""
    dataset = analysis.dataset
    column = dataset.column_with("id")
    if column is None or column not in table.columns or dataset.ids_need_proof:
        return None
    ids = table.text(column)
    old_rows = pd.Index(dataset.table.text(column)).get_indexer(pd.Index(ids))
    shared = np.flatnonzero(old_rows >= 0)
    before, now = row_names(analysis.clusters)[old_rows[shared]], names[shared]
    moved = before != now
    changed = {"ID": ids.to_numpy()[shared[moved]], "Before": before[moved], "Now": now[moved]}
    n_kept = len(set(old_rows[shared]))
    return Switches(
        pd.DataFrame(changed), len(shared), len(ids) - len(shared), len(dataset) - n_kept
    )


def drift(analysis: Analysis, applied: Applied) -> pd.DataFrame:
    """The columns that have drifted, the furthest first."""
    from scipy.stats import chi2_contingency, ks_2samp

    found = []
    for column in readable_columns(analysis.dataset):
        before, now = (
            real_ones(column.values),
            real_ones(column.values_in(applied.table, applied.X)),
        )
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
            found.append((-moved, column.title, column.summary(before), column.summary(now)))
    return pd.DataFrame([each[1:] for each in sorted(found)], columns=["Column", "Before", "Now"])
