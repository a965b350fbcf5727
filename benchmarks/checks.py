"""How often the verdict on thirty pairs is right.

python benchmarks/checks.py [seeds]
"""

import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from common import SHARED_DATA, print_table
from guidance import MOST_ROWS, table_paths
from joblib import Parallel, delayed

import linklab

KINDS = "true", "coin flips", "true corrections", "false corrections"
VERDICTS = ["pattern", "too early", "no pattern"]


def verdict_on(path: Path, kind: str, seed: int) -> str:
    rng, frame = np.random.default_rng(seed), pd.read_csv(path)
    frame = frame.iloc[rng.permutation(len(frame))[:MOST_ROWS]].reset_index(drop=True)
    classes = pd.factorize(frame.pop("class"))[0]
    work = linklab.Work(frame, k=int(classes.max()) + 1)
    for _ in range(30):
        pairs = rng.permutation(len(frame))[: len(frame) // 2 * 2].reshape(-1, 2)
        truly, shown = (
            np.ptp(each[pairs], axis=1) == 0 for each in (classes, work.analysis().labels)
        )
        index = int((truly != shown).argmax()) if kind == "true corrections" else 0
        answers = {"coin flips": rng.random() < 0.5, "false corrections": not shown[index]}
        with suppress(ValueError):  # a false answer may contradict the others
            (work.same if answers.get(kind, truly[index]) else work.different)(
                *pairs[index].tolist()
            )
    return work.check().verdict


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if len(sys.argv) > 1 else 3)
    paths = [*table_paths(), *sorted(SHARED_DATA.glob("frames/*.csv"))]
    rows = []
    for kind in KINDS:
        said = Parallel(-1)(
            delayed(verdict_on)(path, kind, seed) for path in paths for seed in seeds
        )
        rows.append([kind, *(f"{said.count(each) / len(said):.0%}" for each in VERDICTS)])
    print_table(["thirty pairs", *VERDICTS], rows)
