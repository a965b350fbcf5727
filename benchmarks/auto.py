"""AutoCluster's quality with pairs, on the tables that it was developed on and on others.

python benchmarks/auto.py [trials]
"""

import sys
from collections.abc import Iterator

import numpy as np
from auto_data import FIRST_SEED, other_tables, raw_tables
from common import print_table
from joblib import Parallel, delayed
from sklearn.cluster import KMeans
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

import linklab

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


if __name__ == "__main__":
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    print_table(HEADER, quality(raw_tables(), trials))
    print_table(HEADER, quality(other_tables(), max(trials // 2, 1)))
