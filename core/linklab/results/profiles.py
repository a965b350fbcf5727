"""What each cluster is: the columns that set it apart, and its typical and borderline rows."""

import datetime
from dataclasses import dataclass

import numpy as np

from linklab.arrays import Floats, Ints, squared_distances, varying_columns
from linklab.data.dataset import Dataset
from linklab.data.encoders.categories import LEVEL
from linklab.data.table import as_text
from linklab.measures.separation import cluster_means
from linklab.results.keywords import keywords
from linklab.workspace.analysis import Analysis

# A cluster's mean must be this many standard deviations from the table's to be worth a sentence.
NOTABLE = 0.35
TRAITS = 4
EXAMPLES = 5
HEAT_MAP_COLUMNS = 15


@dataclass(frozen=True)
class Profile:
    name: str
    size: int
    traits: list[str]
    typical: list[int]
    borderline: list[int]
    keywords: list[str]


@dataclass(frozen=True)
class Profiles:
    clusters: list[Profile]
    columns: list[str]
    """The features that differ most between the clusters."""
    departures: Floats
    """(clusters, columns): each mean's distance from the table's, in standard deviations."""


def profiles(analysis: Analysis) -> Profiles:
    dataset, labels = analysis.dataset, analysis.labels
    readable = np.flatnonzero(dataset.is_readable) if dataset.pictures is None else np.arange(0)
    X, sizes = dataset.X[:, readable], np.bincount(labels)
    departures = (cluster_means(X, labels) - X.mean(axis=0)) / _spreads(X)
    own, margin = distances(analysis.space, labels)
    own[dataset.has_gap] += own.max()  # a filled gap makes a row look more typical than is known
    words, clusters = keywords(analysis, labels), []
    for h, name in enumerate(analysis.cluster_names):
        rows = np.flatnonzero(labels == h)
        typical, borderline = (
            rows[np.argsort(by[rows], kind="stable")[:EXAMPLES]].tolist() for by in (own, margin)
        )
        traits = part_traits(dataset, rows, np.arange(len(labels)), "overall")
        clusters.append(Profile(name, len(rows), traits, typical, borderline, words[h]))
    shown = np.argsort(-(sizes @ departures**2), kind="stable")[:HEAT_MAP_COLUMNS]
    names = [dataset.feature_names[j] for j in readable[shown]]
    return Profiles(clusters, names, departures[:, shown])


def _spreads(X: Floats) -> Floats:
    return np.where(varying_columns(X), X.std(axis=0), np.inf)


def distances(Z: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """Each row's distance from its own centre, and how much farther the next centre is."""
    Z = Z - Z.mean(axis=0)
    centres = cluster_means(Z, labels)
    lengths, rows = np.sqrt(squared_distances(Z, centres)), np.arange(len(Z))
    own = lengths[rows, labels]
    lengths[rows, labels] = np.inf
    return own, lengths.min(axis=1) - own if len(centres) > 1 else -own


def part_traits(dataset: Dataset, part: Ints, whole: Ints, where: str) -> list[str]:
    """What sets some rows apart from the `whole` that they are in."""
    if dataset.pictures is not None or not dataset.is_readable.any():
        return []
    X = dataset.X if len(whole) == len(dataset) else dataset.X[whole]
    means, overall = dataset.X[part].mean(axis=0), X.mean(axis=0)
    departures = np.where(dataset.is_readable, (means - overall) / _spreads(X), 0)
    return _traits(dataset, means, overall, departures, where)


def _traits(
    dataset: Dataset, means: Floats, overall: Floats, departures: Floats, where: str
) -> list[str]:
    traits: dict[str, str] = {}
    is_level = dataset.is_level
    # For a category, what a cluster is says more than what it is not.
    strength = np.where(is_level & (departures < 0), -0.6 * departures, np.abs(departures))
    for j in np.argsort(-strength, kind="stable"):
        if strength[j] < NOTABLE or len(traits) == TRAITS:
            break
        column, above = dataset.column_groups[j], departures[j] > 0
        much = "much " if strength[j] > 1 else ""
        if is_level[j]:
            level = dataset.feature_names[j].removeprefix(f"{column} = ")
            here, everywhere = means[j] / LEVEL, overall[j] / LEVEL
            often = "more often" if above else "less often"
            if above and here > 0.7:
                often = "mostly"
            text = f"{column} is {often} “{level}” ({here:.0%}, against {everywhere:.0%} {where})"
        elif dataset.schema.roles.get(column) == "date":
            text = f"{much}{'later' if above else 'earlier'} {column} (around {_date(means[j])})"
        else:
            write = _percentage if _is_percentage(dataset, column) else _number
            here_and_overall = f"{write(means[j])}, against {write(overall[j])} {where}"
            text = f"{much}{'higher' if above else 'lower'} {column} ({here_and_overall})"
        traits.setdefault(column, text)
    return list(traits.values()) or ["close to the average in every column"]


def _number(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e15 else f"{value:.3g}"


def _percentage(value: float) -> str:
    return f"{_number(100 * value)}%"


def _is_percentage(dataset: Dataset, name: str) -> bool:
    cells = as_text(dataset.table.frame[name].head(100))
    return bool(cells.str.contains("%", regex=False).any())


def _date(days: float) -> str:
    return (datetime.date(1970, 1, 1) + datetime.timedelta(days=days)).isoformat()
