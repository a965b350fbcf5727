"""The labelled data on which AutoCluster is measured."""

import numpy as np
import pandas as pd
from common import SHARED_DATA, reference_table
from sklearn import datasets
from sklearn.preprocessing import StandardScaler

import linklab

Labelled = tuple[np.ndarray, np.ndarray]

# Past the seeds that were looked at while the method was designed.
FIRST_SEED = 200
MOST_ROWS = 2000


def raw_tables() -> dict[str, Labelled]:
    paths = sorted((SHARED_DATA / "uci").glob("*.csv"))
    return {path.stem: reference_table(path.stem) for path in paths}


def tables() -> dict[str, Labelled]:
    """The ten UCI tables, cut to 2,000 rows and z-scored."""
    found = {}
    for name, (X, y) in raw_tables().items():
        rows = np.sort(np.random.default_rng(0).permutation(len(X))[:MOST_ROWS])
        found[name] = StandardScaler().fit_transform(X[rows]), y[rows]
    return found


def embedded(name: str) -> Labelled:
    stored = np.load(SHARED_DATA / "vectors" / f"{name}.npz")
    return stored["X"].astype(float), pd.factorize(stored["y"])[0]


def vectors() -> dict[str, Labelled]:
    found = {name: embedded(name) for name in ("banking-12", "clinc-domains", "cifar-10")}
    return found | {"digits": datasets.load_digits(return_X_y=True)}


def with_noise(X: np.ndarray, seed: int) -> np.ndarray:
    """Adds three random yes/no columns, and half as many Gaussian ones as there are real ones."""
    rng = np.random.default_rng(seed)
    yes_no, gaussian = rng.integers(2, size=(len(X), 3)), rng.normal(size=(len(X), X.shape[1] // 2))
    return StandardScaler().fit_transform(np.hstack([X, yes_no, gaussian]))


def other_tables() -> dict[str, Labelled]:
    """These check the constants, which were chosen on the tables and the vectors."""
    read = {name: linklab.load_dataset(name) for name in ("digits", "faces-10", "moons", "stripes")}
    read["soybean-large"] = linklab.read_table(SHARED_DATA / "uci-raw/soybean.arff")
    found = {name: (data.X, data.complete_labels) for name, data in read.items()}
    X, progression = datasets.load_diabetes(return_X_y=True, scaled=False)
    found["diabetes progression"] = X, (progression > np.median(progression)).astype(int)
    found["noisy columns"] = datasets.make_classification(
        600, 20, n_informative=4, n_classes=3, n_clusters_per_class=1, random_state=0
    )
    return found
