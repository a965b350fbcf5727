"""Colouring the rows by a column, in place of their clusters."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Ints
from linklab.data.avoiding import amounts_in
from linklab.data.cells.values import levels
from linklab.data.dataset import Dataset
from linklab.data.table import as_text
from linklab.results.describe.comparing import readable_cells
from linklab.results.describe.palette import COLOURS

# Steps of viridis, which reads from low to high with any colour vision.
RAMP = ["#dcc917", "#6ccd5a", "#1f9e89", "#31688e", "#482878"]
GREY = "#aaaaaa"
MOST_LEVELS = 8


class Shading(NamedTuple):
    codes: list[int]
    names: list[str]
    colours: list[str]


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
    return Shading(codes.tolist(), names, colours)
