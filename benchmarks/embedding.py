"""Texts and photographs, from the file to the clusters: quality, speed and memory.

python benchmarks/embedding.py [quality] [size]
"""

import io
import json
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from common import SHARED_DATA, print_table

import linklab
from linklab.data.dataset import Dataset
from linklab.guidance.answers import Example
from linklab.results.advise.asking import next_row
from linklab.workspace.commands.answering import Say
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.workspace import Workspace

PHOTOS = SHARED_DATA / "photos/cifar-10.zip"
ANSWERS = 50
# The peak is read from /proc, since getrusage would count the parent's memory at the fork.
CLUSTER = """
import json, re, sys, time
from linklab.cli import main
start = time.process_time()
assert main(["cluster", *sys.argv[1:]]) == 0
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(json.dumps([time.process_time() - start, int(peak) / 1024]))
"""


def ari(data: Dataset, labels: np.ndarray) -> str:
    return f"{linklab.agreement(data.y, labels).ari:.3f}"


def bertopic_labels(X: np.ndarray) -> np.ndarray:
    """With its defaults. Its outliers count as one cluster."""
    from bertopic import BERTopic

    return np.array(BERTopic().fit_transform([f"row {i}" for i in range(len(X))], X)[0])


def quality() -> Iterator[tuple[str, ...]]:
    cases = {
        f"{name}, {kind}": linklab.read_table(SHARED_DATA / f"texts/{name}.csv", text=kind)
        for name in ("banking-12", "clinc-domains")
        for kind in ("words", "meaning")
    }
    for kind in "descriptor", "content":
        cases[f"cifar-10, {kind}"] = linklab.read_images(PHOTOS, features=kind)
    for name, data in cases.items():
        work = Workspace(data)
        work.apply(Configure({"k": len(set(data.y))}))
        unguided = ari(data, work.analyse().labels)
        work.apply(Configure({"k": "auto"}))
        for _ in range(ANSWERS):
            row = next_row(work.analyse()).row
            work.apply(Say([Example(row, data.y[row])]))
        yield name, unguided, ari(data, work.analyse().labels), ari(data, bertopic_labels(data.X))


def size(folder: Path) -> Iterator[tuple[str, ...]]:
    """Numbered copies make up the larger sets, so that no two texts are equal."""
    texts = pd.read_csv(SHARED_DATA / "texts/banking-77.csv")["text"]
    cases = []
    for n in 2000, 20_000:
        copies = [f"{texts[i % len(texts)]} {i}" for i in range(n)]
        pd.DataFrame({"text": copies}).to_csv(path := folder / f"{n}.csv", index=False)
        cases += [(f"texts, {kind}", n, path, f"--text={kind}") for kind in ("words", "meaning")]
    source = zipfile.ZipFile(io.BytesIO(PHOTOS.read_bytes()))
    names = [name for name in source.namelist() if not name.endswith("/")]
    for n in 300, 3000:
        with zipfile.ZipFile(path := folder / f"{n}.zip", "w") as archive:
            for i in range(n):
                archive.writestr(f"{i}.jpg", source.read(names[i % len(names)]))
        cases.append(("pictures, content", n, path, "--features=content"))
    for name, n, path, flag in cases:
        command = [sys.executable, "-c", CLUSTER, path, flag, "--k=10", "--out", folder / "out.csv"]
        taken, peak = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        yield name, f"{n:,}", f"{n / taken:,.0f}", f"{peak:.0f}"


if __name__ == "__main__":
    wanted = sys.argv[1:] or ["quality", "size"]
    if "quality" in wanted:
        print_table(
            ["ARI", "true k, no guidance", f"{ANSWERS} answers, no k", "BERTopic"], quality()
        )
    if "size" in wanted:
        with tempfile.TemporaryDirectory() as scratch:
            print_table(
                ["whole command", "rows", "rows a processor second", "peak MB"], size(Path(scratch))
            )
