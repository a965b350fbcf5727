"""Where the centres begin."""

import math

import numpy as np

from linklab.arrays import Floats
from linklab.cluster.kernels.centres import seed_centres
from linklab.cluster.links import Links


def initial_centres(X: Floats, k: int, init: str, links: Links, rng: np.random.Generator) -> Floats:
    if init == "random":
        return X[rng.choice(len(X), k, replace=False)]
    centres = np.empty((k, X.shape[1]))
    given = group_centres(X, k, links) if init == "groups" else centres[:0]
    centres[: len(given)] = given
    if len(given) < k:
        trials = 2 + int(math.log(k))  # Arthur and Vassilvitskii's advice
        work = np.full((trials + 1, len(X)), np.inf)
        seed_centres(X, rng.random((k, trials)), len(given), centres, work)
    return centres


def group_centres(X: Floats, k: int, links: Links) -> Floats:
    """Means of at most k must-link groups, by size-weighted farthest-first (Bilenko et al.)."""
    is_group = links.sizes > 1
    if not is_group.any():
        return X[:0]
    sizes = links.sizes[is_group]
    means = np.add.reduceat(X[links.rows], links.starts[:-1])[is_group] / sizes[:, None]
    if len(means) <= k:
        return np.asarray(means)
    chosen = [int(sizes.argmax())]
    gaps = np.full(len(means), np.inf)
    while len(chosen) < k:
        gaps = np.minimum(gaps, np.sqrt(((means - means[chosen[-1]]) ** 2).sum(axis=1)))
        chosen.append(int((gaps * sizes).argmax()))
    return np.asarray(means[chosen])
