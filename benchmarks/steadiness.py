"""Whether the first clusters survive changes that should not matter, and what gaps cost.

python benchmarks/steadiness.py
"""

from pathlib import Path

import numpy as np
import pandas as pd
from common import SHARED_DATA, print_table
from guidance import table_paths
from joblib import Parallel, delayed
from sklearn.cluster import KMeans

import linklab

MOST_ROWS = 800


def labels_of(frame: pd.DataFrame, k: int | str = "auto") -> np.ndarray:
    """In the order of the index. Rows without a cluster count as one."""
    return linklab.Work(frame, k=k).table()["cluster"].sort_index().to_numpy(int, na_value=0)


def on_a_table(path: Path) -> dict[str, float]:
    rng, frame = np.random.default_rng(1), pd.read_csv(path)
    frame = frame.iloc[rng.permutation(len(frame))[:MOST_ROWS]].reset_index(drop=True)
    classes, first = pd.factorize(frame.pop("class"))[0], labels_of(frame)
    amounts = frame.select_dtypes("number")
    changed = {
        "with a column of noise": frame.assign(added=rng.normal(size=len(frame))),
        "with 3% of the cells empty": frame.where(rng.random(frame.shape) > 0.03),
        "with the rows reversed": frame[::-1],
    }
    if amounts.shape[1]:
        changed["with a column again, in other units"] = frame.assign(
            added=amounts.iloc[:, 0] * 3.3
        )
    found = {name: linklab.agreement(first, labels_of(each)).ari for name, each in changed.items()}
    plain = KMeans(len(set(first)), n_init=10, random_state=0)
    k = int(classes.max()) + 1
    scored = {
        "the classes: ours": first,
        "the classes: k-means, as many clusters": plain.fit_predict(
            linklab.read_table(frame).features("standard")
        ),
        "the classes: ours, true k": labels_of(frame, k),
        "the same with a fifth of the cells empty": labels_of(
            frame.where(rng.random(frame.shape) > 0.2), k
        ),
    }
    return found | {name: linklab.agreement(classes, each).ari for name, each in scored.items()}


if __name__ == "__main__":
    kinds = {"tables": table_paths(), "other tables": sorted(SHARED_DATA.glob("frames/*.csv"))}
    means = pd.DataFrame(
        {
            kind: pd.DataFrame(Parallel(-1)(map(delayed(on_a_table), paths))).mean()
            for kind, paths in kinds.items()
        }
    )
    print_table(["ARI", *kinds], means.map("{:.2f}".format).itertuples())
