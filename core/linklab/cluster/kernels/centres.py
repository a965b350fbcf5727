"""Kernels of plain k-means: seeding, distances, nearest centres and means."""

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.cluster.kernels import inlined, kernel


@inlined
def squared_distance(A: Floats, i: int, B: Floats, j: int) -> float:
    total = 0.0
    for column in range(A.shape[1]):
        gap = A[i, column] - B[j, column]
        total += gap * gap
    return total


@kernel
def seed_centres(X: Floats, draws: Floats, n_given: int, centres: Floats, work: Floats) -> None:
    """Greedy k-means++ for the centres after the first `n_given`.

    `draws` is (k, trials), uniform in [0, 1). `work` is (trials + 1, n) and starts at infinity;
    its last row holds each row's squared distance to the nearest centre so far.
    """
    n, last = X.shape[0], draws.shape[1]
    total = 0.0
    for h in range(centres.shape[0]):
        best_total, best_trial = np.inf, 0
        for trial in range(1 if h < max(n_given, 1) else last):
            if h < n_given:
                source, pick = centres, h
            else:
                source, pick = X, int(draws[h, trial] * n)
                if total > 0:
                    remaining, pick = draws[h, trial] * total, 0
                    while pick < n - 1 and remaining >= work[last, pick]:
                        remaining -= work[last, pick]
                        pick += 1
            trial_total = 0.0
            for i in range(n):
                work[trial, i] = min(work[last, i], squared_distance(X, i, source, pick))
                trial_total += work[trial, i]
            if trial_total < best_total:
                best_total, best_trial = trial_total, trial
                for column in range(X.shape[1]):
                    centres[h, column] = source[pick, column]
        total = best_total
        for i in range(n):
            work[last, i] = work[best_trial, i]


@kernel
def weighted_distances(X: Floats, centres: Floats, weights: Floats, out: Floats) -> None:
    """out[i, h] = Σ_j weights[h, j] · (X[i, j] − centres[h, j])²."""
    for i in range(X.shape[0]):
        for h in range(centres.shape[0]):
            total = 0.0
            for j in range(X.shape[1]):
                gap = X[i, j] - centres[h, j]
                total += weights[h, j] * gap * gap
            out[i, h] = total


@kernel
def update_nearest(
    X: Floats, centres: Floats, shifts: Floats, nearest: Ints, margins: Floats
) -> None:
    """Keep each row's nearest centre up to date after the centres moved by `shifts`.

    `margins` is a lower bound on how much farther the second nearest centre is. A row is
    measured again only when the shifts may have used it up (Hamerly's bounds, kept as one number).
    """
    largest_shift = 0.0
    for shift in shifts:
        largest_shift = max(largest_shift, shift)
    for i in range(X.shape[0]):
        margins[i] -= shifts[nearest[i]] + largest_shift
        if margins[i] > 0:
            continue
        first, second, choice = np.inf, np.inf, 0
        for h in range(centres.shape[0]):
            distance = squared_distance(X, i, centres, h)
            choice = h if distance < first else choice
            second = min(second, max(first, distance))
            first = min(first, distance)
        nearest[i] = choice
        margins[i] = np.sqrt(second) - np.sqrt(first)


@kernel
def move_rows(X: Floats, wanted: Ints, labels: Ints, sums: Floats, sizes: Ints) -> int:
    """Set `labels` (−1: none yet) to `wanted`, keep the clusters' totals, and count the moves."""
    moved = 0
    for i in range(X.shape[0]):
        old, new = labels[i], wanted[i]
        if old == new:
            continue
        if old >= 0:
            sizes[old] -= 1
            for j in range(X.shape[1]):
                sums[old, j] -= X[i, j]
        sizes[new] += 1
        for j in range(X.shape[1]):
            sums[new, j] += X[i, j]
        labels[i] = new
        moved += 1
    return moved


@kernel
def move_centres(sums: Floats, sizes: Ints, centres: Floats, shifts: Floats) -> None:
    """Move each centre that has rows to their mean, and record how far."""
    for h in range(centres.shape[0]):
        total = 0.0
        if sizes[h]:
            for j in range(centres.shape[1]):
                mean = sums[h, j] / sizes[h]
                total += (mean - centres[h, j]) ** 2
                centres[h, j] = mean
        shifts[h] = np.sqrt(total)


@kernel
def add_column_scatter(X: Floats, labels: Ints, centres: Floats, out: Floats) -> None:
    """out[h, j] += Σ (X[i, j] − centres[h, j])² over the rows of cluster h."""
    for i in range(X.shape[0]):
        h = labels[i]
        for j in range(X.shape[1]):
            gap = X[i, j] - centres[h, j]
            out[h, j] += gap * gap
