"""Features that are alike for nodes that a neighbour graph joins by many short paths.

Their dot products are the kernel (L + SMOOTHING·I)⁻², with L the graph's normalised Laplacian,
cut to its smoothest eigenvectors, centred, and scaled to a unit diagonal.
"""

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array, diags_array

from linklab.auto.numerics import Features, nearest_of, unit_rows

NEIGHBOURS = 10
# The smaller, the farther likeness spreads along the graph.
SMOOTHING = 0.02
# Enough to tell 200 clusters apart. A question's cost grows with the square of it.
EIGENVECTORS = 256


def graph_features(points: Features) -> Features:
    """(nodes, features), the smoothest feature first."""
    if len(points) < 3:
        return np.eye(len(points), dtype=np.float32)
    weights = _neighbour_weights(points)
    root_degrees = np.sqrt(weights.sum(axis=1))
    scale = diags_array(1 / root_degrees)
    values, vectors = _top_eigenvectors(csr_array(scale @ weights @ scale, dtype=np.float32))
    features = vectors / (1 - values + SMOOTHING) / root_degrees[:, None]
    features -= features.mean(axis=0)
    return unit_rows(features.astype(np.float32))


def _neighbour_weights(points: Features) -> csr_array:
    """Gaussian weights, each node's width being the distance to its farthest neighbour."""
    n = len(points)
    nearest, squares = nearest_of(points, points, min(NEIGHBOURS, max(2, n // 5)) + 1)
    nearest, squares = nearest[:, 1:], squares[:, 1:].astype(np.float64)
    reach = np.sqrt(squares.max(axis=1)) + 1e-12
    # The floor keeps an outlier attached.
    weights = np.exp(-np.minimum(squares / (reach[:, None] * reach[nearest]), 5))
    starts = np.arange(n + 1) * nearest.shape[1]
    directed = csr_array((weights.ravel(), nearest.ravel(), starts), shape=(n, n))
    return csr_array(directed + directed.T)


def _top_eigenvectors(
    matrix: csr_array, rounds: int = 3, degree: int = 6
) -> tuple[Features, Features]:
    """By Chebyshev-filtered subspace iteration, which unlike Lanczos finds repeated eigenvalues."""
    n = matrix.shape[0]
    if n <= 3 * EIGENVECTORS:  # finding them all is then the quicker way
        values, vectors = np.linalg.eigh(matrix.toarray())
        return values[::-1][:EIGENVECTORS], vectors[:, ::-1][:, :EIGENVECTORS]
    vectors = np.random.default_rng(0).standard_normal((n, EIGENVECTORS), dtype=np.float32)
    cut = 0.2
    for _ in range(rounds):
        # The polynomial stays within ±1 for eigenvalues from −1 to the cut, and soars above it.
        centre, radius = (cut - 1) / 2, (cut + 1) / 2
        shifted = csr_array((matrix - diags_array(np.full(n, centre))) / radius, dtype=np.float32)
        before, vectors = vectors, shifted @ vectors
        for _ in range(degree - 1):
            before, vectors = vectors, 2 * (shifted @ vectors) - before
        exact = vectors.astype(np.float64)
        values, turn = eigh(exact.T @ (matrix @ exact), exact.T @ exact)
        vectors = (exact @ turn).astype(np.float32)
        cut = max(float(values[0]), 0.2)
    return values[::-1].astype(np.float32), vectors[:, ::-1]
