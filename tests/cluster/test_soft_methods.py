"""PCKMeans, MKMeans and MPCKMeans against their equations."""

from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import literal

from linklab import MKMeans, MPCKMeans, PCKMeans, load_dataset, sample_pairs

SHAPES = pytest.mark.parametrize(
    ("diagonal", "per_cluster"), list(product([True, False], repeat=2))
)


def problem(seed):
    """Three overlapping groups, and pairs from other labels, so that some pairs get broken."""
    rng = np.random.default_rng(seed)
    y = np.arange(45) % 3
    X = rng.normal(np.array([[0, 0], [4, 0], [2, 4]])[y])
    y[:9] = rng.integers(3, size=9)
    must, cannot = sample_pairs(y, n_must=14, n_cannot=10, random_state=rng)
    return X, {"must_link": must, "cannot_link": cannot}, literal.closure(45, must, cannot)


def single_moves(labels):
    for i, h in product(range(len(labels)), range(3)):
        yield np.where(np.arange(len(labels)) == i, h, labels)


def full_metrics(model):
    A = model.metric_ if model.per_cluster else np.array([model.metric_] * model.n_clusters)
    return np.array([np.diag(a) for a in A]) if model.diagonal else A


@pytest.mark.parametrize(("weight", "objective"), [(10, 2.5 + 10), (100, 101 - 11**2 / 3)])
def test_pck_solved_on_paper(weight, objective):
    # Breaking 1–10 costs 2.5 + w. Keeping it costs 60.7 at best.
    model = PCKMeans(2, weight=weight, random_state=0).fit(
        [[0], [1], [10], [12]], must_link=[(1, 2)]
    )
    assert model.objective_ == pytest.approx(objective)


def test_pck_counts_implied_pairs_and_moves_whole_groups():
    X = [[0], [1], [2], [100], [101]]
    model = PCKMeans(2, weight=1, random_state=0).fit(X, must_link=[(0, 1), (1, 2), (2, 3)])
    assert model.objective_ == pytest.approx(2 + 0.5 + 3)
    start = [[0], [100]]
    X = [[0], [0], [49], [60], [100], [100]]
    labels = PCKMeans(2, weight=1e6, init=start).fit(X, must_link=[(2, 3)]).labels_
    assert labels.tolist() == [0, 0, 1, 1, 1, 1]


@given(st.integers(0, 10**6), st.sampled_from([0.3, 3, 30]))
def test_pck_ends_in_a_minimum_of_the_literal_objective(seed, w):
    X, pairs, closed = problem(seed)
    model = PCKMeans(3, weight=w, n_init=2, random_state=seed).fit(X, **pairs)
    centres = literal.means(X, model.labels_)
    assert model.cluster_centers_ == pytest.approx(centres)
    values = [literal.pck_objective(X, p, centres, *closed, w) for p in single_moves(model.labels_)]
    assert model.objective_ == pytest.approx(min(values))


def test_metric_solved_on_paper():
    # Within the clusters x varies by ±1 and y by ±2, so A = 8 / (8, 32) with no pairs.
    X = np.array([[x + shift, y] for shift in (0, 100) for x in (-1, 1) for y in (-2, 2)])
    start = [[0, 0], [100, 0]]
    assert MPCKMeans(2, init=start).fit(X).metric_ == pytest.approx([1, 0.25])
    # A broken must-link (0, 5) adds w · (100², 4²); a broken cannot-link (0, 1) adds w · (102², 0).
    for make in MKMeans, MPCKMeans:
        model = make(2, init=start, weight=0.001).fit(X, must_link=[(0, 5)], cannot_link=[(2, 3)])
        assert model.metric_ == pytest.approx([8 / (8 + 10 + 10.404), 8 / 32.016])


@SHAPES
@pytest.mark.parametrize("make", [MKMeans, MPCKMeans])
@pytest.mark.parametrize("seed", range(4))
def test_metric_methods_agree_with_the_literal_equations(make, diagonal, per_cluster, seed):
    X, pairs, closed = problem(seed)
    w = 0.02
    model = make(3, diagonal=diagonal, per_cluster=per_cluster, weight=w, random_state=0)
    labels = model.fit(X, **pairs).labels_
    assert not literal.satisfies(labels, *closed)
    centres = literal.means(X, labels)
    A = literal.mpck_metrics(X, labels, centres, *closed, w, diagonal, per_cluster)
    assert full_metrics(model) == pytest.approx(A)
    assert model.objective_ == pytest.approx(
        literal.mpck_objective(X, labels, centres, A, *closed, w)
    )
    counted = closed if make is MPCKMeans else ([], [])
    values = [literal.mpck_objective(X, p, centres, A, *counted, w) for p in single_moves(labels)]
    assert literal.mpck_objective(X, labels, centres, A, *counted, w) == pytest.approx(min(values))


@pytest.mark.parametrize("per_cluster", [False, True])
@given(seed=st.integers(0, 10**6))
def test_the_mpck_objective_never_rises(per_cluster, seed):
    X, pairs, _ = problem(seed)
    steps = (
        MPCKMeans(3, per_cluster=per_cluster, weight=0.2, init=X[9:12], max_iter=n)
        for n in range(1, 6)
    )
    objectives = [model.fit(X, **pairs).objective_ for model in steps]
    assert all(later <= earlier + 1e-9 for earlier, later in pairwise(objectives))


def test_mkmeans_stops_when_it_goes_round_in_circles():
    glass = load_dataset("glass")
    for seed in range(40):
        must, cannot = sample_pairs(glass.y, 25, random_state=seed)
        model = MKMeans(6, n_init=1, random_state=seed).fit(
            glass.X, must_link=must, cannot_link=cannot
        )
        assert model.n_iter_ < 100
