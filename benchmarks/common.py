"""Timing and printing shared by the benchmarks. Every figure is a ratio within one run."""

import os
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd

SHARED_DATA = Path(
    os.environ.get("LINKLAB_REFERENCE_DATA", Path(__file__).parents[2] / "shared/data")
)


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def median_seconds(action: Callable[[], object], repeats: int = 7) -> float:
    action()
    return statistics.median(seconds(action) for _ in range(repeats))


def reference_table(name: str) -> tuple[np.ndarray, np.ndarray]:
    table = pd.read_csv(SHARED_DATA / "uci" / f"{name}.csv")
    return table.iloc[:, :-1].to_numpy(float), pd.factorize(table["class"])[0]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, ready for the docs."""
    print("\n| " + " | ".join(header) + " |\n|" + " --- |" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def peer_classes() -> dict[str, type]:
    """The clusterers of PyPI's active-semi-supervised-clustering."""
    # It imports metric-learn for a class that is not timed, and sets NumPy to raise on underflow.
    sys.modules.setdefault("metric_learn", Mock())
    with np.errstate():
        from active_semi_clustering import COPKMeans, MPCKMeans, PCKMeans
    return {"COP": COPKMeans, "PCK": PCKMeans, "MPCK": MPCKMeans}
