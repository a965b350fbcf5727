"""What sets each cluster apart, in a few words or pictures. It is quick enough for every click."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats, Ints, cluster_means
from linklab.data.dataset import Dataset
from linklab.data.maps.projection import drawn_rows
from linklab.results.describe.keywords import keywords
from linklab.results.describe.summaries import DescribedColumn, readable_columns
from linklab.results.describe.traits import Departures, direction_traits
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key

SAMPLE_ROWS = 3000
MOST_COUNTED = 50_000
MOST_COLUMNS = 300
TRAITS = 2
WORDS = 5
PICTURES = 5


class Glance(NamedTuple):
    traits: list[str]
    keywords: list[str]
    pictures: list[int]
    """Typical rows, if there are pictures."""


DEPARTURES = Key[Departures]()


def glances(analysis: Analysis, labels: Ints) -> list[Glance]:
    """A sample chooses the traits. Their figures are of all rows, or else left out."""
    dataset, rows = analysis.dataset, drawn_rows(len(labels), SAMPLE_ROWS)
    used, codes = np.unique(labels[rows], return_inverse=True)
    found = [Glance([], words[:WORDS], []) for words in keywords(analysis, labels)]
    if dataset.pictures is not None:
        for h, typical in zip(used, _typical(analysis.projection.points, rows, codes), strict=True):
            found[h].pictures.extend(typical)
        return found
    departures = analysis.cache.recall(
        DEPARTURES, dataset.fingerprint, lambda: Departures(dataset, _columns(dataset, rows), rows)
    )
    for code, h in enumerate(used):
        found[h].traits.extend(islice(direction_traits(dataset, rows[codes == code]), TRAITS))
        if not departures.features or len(found[h].traits) == TRAITS:
            continue
        traits = list(islice(departures.traits(rows[codes == code]), TRAITS - len(found[h].traits)))
        if len(labels) <= MOST_COUNTED:
            members = np.flatnonzero(labels == h)
            words = [trait.brief(members) for trait in traits]
        else:
            words = [trait.gist for trait in traits]
        found[h].traits.extend(words if words or found[h].traits else ["near the average"])
    return found


def _columns(dataset: Dataset, rows: Ints) -> list[DescribedColumn]:
    columns = readable_columns(dataset)
    if len(columns) <= MOST_COLUMNS:
        return columns
    spreads = dataset.X[rows].std(axis=0)  # the most spread, as among genes
    return sorted(columns, key=lambda each: -spreads[each.features].max())[:MOST_COLUMNS]


def _typical(points: Floats, rows: Ints, codes: Ints) -> list[list[int]]:
    gaps = ((points[rows] - cluster_means(points[rows], codes)[codes]) ** 2).sum(axis=1)
    order = np.lexsort((gaps, codes))
    return [
        each[:PICTURES].tolist() for each in np.split(rows[order], np.bincount(codes).cumsum()[:-1])
    ]
