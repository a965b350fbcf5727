"""Solve times of the metric learners.

metric-learn needs scikit-learn 1.6, so it runs in an environment of its own:

    python -m venv .venv-peer && .venv-peer/bin/pip install metric-learn "scikit-learn==1.6.*"
    python benchmarks/metrics.py .venv-peer/bin/python
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import median_seconds, print_table
from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits

import linklab
from linklab.metric import combined as module

PEER = """
import sys, timeit, numpy as np, metric_learn, threadpoolctl
threadpoolctl.threadpool_limits(1)
X, must, cannot = np.load(sys.argv[1]).values()
pairs, kinds = X[np.vstack([must, cannot])], [1] * len(must) + [-1] * len(cannot)
fit = lambda: metric_learn.MMC(diagonal=sys.argv[2] == "True").fit(pairs, kinds)
print(np.median(timeit.repeat(fit, number=1, repeat=6 if sys.argv[2] == "True" else 2)[1:]))
"""


def combined(n_columns: int, n_pairs: int) -> tuple[float, float]:
    """Seconds for the whole fit, and for the part of it that the solver takes."""
    X, y = make_blobs(500, n_columns, centers=3, cluster_std=4, random_state=0)
    must, cannot = linklab.sample_pairs(y, n_pairs, random_state=0)
    model = linklab.CombinedMetric(linklab.simulate_preferences(X, y))
    fit = partial(model.fit, X, must_link=must, cannot_link=cannot)
    with patch.object(module, "best_weights", wraps=module.best_weights) as solve:
        whole = median_seconds(fit, 15)
    return whole, median_seconds(partial(module.best_weights, *solve.call_args.args), 15)


def scaling() -> Iterator[tuple]:
    cases = [(30, 100), (30, 10_000), (30, 100_000), (1000, 100)]
    times = [combined(*case) for case in cases]
    for case, both in zip(cases, times, strict=True):
        cells = (
            f"{1000 * t:.1f} ({t / first:.1f}×)" for t, first in zip(both, times[0], strict=True)
        )
        yield f"{case[0]:,}", f"{case[1]:,}", *cells


def against_mmc(python: str) -> Iterator[tuple]:
    for name in "iris", "wine", "wdbc":
        data = linklab.load_dataset(name)
        X = (data.X - data.X.mean(axis=0)) / data.X.std(axis=0)
        must, cannot = linklab.sample_pairs(data.y, n_must=100, n_cannot=100, random_state=0)
        cells = []
        for diagonal in True, False:
            ours = median_seconds(
                partial(linklab.XingMetric(diagonal).fit, X, must_link=must, cannot_link=cannot)
            )
            with tempfile.TemporaryDirectory() as folder:
                np.savez(path := Path(folder) / "case.npz", X, must, cannot)
                peer = subprocess.run(
                    [python, "-c", PEER, path, str(diagonal)], capture_output=True
                )
            ratio = "MMC failed" if peer.returncode else f"{float(peer.stdout) / ours:,.1f}× faster"
            cells.append(f"{1000 * ours:.1f} ({ratio})")
        yield name, *cells


if __name__ == "__main__":
    with threadpool_limits(1):
        print_table(["columns", "pairs", "whole fit, ms", "solve, ms"], scaling())
        print_table(["XingMetric, 200 pairs", "diagonal, ms", "full, ms"], against_mmc(sys.argv[1]))
