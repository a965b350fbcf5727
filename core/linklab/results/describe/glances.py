"""What sets each cluster apart, in a few words or pictures. It is quick enough for every click."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints, cluster_means, safe_ratio
from linklab.data.maps.projection import drawn_rows
from linklab.results.describe.keywords import keywords
from linklab.results.describe.profiles import NOTABLE
from linklab.results.describe.summaries import DescribedColumn, readable_columns, real_ones
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key

SAMPLE_ROWS = 3000
MOST_COLUMNS = 300
TRAITS = 2
WORDS = 5
PICTURES = 5


class Glance(NamedTuple):
    traits: list[str]
    keywords: list[str]
    pictures: list[int]
    """Typical rows, if there are pictures."""


class _Sample(NamedTuple):
    rows: Ints
    columns: list[DescribedColumn]
    """For each of the features."""
    values: dict[str, Floats]
    z_scores: Floats


SAMPLE = Key[_Sample]()


def glances(analysis: Analysis, labels: Ints) -> list[Glance]:
    sample = analysis.cache.recall(SAMPLE, analysis.dataset.fingerprint, lambda: _sample(analysis))
    used, codes = np.unique(labels[sample.rows], return_inverse=True)
    found = [Glance([], words[:WORDS], []) for words in keywords(analysis, labels)]
    if analysis.dataset.pictures is not None:
        for h, rows in zip(
            used, _typical(analysis.projection.points, sample.rows, codes), strict=True
        ):
            found[h].pictures.extend(rows)
    elif sample.columns:
        for code, departures in enumerate(cluster_means(sample.z_scores, codes)):
            found[used[code]].traits.extend(_traits(sample, departures, codes == code))
    return found


def _sample(analysis: Analysis) -> _Sample:
    dataset, rows = analysis.dataset, drawn_rows(len(analysis.dataset), SAMPLE_ROWS)
    columns = [] if dataset.pictures is not None else readable_columns(dataset)
    if len(columns) > MOST_COLUMNS:  # the most spread, as among genes
        spreads = analysis.dataset.X[rows].std(axis=0)
        columns = sorted(columns, key=lambda each: -spreads[each.features].max())[:MOST_COLUMNS]
    X = dataset.X[np.ix_(rows, [j for each in columns for j in each.features])]
    return _Sample(
        rows,
        [each for each in columns for _ in each.features],
        {each.name: each.values[rows] for each in columns},
        safe_ratio(X - X.mean(axis=0), X.std(axis=0)),
    )


def _traits(sample: _Sample, departures: Floats, is_member: Bools) -> list[str]:
    # What a cluster is says more than what it is not.
    strengths = np.where(
        [each.is_category for each in sample.columns], departures, np.abs(departures)
    )
    traits: dict[str, str] = {}
    for j in np.argsort(-strengths, kind="stable")[: 4 * TRAITS]:
        column = sample.columns[j]
        values = real_ones(sample.values[column.name][is_member])
        if strengths[j] >= NOTABLE and len(values) and len(traits) < TRAITS:
            level = j - sample.columns.index(column)
            traits.setdefault(column.name, _in_words(column, level, values, departures[j] > 0))
    return list(traits.values()) or ["near the average"]


def _in_words(column: DescribedColumn, level: int, values: Floats, is_above: bool) -> str:
    if column.is_category:
        return f"{column.name}: {column.levels[level]} ({column.shares(values)[level]:.0%})"
    if column.is_mostly_zero:
        return f"{column.name} in {np.mean(values != 0):.0%}"
    less, more = ("early", "late") if column.unit.kind in ("date", "year") else ("low", "high")
    return f"{more if is_above else less} {column.name} ({column.median(values)})"


def _typical(points: Floats, rows: Ints, codes: Ints) -> list[list[int]]:
    gaps = ((points[rows] - cluster_means(points[rows], codes)[codes]) ** 2).sum(axis=1)
    order = np.lexsort((gaps, codes))
    return [
        each[:PICTURES].tolist() for each in np.split(rows[order], np.bincount(codes).cumsum()[:-1])
    ]
