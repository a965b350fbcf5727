"""The metric learners and PreferenceKMeans, against independent solutions."""

from functools import partial

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from sklearn.cluster import AgglomerativeClustering
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.support import literal

import linklab
from linklab import (
    RCA,
    CombinedMetric,
    PreferenceKMeans,
    XingMetric,
    sample_pairs,
    simulate_preferences,
)

IRIS = linklab.load_dataset("iris")
FRAME = pd.DataFrame(IRIS.X, columns=IRIS.feature_names)
MUST, CANNOT = sample_pairs(IRIS.y, n_must=12, n_cannot=12, random_state=0)
PAIRS = {"must_link": MUST, "cannot_link": CANNOT}
TRANSFORMERS = {
    "combined": CombinedMetric,
    "preferring": partial(CombinedMetric, [(0, 1, "clearly"), (2, 0, "same")]),
    "xing": XingMetric,
    "xing-full": partial(XingMetric, diagonal=False),
    "rca": RCA,
}
each_transformer = pytest.mark.parametrize("make", TRANSFORMERS.values(), ids=TRANSFORMERS)


def gaps(X, pairs):
    return np.array([X[a] - X[b] for a, b in pairs])


def slsqp(cost, d, preferences, lam, extra=()):
    """Minimise cost(w) + λΣξ over the simplex, by another algorithm than the library's."""
    constraints = [{"type": "eq", "fun": lambda v: v[:d].sum() - 1}, *extra]
    for p, (s, t, margin) in enumerate(preferences):
        fun = partial(lambda v, p, s, t, m: v[s] - v[t] + v[d + p] - m, p=p, s=s, t=t, m=margin)
        constraints.append({"type": "ineq", "fun": fun})
    start = np.append(np.full(d, 1 / d), np.ones(len(preferences)))
    bounds = [(0, None)] * len(start)
    result = minimize(
        lambda v: cost(v[:d]) + lam * v[d:].sum(),
        start,
        bounds=bounds,
        constraints=constraints,
        tol=1e-13,
    )
    return result.x[:d], result.x[d:]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks(
    [CombinedMetric(), XingMetric(), XingMetric(False), RCA(), PreferenceKMeans(n_init=1)]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@each_transformer
def test_in_a_pipeline_before_any_clusterer(make):
    pipeline = make_pipeline(make(), AgglomerativeClustering(3))
    step = pipeline.steps[0][0]
    labels = pipeline.fit_predict(FRAME, **{f"{step}__{name}": p for name, p in PAIRS.items()})
    assert (
        labels == AgglomerativeClustering(3).fit_predict(make().fit_transform(IRIS.X, **PAIRS))
    ).all()


def test_combined_solved_on_paper():
    # S = (1, 4). Pairs alone give w ∝ 1/S. With w₁ − w₀ ≥ 0.2 − ξ and λ = 1, 10·w₁ − 2 = 2λ.
    X, pairs = [[0, 0], [1, 2], [9, 9]], {"must_link": [(0, 1)], "cannot_link": [(0, 2)]}
    assert CombinedMetric().fit(X, **pairs).weights_ == pytest.approx([0.8, 0.2])
    model = CombinedMetric([(1, 0, 0.2)], lam=1).fit(X, **pairs)
    assert (*model.weights_, *model.slack_) == pytest.approx([0.6, 0.4, 0.4], abs=1e-6)
    assert model.transform([[10, 10]])[0] == pytest.approx([6, 4], abs=1e-5)
    assert CombinedMetric([(1, 0, 0.2)]).fit(X, **pairs).lam_ == 2.5
    alone = CombinedMetric([(1, 0, 0.1)], alpha=0.5).fit(X)
    assert (*alone.weights_, alone.lam_, *alone.slack_) == pytest.approx([0.4, 0.6, 1, 0], abs=1e-6)


@given(st.integers(0, 10**6), st.sampled_from([1, 0.3]), st.sampled_from([1, 0.1]))
def test_combined_agrees_with_another_solver(seed, alpha, unit):
    rng = np.random.default_rng(seed)
    X = IRIS.X * unit  # the smaller unit makes D·w ≥ 1 bind
    must, cannot = sample_pairs(IRIS.y, n_must=8, n_cannot=6, random_state=rng)
    preferences = [(*rng.choice(4, 2, replace=False), rng.uniform(-0.1, 0.3)) for _ in range(3)]
    S, D = (gaps(X, must) ** 2).sum(axis=0), np.abs(gaps(X, cannot)).sum(axis=0)
    apart = [{"type": "ineq", "fun": lambda v: D @ v[:4] - 1}] * int(D.max() >= 1)
    enlarged = [(s, t, margin / alpha) for s, t, margin in preferences]
    weights, slack = slsqp(lambda w: S @ w**2 / S.mean(), 4, enlarged, 1, apart)
    model = CombinedMetric(preferences, alpha=alpha).fit(X, must_link=must, cannot_link=cannot)
    assert model.weights_ == pytest.approx(weights, abs=2e-4)
    assert model.slack_ == pytest.approx(slack, abs=4e-4)


def test_tiny_weights_on_huge_columns_are_right():
    X = IRIS.X * [1e-9, 1, 1e9, 1e3]
    inverse = 1 / (gaps(X, MUST) ** 2).sum(axis=0)
    assert CombinedMetric().fit(X, must_link=MUST).weights_ / (
        inverse / inverse.sum()
    ) == pytest.approx(1)
    assert CombinedMetric([(1, 0, 0.2)]).fit(X, **PAIRS).weights_[:2] == pytest.approx(
        [0.4, 0.6], abs=1e-4
    )


def test_alpha_does_not_loosen_about_the_same():
    weights = CombinedMetric([(3, 0, "same")], alpha=0.1, lam=99).fit(IRIS.X, **PAIRS).weights_
    assert weights[3] - weights[0] == pytest.approx(0.025, abs=1e-6)


def test_names_words_and_groups():
    by_name = CombinedMetric(
        [("petal length", "sepal width", "much"), ("sepal length", 3, "same")], lam=99
    )
    by_position = CombinedMetric([(2, 1, 0.5), (0, 3, -0.025), (3, 0, -0.025)], lam=99)
    assert by_name.fit(FRAME, **PAIRS).weights_ == pytest.approx(
        by_position.fit(IRIS.X, **PAIRS).weights_
    )
    assert by_name.slack_.tolist() == [0, 0]
    grouped = CombinedMetric(
        [("petal", "sepal", 0.5)], column_groups=["sepal", "petal", "petal", "sepal"]
    )
    assert grouped.fit_transform(np.eye(4)).diagonal() == pytest.approx(
        [0.25, 0.75, 0.75, 0.25], abs=1e-5
    )


@pytest.mark.parametrize("make", [CombinedMetric, partial(PreferenceKMeans, 3)])
def test_a_cycle_is_named_and_still_solves(make):
    model = make(preferences=[(0, 1, 0.1), (1, 2, 0.1), (2, 0, 0.1), (3, 0, 0)]).fit(FRAME)
    assert "sepal length > sepal width > petal length > sepal length" in model.notes_[0]
    assert model.slack_.sum() >= 0.3 - 1e-6
    assert make(preferences=[(0, 1, "same"), (1, 2, 0.1)]).fit(FRAME).notes_ == []


@pytest.mark.parametrize(
    ("preference", "message"),
    [
        (("petal", 0, 0.1), "no column 'petal' among sepal length"),
        ((0, 4, 0.1), "from 0 to 3"),
        ((1, 1, 0.1), "with itself"),
        ((0, 1, np.nan), "from -1 to 1"),
        ((0, 1, "lots"), "'little'"),
        ((0, 1), "more, less, margin"),
    ],
)
def test_a_bad_preference_is_named(preference, message):
    with pytest.raises(ValueError, match=f"Preference .*{message}"):
        CombinedMetric([preference]).fit(FRAME)


def test_a_solver_failure_is_plain_and_keeps_the_last_result(monkeypatch):
    model = CombinedMetric([(0, 2, 0.4)]).fit(IRIS.X, **PAIRS)
    before = model.transform(IRIS.X)

    def fail(*_, **__):
        raise cp.SolverError

    monkeypatch.setattr(cp.Problem, "solve", fail)
    with pytest.raises(ValueError, match="The solver found no weights"):
        model.fit(IRIS.X, must_link=[(0, 1)])
    assert (model.transform(IRIS.X) == before).all()


@pytest.mark.filterwarnings("ignore:Solution may be inaccurate")
@pytest.mark.parametrize("diagonal", [True, False])
@pytest.mark.parametrize("name", ["iris", "wine"])
def test_xing_agrees_with_the_convex_programme(name, diagonal):
    data = linklab.load_dataset(name)
    X = data.X / data.X.std(axis=0)
    must, cannot = sample_pairs(data.y, n_must=30, n_cannot=25, random_state=0)
    A = (
        cp.diag(cp.Variable(X.shape[1], nonneg=True))
        if diagonal
        else cp.Variable((X.shape[1],) * 2, PSD=True)
    )
    near = sum(gap @ A @ gap for gap in gaps(X, must))
    far = sum(cp.sqrt(gap @ A @ gap) for gap in gaps(X, cannot))
    best = (
        cp.Problem(cp.Minimize(near - cp.log(far)))
        if diagonal
        else cp.Problem(cp.Minimize(near), [far >= 100])
    )
    best.solve(solver="CLARABEL")
    model = XingMetric(diagonal).fit(X, must_link=must, cannot_link=cannot)
    Z = model.transform(X)
    our_near, our_far = (gaps(Z, must) ** 2).sum(), np.linalg.norm(gaps(Z, cannot), axis=1).sum()
    if diagonal:
        assert our_near - np.log(our_far) == pytest.approx(best.value, abs=1e-6)
    else:
        assert (our_near * 100**2, our_far) == pytest.approx((best.value, 1), rel=1e-5)
    assert model.metric_ == pytest.approx(
        np.diag(A.value) if diagonal else A.value / 100**2, rel=0.01, abs=1e-6
    )


def test_rca_inverts_the_covariance_inside_groups():
    groups = [range(10), range(50, 54), range(100, 107)]
    residuals = np.vstack([IRIS.X[rows] - IRIS.X[rows].mean(axis=0) for rows in groups])
    model = RCA().fit(IRIS.X, must_link=[(rows[0], row) for rows in groups for row in rows[1:]])
    assert model.metric_ == pytest.approx(np.linalg.inv(residuals.T @ residuals / 21))
    root = model.transform(np.eye(4))
    assert root @ root == pytest.approx(model.metric_)


def test_preference_kmeans_is_optimal_in_both_of_its_steps():
    preferences = [(1, 2, 0.3), (0, 3, 0.9)]
    model = PreferenceKMeans(3, preferences=preferences, random_state=0).fit(IRIS.X, **PAIRS)
    centres = literal.means(IRIS.X, model.labels_)
    squares = (IRIS.X[:, None] - centres) ** 2 / IRIS.X.var(axis=0)
    distortion = squares[np.arange(150), model.labels_].mean(axis=0)
    weights, slack = slsqp(lambda w: distortion @ w - 4 * (1 - w @ w), 4, preferences, 4 / 2)
    assert model.weights_ == pytest.approx(weights, abs=1e-4)
    assert model.objective_ == pytest.approx(
        distortion @ weights - 4 * (1 - weights @ weights) + 2 * slack.sum()
    )
    assert ((squares @ weights).argmin(axis=1) == model.labels_).all()
    assert (model.predict(IRIS.X) == model.labels_).all()
    assert "pairs have no effect" in model.notes_[0]


EMBEDDING = np.random.default_rng(0).normal(size=(150, 500)) + 0.5 * np.repeat(
    np.eye(3, 500), 50, axis=0
)
HARD = {
    "no cannot-links": (IRIS.X, MUST, None),
    "no must-links": (IRIS.X, None, CANNOT),
    "one must-link": (IRIS.X, [(0, 4)], CANNOT),
    "identical rows": (IRIS.X, [(9, 34)], [(101, 142)]),
    "tiny units": (IRIS.X * 1e-9, MUST, CANNOT),
    "huge units": (IRIS.X * 1e9, MUST, CANNOT),
    "mixed units": (IRIS.X * [1e-9, 1e9, 1, 1e4], MUST, CANNOT),
    "constant column": (np.column_stack([IRIS.X, np.full(150, 0.1)]), MUST, CANNOT),
    "dependent columns": (np.column_stack([IRIS.X, IRIS.X.sum(axis=1)]), MUST, CANNOT),
    "embedding": (EMBEDDING, MUST, CANNOT),
    "all constant": (np.ones((150, 4)), MUST, CANNOT),
}


@each_transformer
@pytest.mark.parametrize("case", HARD)
def test_hard_cases_give_finite_usable_weights(make, case):
    X, must, cannot = HARD[case]
    Z = make().fit_transform(X, must_link=must, cannot_link=cannot)
    assert Z.shape == X.shape
    assert np.isfinite(Z).all()
    if case != "all constant":
        assert len(np.unique(Z, axis=0)) > 20


@pytest.mark.parametrize(
    ("name", "case", "note"),
    [
        ("combined", "no cannot-links", "Cannot-links are missing"),
        ("combined", "tiny units", "too short in these units"),
        ("combined", "one must-link", "No must-link varies in 2 and 3"),
        ("combined", "one must-link", "rest largely on chance"),
        ("combined", "constant column", "never vary get no weight: 4"),
        ("xing", "no cannot-links", "stands in"),
        ("xing-full", "embedding", "regularised"),
        ("rca", "one must-link", "regularised"),
        ("rca", "dependent columns", "follow from others"),
    ],
)
def test_what_was_relaxed_is_noted(name, case, note):
    X, must, cannot = HARD[case]
    assert note in " ".join(TRANSFORMERS[name]().fit(X, must_link=must, cannot_link=cannot).notes_)
    assert TRANSFORMERS[name]().fit(IRIS.X, **PAIRS).notes_ == []


def test_simulated_preferences():
    assert simulate_preferences(IRIS.X, IRIS.y) == [(2, 1, pytest.approx(0.4844, abs=5e-5))]
    balance, wine = linklab.load_dataset("balance"), linklab.load_dataset("wine")
    assert simulate_preferences(balance.X, balance.y)[0][2] == pytest.approx(0, abs=1e-12)
    disjoint = simulate_preferences(wine.X, wine.y, disjoint=True)
    assert len({column for preference in disjoint for column in preference[:2]}) == 6
