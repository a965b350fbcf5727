"""Colouring the rows by a column, by confidence or by what placed them, in place of their clusters."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Ints
from linklab.data.avoiding import amounts_in
from linklab.data.cells.values import levels
from linklab.data.dataset import Dataset
from linklab.data.table import as_text
from linklab.results.describe.comparing import readable_cells
from linklab.results.describe.palette import COLOURS, colours_for
from linklab.workspace.analysis import Analysis
from linklab.workspace.confidence import UNSURE, confidence
from linklab.workspace.fitting.cache import Key
from linklab.workspace.fitting.clusters import Clusters, display_names
from linklab.workspace.placing import PLACERS, placers
from linklab.workspace.settings import MEASURES, View

# Steps of viridis, which reads from low to high with any colour vision.
RAMP = ["#dcc917", "#6ccd5a", "#1f9e89", "#31688e", "#482878"]
GREY = "#aaaaaa"
MOST_LEVELS = 8
# Bands of confidence. The unsure come last, so that they are drawn on top.
BAND_EDGES = (0.95, 0.8, UNSURE)
BAND_NAMES = ["95% or more", "80% to 95%", f"{UNSURE:.0%} to 80%", f"under {UNSURE:.0%}: unsure"]
BAND_COLOURS = ["#0072B2", "#56B4E9", "#F0C040", "#D55E00"]
PLACED_BY = {
    "model": ("the model", GREY),
    "pair": ("a pair", "#D55E00"),
    "condition": ("a condition", "#56B4E9"),
    "lock": ("a lock", "#009E73"),
    "hand": ("hand", "#AA4499"),
    "example": ("an example", "#0072B2"),
}


class Shading(NamedTuple):
    codes: list[int]
    names: list[str]
    colours: list[str]
    title: str


MEASURED = Key[Shading]()


def colouring_columns(dataset: Dataset) -> list[str]:
    roles = dataset.schema.roles
    return [name for name in roles if roles[name] not in ("id", "text", "embedding")]


def shading_for(analysis: Analysis, view: View, rows: Ints) -> Shading | None:
    """None if the rows have their clusters' colours."""
    if view.measure and not analysis.refusal:
        by = _by_confidence if view.measure == "confidence" else _by_placer
        inputs = analysis.key, view.measure, rows.tobytes()
        return analysis.cache.recall(MEASURED, inputs, lambda: by(analysis, rows))
    if view.colour_by is None:
        return None
    if kept := dict(analysis.state.kept).get(view.colour_by):
        return _by_kept(kept.on(analysis.dataset), view.colour_by, rows)
    if view.colour_by in analysis.dataset.table.frame:
        return shading(analysis.dataset, view.colour_by, rows)
    return None


def true_labels(dataset: Dataset, view: View, rows: Ints) -> tuple[list[str], Ints] | None:
    """Their names, and each row's place among those."""
    if not view.show_truth or dataset.y is None:
        return None
    names, codes = np.unique(dataset.y[rows], return_inverse=True)
    return [name or "(no label)" for name in names.tolist()], codes


def _by_confidence(analysis: Analysis, rows: Ints) -> Shading:
    """The bands are fixed, so that a colour means the same in any work and after any answer."""
    codes = (confidence(analysis, rows)[:, None] < np.array(BAND_EDGES)).sum(axis=1)
    return Shading(codes.tolist(), BAND_NAMES, BAND_COLOURS, MEASURES["confidence"])


def _by_placer(analysis: Analysis, rows: Ints) -> Shading:
    used, codes = np.unique(placers(analysis)[rows], return_inverse=True)
    names, colours = zip(*(PLACED_BY[PLACERS[each]] for each in used), strict=True)
    return Shading(codes.tolist(), list(names), list(colours), MEASURES["placed by"])


def _by_kept(clusters: Clusters, title: str, rows: Ints) -> Shading:
    """Each has the colour that it had."""
    palette = colours_for(number - 1 for number in clusters.numbers)
    names = [*(name[:40] for name in display_names(clusters.names, clusters.numbers)), "empty"]
    colours = [*(palette[number - 1] for number in clusters.numbers), GREY]
    used, codes = np.unique(clusters.labels[rows], return_inverse=True)
    return Shading(codes.tolist(), [names[h] for h in used], [colours[h] for h in used], title)


def shading(dataset: Dataset, column: str, rows: Ints) -> Shading:
    """Amounts and dates by fifths, anything else by its commonest values."""
    text = as_text(dataset.table.frame[column].iloc[rows])
    codes, names = levels(text)
    is_category = dataset.schema.roles[column] in ("category", "label")
    values = None if is_category else amounts_in(text, dataset.schema)
    if values is not None:
        known = np.flatnonzero(~np.isnan(values))
        edges = np.quantile(values[known], np.arange(1, len(RAMP)) / len(RAMP))
        steps, codes[known] = np.unique(np.searchsorted(edges, values[known]), return_inverse=True)
        codes[np.isnan(values)] = -1
        names, colours = [], [RAMP[step] for step in steps]
        for code in range(len(steps)):
            members = np.flatnonzero(codes == code)
            ends = members[[values[members].argmin(), values[members].argmax()]]
            names.append(
                " to ".join(dict.fromkeys(readable_cells(dataset, column, rows[ends].tolist())))
            )
    else:
        common = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[:MOST_LEVELS]
        rank = np.full(len(names) + 1, -1)  # the last is what a gap's −1 picks
        rank[common] = np.arange(len(common))
        codes, names, colours = (
            rank[codes],
            [names[j][:40] for j in common],
            list(COLOURS[: len(common)]),
        )
    if (codes < 0).any():
        codes[codes < 0] = len(names)
        names, colours = [*names, "other or empty"], [*colours, GREY]
    return Shading(codes.tolist(), names, colours, column)
