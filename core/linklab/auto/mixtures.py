"""Gaussian mixtures by expectation-maximisation, as in scikit-learn but in a third of the time."""

from typing import Literal

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.auto.bending import softmax

Covariance = Literal["tied", "diag", "full"]

# Added to each variance, as a share of the usual one, so that no cluster collapses to a point.
WIDENING = 0.01
# It stops when a step gains less than this in mean log likelihood.
TOLERANCE, MOST_STEPS = 1e-3, 30


def mixture_labels(points: Floats, start: Ints, covariance: Covariance) -> Ints:
    """Refines the clusters `start`. The points are centred, with a mean squared length of 1."""
    columns = np.ascontiguousarray(points.T)
    shares = np.eye(start.max() + 1)[:, start]
    before = -np.inf
    for _ in range(MOST_STEPS):
        densities = _log_densities(columns, shares, covariance)
        highest = densities.max(axis=0)
        # The floor keeps the exponentials clear of denormal numbers, which are slow.
        shares = softmax(np.maximum(densities - highest, -60))
        likelihood = np.mean(highest - np.log(shares.max(axis=0)))
        if abs(likelihood - before) < TOLERANCE:
            break
        before = likelihood
    return np.asarray(_log_densities(columns, shares, covariance).argmax(axis=0))


def _log_densities(columns: Floats, shares: Floats, covariance: Covariance) -> Floats:
    """(clusters, rows), up to a constant, under the Gaussians that fit these shares best."""
    sizes = shares.sum(axis=1, keepdims=True) + 1e-15
    means = shares @ columns.T / sizes
    widening = WIDENING / len(columns)
    if covariance == "diag":
        squares = columns**2
        variances = shares @ squares.T / sizes - means**2 + widening
        distances = (1 / variances) @ squares - 2 * (means / variances) @ columns
        distances += (means**2 / variances + np.log(variances)).sum(axis=1, keepdims=True)
    elif covariance == "tied":
        scatter = (columns @ columns.T - (sizes * means).T @ means) / sizes.sum()
        whiten = _whitening(scatter, widening)
        centres, whitened = means @ whiten.T, whiten @ columns
        distances = (centres**2).sum(axis=1, keepdims=True) - 2 * centres @ whitened
        distances += (whitened**2).sum(axis=0) - 2 * np.log(whiten.diagonal()).sum()
    else:
        distances = np.empty_like(shares)
        for cluster, mean in enumerate(means):
            gaps = columns - mean[:, None]
            whiten = _whitening((gaps * shares[cluster]) @ gaps.T / sizes[cluster], widening)
            whitened = whiten @ gaps
            distances[cluster] = np.einsum("ij,ij->j", whitened, whitened)
            distances[cluster] -= 2 * np.log(whiten.diagonal()).sum()
    return np.asarray(np.log(sizes) - distances / 2)


def _whitening(scatter: Floats, widening: float) -> Floats:
    return np.linalg.inv(np.linalg.cholesky(scatter + widening * np.eye(len(scatter))))
