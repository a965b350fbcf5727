"""AutoCluster's speed and memory, on one thread.

python benchmarks/auto_speed.py [EARLIER_CHECKOUT]

With the folder of another version of LinkLab, that version's first fit is measured too.
"""

import json
import os
import subprocess
import sys
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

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


def first_fit(n_rows: int, k: int) -> list[float]:
    """Seconds, and the MB that the fitted model holds and that the fit took at its peak."""
    X, _ = blobs(n_rows, k)
    taken = median_seconds(lambda: linklab.AutoCluster(k, random_state=0).fit(X), 3)
    model = linklab.AutoCluster(k, warm_start=True, random_state=0)
    tracemalloc.start()
    model.fit(X)
    return [taken, *(size / 1e6 for size in tracemalloc.get_traced_memory())]


def first_fits(checkouts: dict[str, Path]) -> Iterator[list[str]]:
    """Each in a process of its own, which imports that version."""
    for n_rows, k in (20_000, 5), (20_000, GROUPS), (200_000, 5):
        reference = None
        for version, folder in checkouts.items():
            command = [sys.executable, __file__, "--first-fit", str(n_rows), str(k)]
            environment = os.environ | {"PYTHONPATH": str(folder / "core")}
            taken, held, peak = json.loads(subprocess.check_output(command, env=environment))
            reference = reference or taken
            case = f"{n_rows:,} × 30, k = {k}"
            yield [case, version, against(taken, reference), f"{held:.0f}", f"{peak:.0f}"]


if __name__ == "__main__":
    threadpool_limits(1)
    if sys.argv[1:2] == ["--first-fit"]:
        print(json.dumps(first_fit(int(sys.argv[2]), int(sys.argv[3]))))
        sys.exit()
    print_table(["ms", "KMeans", "25th pair", "200th pair"], further_pair())
    print_table(["", "KMeans, ms", "an answer, ms", "held, MB", "peak, MB"], further_answer())
    versions = {"earlier": Path(sys.argv[1])} if len(sys.argv) > 1 else {}
    versions["this"] = Path(__file__).parents[1]
    print_table(["first fit", "version", "ms", "held, MB", "peak, MB"], first_fits(versions))
