"""Fit times against the peers: one start each, one thread, after a warm-up.

pip install -r benchmarks/requirements.txt
python benchmarks/clusterers.py
"""

import os
import statistics
from collections.abc import Callable, Iterator
from functools import partial

import clumppy
import numpy as np
from common import peer_classes, print_table, seconds
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits

import linklab

OURS = {"COP": linklab.COPKMeans, "PCK": linklab.PCKMeans, "MPCK": linklab.MPCKMeans}


def our_seconds(name: str, X: np.ndarray, k: int, pairs: tuple, seed: int) -> float:
    model = OURS[name](k, n_init=1, random_state=seed)
    fit = partial(model.fit, X, must_link=pairs[0], cannot_link=pairs[1])
    return statistics.median(seconds(fit) for _ in range(5))


def peer_seconds(fit: Callable[[], object]) -> float | None:
    """None if the peer gives up, which its greedy COP-KMeans often does."""
    try:
        return seconds(fit)
    except Exception:
        return None


def small_tables() -> Iterator[tuple]:
    peers = peer_classes()
    cases = [("iris", 25, name, 20) for name in OURS]
    cases += [("digits", 200, name, 5) for name in ("COP", "PCK")]
    for data_name, n_pairs, name, trials in cases:
        data = linklab.load_dataset(data_name)
        X, k = np.array(data.X), len(set(data.y))
        ours, theirs = [], []
        for seed in range(trials):
            pairs = linklab.sample_pairs(data.y, n_pairs, random_state=seed)
            must, cannot = ([tuple(pair) for pair in kind.tolist()] for kind in pairs)
            np.random.seed(seed)  # noqa: NPY002 (the peer has no seed of its own)
            taken = peer_seconds(partial(peers[name](k).fit, X, ml=must, cl=cannot))
            if taken is not None:
                theirs.append(taken)
                ours.append(our_seconds(name, X, k, pairs, seed))
        yield (
            f"{name}, {data_name}, {n_pairs} pairs",
            f"{1000 * np.mean(ours):.2f}",
            f"{1000 * np.mean(theirs):.0f}",
            f"{sum(theirs) / sum(ours):.0f}×",
            f"{trials - len(theirs)} of {trials}",
        )


def large_tables() -> Iterator[tuple]:
    for title, spread in ("apart", 1), ("touching", 5), ("overlapping", 12):
        times: dict[str, list] = {"KMeans": [], "clumppy": [], "COP": [], "PCK": []}
        for seed in range(8):
            X, y = make_blobs(100_000, 16, centers=8, cluster_std=spread, random_state=seed)
            pairs = linklab.sample_pairs(y, 2000, random_state=seed)
            lists = [[tuple(pair) for pair in kind.tolist()] for kind in pairs]
            kmeans = partial(KMeans(8, n_init=1, random_state=seed).fit, X)
            times["KMeans"].append(statistics.median(seconds(kmeans) for _ in range(3)))
            times["clumppy"].append(
                peer_seconds(partial(clumppy.cop_kmeans, X, 8, *lists, seed=seed))
            )
            for name in "COP", "PCK":
                times[name].append(our_seconds(name, X, 8, pairs, seed))
        solved = [seed for seed, taken in enumerate(times["clumppy"]) if taken is not None]
        for name in "COP", "PCK":
            ours = np.array(times[name])
            theirs = sum(times["clumppy"][seed] for seed in solved)
            yield (
                f"{name}, blobs {title}",
                f"{1000 * ours.mean():.0f}",
                f"{ours.sum() / sum(times['KMeans']):.2f}×",
                f"{ours[solved].sum() / theirs:.2f}×" if solved else "–",
                f"{len(ours) - len(solved)} of {len(ours)}",
            )


if __name__ == "__main__":
    os.environ["RAYON_NUM_THREADS"] = "1"  # clumppy
    with threadpool_limits(1):
        header = ["case", "ours, ms", "peer, ms", "faster by", "peer gave up (left out)"]
        print_table(header, small_tables())
        header = ["100,000 × 16", "ours, ms", "÷ KMeans", "÷ clumppy", "clumppy gave up"]
        print_table(header, large_tables())
