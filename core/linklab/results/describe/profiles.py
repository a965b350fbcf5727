"""What each cluster is: the columns that set it apart, and its typical and borderline rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linklab.arrays import Floats, Ints, cluster_means, safe_ratio, squared_distances
from linklab.caching import cached_property
from linklab.data.dataset import Dataset
from linklab.measures.separation import between_and_total
from linklab.results.describe.keywords import keywords
from linklab.results.describe.summaries import DescribedColumn, readable_columns
from linklab.results.describe.traits import TRAITS, Departures, direction_traits
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key

EXAMPLES = 5
HEAT_MAP_FEATURES = 15
DESCRIBED_COLUMNS = 40
# A cluster is tiny below this many rows, or this share of the average cluster.
TINY_ROWS = 5
TINY_SHARE = 0.05


@dataclass(frozen=True)
class Profile:
    name: str
    size: int
    traits: list[str]
    typical: list[int]
    borderline: list[int]
    keywords: list[str]
    is_tiny: bool


@dataclass(frozen=True)
class Profiles:
    clusters: list[Profile]
    columns: list[DescribedColumn]
    """Those that differ most between the clusters come first."""
    features: list[str]
    departures: Floats
    """(clusters, features): each mean's distance from the table's, in standard deviations."""
    members: dict[str, Ints]
    """Each cluster's rows, under its heading."""

    @cached_property
    def table(self) -> pd.DataFrame:
        """A line for each column: its name, and its summary in all rows and in each cluster."""
        parts: list[slice | Ints] = [slice(None), *self.members.values()]
        lines = [[c.title, *(c.summary(c.values[rows]) for rows in parts)] for c in self.columns]
        return pd.DataFrame(lines, columns=["Column", "All rows", *self.members])


PROFILES = Key[Profiles]()


def profiles(analysis: Analysis) -> Profiles:
    return analysis.cache.recall(PROFILES, analysis.key, lambda: _profiles(analysis))


def _profiles(analysis: Analysis) -> Profiles:
    dataset, labels = analysis.dataset, analysis.labels
    columns, words = telling_columns(dataset, labels), keywords(analysis, labels)
    members = [np.flatnonzero(labels == h) for h in range(len(analysis.clusters))]
    own, margin = distances(analysis.space, labels)
    # A filled gap makes a row look more typical than is known.
    own[dataset.known_share < 1] += own.max()
    apart, clusters = Departures(dataset, columns, np.arange(len(labels))), []
    for name, rows, telling in zip(analysis.cluster_names, members, words, strict=True):
        typical = rows[np.argsort(own[rows], kind="stable")[: min(EXAMPLES, (len(rows) + 1) // 2)]]
        others = np.setdiff1d(rows, typical)
        borderline = others[np.argsort(margin[others], kind="stable")[:EXAMPLES]]
        traits = apart.sentences(rows, "overall")
        traits = [*direction_traits(dataset, rows), *traits][:TRAITS]
        is_tiny = len(rows) < max(TINY_ROWS, TINY_SHARE * len(labels) / len(members))
        clusters.append(
            Profile(
                name, len(rows), traits, typical.tolist(), borderline.tolist(), telling, is_tiny
            )
        )

    features = [dataset.feature_names[j] for column in columns for j in column.features]
    departures = np.array([apart.of(rows) for rows in members])
    shown = np.argsort(-(np.bincount(labels) @ departures**2), kind="stable")[:HEAT_MAP_FEATURES]
    headings = [
        f"{number}: {name}" if analysis.clusters.names[h] else name
        for h, (number, name) in enumerate(
            zip(analysis.numbers, analysis.cluster_names, strict=True)
        )
    ]
    by_heading = dict(zip(headings, members, strict=True))
    rounded = departures[:, shown].round(1) + 0.0  # −0 becomes 0
    return Profiles(clusters, columns, [features[j] for j in shown], rounded, by_heading)


def telling_columns(dataset: Dataset, labels: Ints) -> list[DescribedColumn]:
    """The readable columns whose variance lies most between the clusters."""
    if dataset.pictures is not None or not (columns := readable_columns(dataset)):
        return []
    explained = safe_ratio(*between_and_total(dataset.X, labels, dataset.is_gap))
    strength = explained * (1 - dataset.is_gap.mean(axis=0)) if dataset.gaps else explained
    return sorted(columns, key=lambda c: -strength[c.features].max())[:DESCRIBED_COLUMNS]


def distances(Z: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """Each row's distance from its own centre, and how much farther the next centre is."""
    Z = Z - Z.mean(axis=0)
    centres = cluster_means(Z, labels)
    lengths, rows = np.sqrt(squared_distances(Z, centres)), np.arange(len(Z))
    own = lengths[rows, labels]
    lengths[rows, labels] = np.inf
    return own, lengths.min(axis=1) - own if len(centres) > 1 else -own


def part_traits(dataset: Dataset, labels: Ints, part: Ints, whole: Ints, where: str) -> list[str]:
    """What sets some rows apart from the `whole` that they are in, in the columns that tell the labels."""
    return Departures(dataset, telling_columns(dataset, labels), whole).sentences(part, where)
