"""AutoCluster's quality with named groups, against GraphLearning.

python benchmarks/auto_groups.py [trials]
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial

import graphlearning
import numpy as np
import pandas as pd
from auto_data import FIRST_SEED, Labelled, embedded, other_tables, tables, vectors, with_noise
from common import SHARED_DATA, print_table
from joblib import Parallel, delayed
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors

import linklab
from linklab.auto.check.answers import check_examples

ANSWERS, MANY_ANSWERS = 50, 300
Scores = dict[str, float]


def answered(model: linklab.AutoCluster, X: np.ndarray, told: Callable, n_answers: int) -> dict:
    """Asks "which group?" and refits, answer by answer. `told(row, turn)` is the person."""
    groups: dict[int, list[int]] = {}
    for turn in range(n_answers):
        for row in linklab.suggest_rows(model.fit(X, groups=groups), X, groups):
            groups.setdefault(int(told(row, turn)), []).append(row)
    model.fit(X, groups=groups)
    return groups


def connected_graph(X: np.ndarray) -> object:
    """The peer's graph of ten neighbours, or of more if that falls apart, which it cannot solve."""
    count = 10
    while True:
        distances, rows = NearestNeighbors(n_neighbors=min(count + 1, len(X))).fit(X).kneighbors(X)
        weights = graphlearning.weightmatrix.knn(None, count, knn_data=(rows, distances))
        if connected_components(weights)[0] == 1:
            return weights
        count *= 2


def peer(X: np.ndarray, y: np.ndarray, seed: int, n_answers: int, at_once: int = 1) -> float:
    """Poisson-reweighted Laplace learning with uncertainty sampling, given one row of each class."""
    rng = np.random.default_rng(seed)
    known = [rng.choice(np.flatnonzero(y == each)) for each in range(y.max() + 1)]
    weights = connected_graph(X + rng.normal(0, 1e-6 * X.std(), X.shape))  # it needs distinct rows
    model = graphlearning.ssl.laplace(weights, reweighting="poisson")
    sampling = graphlearning.active_learning.unc_sampling
    learner = graphlearning.active_learning.active_learner(
        model, sampling, np.array(known), y[known]
    )
    labels = model.predict()
    while (left := min(n_answers, len(X) - 1) - len(learner.labeled_ind)) > 0:
        rows = learner.select_queries(min(at_once, left))
        with np.errstate(invalid="ignore"):
            learner.update(rows, y[rows])
        if np.isnan(learner.u).any():  # its solver fails once a class has no open neighbour left
            break
        labels = model.predict()
    return ari(y, labels)


def group_trial(X: np.ndarray, y: np.ndarray, seed: int, *, add_noise: bool = False) -> Scores:
    rng, k = np.random.default_rng(seed), y.max() + 1
    model = linklab.AutoCluster("auto", warm_start=True, random_state=seed)
    scores = {"no answers": ari(y, model.fit_predict(X)), "peer": peer(X, y, seed, ANSWERS)}
    answered(model, X, lambda row, turn: y[row], ANSWERS)
    scores["50 answers"] = ari(y, model.labels_)

    shifts = np.zeros(ANSWERS, dtype=int)
    shifts[rng.permutation(ANSWERS)[: ANSWERS // 10]] = rng.integers(1, k, size=ANSWERS // 10)
    groups = answered(model, X, lambda row, turn: (y[row] + shifts[turn]) % k, ANSWERS)
    scores["a tenth wrong"] = ari(y, model.labels_)
    checked = check_examples(model, X, groups)
    scores["AUC"] = roc_auc_score(y[checked["row"]] != checked["group"], checked["doubt"])

    if add_noise:
        answered(model, with_noise(X, seed), lambda row, turn: y[row], ANSWERS)
        scores["with noise columns"] = ari(y, model.labels_)
    return scores


def many_groups_trial(X: np.ndarray, y: np.ndarray, seed: int) -> Scores:
    model = linklab.AutoCluster("auto", warm_start=True, random_state=seed)
    groups = answered(model, X, lambda row, turn: y[row], MANY_ANSWERS)
    scores = {
        "peer": peer(X, y, seed, MANY_ANSWERS, at_once=5),
        "300 answers": ari(y, model.labels_),
    }
    return scores | {"groups met": len(groups)}


def yes_no_trial(X: np.ndarray, y: np.ndarray, seed: int) -> Scores:
    kmeans = KMeans(3, n_init=10, random_state=seed).fit_predict(X)
    model = linklab.AutoCluster(3, random_state=seed)
    return {
        "k-means": ari(y, kmeans),
        "no guidance": ari(y, model.fit_predict(X)),
        "without the yes/no column": ari(y, model.fit_predict(X[:, :2])),
    }


def yes_no() -> Labelled:
    """Three groups in two columns, and a third column that has nothing to do with them."""
    X = linklab.read_table(SHARED_DATA / "awkward/yes_no.csv").features("standard")
    row = np.arange(len(X))
    return X, (row * row // 7 + row) % 3


def report(title: str, trial: Callable[..., Scores], data: dict, n_trials: int) -> None:
    seeds = range(FIRST_SEED, FIRST_SEED + n_trials)
    jobs = (delayed(trial)(*each, seed) for each in data.values() for seed in seeds)
    scores = pd.DataFrame(Parallel(-1)(jobs), index=np.repeat(list(data), n_trials))

    def rows() -> Iterator[list[str]]:
        for name in data:
            yield [name, *(f"{mean:.2f}" for mean in scores.loc[[name]].mean())]
        if len(data) > 1:
            yield ["**mean**", *(f"{mean:.3f}" for mean in scores.mean())]

    print_table([title, *scores.columns], rows())


if __name__ == "__main__":
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 2
    report("tables", partial(group_trial, add_noise=True), tables(), trials)
    report("vectors", group_trial, vectors(), trials)
    report("other data", group_trial, other_tables(), max(trials // 2, 1))
    report("true k", yes_no_trial, {"yes_no.csv": yes_no()}, trials)
    report("many groups", many_groups_trial, {"banking-77": embedded("banking-77")}, 1)
