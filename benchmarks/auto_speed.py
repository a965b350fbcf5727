"""AutoCluster's speed and memory, on one thread.

python benchmarks/auto_speed.py
"""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np
from common import median_seconds, print_table
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits

import linklab

SIZES = 20_000, 200_000
GROUPS, EXAMPLES_PER_GROUP = 30, 5


def blobs(n_rows: int, k: int, spread: float = 12) -> tuple[np.ndarray, np.ndarray]:
    """Read-only, as in the app, so that a warm fit need not check the values again."""
    X, y = make_blobs(n_rows, 30, centers=k, cluster_std=spread, random_state=0)
    X.flags.writeable = False
    return X, y


def kmeans_seconds(X: np.ndarray, k: int) -> float:
    fits = [partial(KMeans(k, random_state=seed).fit, X) for seed in range(3)]
    return float(np.mean([median_seconds(fit, 1) for fit in fits]))


def against(taken: float, reference: float) -> str:
    return f"{1000 * taken:,.0f} ({taken / reference:.1f}×)"


def further_pair() -> Iterator[list[str]]:
    for n_rows, title, spread in (
        (20_000, "apart", 2),
        (20_000, "overlapping", 12),
        (100_000, "overlapping", 12),
    ):
        X, y = blobs(n_rows, 5, spread)
        model = linklab.AutoCluster(5, warm_start=True, random_state=0)
        kmeans = kmeans_seconds(X, 5)
        cells = [f"{n_rows:,} × 30, {title}", f"{1000 * kmeans:.0f}"]
        for size in 25, 200:
            must, cannot = linklab.sample_pairs(y, size, random_state=0)
            fit = partial(model.fit, X, must_link=must, cannot_link=cannot)
            cells.append(against(median_seconds(fit), kmeans))
        yield cells


def answer(model: linklab.AutoCluster, X: np.ndarray, groups: dict) -> None:
    linklab.suggest_rows(model.fit(X, groups=groups), X, groups)


def examples_of(y: np.ndarray) -> dict[int, np.ndarray]:
    return {group: np.flatnonzero(y == group)[:EXAMPLES_PER_GROUP] for group in range(GROUPS)}


def further_answer() -> Iterator[list[str]]:
    for n_rows in SIZES:
        X, y = blobs(n_rows, GROUPS, 6)
        model = linklab.AutoCluster("auto", warm_start=True, random_state=0)
        step = partial(answer, model, X, examples_of(y))
        tracemalloc.start()
        step()
        held, peak = (f"{size / 1e6:.0f}" for size in tracemalloc.get_traced_memory())
        tracemalloc.stop()
        kmeans = kmeans_seconds(X, GROUPS)
        taken = against(median_seconds(step, 15), kmeans)
        yield [f"{n_rows:,} × 30", f"{1000 * kmeans:.0f}", taken, held, peak]


def first_fits() -> Iterator[list[str]]:
    for n_rows, k in (20_000, 5), (20_000, GROUPS), (200_000, 5):
        X, _ = blobs(n_rows, k)
        kmeans = median_seconds(partial(KMeans(k, random_state=0).fit, X), 3)
        taken = median_seconds(partial(linklab.AutoCluster(k, random_state=0).fit, X), 3)
        model = linklab.AutoCluster(k, warm_start=True, random_state=0)
        tracemalloc.start()
        model.fit(X)
        held, peak = (f"{size / 1e6:.0f}" for size in tracemalloc.get_traced_memory())
        tracemalloc.stop()
        yield [f"{n_rows:,} × 30, k = {k}", against(taken, kmeans), held, peak]


if __name__ == "__main__":
    threadpool_limits(1)
    print_table(["ms", "KMeans", "25th pair", "200th pair"], further_pair())
    print_table(["", "KMeans, ms", "an answer, ms", "held, MB", "peak, MB"], further_answer())
    print_table(["first fit", "ms, against KMeans", "held, MB", "peak, MB"], first_fits())
