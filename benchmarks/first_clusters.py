"""The clusters before any guidance: shapes against Genie and HDBSCAN, the first offer, and the seeds.

python benchmarks/first_clusters.py
"""

from itertools import combinations
from pathlib import Path

import genieclust
import numpy as np
from auto_data import embedded
from common import SHARED_DATA, print_table
from guidance import VECTORS, Labelled, table_at, table_paths
from joblib import Parallel, delayed
from sklearn.cluster import HDBSCAN

import linklab

REAL = SHARED_DATA / "real"


def ari(truth: object, labels: object) -> float:
    return linklab.agreement(truth, labels).ari


def on_a_shape(values: np.ndarray) -> list[float]:
    """Class 0 is noise, and is not scored."""
    X, classes = values[:, :-1].astype(float), values[:, -1].astype(int)
    k, scored = int(classes.max()), classes > 0
    models = [
        linklab.AutoCluster(k, random_state=0),
        genieclust.Genie(k),
        linklab.AutoCluster("auto", random_state=0),
        HDBSCAN(copy=True),
    ]
    return [ari(classes[scored], model.fit_predict(X)[scored]) for model in models]


def first_offer(data: Labelled) -> float:
    return data.ari(data.model(knows_k=False))


def best_offer(path: Path) -> float:
    work = linklab.Work(path, {"class": "label"})
    return max(ari(work.table()["class"], offer) for offer in work.offers())


def opened(name: str, label: str, **roles: str) -> float:
    table = linklab.Work(REAL / name, {label: "label", **roles}).table()
    return ari(table[label], table["cluster"])


def seeds(name: str) -> float:
    found = [linklab.Work(REAL / name, k=5, seed=seed).table()["cluster"] for seed in range(5)]
    return float(np.mean([ari(a, b) for a, b in combinations(found, 2)]))


def mean_of(measure: object, cases: object) -> np.ndarray:
    return np.mean(Parallel(-1)(delayed(measure)(case) for case in cases), axis=0)


if __name__ == "__main__":
    scores = mean_of(on_a_shape, np.load(SHARED_DATA / "shapes.npz").values())
    headings = ["AutoCluster, true k", "Genie, true k", "AutoCluster, no k", "HDBSCAN, no k"]
    print_table(headings, [[f"{score:.2f}" for score in scores]])
    figures = {
        "tables": mean_of(first_offer, map(table_at, table_paths())),
        "tables, the best of the offers": mean_of(best_offer, table_paths()),
        "vectors": mean_of(first_offer, (Labelled(*embedded(name)) for name in VECTORS)),
        "raw penguins": opened("penguins-raw.csv", "Species"),
        "cell lines": opened("cell-lines.csv", "cell_type", dataset="ignored"),
        "five seeds with each other, marketing, k = 5": seeds("marketing-campaign.csv"),
    }
    print_table(["no guidance", "ARI"], ([name, f"{value:.3f}"] for name, value in figures.items()))
