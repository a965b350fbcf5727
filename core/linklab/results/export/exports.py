"""The result as a table, as weights, and as the examples of its groups."""

import pandas as pd

from linklab.guidance.answers import Example
from linklab.results.advise.weighting import column_weights
from linklab.results.export import table_exports
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.clusters import named_columns


def cluster_columns(analysis: Analysis) -> pd.DataFrame:
    return named_columns(analysis.labels, analysis.clusters.names, analysis.numbers.tolist())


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
