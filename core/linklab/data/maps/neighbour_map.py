"""A flat map on which rows that are alike lie together, for data that no projection shows well."""

from collections.abc import Callable

import numpy as np

from linklab.arrays import Floats
from linklab.data.dataset import Dataset
from linklab.data.maps.projection import Projection, drawn_rows

# Where the first two principal components show less of the spread than this, the map is the default.
# The second is for texts, pictures and embeddings, whose main directions mean nothing to a person.
LITTLE_SPREAD = 0.25
LITTLE_UNREADABLE_SPREAD = 0.5
FEWEST_ROWS = 30
MAPPED_ROWS = 3000
COMPONENTS = 50
PERPLEXITY = 30
STEPS = 500
NEIGHBOURS = 5
BLOCK_ROWS = 20_000


def needs_map(dataset: Dataset, projection: Projection) -> bool:
    little = LITTLE_SPREAD if dataset.is_readable.all() else LITTLE_UNREADABLE_SPREAD
    return projection.variance_kept < little and len(dataset) >= FEWEST_ROWS


def neighbour_map(X: Floats, progress: Callable[[float], object]) -> Floats:
    """t-SNE of a sample. It takes seconds."""
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE
    from sklearn.neighbors import NearestNeighbors

    rows = drawn_rows(len(X), MAPPED_ROWS)
    points = np.zeros((len(X), 2))
    if X.shape[1] < 2 or not np.ptp(X[rows], axis=0).any():
        points[:, 0] = X[:, 0]
        return points
    pca = PCA(min(COMPONENTS, X.shape[1], len(rows)), random_state=0).fit(X[rows])
    sample = pca.transform(X[rows])
    progress(0.1)
    tsne = TSNE(perplexity=min(PERPLEXITY, len(rows) / 4), max_iter=STEPS, random_state=0)
    points[rows] = mapped = tsne.fit_transform(sample)

    others, index = np.setdiff1d(np.arange(len(X)), rows), NearestNeighbors().fit(sample)
    for start in range(0, len(others), BLOCK_ROWS):
        progress(0.7 + 0.3 * start / len(others))
        block = others[start : start + BLOCK_ROWS]
        distances, nearest = index.kneighbors(pca.transform(X[block]), NEIGHBOURS)
        points[block] = _among(mapped[nearest], distances)
    return points


def _among(places: Floats, distances: Floats) -> Floats:
    """A weighted mean of the neighbours' places. Those on another island would pull a row into the sea."""
    apart = np.linalg.norm(places - places[:, :1], axis=2)
    is_near = apart <= 2 * np.median(apart, axis=1, keepdims=True)
    weights = np.where(is_near, 1 / (distances + 1e-12), 0)
    return np.asarray(np.einsum("ij,ijk->ik", weights, places) / weights.sum(axis=1, keepdims=True))
