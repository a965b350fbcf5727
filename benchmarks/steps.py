"""Steps of `Work` that cost more than a click, against its own first fit.

python benchmarks/steps.py
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from common import print_table, seconds
from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits

import linklab

ROWS, CONDITIONS = 20_000, 140


def steps(folder: Path) -> Iterator[tuple[str, float]]:
    X = make_blobs(ROWS, 30, centers=8, cluster_std=8, random_state=0)[0]
    frame = pd.DataFrame(X.round(2)).add_prefix("x")
    frame["shop"] = np.random.default_rng(0).integers(400, size=ROWS).astype(str)
    frame["shop"] = "s" + frame["shop"]
    linklab.Work(frame[:3000], {"shop": "shown"}).offers()  # for the imports
    opened = []
    yield "opening it", seconds(lambda: opened.append(linklab.Work(frame, {"shop": "shown"})))
    yield "the offers", seconds(opened[0].offers)
    yield "leaving one row out", seconds(lambda: opened[0].exclude([7]))

    work = linklab.Work(frame, {"shop": "shown"}, k=CONDITIONS + 50)

    def add_conditions() -> None:
        for shop in range(CONDITIONS):
            work.add_group(f"Shop {shop}", where=f"shop is s{shop}")

    yield f"adding {CONDITIONS} conditions, among 190 clusters", seconds(add_conditions)
    yield "saving that", seconds(lambda: work.save(folder / "shops.linklab"))


if __name__ == "__main__":
    threadpool_limits(1)
    with tempfile.TemporaryDirectory() as folder:
        taken = dict(steps(Path(folder)))
    print_table(
        [f"{ROWS:,} × 30", "seconds", "against opening it"],
        ([name, f"{t:.2f}", f"{t / taken['opening it']:.1f}×"] for name, t in taken.items()),
    )
