"""A very wide table against a long one, and writing 100,000 × 50 cells to Excel.

python benchmarks/tables.py [wide] [excel]    # Linux only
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
MEASURE = """
import json, re, sys, time
def measured(path):
    clock, processor = time.perf_counter(), time.process_time()
    run(path)
    seconds = time.perf_counter() - clock, time.process_time() - processor
    # Not ru_maxrss, which starts at the parent's peak.
    return seconds, int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
before = measured(sys.argv[1])[1]
seconds, after = measured(sys.argv[2])
print(json.dumps([*seconds, after - before]))
"""
CLUSTER = """
from linklab.cli import main
def run(path):
    assert main(["cluster", path, "--k", "5", "--out", path + ".out"]) == 0
"""
PARSE = """
from linklab.files.tables import parse_table
def run(path):
    parse_table(open(path, "rb").read(), "t.csv")
"""

# Prints the seconds, the MB that the peak lies above the memory at the start, and the file's MB.
EXCEL = """
import json, re, sys, time
from pathlib import Path
import numpy as np, pandas as pd, xlsxwriter
from linklab.data.table import Table
from linklab.files.tables import parse_table
from linklab.results.export.table_exports import kept_workbook, table_workbook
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


def measure_excel() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        # The second run reads the workbook that the first one wrote.
        for case in "a new workbook", "the user's workbook, kept":
            command = [sys.executable, "-c", EXCEL, Path(folder) / "t.xlsx"]
            figures = json.loads(subprocess.check_output(command))
            rows.append((case, *(f"{figure:.1f}" for figure in figures)))
    print_table(["100,000 × 50", "seconds", "added peak memory, MB", "file, MB"], rows)


def clean(path: Path, n: int, width: int) -> Path:
    rng = np.random.default_rng(0)
    centres = rng.normal(20, 3, (5, width))
    table = pd.DataFrame(rng.normal(centres[rng.integers(5, size=n)]).round(2)).add_prefix("x")
    table.insert(0, "id", [f"C{i:07}" for i in range(n)])
    table.to_csv(path, index=False)
    return path


def measure(program: str, tiny: Path, file: Path) -> list[float]:
    command = [sys.executable, "-c", program + MEASURE, tiny, file]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def compare(header: list[str], first: list[float], second: list[float]) -> None:
    rows = zip(["seconds", "processor seconds", "peak memory, MB"], first, second, strict=True)
    print_table(
        [*header, "ratio"],
        [(name, f"{a:.2f}", f"{b:.2f}", f"{b / a:.1f}×") for name, a, b in rows],
    )


def wide(folder: Path) -> None:
    shapes = (300, 10), (20_000, 100), (100, 20_000)
    tiny, *files = (clean(folder / f"{n}.csv", n, width) for n, width in shapes)
    for title, program in ("bytes to cells", PARSE), ("linklab cluster", CLUSTER):
        results = (measure(program, tiny, file) for file in files)
        compare([title, "20,000 × 100", "100 × 20,000"], *results)


if __name__ == "__main__":
    wanted = sys.argv[1:] or ["wide", "excel"]
    if "wide" in wanted:
        with tempfile.TemporaryDirectory() as name:
            wide(Path(name))
    if "excel" in wanted:
        measure_excel()
