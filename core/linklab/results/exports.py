"""The result as a table, as weights, and as the examples of its groups."""

from typing import Any

import pandas as pd

from linklab.pairs.pair import Example
from linklab.results import table_exports
from linklab.results.weighting import column_weights
from linklab.workspace.analysis import Analysis


def cluster_columns(analysis: Analysis) -> pd.DataFrame:
    """`cluster` (from 1) and, if any has one, its name."""
    added: dict[str, Any] = {"cluster": analysis.labels + 1}
    if any(analysis.clusters.names):
        added["cluster name"] = pd.array(analysis.cluster_names, dtype="str")[analysis.labels]
    return pd.DataFrame(added)


def clustered_table(analysis: Analysis) -> pd.DataFrame:
    return table_exports.joined_table(analysis.dataset.table, cluster_columns(analysis))


def weights_table(analysis: Analysis) -> pd.DataFrame:
    """What each column is multiplied by, after scaling, as a share of the sum."""
    names, weights = analysis.dataset.attributes.names, column_weights(analysis)
    return pd.DataFrame({"column": names, "weight": 1 / len(names) if weights is None else weights})


def group_examples(analysis: Analysis) -> list[Example]:
    """For a groups file. A group without examples gives its typical rows, or its name would be lost."""
    return [
        Example(row, group.name)
        for group in analysis.guidance.groups
        for row in group.given or analysis.example_rows.get(group.name, ())
    ]
