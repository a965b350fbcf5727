"""The result as a table, as weights, and as the examples of its groups."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from linklab.files.guidance_files import groups_text
from linklab.guidance.answers import Example
from linklab.guidance.groups import Complete, Definition, GroupItem, Within
from linklab.results.advise.weighting import NOW, WITHOUT, bars
from linklab.workspace.analysis import Analysis
from linklab.workspace.confidence import confidence
from linklab.workspace.fitting.clusters import named_columns, part_columns
from linklab.workspace.kept import kept_columns
from linklab.workspace.nesting import PART, insides
from linklab.workspace.placing import PLACERS, placers


def cluster_columns(analysis: Analysis) -> pd.DataFrame:
    """A row for each row of the whole table. One that is left out has gaps."""
    # As in applying, where a condition that has no row here may get some.
    needs_names = analysis.noun == PART or any(group.where for group in analysis.guidance.groups)
    names = analysis.cluster_names if needs_names else analysis.clusters.names
    columns = named_columns(analysis.whole_clusters.labels, names, analysis.numbers.tolist())
    parts = [
        (
            each.dataset.positions,
            each.numbers[each.labels],
            np.array(each.cluster_names)[each.labels],
        )
        for each in insides(analysis).values()
    ]
    return columns.join(part_columns(len(columns), parts)) if parts else columns


def added_columns(analysis: Analysis, *, with_confidence: bool = False) -> pd.DataFrame:
    """All that an export adds to her table."""
    columns = [kept_columns(analysis), cluster_columns(analysis)]
    if with_confidence:
        placed_by = pd.array(PLACERS, dtype="str")[placers(analysis)]
        own = {"confidence": confidence(analysis).round(3), "placed by": placed_by}
        columns.append(pd.DataFrame(own, analysis.dataset.positions).reindex(columns[0].index))
    return pd.concat(columns, axis=1)


def weights_table(analysis: Analysis) -> pd.DataFrame:
    """The bars of the Columns page."""
    are_weights, series = bars(analysis)
    measure = "weight" if are_weights else "share of variance explained"
    table = pd.DataFrame({"column": analysis.dataset.attributes.names, measure: series[NOW]})
    if WITHOUT in series:
        table[WITHOUT.lower()] = series[WITHOUT]
    return table


def groups_file(analysis: Analysis) -> str:
    """A group without examples or a definition gives its stand-ins, or its name would be lost."""
    items: list[GroupItem | Within] = list(_group_items(analysis))
    for h, inner in insides(analysis).items():
        rows = analysis.dataset.rows_at[inner.dataset.positions]
        for item in _group_items(inner):
            moved = Example(int(rows[item.row]), item.group) if isinstance(item, Example) else item
            items.append(Within(analysis.cluster_names[h], moved))
    return groups_text(items, analysis.dataset)


def _group_items(analysis: Analysis) -> Iterator[GroupItem]:
    if analysis.guidance.is_complete:
        yield Complete()
    for group in analysis.guidance.groups:
        if group.is_defined:
            yield Definition(group.name, group.about, group.where)
        stand_ins = (
            analysis.example_rows.get(group.name, ()) if group.origin and not group.where else ()
        )
        yield from (Example(row, group.name) for row in group.given or stand_ins)
