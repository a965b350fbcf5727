import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import ConvergenceWarning

from tests.support import literal

from linklab import COPKMeans, InfeasibleError, load_dataset, sample_pairs
from linklab.cluster import colouring, cop


def test_solved_on_paper():
    # With 1 and 10 together, {0, 1, 10}{12} costs 60.7 and {0}{1, 10, 12} costs 68.7.
    X = [[0], [1], [10], [12]]
    model = COPKMeans(2, random_state=0).fit(X, must_link=[(1, 2)])
    assert model.labels_[0] == model.labels_[1] == model.labels_[2] != model.labels_[3]
    assert model.inertia_ == pytest.approx(101 - 11**2 / 3)


def test_the_greedy_dead_end_is_solved():
    X, cannot, start = [[0], [10], [5]], [(0, 2), (1, 2)], [[0], [10]]
    labels = COPKMeans(2, init=start).fit(X, cannot_link=cannot).labels_
    assert labels[0] == labels[1] != labels[2]
    with pytest.raises(InfeasibleError, match=r"one may exist.*greedy"):
        COPKMeans(2, init=start, assignment="greedy").fit(X, cannot_link=cannot)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("k", [1, 2, 3, 4])
@given(seed=st.integers(0, 10**6), density=st.floats(0.1, 0.8), n_must=st.integers(0, 1))
def test_against_every_labelling(k, seed, density, n_must):
    rng = np.random.default_rng(seed)
    X, must = rng.normal(size=(6, 2)), [(0, 5)] * n_must
    cannot = [p for p in combinations(range(6), 2) if p not in must and rng.random() < density]
    valid = list(literal.valid_labellings(6, k, must, cannot))
    model = COPKMeans(k, n_init=1, random_state=seed)
    if not valid:
        with pytest.raises(InfeasibleError, match=f"cannot all hold.*at least {k + 1}") as caught:
            model.fit(X, must_link=must, cannot_link=cannot)
        among = [pair for pair in cannot if set(pair) <= set(caught.value.rows)]
        assert next(literal.valid_labellings(6, k, must, among), None) is None
        return
    labels = model.fit(X, must_link=must, cannot_link=cannot).labels_
    assert literal.satisfies(labels, must, cannot)
    costs = ((X[:, None] - model.cluster_centers_) ** 2).sum(axis=2)
    best = np.array(valid)[costs[np.arange(6), valid].sum(axis=1).argmin()]
    if len(set(best)) == k:  # otherwise a cluster had to be refilled
        assert model.inertia_ == pytest.approx(literal.sse(X, best, model.cluster_centers_))


@pytest.mark.parametrize("seed", range(5))
def test_greedy_is_the_published_algorithm(seed):
    iris = load_dataset("iris")
    X = np.random.default_rng(seed).normal(iris.X, 0.01)
    must, cannot = sample_pairs(iris.y, 20, random_state=seed)
    expected = literal.greedy_cop(X, X[[0, 60, 120]], must, cannot)
    model = COPKMeans(3, init=X[[0, 60, 120]], assignment="greedy")
    assert model.fit(X, must_link=must, cannot_link=cannot).labels_.tolist() == expected


@pytest.mark.parametrize("name", ["iris", "glass", "ionosphere", "balance"])
@pytest.mark.parametrize("n_pairs", [100, 400, 1200])
def test_true_pairs_always_hold(name, n_pairs):
    data = load_dataset(name)
    for seed in range(4):
        must, cannot = sample_pairs(data.y, n_pairs, random_state=seed)
        model = COPKMeans(len(set(data.y)), n_init=1, random_state=seed)
        labels = model.fit(data.X, must_link=must, cannot_link=cannot).labels_
        assert literal.satisfies(labels, must, cannot)


@pytest.mark.parametrize(
    ("name", "n_cannot"), [("digits", 30_000), ("glass", 2500), ("glass", 1800), ("balance", 2500)]
)
def test_very_many_true_cannot_links_hold(name, n_cannot):
    data = load_dataset(name)
    _, cannot = sample_pairs(data.y, n_cannot=n_cannot, random_state=0)
    model = COPKMeans(len(set(data.y)), n_init=1, random_state=0).fit(data.X, cannot_link=cannot)
    assert literal.satisfies(model.labels_, [], cannot)


def test_the_complete_search_solves_what_local_search_cannot(monkeypatch):
    monkeypatch.setattr(cop, "GUESS_STARTS", 0)
    calls = []
    search = colouring.find_colouring
    monkeypatch.setattr(colouring, "find_colouring", lambda *a: calls.append(1) or search(*a))
    rng = np.random.default_rng(0)
    _, cannot = sample_pairs(rng.integers(3, size=300), n_cannot=720, random_state=0)
    model = COPKMeans(3, random_state=0).fit(rng.normal(size=(300, 2)), cannot_link=cannot)
    assert literal.satisfies(model.labels_, [], cannot)
    assert len(calls) == 1


def test_only_the_rows_that_force_it_are_named():
    # A wheel of five spokes needs four clusters, though no four rows are all parted.
    wheel = [(10, i) for i in range(5)] + [(i, (i + 1) % 5) for i in range(5)]
    harmless = [(0, 6), (6, 7), (7, 8), (8, 1), (6, 8), (11, 12)]
    X = np.random.default_rng(0).normal(size=(13, 2))
    with pytest.raises(InfeasibleError, match="rows 0, 1, 2, 3, 4 and 10 cannot all hold in 3"):
        COPKMeans(3).fit(X, cannot_link=wheel + harmless)


def test_a_large_clique_is_proven_at_once():
    X = np.random.default_rng(0).normal(size=(40, 2))
    with pytest.raises(InfeasibleError) as caught:
        COPKMeans(30, search_budget=1).fit(X, cannot_link=list(combinations(range(31), 2)))
    assert (caught.value.gave_up, caught.value.rows) == (None, list(range(31)))


def test_running_out_of_budget_is_another_message():
    _, cannot = sample_pairs(range(150), n_cannot=700, random_state=0)
    model = COPKMeans(4, search_budget=5, n_init=1)
    with pytest.raises(InfeasibleError, match=r"one may exist.*budget of 5 .*Raise search_budget"):
        model.fit(load_dataset("iris").X, cannot_link=cannot)


def test_too_few_groups_gives_fewer_clusters_and_says_so():
    with pytest.warns(ConvergenceWarning, match="Only 2 of the 3"):
        model = COPKMeans(3).fit(np.eye(4), must_link=[(0, 1), (2, 3)])
    assert sorted(model.labels_) == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("table", "pairs", "k", "most"),
    [
        ("breast-cancer", "5", 2, 12084.2 * 1.001),
        ("breast-cancer", "10", 2, 12185.0 * 1.001),
        ("breast-cancer", "15", 2, 12214.6 * 1.001),
        ("breast-cancer", "20", 2, 12214.6 * 1.001),
        ("glass-scaled", "100", 6, 102.29),
    ],
)
def test_public_instances(reference, table, pairs, k, most):
    folder = reference / "instances"
    X = pd.read_csv(folder / f"{table}.csv").drop(columns="class", errors="ignore").to_numpy()
    given_pairs = json.loads((folder / f"{table}-{pairs}.json").read_text())
    must, cannot = given_pairs["must_link"], given_pairs["cannot_link"]
    labels = COPKMeans(k, random_state=0).fit(X, must_link=must, cannot_link=cannot).labels_
    assert literal.satisfies(labels, must, cannot)
    assert literal.sse(X, labels, literal.means(X, labels)) <= most
