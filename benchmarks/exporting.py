"""What a paper needs, each against its floor: methods(), code(), save() and taking other frames.

python benchmarks/exporting.py
"""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from common import median_seconds, print_table, seconds
from sklearn.metrics import silhouette_score

import linklab
from linklab.files.other_frames import as_frame
from linklab.workspace.storage.workspace_file import save_workspace

N_PAIRS = 20
Case = tuple[str, Callable[[], object], str, Callable[[], object]]


def customers(n_rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    centres = 3 * rng.normal(size=(5, 10))
    frame = pd.DataFrame(centres[np.arange(n_rows) % 5] + rng.normal(size=(n_rows, 10)))
    return frame.add_prefix("x").assign(town=rng.choice(list("ABCDEFGH"), n_rows))


def guided(frame: pd.DataFrame) -> linklab.Work:
    work = linklab.Work(frame, k=5)
    for row in range(N_PAIRS):
        (work.same if row % 2 else work.different)(row, row + (100 if row % 2 else 101))
    work.rename(1, "First")
    work.keep_as("earlier")
    return work


def cases(frame: pd.DataFrame, path: Path) -> Iterator[Case]:
    work, in_polars = guided(frame), pl.from_pandas(frame)
    X, labels = work.analysis().X[:2000], work.analysis().labels[:2000]
    yield (
        "methods()",
        work.methods,
        "a silhouette of 2,000 rows",
        lambda: silhouette_score(X, labels),
    )
    code = work.code()
    yield "code(), 22 steps", work.code, "running that code", lambda: exec(code, {"data": frame})
    work.save(path)
    loaded = linklab.load_workspace(path)
    yield "code(), loaded work", loaded.code, "table()", loaded.table
    yield (
        "save() over a file",
        lambda: work.save(path),
        "writing it unchecked",
        lambda: path.write_bytes(save_workspace(work.workspace)),
    )
    yield "save() over a file", lambda: work.save(path), "to_parquet()", frame.to_parquet
    yield "taking a polars frame", lambda: as_frame(in_polars), "to_pandas()", in_polars.to_pandas


def lines(n_rows: int) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        for name, ours, floor_name, floor in cases(customers(n_rows), Path(folder) / "a.linklab"):
            first, own, least = seconds(ours), median_seconds(ours, 3), median_seconds(floor, 3)
            times = [f"{1000 * each:,.1f}" for each in (first, own, least)]
            yield [f"{n_rows:,}", name, floor_name, *times, f"{own / least:.2f}×"]


if __name__ == "__main__":
    header = ["rows", "what", "floor", "first, ms", "ours, ms", "floor, ms", "ratio"]
    print_table(header, (line for n_rows in (2000, 200_000) for line in lines(n_rows)))
