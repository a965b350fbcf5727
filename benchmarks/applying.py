"""Saved work on new rows: how well it follows the clusters, and what it flags.

python benchmarks/applying.py
"""

import numpy as np
import pandas as pd
from common import SHARED_DATA, print_table, reference_table
from sklearn.datasets import make_blobs

import linklab
from linklab.workspace.applying.classifier import Classifier

TABLES = "iris", "wine", "wdbc", "glass", "ionosphere", "pima-diabetes", "balance-scale", "spambase"
VECTORS = "banking-12", "clinc-domains", "cifar-10"


def data_sets() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    found = {}
    for name in TABLES:
        X, y = reference_table(name)
        found[name] = (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-12), y
    for name in VECTORS:
        arrays = np.load(SHARED_DATA / "vectors" / f"{name}.npz")
        found[name] = arrays["X"].astype(float), pd.factorize(arrays["y"])[0]
    return found


def on_unseen_rows(X: np.ndarray, y: np.ndarray) -> list[float]:
    """All rows are clustered with five examples a class. The classifier then sees two thirds."""
    order = np.random.default_rng(0).permutation(len(X))
    groups = {h: order[y[order] == h][:5] for h in np.unique(y)}
    labels = linklab.AutoCluster(len(groups), random_state=0).fit(X, groups=groups).labels_
    old, new = np.split(order, [2 * len(X) // 3])
    shares, unfamiliar = Classifier.fit(X[old], labels[old])(X[new])
    chosen = shares.argmax(axis=1)
    return [
        np.mean(chosen == labels[new]),
        shares.max(axis=1).mean(),
        np.mean(chosen == y[new]),
        unfamiliar.mean(),
    ]


def left_out_class(X: np.ndarray, y: np.ndarray, left_out: int) -> float:
    rest = y != left_out
    return Classifier.fit(X[rest], pd.factorize(y[rest])[0])(X[~rest]).unfamiliar.mean()


if __name__ == "__main__":
    sets = data_sets()
    figures = {name: on_unseen_rows(*data) for name, data in sets.items()}
    figures["mean"] = np.mean(list(figures.values()), axis=0)
    print_table(
        ["new rows", "same cluster", "mean confidence", "true class", "unfamiliar"],
        [(name, *(f"{share:.1%}" for share in row)) for name, row in figures.items()],
    )
    sets["blobs"] = make_blobs(2000, 10, centers=5, random_state=0)
    cases = ("iris", 0), ("wine", 2), ("blobs", 0), ("banking-12", 0)
    print_table(
        ["class left out", "unfamiliar"],
        [(f"{name}, class {h + 1}", f"{left_out_class(*sets[name], h):.0%}") for name, h in cases],
    )
