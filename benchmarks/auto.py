"""AutoCluster's quality, on the tables that it was developed on and on others, and its speed.

python benchmarks/auto.py [trials]
"""

import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
from common import SHARED_DATA, median_seconds, print_table, reference_table, seconds
from joblib import Parallel, delayed
from sklearn import datasets
from sklearn.cluster import KMeans
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import linklab

# Past the seeds that were looked at while the method was designed.
FIRST_SEED = 200
HEADER = [
    "ARI",
    "k-means",
    "no pairs",
    "25 pairs",
    "100 pairs",
    "50 questions",
    "100, a tenth wrong",
    "AUC",
]


def unseen_tables() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """No constant of the method was fitted to these."""
    tables = {
        name: linklab.load_dataset(name) for name in ("digits", "faces-10", "moons", "stripes")
    }
    tables["soybean-large"] = linklab.read_table(SHARED_DATA / "uci-raw/soybean.arff")
    made = {name: (data.X, data.complete_labels) for name, data in tables.items()}
    X, progression = datasets.load_diabetes(return_X_y=True, scaled=False)
    made["diabetes progression"] = X, (progression > np.median(progression)).astype(int)
    made["noisy columns"] = datasets.make_classification(
        600, 20, n_informative=4, n_classes=3, n_clusters_per_class=1, random_state=0
    )
    return made


def trial(X: np.ndarray, y: np.ndarray, seed: int) -> list[float]:
    k = y.max() + 1
    model = linklab.AutoCluster(k, warm_start=True, random_state=seed)

    def score(must=None, cannot=None) -> float:
        return linklab.agreement(y, model.fit_predict(X, must_link=must, cannot_link=cannot)).ari

    kmeans = KMeans(k, n_init=10, random_state=seed).fit_predict(StandardScaler().fit_transform(X))
    scores = [linklab.agreement(y, kmeans).ari]
    scores += [score(*linklab.sample_pairs(y, size, random_state=seed)) for size in (0, 25, 100)]
    answers: dict[bool, list] = {True: [], False: []}
    for _ in range(50):
        score(*answers.values())
        for a, b in linklab.suggest_pairs(model, X, *answers.values()):
            answers[y[a] == y[b]].append((a, b))
    noisy = linklab.sample_pairs(y, 100, noise=0.1, random_state=seed)
    scores += [score(*answers.values()), score(*noisy)]
    checked = linklab.check_pairs(model, X, *noisy)
    wrong = (y[checked["a"]] == y[checked["b"]]) != (checked["kind"] == "must")
    return [*scores, roc_auc_score(wrong, checked["doubt"])]


def quality(tables: dict, n_trials: int) -> Iterator[list[str]]:
    jobs = (
        delayed(trial)(*table, seed)
        for table in tables.values()
        for seed in range(FIRST_SEED, FIRST_SEED + n_trials)
    )
    scores = np.reshape(Parallel(-1)(jobs), (len(tables), n_trials, -1))
    for name, rows in [*zip(tables, scores, strict=True), ("**mean**", np.vstack(scores))]:
        cells = [f"{mean:.{3 if 'mean' in name else 2}f}" for mean in rows.mean(axis=0)]
        for column in 2, 3:
            cells[column] += f" ({np.mean(rows[:, column] < rows[:, 0] - 0.02):.0%})"
        yield [name, *cells]


def speed() -> Iterator[tuple]:
    for n, title, spread in (
        (20_000, "apart", 2),
        (20_000, "overlapping", 12),
        (100_000, "overlapping", 12),
    ):
        X, y = datasets.make_blobs(n, 30, centers=5, cluster_std=spread, random_state=0)
        model = linklab.AutoCluster(5, warm_start=True, random_state=0)
        first = seconds(partial(model.fit, X))
        kmeans = np.mean(
            [median_seconds(partial(KMeans(5, random_state=s).fit, X), 3) for s in range(3)]
        )
        cells = []
        for size in 25, 200:
            must, cannot = linklab.sample_pairs(y, size, random_state=0)
            taken = median_seconds(partial(model.fit, X, must_link=must, cannot_link=cannot))
            cells.append(f"{1000 * taken:.0f} ({taken / kmeans:.1f}×)")
        yield f"{n:,} × 30, {title}", f"{1000 * kmeans:.0f}", f"{1000 * first:,.0f}", *cells


if __name__ == "__main__":
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    if trials:
        print_table(
            HEADER,
            quality(
                {
                    path.stem: reference_table(path.stem)
                    for path in sorted((SHARED_DATA / "uci").glob("*.csv"))
                },
                trials,
            ),
        )
        print_table(HEADER, quality(unseen_tables(), max(trials // 2, 1)))
    with threadpool_limits(1):
        print_table(["ms", "KMeans", "first fit", "25th pair", "200th pair"], speed())
