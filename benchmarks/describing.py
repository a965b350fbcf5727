"""A profile of a million rows by one column, against pandas' own groupby.

python benchmarks/describing.py
"""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from common import print_table

import linklab

N_ROWS = 1_000_000


def cases(table: pd.DataFrame) -> dict[str, Callable[[], object]]:
    def amount(name: str) -> object:
        return table.groupby("cluster")[name].agg(["size", "mean", "median", "sum"])

    return {
        "spend": lambda: amount("spend"),
        "bought": lambda: amount("bought"),
        "town": lambda: table.groupby(["cluster", "town"]).size().unstack(),
        "day": lambda: table.groupby(["cluster", table["day"].dt.to_period("M")]).size().unstack(),
    }


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "x": rng.normal(size=N_ROWS) + 6 * rng.integers(5, size=N_ROWS),
            "y": rng.normal(size=N_ROWS),
            "spend": rng.gamma(2, 50, N_ROWS).round(2),
            "bought": rng.integers(2, size=N_ROWS),
            "town": rng.choice([f"Town {letter}" for letter in "ABCDEFGHIJ"], N_ROWS),
            "day": pd.Timestamp("2023-01-01")
            + pd.to_timedelta(rng.integers(900, size=N_ROWS), "D"),
        }
    )
    work = linklab.Work(frame, dict.fromkeys(frame.columns[2:], "shown"), k=5)
    peers, times = cases(work.table()), []
    # In turns, since the work keeps the last column that it has read.
    for _ in range(5):
        times.append([(seconds(lambda n=n: work.profile(n)), seconds(peers[n])) for n in peers])
    rows = (
        (name, f"{1000 * ours:.0f}", f"{1000 * peer:.0f}", f"{ours / peer:.1f}×")
        for name, (ours, peer) in zip(peers, np.median(times, axis=0), strict=True)
    )
    print_table(["column", "ours, ms", "groupby, ms", "ratio"], rows)
