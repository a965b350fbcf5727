"""Which flat picture of the data is drawn, and what to say about it."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats
from linklab.data.dataset import Dataset
from linklab.data.encoders.comparing import AS_COMPARED
from linklab.data.maps.neighbour_map import needs_map
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.settings import View


class Picture(NamedTuple):
    points: Floats
    axes: list[str]
    note: str
    equal: bool
    """Whether the two axes share a unit."""
    frame: str
    """The zoom is kept while this stays the same."""
    key: object
    """The points are the same while this is."""


def view_columns(dataset: Dataset, view: View) -> list[int]:
    """The two features to draw. One that is no longer in use gives way to the first there is."""
    names = dataset.feature_names
    chosen = [names.index(name) for name in view.columns if name in names]
    return [*chosen, *(j for j in range(min(len(names), 3)) if j not in chosen), 0][:2]


def two_columns(dataset: Dataset, features: list[int]) -> tuple[Floats, int]:
    """And how many rows have a gap in either. Such a row lies in a margin, and not at a filled value."""
    points, is_apart = dataset.X[:, features], np.zeros(len(dataset), dtype=bool)
    for values, feature in zip(points.T, features, strict=True):
        if (gaps := dataset.gaps.get(dataset.column_groups[feature])) is not None:
            values[gaps], is_apart[gaps] = values.min() - (np.ptp(values) or 1) / 8, True
    return points, int(is_apart.sum())


def _axis_title(dataset: Dataset, feature: int) -> str:
    name = dataset.feature_names[feature]
    if feature in dataset.encoding.compared:
        return f"{name} ({AS_COMPARED[dataset.schema.compare]})"
    return name


def kind_of(analysis: Analysis, view: View) -> str:
    if view.kind != "auto":
        return view.kind
    return "map" if needs_map(analysis.dataset, analysis.projection) else "pca"


def picture(analysis: Analysis, view: View, mapped: Floats | None) -> Picture:
    dataset = analysis.dataset
    d = len(dataset.attributes)
    if mapped is not None:
        note = (
            "A map: rows that are alike lie together, but long distances mean little. "
            "Clusters and scores use the data itself."
        )
        frame = f"{analysis.features_key} map"
        return Picture(mapped, ["", ""], note, False, frame, frame)
    if view.kind == "columns":
        columns = view_columns(dataset, view)
        n_drawn = len({dataset.column_groups[column] for column in columns})
        note = f"Only {n_drawn} of the {d} columns {'is' if n_drawn == 1 else 'are'} drawn."
        frame = f"{dataset.fingerprint} {columns}"
        axes = [_axis_title(dataset, column) for column in columns]
        is_equal = d == 2 or (
            n_drawn == 1 and dataset.encoding.feature_roles[columns[0]] == "place"
        )
        points, n_apart = two_columns(dataset, columns)
        note = f"{note} Clusters and scores use them all." if d > n_drawn else ""
        if n_apart:
            note += f" Drawn apart, below the lowest value: {count(n_apart, 'row')} with a gap."
        return Picture(points, axes, note.strip(), is_equal, frame, frame)

    learned = view.kind == "learned" and analysis.fit.metric is not None
    points, kept = analysis.learned_projection if learned else analysis.projection
    note = "Rescaled by the learned distance. " if learned else ""
    if dataset.X.shape[1] > 2:
        note += (
            f"Only a projection: it shows {kept:.0%} of the spread. "
            "Clusters and scores use all of it."
        )
    frame = f"{analysis.features_key} {learned}"
    axes = ["Main direction (PC 1)", "Second direction (PC 2)"]
    return Picture(points, axes, note, True, frame, hash(points.tobytes()) if learned else frame)
