"""A whole run of `linklab cluster`, imports included, against a script of pandas and KMeans.

python benchmarks/command.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from common import print_table
from sklearn.datasets import load_iris

BARE = """
import sys
import pandas as pd
from sklearn.cluster import KMeans

table = pd.read_csv(sys.argv[1])
values = (table - table.mean()) / table.std()
table["cluster"] = KMeans(int(sys.argv[2]), random_state=0).fit_predict(values)
table.to_csv(sys.argv[3], index=False)
"""
# A child starts with its parent's peak, so a small process stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


class Cost(NamedTuple):
    processor_time: float
    peak_memory: float


def cost(*arguments: object) -> Cost:
    command = [sys.executable, "-c", MEASURE, sys.executable, *map(str, arguments)]
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1] / "core")}
    return Cost(*map(float, subprocess.check_output(command, env=env).split()))


def ratios(table: pd.DataFrame, data: str | None, k: int, repeats: int) -> list[str]:
    """`data` names a built-in set to take in place of the table's file."""
    with tempfile.TemporaryDirectory() as folder:
        path, out = Path(folder, "in.csv"), Path(folder, "out.csv")
        table.to_csv(path, index=False)
        ours = ["-m", "linklab.cli", "cluster", data or path, "--k", k, "--out", out]
        cost(*ours)  # for the caches of compiled code
        runs = [np.divide(cost(*ours), cost("-c", BARE, path, k, out)) for _ in range(repeats)]
    return [f"{statistics.median(each):.2f}×" for each in np.transpose(runs)]


def large_table(n_rows: int, n_columns: int, k: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    centres = 3 * rng.normal(size=(k, n_columns))
    values = rng.normal(size=(n_rows, n_columns)) + centres[rng.integers(k, size=n_rows)]
    return pd.DataFrame(values.round(4)).add_prefix("x")


if __name__ == "__main__":
    print_table(
        ["against pandas and KMeans", "processor time", "peak memory"],
        [
            ["iris, k = 3", *ratios(load_iris(as_frame=True).data, "iris", 3, repeats=7)],
            ["500,000 × 11, k = 5", *ratios(large_table(500_000, 11, 5), None, 5, repeats=1)],
        ],
    )
