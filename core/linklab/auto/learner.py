"""Which group each node is likeliest to be in, by Gaussian process regression on the examples."""

from typing import NamedTuple

import numpy as np

from linklab.arrays import Floats
from linklab.auto.basis import Features
from linklab.auto.guidance import Examples
from linklab.auto.prepared import Prepared

RIDGE = 0.1


class Learned(NamedTuple):
    scores: Features
    """(nodes, groups): about 1 for a node's own group, and 0 for the others."""
    held_out: Floats
    """(examples, groups): each example's scores, had it not been given."""


def learn(prepared: Prepared, examples: Examples, clusters: Features) -> Learned:
    placed = prepared.rows.take(examples.rows)
    own = np.hstack([placed.mean_of(prepared.graph), placed.mean_of(clusters), placed.columns / 3])
    nodes = np.hstack([prepared.graph, clusters, prepared.nodes.columns / 3])
    targets = np.eye(examples.n_groups)[examples.groups]
    inverse = np.linalg.inv((own @ own.T).astype(np.float64) / 2 + RIDGE * np.eye(len(own)))
    pulls = inverse @ targets
    scores = nodes @ (own.T @ pulls / 2).astype(np.float32)
    return Learned(scores, targets - pulls / inverse.diagonal()[:, None])
