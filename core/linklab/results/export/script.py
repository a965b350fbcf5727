"""A Python script that makes the result again."""

import pprint
from dataclasses import asdict, replace

import numpy as np

from linklab.arrays import Ints
from linklab.data.builtin import load_dataset
from linklab.data.dataset import Dataset
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.methods import kmeans_parameters
from linklab.workspace.nesting import insides


def script(analysis: Analysis) -> str:
    # No estimator is given the edits in public, so the rows that they move are listed at the end.
    method = analysis.method
    groups = (
        analysis.example_rows if method.knows_groups and analysis.start else analysis.fitted_groups
    )
    task = replace(
        analysis.task(*analysis.guidance.links),
        groups=groups,
        confirmed=analysis.guidance.confirmed,
    )
    fit = method.fit(task) if method.knows_groups else analysis.fit
    parameters, guidance = method.parameters(task), method.guidance(task)
    if "column_groups" in parameters:
        parameters["column_groups"] = _Code("data.column_groups")
    way = analysis.dataset.schema.compare
    lines = [
        '"""Prints the cluster of each row, as LinkLab showed it."""\n',
        *_instructions(analysis.dataset),
        "import linklab\n",
        f"data = {_loading(analysis.dataset.whole)}",
        *([f"data = data.compared_by({way!r})"] if way != "values" else []),
        *_leaving_out(analysis.dataset),
        f"X = data.features({', '.join(map(repr, _feature_arguments(analysis)))})",
        "# Row positions, from 0.",
        *(f"{name} = {_literal(value)}" for name, value in guidance.items()),
        f"\nmodel = {_call(method.estimator, **parameters)}",
        f"model.fit(X, {', '.join(f'{name}={name}' for name in guidance)})",
    ]
    if method.then_kmeans:
        with_groups = ", groups=groups" if "groups" in guidance else ""
        kmeans = _call("COPKMeans", **kmeans_parameters(task))
        lines.append(f"model = {kmeans}.fit(model.transform(X){with_groups})")

    numbered, by_hand = _numbering(fit.clusterer.labels_, analysis.numbers[analysis.labels])
    lines += [
        "\n# Number the clusters as the page did, by the cluster of one row of each.",
        f"number = {{model.labels_[row]: n for row, n in {numbered}.items()}}",
        "clusters = [number[label] for label in model.labels_]",
    ]
    if by_hand:
        lines += [
            "# The rows that a group, a lock or an edit keeps elsewhere than the method would.",
            f"by_hand = {_literal(by_hand)}",
            "for n, rows in by_hand.items():\n    for row in rows:\n        clusters[row] = n",
        ]
    named = zip(analysis.numbers.tolist(), analysis.clusters.names, strict=True)
    if names := {number: name for number, name in named if name}:
        lines.append(f"names = {_literal(names)}")
    for h, inner in insides(analysis).items():
        rows, numbers = (
            analysis.dataset.rows_at[inner.dataset.positions],
            inner.numbers[inner.labels],
        )
        parts = {f"{analysis.numbers[h]}.{n}": rows[numbers == n].tolist() for n in inner.numbers}
        lines += [
            "# The parts inside one cluster.",
            f"for n, rows in {_literal(parts)}.items():\n    for row in rows:\n        clusters[row] = n",
        ]
    if analysis.dataset.part_of:
        lines.append('for row in left_out:\n    clusters.insert(row, "")')
    lines.append('print(*clusters, sep="\\n")\n')
    return "\n".join(lines)


def _leaving_out(dataset: Dataset) -> list[str]:
    if not dataset.part_of:
        return []
    return [
        f"left_out = {_literal(np.flatnonzero(dataset.rows_at < 0))}",
        "data = data.without(left_out)",
    ]


def _feature_arguments(analysis: Analysis) -> list[object]:
    scaling, avoided = analysis.settings.scaling, dict(analysis.settings.avoided)
    return [scaling, avoided] if avoided else [scaling]


def _instructions(dataset: Dataset) -> list[str]:
    lines = [
        "# To install LinkLab, which is not on PyPI, get its source folder or its wheel, and run",
        "#     python -m pip install PATH",
        "# with the path or the git URL of that.",
    ]
    if dataset.is_built_in:
        lines.append("# The data comes with LinkLab, so no file is needed.\n")
    else:
        # Through repr, a line break in the name cannot end the comment.
        lines += [
            f"# Put your data, {dataset.table.title!r}, in the folder that you run this script from,",
            "# or write its whole path in the line that starts with `data =`.\n",
        ]
    return lines


def _numbering(fitted: Ints, shown: Ints) -> tuple[dict[int, int], dict[int, list[int]]]:
    """A row of each fitted cluster with the number that most of it shows, and the rows that show another."""
    numbered, expected = {}, np.empty_like(shown)
    for label in np.unique(fitted):
        rows = np.flatnonzero(fitted == label)
        expected[rows] = numbered[int(rows[0])] = int(np.bincount(shown[rows]).argmax())
    others = np.flatnonzero(shown != expected)
    by_hand = {int(n): others[shown[others] == n].tolist() for n in np.unique(shown[others])}
    return numbered, by_hand


def _literal(value: object) -> str:
    plain = value.tolist() if isinstance(value, np.ndarray) else value
    return pprint.pformat(plain, compact=True, sort_dicts=False)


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
        key: value
        for key, value in asdict(dataset.schema).items()
        if value not in (None, "refuse", {}) and key != "compare"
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
