"""Which flat picture of the data is drawn, and what to say about it."""

from dataclasses import dataclass
from typing import NamedTuple

from linklab.analysis import Analysis
from linklab.arrays import Floats

VIEWS = {"pca": "Overview (PCA)", "columns": "Two columns", "learned": "Learned distance"}


@dataclass(frozen=True)
class View:
    kind: str = "pca"
    columns: tuple[int, ...] = ()
    show_truth: bool = False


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


def picture(analysis: Analysis, view: View) -> Picture:
    dataset = analysis.dataset
    d = dataset.X.shape[1]
    if view.kind == "columns":
        columns = list(view.columns)
        note = f"Only 2 of the {d} columns are drawn. Clusters and scores use them all."
        frame = f"{dataset.fingerprint} {columns}"
        axes = [dataset.feature_names[column] for column in columns]
        return Picture(dataset.X[:, columns], axes, note if d > 2 else "", d == 2, frame, frame)

    learned = view.kind == "learned" and analysis.fit.rescale is not None
    points, kept = analysis.learned_projection if learned else analysis.projection
    note = "Rescaled by the learned distance. " if learned else ""
    if d > 2:
        note += (
            f"Only a projection: it shows {kept:.0%} of the spread in {d} columns. "
            "Clusters and scores use them all."
        )
    frame = f"{analysis.features_key} {learned}"
    axes = ["Main direction (PC 1)", "Second direction (PC 2)"]
    return Picture(points, axes, note, True, frame, hash(points.tobytes()) if learned else frame)
