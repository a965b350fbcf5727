"""Slow, literal versions of the equations. They share no code with the library."""

from itertools import combinations, product

import numpy as np


def closure(n, must, cannot):
    same = np.eye(n, dtype=bool)
    for a, b in must:
        same[a, b] = same[b, a] = True
    for via in range(n):
        same |= np.outer(same[:, via], same[via])
    parted = np.zeros((n, n), dtype=bool)
    for a, b in cannot:
        parted |= np.outer(same[a], same[b]) | np.outer(same[b], same[a])
    pairs = list(combinations(range(n), 2))
    return [p for p in pairs if same[p]], [p for p in pairs if parted[p]]


def satisfies(labels, must, cannot):
    return all(labels[a] == labels[b] for a, b in must) and all(
        labels[a] != labels[b] for a, b in cannot
    )


def valid_labellings(n, k, must, cannot):
    return (labels for labels in product(range(k), repeat=n) if satisfies(labels, must, cannot))


def means(X, labels):
    return np.array([X[labels == h].mean(axis=0) for h in range(labels.max() + 1)])


def sse(X, labels, centres):
    return sum(((x - centres[h]) ** 2).sum() for x, h in zip(X, labels, strict=True))


def greedy_cop(X, centres, must, cannot):
    """Wagstaff et al., on the closure. None at a dead end."""
    must, cannot = closure(len(X), must, cannot)
    previous = None
    for _ in range(300):
        labels = []
        for i, x in enumerate(X):
            for h in np.argsort(((centres - x) ** 2).sum(axis=1)):
                if satisfies(
                    [*labels, h], *([p for p in ps if p[1] == i] for ps in (must, cannot))
                ):
                    labels.append(h)
                    break
            else:
                return None
        if labels == previous:
            break
        previous, centres = labels, means(X, np.array(labels))
    return labels


def pck_objective(X, labels, centres, must, cannot, w):
    broken = sum(labels[a] != labels[b] for a, b in must)
    return sse(X, labels, centres) + w * (broken + sum(labels[a] == labels[b] for a, b in cannot))


def mpck_objective(X, labels, centres, A, must, cannot, w):
    def norm(v, h):
        return v @ A[h] @ v

    total = sum(
        norm(x - centres[h], h) - np.linalg.slogdet(A[h])[1] for x, h in zip(X, labels, strict=True)
    )
    for a, b in must:
        if labels[a] != labels[b]:
            total += w * (norm(X[a] - X[b], labels[a]) + norm(X[a] - X[b], labels[b])) / 2
    for a, b in cannot:
        if (h := labels[a]) == labels[b]:
            total += w * (np.diag(A[h]) @ np.ptp(X, axis=0) ** 2 - norm(X[a] - X[b], h))
    return total


def mpck_metrics(X, labels, centres, must, cannot, w, diagonal, per_cluster):
    k, d = centres.shape
    scatter = np.zeros((k, d, d))
    for x, h in zip(X, labels, strict=True):
        scatter[h] += np.outer(x - centres[h], x - centres[h])
    for a, b in must:
        if labels[a] != labels[b]:
            for h in labels[a], labels[b]:
                scatter[h] += w * np.outer(X[a] - X[b], X[a] - X[b]) / 2
    for a, b in cannot:
        if labels[a] == labels[b]:
            box = np.diag(np.ptp(X, axis=0) ** 2)
            scatter[labels[a]] += w * (box - np.outer(X[a] - X[b], X[a] - X[b]))
    if diagonal:
        scatter *= np.eye(d)
    if per_cluster:
        return np.bincount(labels)[:, None, None] * np.linalg.inv(scatter)
    return np.array([len(X) * np.linalg.inv(scatter.sum(axis=0))] * k)


def covered_share(a1, a2, b1, b2):
    """Takes lists of Fractions, so that touching is exactly zero."""
    direction = [q - p for p, q in zip(b1, b2, strict=True)]
    length = sum(v * v for v in direction)
    if length == 0:
        return 0
    t = [
        sum((x - p) * v for x, p, v in zip(a, b1, direction, strict=True)) / length
        for a in (a1, a2)
    ]
    return max(0, min(1, max(t)) - max(0, min(t)))


def overlaps(rows, must, cannot):
    return [
        (
            covered_share(rows[a], rows[b], rows[c], rows[d])
            + covered_share(rows[c], rows[d], rows[a], rows[b])
        )
        / 2
        for (a, b), (c, d) in product(must, cannot)
    ]


def authors_run(X, centres, must, cannot, *, penalise, learn):
    """PKM, MKM or MPKM as the utility paper's authors ran them: the labels and the metric."""
    must, cannot = closure(len(X), must, cannot)
    box = (np.maximum(X.max(axis=0), 0) - np.minimum(X.min(axis=0), 0)) ** 2

    def penalties(labels, pairs_of=None):
        total = np.zeros(X.shape[1])
        for a, b in [*must, *cannot]:
            if pairs_of not in (None, a, b) or None in (labels[a], labels[b]):
                continue
            if (a, b) in must and labels[a] != labels[b]:
                total += (X[a] - X[b]) ** 2
            if (a, b) in cannot and labels[a] == labels[b]:
                total += box - (X[a] - X[b]) ** 2
        return total

    labels, A, n_quiet = [None] * len(X), np.ones(X.shape[1]), 0
    while n_quiet < 2:
        before = list(labels)
        for i, x in enumerate(X):
            costs = []
            for labels[i], centre in enumerate(centres):
                costs.append(A @ ((x - centre) ** 2 + penalise * penalties(labels, i)))
            labels[i] = int(np.argmin(costs))
        members = [X[np.equal(labels, h)] for h in range(len(centres))]
        centres = np.array([rows.sum(axis=0) / max(len(rows), 1) for rows in members])
        if learn:
            scatter = ((X - centres[labels]) ** 2).sum(axis=0) + penalties(labels)
            A = np.array(
                [0.01 * len(X) / s if s > 0 else a for s, a in zip(scatter, A, strict=True)]
            )
        n_quiet = n_quiet + 1 if labels == before else 0
    return labels, A


def expected_ari(shares, labels):
    """From the chance, pair by pair, that two rows share a class."""
    pairs = list(combinations(range(len(labels)), 2))
    return ari_of_chances([shares[a] @ shares[b] for a, b in pairs], pairs, labels)


def ari_of_chances(chances, pairs, labels):
    joined = [labels[a] == labels[b] for a, b in pairs]
    by_chance = sum(chances) * sum(joined) / len(pairs)
    return (np.dot(chances, joined) - by_chance) / ((sum(chances) + sum(joined)) / 2 - by_chance)
