"""The server's estimates against the peaks that tracemalloc sees, and RCA's time on wide data.

python benchmarks/memory.py
"""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from common import print_table
from threadpoolctl import threadpool_limits

import linklab
from linklab.attributes import Attributes
from linklab.cli.warmup import compile_kernels
from linklab.workspace.fitting.memory_needs import fit_bytes
from linklab.workspace.fitting.methods import METHODS, Task
from linklab.workspace.settings import Settings

SIZES = [(4000, 60, 3), (50_000, 30, 20), (5000, 10, 100), (400, 2500, 40), (1500, 500, 15)]
CHOICES = [("auto", ""), ("pck", ""), ("mpck", "full"), ("mpck", "full per cluster"), ("rca", "")]


def blobs(n: int, d: int, k: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    y = rng.integers(k, size=n)
    return rng.normal(size=(n, d)) + 3 * rng.normal(size=(k, d))[y], y


def peak_bytes(action: Callable[[], object]) -> int:
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def estimates(n: int, d: int, k: int) -> list[str]:
    X, y = blobs(n, d, k)
    must, cannot = linklab.sample_pairs(y, n_must=5, n_cannot=5, random_state=0)
    cells = [f"{n:,} × {d:,}, k = {k}"]
    for method, shape in CHOICES:
        settings = Settings(k, method, metric_shape=shape or "diagonal")
        task = Task(X, settings, must, cannot, (), Attributes.of(d, None, None), {})
        peak = peak_bytes(partial(METHODS[method].fit, task))
        cells.append(f"{peak / 2**20:.0f} / {fit_bytes(X.shape, settings, 20) / 2**20:.0f}")
    return cells


def rca_growth(*, equal_spread: bool) -> str:
    times = []
    for d in 100, 1000:
        X, y = blobs(2000, d, 5)
        X = X / X.std(axis=0) if equal_spread else X
        must = linklab.sample_pairs(y, n_must=20, n_cannot=0, random_state=0)[0]
        start = time.process_time()
        for _ in range(3):
            linklab.RCA().fit(X, must_link=must)
        times.append(time.process_time() - start)
    return f"{times[1] / times[0]:.0f}×"


if __name__ == "__main__":
    compile_kernels()
    rca_growth(equal_spread=True)  # for the imports
    with threadpool_limits(1):
        growth = [rca_growth(equal_spread=equal) for equal in (True, False)]
        print_table(
            ["RCA, 2,000 rows", "equal spread", "as they are"], [["10× the columns", *growth]]
        )
        names = [f"{method} {shape}".strip() for method, shape in CHOICES]
        print_table(["peak / estimate, MB", *names], (estimates(*size) for size in SIZES))
