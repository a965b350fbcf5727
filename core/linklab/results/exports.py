"""The result as a table, as weights, and as the examples of its groups."""

from typing import Any

import numpy as np
import pandas as pd

from linklab.data.values import Numbers
from linklab.files.spreadsheets import csv_text, excel_bytes
from linklab.pairs.pair import Example
from linklab.workspace.analysis import Analysis


def clustered_table(analysis: Analysis) -> pd.DataFrame:
    """The columns (for pictures, the path), then `cluster` (from 1) and, if any has one, its name."""
    added: dict[str, Any] = {"cluster": analysis.labels + 1}
    if any(analysis.clusters.names):
        added["cluster name"] = pd.array(analysis.cluster_names, dtype="str")[analysis.labels]
    table = analysis.dataset.table
    frame = table.frame if table.pictures is None else table.frame[["path"]]
    for name in added:
        earlier = name
        while earlier in frame:
            earlier += " (earlier)"
        frame = frame.rename(columns={name: earlier})
    return pd.concat([frame, pd.DataFrame(added)], axis=1)


def clustered_csv(analysis: Analysis) -> str:
    """Whoever saves with semicolons has a spreadsheet that expects them."""
    separator = ";" if analysis.dataset.table.separator == ";" else ","
    return csv_text(clustered_table(analysis), separator)


def clustered_workbook(analysis: Analysis) -> bytes:
    dataset, numbers = analysis.dataset, {}
    for name, column in dataset.table.frame.items():
        if column.dtype.kind == "f":
            numbers[str(name)] = column.to_numpy(float)
        elif dataset.schema.roles[str(name)] == "number":
            values = dataset.X[:, dataset.column_groups.index(str(name))]
            numbers[str(name)] = np.where(Numbers(column).readable, values, np.nan)
    return excel_bytes(clustered_table(analysis), numbers)


def weights_table(analysis: Analysis) -> pd.DataFrame:
    """What each column is multiplied by, after scaling, as a share of the sum."""
    attributes, learned = analysis.dataset.attributes, analysis.fit.metric
    stretch = learned.column_weights() if learned else np.ones(analysis.X.shape[1])
    weights = attributes.total(stretch) / np.bincount(attributes.of_column)
    return pd.DataFrame({"column": attributes.names, "weight": weights / (weights.sum() or 1)})


def group_examples(analysis: Analysis) -> list[Example]:
    """For a groups file. A group without examples gives its typical rows, or its name would be lost."""
    return [
        Example(row, group.name)
        for group in analysis.guidance.groups
        for row in group.given or analysis.example_rows.get(group.name, ())
    ]
