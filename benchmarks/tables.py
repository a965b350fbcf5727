"""Ten times the rows, from a messy file to the exported clusters: time and peak memory.

python benchmarks/tables.py
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import print_table

# In a process of its own. A tiny run first pays for the imports, which would flatter the ratio.
RUN = """
import json, resource, sys, time
from linklab.cli import main
def run(path):
    start = time.perf_counter()
    assert main(["cluster", path, "--k", "5", "--out", path + ".out"]) == 0
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
before = run(sys.argv[1])[1]
seconds, after = run(sys.argv[2])
print(json.dumps([seconds, after - before]))
"""


def write_table(path: Path, n: int) -> Path:
    rng = np.random.default_rng(0)
    group = rng.integers(5, size=n)
    table = pd.DataFrame(rng.normal(rng.normal(0, 3, (5, 8))[group]).round(2)).add_prefix("x")
    table.insert(0, "id", [f"{i:07}" for i in range(n)])
    table["town"] = rng.choice(["Köln", "köln ", "Bonn", "Ulm", "n/a"], n)
    table["joined"] = np.datetime64("2020-01-01") + rng.integers(2000, size=n)
    table.to_csv(path, sep=";", decimal=",", index=False, encoding="cp1252")
    return path


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        tiny, *files = (write_table(Path(folder) / f"{n}.csv", n) for n in (100, 50_000, 500_000))
        commands = ([sys.executable, "-c", RUN, tiny, file] for file in files)
        small, large = (
            json.loads(subprocess.run(c, capture_output=True, check=True).stdout) for c in commands
        )
    rows = zip(["seconds", "peak memory, MB"], small, large, strict=True)
    print_table(
        ["11 columns", "50,000 rows", "500,000 rows", "ratio"],
        [(name, f"{a:.1f}", f"{b:.1f}", f"{b / a:.1f}×") for name, a, b in rows],
    )
