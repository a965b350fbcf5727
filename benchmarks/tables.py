"""Ten times the rows, from a messy file to the exported clusters: time and peak memory.

python benchmarks/tables.py
python benchmarks/tables.py excel    # for writing 100,000 × 50 cells to Excel (Linux only)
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

# Prints the seconds, the MB that the peak lies above the memory at the start, and the file's MB.
EXCEL = """
import json, re, sys, time
from pathlib import Path
import numpy as np, pandas as pd, xlsxwriter
from linklab.data.table import Table
from linklab.files.tables import parse_table
from linklab.results.table_exports import kept_workbook, table_workbook
def megabytes(name):
    return int(re.search(name + r":\\s*(\\d+)", Path("/proc/self/status").read_text())[1]) / 1024
path, rows = Path(sys.argv[1]), 100_000
if path.exists():
    table, export = parse_table(path.read_bytes(), path.name), kept_workbook
else:
    rng = np.random.default_rng(0)
    columns = {f"x{j}": pd.Series(rng.normal(size=rows).round(2)).astype("str") for j in range(49)}
    columns["town"] = pd.Series(rng.choice(["Köln", "Bonn", "Ulm"], rows), dtype="str")
    table, export = Table("t.csv", pd.DataFrame(columns), np.arange(rows)), table_workbook
Path("/proc/self/clear_refs").write_text("5")  # forgets this process's peak so far
before, start = megabytes("VmRSS"), time.perf_counter()
content = export(table, pd.DataFrame({"cluster": np.arange(rows) % 5 + 1}))
print(json.dumps([time.perf_counter() - start, megabytes("VmHWM") - before, len(content) / 2**20]))
path.write_bytes(content)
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


def measure_excel() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        # The second run reads the workbook that the first one wrote.
        for case in "a new workbook", "the user's workbook, kept":
            command = [sys.executable, "-c", EXCEL, Path(folder) / "t.xlsx"]
            figures = json.loads(subprocess.check_output(command))
            rows.append((case, *(f"{figure:.1f}" for figure in figures)))
    print_table(["100,000 × 50", "seconds", "added peak memory, MB", "file, MB"], rows)


def measure_growth() -> None:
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


if __name__ == "__main__":
    if sys.argv[1:] == ["excel"]:
        measure_excel()
    else:
        measure_growth()
