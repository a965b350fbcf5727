"""What all four k-means variants promise."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.support.awkward import AWKWARD

import linklab

VARIANTS = {
    "cop": linklab.COPKMeans,
    "pck": linklab.PCKMeans,
    "mk": linklab.MKMeans,
    "mpck": linklab.MPCKMeans,
    "mpck-full": partial(linklab.MPCKMeans, diagonal=False),
    "mpck-each": partial(linklab.MPCKMeans, per_cluster=True),
    "mpck-full-each": partial(linklab.MPCKMeans, diagonal=False, per_cluster=True),
}
each_variant = pytest.mark.parametrize("make", VARIANTS.values(), ids=VARIANTS)
IRIS = linklab.load_dataset("iris")
MUST, CANNOT = linklab.sample_pairs(IRIS.y, 40, random_state=0)
PAIRS = {"must_link": MUST, "cannot_link": CANNOT}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks([make(n_init=3) for make in VARIANTS.values()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@each_variant
def test_frames_and_pipelines(make):
    frame = pd.DataFrame(IRIS.X, columns=IRIS.feature_names)
    expected = make(3, random_state=0).fit(StandardScaler().fit_transform(IRIS.X), **PAIRS).labels_
    pipeline = make_pipeline(
        StandardScaler().set_output(transform="pandas"), make(3, random_state=0)
    )
    step = pipeline.steps[-1][0]
    labels = pipeline.fit_predict(frame, **{f"{step}__{name}": p for name, p in PAIRS.items()})
    assert (labels == expected).all()
    free = np.setdiff1d(np.arange(150), np.vstack([MUST, CANNOT]))
    assert (pipeline.predict(frame)[free] == labels[free]).all()


@pytest.mark.parametrize("make", [linklab.COPKMeans, linklab.PCKMeans])
def test_with_no_pairs_it_is_lloyds_algorithm(make):
    X = np.random.default_rng(0).normal(size=(2000, 5))
    theirs = KMeans(7, init=X[:7], tol=0).fit(X)
    ours = make(7, init=X[:7]).fit(X)
    assert (ours.labels_ == theirs.labels_).all()
    assert ours.inertia_ == pytest.approx(theirs.inertia_)


@each_variant
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_units_offsets_and_constant_columns_change_nothing(make, unit):
    X = np.random.default_rng(0).normal(IRIS.X, 0.01)  # no ties for rounding to break
    plain = make(3, random_state=0).fit(X, **PAIRS)
    moved = np.column_stack([(X + 1000) * unit, np.full(150, 1e9 + 0.1)])
    assert (make(3, random_state=0).fit(moved, **PAIRS).labels_ == plain.labels_).all()


@each_variant
@pytest.mark.parametrize("X", AWKWARD.values(), ids=AWKWARD)
@pytest.mark.parametrize("k", [1, 2])
def test_awkward_data_gives_finite_results(make, X, k):
    model = make(k, random_state=0).fit(X, must_link=[(2, 5)], cannot_link=[(0, 1)] * (k - 1))
    assert set(model.labels_) == set(range(k))
    assert np.isfinite([model.objective_, *model.cluster_centers_.ravel()]).all()
    assert np.isfinite(getattr(model, "metric_", 0)).all()
    assert set(model.predict(X)) <= set(range(k))


@each_variant
def test_identical_rows_are_reported(make):
    with pytest.warns(ConvergenceWarning, match="Only 1 of the 2 clusters are distinct"):
        model = make(2).fit(np.ones((5, 3)), cannot_link=[(0, 1)])
    assert np.isfinite(model.objective_)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@each_variant
@given(seed=st.integers(0, 10_000), k=st.integers(2, 6))
def test_no_cluster_is_empty(make, seed, k):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(3, size=(12, 2)), rng.permutation(12) % k
    must, cannot = linklab.sample_pairs(y, 25, random_state=rng)
    model = make(k, init=np.full((k, 2), 50.0)).fit(X, must_link=must, cannot_link=cannot)
    assert set(model.labels_) == set(range(k))


@each_variant
@pytest.mark.parametrize(
    ("value", "message"),
    [(np.nan, "NaN at row 3, column b"), (-np.inf, "infinity at row 3"), (1e200, "too large")],
)
def test_bad_values_are_named(make, value, message):
    frame = pd.DataFrame({"a": [1.0, 2, 3, 4], "b": [1, 2, 3, value]})
    with pytest.raises(ValueError, match=message):
        make(2).fit(frame)


@each_variant
def test_bad_requests_are_named(make):
    with pytest.raises(ValueError, match="n_clusters=4 is more than the number of rows"):
        make(4).fit(np.eye(3))
    with pytest.raises(ValueError, match="n_init must be a whole number of at least 1"):
        make(2, n_init=0).fit(np.eye(3))
    with pytest.raises(ValueError, match="Pass pairs by name"):
        make(2).fit(np.eye(3), [(0, 1)])
    with pytest.raises(linklab.ContradictionError):
        make(2).fit(np.eye(3), must_link=[(0, 1), (1, 2)], cannot_link=[(0, 2)])


@each_variant
def test_a_chain_of_100_000_needs_no_square_matrix(make):
    X = np.random.default_rng(0).normal(size=(100_100, 2))
    X[100_001:] += 8
    chain = np.column_stack([np.arange(100_000), np.arange(1, 100_001)])
    model = make(2, n_init=1, random_state=0).fit(X, must_link=chain, cannot_link=[(0, 100_050)])
    assert set(model.labels_) == {0, 1}
    if make is not linklab.MKMeans:  # which assigns by distance alone
        assert linklab.agreement(np.arange(len(X)) > 100_000, model.labels_).ari > 0.9


@each_variant
def test_many_columns_need_no_square_matrix(make):
    X = np.random.default_rng(0).normal(size=(20, 5000))
    make(2, n_init=1).fit(X[:, :30], must_link=[(0, 1)], cannot_link=[(0, 2)])
    tracemalloc.start()
    make(2, n_init=1).fit(X, must_link=[(0, 1)], cannot_link=[(0, 2)]).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5000**2


def test_a_failed_fit_leaves_the_model_as_it_was():
    model = linklab.COPKMeans(2).fit(IRIS.X)
    with pytest.raises(linklab.InfeasibleError):
        model.fit(IRIS.X[:, :2], cannot_link=[(0, 1), (1, 2), (0, 2)])
    assert (model.predict(IRIS.X) == model.labels_).all()
