"""The result as a table, as weights, and as a script that makes it again."""

import pprint
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from linklab.data.builtin import load_dataset
from linklab.data.dataset import Dataset
from linklab.data.values import Numbers
from linklab.files.spreadsheets import csv_text, excel_bytes
from linklab.workspace.analysis import Analysis
from linklab.workspace.methods import kmeans_parameters


def clustered_table(analysis: Analysis) -> pd.DataFrame:
    """The columns (for pictures, the path), then `cluster` (from 1) and, if any has one, its name."""
    added: dict[str, Any] = {"cluster": analysis.labels + 1}
    if analysis.state.names:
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


def script(analysis: Analysis) -> str:
    method = analysis.method
    must, cannot = analysis.guidance.links
    task = analysis.task(must, cannot)
    parameters = method.parameters(task)
    if "column_groups" in parameters:
        parameters["column_groups"] = _Code("data.column_groups")
    lines = [
        '"""Prints the cluster of each row, as LinkLab showed it."""\n',
        "import linklab\n",
        f"data = {_loading(analysis.dataset)}",
        f"X = data.features({analysis.settings.scaling!r})",
        "# Row positions, from 0.",
        f"must_link = {pprint.pformat(must.tolist(), compact=True)}",
        f"cannot_link = {pprint.pformat(cannot.tolist(), compact=True)}\n",
        f"model = {_call(method.estimator, **parameters)}",
        "model.fit(X, must_link=must_link, cannot_link=cannot_link)",
    ]
    if method.then_kmeans:
        lines.append(
            f"model = {_call('COPKMeans', **kmeans_parameters(task))}.fit(model.transform(X))"
        )
    first_rows = np.unique(analysis.labels, return_index=True)[1]
    lines += [
        "\n# Number the clusters as the page did: these rows are in clusters 1, 2, ...",
        f"number = {{model.labels_[row]: n for n, row in enumerate({first_rows.tolist()}, 1)}}",
        'print(*(number[label] for label in model.labels_), sep="\\n")\n',
    ]
    return "\n".join(lines)


class _Code(str):
    def __repr__(self) -> str:
        return str(self)


def _loading(dataset: Dataset) -> str:
    roles, features = dataset.schema.roles, dataset.schema.features
    if features:
        reader = "load_dataset" if dataset.is_built_in else "read_images"
        return _call(reader, dataset.name, features=features)
    if dataset.is_built_in:
        usual = load_dataset(dataset.name).schema.roles
        changed = {name: role for name, role in roles.items() if role != usual[name]}
        if changed:
            return _call("load_dataset", dataset.name, roles=changed)
        return _call("load_dataset", dataset.name)
    schema = {
        key: value for key, value in asdict(dataset.schema).items() if value not in (None, "refuse")
    }
    return _call("read_table", dataset.table.title, **dataset.table.options, **schema)


def _call(name: str, /, *values: object, **keywords: object) -> str:
    """Everything goes through repr, so no user's text can become code."""
    parts = [
        *map(repr, values),
        *(f"{key}={value!r}" for key, value in keywords.items() if key.isidentifier()),
    ]
    if len(joined := ", ".join(parts)) > 70:
        joined = "".join(f"\n    {part}," for part in parts) + "\n"
    return f"linklab.{name}({joined})"
