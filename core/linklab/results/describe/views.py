"""Which flat picture of the data is drawn, and what to say about it: for the board and for print."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats
from linklab.data.dataset import Dataset
from linklab.data.maps.neighbour_map import needs_map, neighbour_map
from linklab.results.describe.axes import Axis, axis_of, chosen_axes, column_of
from linklab.results.describe.parting import can_be_parted, parted
from linklab.results.describe.ticks import Ticks
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key
from linklab.workspace.kept import shown_data
from linklab.workspace.settings import VIEWS, View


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
    ticks: tuple[Ticks | None, ...] = (None, None)
    caveat: str = ""
    """What a reader who has only the picture must be told."""


MAP = Key[Floats]()
COLUMNS = Key[Picture]()


def kinds_for(analysis: Analysis) -> list[str]:
    """The views that this work has."""
    has = {"learned": analysis.method.learns_metric, "parted": can_be_parted(analysis)}
    return [kind for kind in VIEWS if has.get(kind, True)]


def kind_of(analysis: Analysis, view: View) -> str:
    if view.kind == "auto":
        return "map" if needs_map(analysis.dataset, analysis.projection) else "pca"
    return view.kind if view.kind in kinds_for(analysis) else "pca"


def map_now(analysis: Analysis, view: View) -> Floats | None:
    """If the view is the map. It takes seconds, so the app draws it in the background instead."""
    if kind_of(analysis, view) != "map":
        return None
    return analysis.cache.recall(
        MAP, analysis.features_key, lambda: neighbour_map(analysis.X, lambda _: None)
    )


def picture(analysis: Analysis, view: View, mapped: Floats | None) -> Picture:
    """Until the map is there, the overview stands in for it."""
    kind = kind_of(analysis, view)
    if mapped is not None:
        caveat = "A map: rows that are alike lie together, but long distances mean little."
        note = f"{caveat} Clusters and scores use the data itself."
        frame = f"{analysis.features_key} map"
        axes = ["Map, across (t-SNE 1)", "Map, up (t-SNE 2)"]
        return Picture(mapped, axes, note, False, frame, frame, caveat=caveat)
    if kind == "columns":
        dataset = shown_data(analysis)
        names = chosen_axes(dataset, view.columns)
        inputs = dataset.fingerprint, names
        return analysis.cache.recall(COLUMNS, inputs, lambda: two_columns(dataset, names))
    if kind == "parted":
        found = parted(analysis)
        note = "Seen from the side that parts the clusters best, which flatters them."
        axes = ["First discriminant", "Second discriminant"]
        frame = f"{analysis.features_key} parted"
        return Picture(found.points, axes, note, False, frame, (frame, found.key), caveat=note)
    return _projection(analysis, kind == "learned" and analysis.fit.metric is not None)


def _projection(analysis: Analysis, learned: bool) -> Picture:
    points, kept = analysis.learned_projection if learned else analysis.projection
    note = caveat = "Rescaled by the learned distance. " if learned else ""
    if analysis.dataset.X.shape[1] > 2:
        caveat += f"Only a projection: it shows {kept:.0%} of the spread."
        note = f"{caveat} Clusters and scores use all of it."
    frame = f"{analysis.features_key} {learned}"
    axes = ["Main direction (PC 1)", "Second direction (PC 2)"]
    if learned:  # it is turned to lie like the overview, so across need not be its main direction
        axes = ["Rescaled, across", "Rescaled, up"]
    key = hash(points.tobytes()) if learned else frame
    return Picture(points, axes, note, True, frame, key, caveat=caveat.strip())


def two_columns(dataset: Dataset, names: list[str]) -> Picture:
    across, up = (axis_of(dataset, name, side) for side, name in enumerate(names))
    columns, in_use = {column_of(dataset, name) for name in names}, dataset.attributes.names
    n_drawn, d = len(columns.intersection(in_use)), len(in_use)
    caveat, note = _caveat(across, up), ""
    if n_drawn == 0:
        note = "The clusters do not go by these two."
    elif n_drawn < d:
        note = f"Only {n_drawn} of the {d} columns {'is' if n_drawn == 1 else 'are'} drawn."
        note += " Clusters and scores use them all."
    are_features = set(names) <= set(dataset.feature_names) and not (across.ticks or up.ticks)
    frame = f"{dataset.fingerprint} {names}"
    return Picture(
        np.column_stack([across.values, up.values]),
        [across.title, up.title],
        f"{note} {caveat}".strip(),
        are_features and (d == 2 or len(columns) == 1),
        frame,
        frame,
        (across.ticks, up.ticks),
        caveat,
    )


def _caveat(across: Axis, up: Axis) -> str:
    said = []
    if across.is_spread or up.is_spread:
        said.append("Rows with the same value are spread a little.")
    if n_apart := len(np.union1d(across.gaps, up.gaps)):
        said.append(f"Drawn apart, below the lowest value: {count(n_apart, 'row')} with a gap.")
    return " ".join(said)
