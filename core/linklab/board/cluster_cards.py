"""A card for each cluster, and for each group that has no row yet."""

from itertools import count
from typing import Any, NamedTuple

import numpy as np

from linklab.arrays import Ints
from linklab.board.failures import Failures
from linklab.guidance.groups import NONE_OF_THESE
from linklab.results.describe.glances import Glance, glances
from linklab.results.describe.keywords import suggested_name
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.clusters import Clusters, display_names
from linklab.workspace.nesting import insides
from linklab.workspace.scores import Scores

EXAMPLES_LISTED = 8


class DrawnClusters(NamedTuple):
    labels: Ints
    names: list[str]
    styles: Ints

    @classmethod
    def of(cls, clusters: Clusters, noun: str) -> "DrawnClusters":
        names = display_names(clusters.names, clusters.numbers, noun)
        return cls(clusters.labels, names, np.array(clusters.numbers) - 1)

    @classmethod
    def unguided(cls, scores: Scores) -> "DrawnClusters":
        """Each has the name and colour of the cluster on show that is most like it."""
        analysis, labels = scores.analysis, scores.baseline_labels
        own = dict(enumerate(zip(analysis.cluster_names, analysis.styles.tolist(), strict=True)))
        # None of these is her doing, so no cluster without her answers is like it.
        own = {h: each for h, each in own.items() if each[1] >= 0}
        further = count(int(analysis.numbers.max()) + 1)
        used, labels = np.unique(labels, return_inverse=True)
        for h in sorted(set(used.tolist()) - own.keys()):
            number = next(further)
            own[h] = f"{analysis.noun} {number}", number - 1
        return cls(labels, [own[h][0] for h in used], np.array([own[h][1] for h in used]))


def cluster_cards(
    analysis: Analysis, drawn: DrawnClusters, failed: Failures
) -> list[dict[str, Any]]:
    sizes = np.bincount(drawn.labels, minlength=len(drawn.names)).tolist()
    parts = failed.attempt("The groups' parts", lambda: _parts_by_name(analysis)) or {}
    described = failed.either(
        "What sets the clusters apart",
        lambda: glances(analysis, drawn.labels),
        lambda: [Glance([], [], [])] * len(sizes),
    )
    cards = []
    for name, size, style, glance in zip(
        drawn.names, sizes, drawn.styles.tolist(), described, strict=False
    ):
        group = analysis.guidance.group(name)
        cards.append(
            {
                "name": name,
                "size": size,
                "style": style,
                "suggested": suggested_name(glance.keywords),
                "apart": [] if name == NONE_OF_THESE else glance.keywords or glance.traits,
                "typical": glance.pictures,
                "named": group is not None or name == NONE_OF_THESE,
                "locked": bool(group and group.is_closed),
                "parts": parts.get(name),
            }
        )
    return cards


def group_cards(analysis: Analysis) -> list[dict[str, Any]]:
    name = analysis.dataset.row_name
    return [
        {
            "name": group.name,
            "cluster": analysis.clusters.label_of(group.name),
            "locked": group.is_closed,
            "about": group.about,
            "where": group.where,
            "isNone": group.is_none,
            "count": len(group.given),
            "examples": [[row, name(row)] for row in group.given[-EXAMPLES_LISTED:]],
        }
        for group in analysis.guidance.groups
    ]


def _parts_by_name(analysis: Analysis) -> dict[str, list[tuple[str, int]]]:
    inner = {} if analysis.refusal else insides(analysis)
    return {analysis.cluster_names[h]: _parts(each) for h, each in inner.items()}


def _parts(inner: Analysis) -> list[tuple[str, int]]:
    return list(zip(inner.cluster_names, np.bincount(inner.labels).tolist(), strict=True))
