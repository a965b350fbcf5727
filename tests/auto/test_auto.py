"""AutoCluster, suggested questions and checking pairs."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests.support import literal
from tests.support.awkward import AWKWARD

import linklab
from linklab import AutoCluster, agreement, check_pairs, sample_pairs, suggest_pairs
from linklab.auto import automatic, numerics
from linklab.auto.infer import bending
from linklab.guidance.consistent_pairs import consistent_subset

IRIS = linklab.load_dataset("iris")


def fit(model, X, pairs):
    return model.fit(X, must_link=pairs[0], cannot_link=pairs[1])


@parametrize_with_checks([AutoCluster(3), AutoCluster("auto")])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("width", [2, 9])
def test_bending_finds_the_most_probable_scores(width, monkeypatch):
    monkeypatch.setattr(bending, "STEPS", 300)
    rng = np.random.default_rng(0)
    features, weights = (
        rng.normal(0, 0.5, (5, width)).astype(np.float32),
        rng.normal(size=(3, 1, width)).astype(np.float32),
    )
    ends, same = np.array([[0, 1], [1, 2], [3, 4], [0, 4]]), np.array([True, False, True, False])

    def energy(flat):
        change, own = flat[:-15].reshape(3, width), flat[-15:].reshape(5, 3)
        odds = np.exp(features @ (weights[:, 0] + change).T + own)
        shares = odds / odds.sum(axis=1, keepdims=True)
        total = ((change / bending.GIVE) ** 2).sum() / 2 + (own**2).sum() / (
            2 * bending.ROW_VARIANCE
        )
        for (a, b), is_same in zip(ends, same, strict=True):
            right = shares[a] @ shares[b] if is_same else 1 - shares[a] @ shares[b]
            total -= np.log((1 - bending.NOISE) * right + bending.NOISE * (1 - right))
        return total

    best = minimize(energy, np.zeros(3 * width + 15))
    bent = bending.bend(features, bending.scores_of(features, weights), ends, same)
    assert bent.energy[0] == pytest.approx(best.fun, abs=1e-4)
    assert bent.change.ravel() == pytest.approx(best.x[:-15], abs=1e-3)


def test_a_few_pairs_move_thousands_of_rows_and_new_rows_follow():
    rng = np.random.default_rng(0)
    corner = rng.integers(2, size=(8000, 2))
    X = rng.normal(corner * 6.0)
    model = AutoCluster(2, warm_start=True, random_state=0)
    for truth in corner.T:
        fit(model, X[:6000], sample_pairs(truth[:6000], 20, random_state=0))
        assert agreement(truth[:6000], model.labels_).ari > 0.9
        assert agreement(truth[6000:], model.predict(X[6000:])).ari > 0.9
    assert "fit your answers best" in model.summary_


def test_preferences_choose_between_two_good_clusterings():
    corners = linklab.load_dataset("corners")
    frame = pd.DataFrame(corners.X, columns=["x", "y"])
    for more, less in "xy", "yx":
        labels = AutoCluster(2, preferences=[(more, less, "much")], random_state=0).fit_predict(
            frame
        )
        assert agreement(frame[more] > frame[more].mean(), labels).ari == 1


def test_a_warm_start_changes_nothing_and_notices_new_data(monkeypatch):
    pairs = sample_pairs(IRIS.y, 30, random_state=0)
    cold = fit(AutoCluster(3, random_state=0), IRIS.X, pairs)
    made, make = [], automatic.Prepared
    monkeypatch.setattr(automatic, "Prepared", lambda *a, **k: made.append(1) or make(*a, **k))
    warm = fit(AutoCluster(3, warm_start=True, random_state=0).fit(IRIS.X), IRIS.X, pairs)
    assert (len(made), warm.confidence_.tolist()) == (1, cold.confidence_.tolist())
    warm.fit(IRIS.X[::-1])
    assert len(made) == 2
    monkeypatch.setattr(numerics, "BLOCK_CELLS", 160)
    cramped = fit(AutoCluster(3, random_state=0), IRIS.X, pairs)
    assert cramped.confidence_ == pytest.approx(cold.confidence_, abs=1e-4)


def test_pairs_hold_and_confidence_tells_right_rows_from_wrong():
    wdbc = linklab.load_dataset("wdbc")
    pairs = sample_pairs(wdbc.y, 40, random_state=0)
    model = fit(AutoCluster(2, random_state=0), wdbc.X, pairs)
    assert literal.satisfies(model.labels_, *pairs)
    sure = model.confidence_ > np.median(model.confidence_)
    assert (
        agreement(wdbc.y[sure], model.labels_[sure]).ari
        > agreement(wdbc.y[~sure], model.labels_[~sure]).ari + 0.1
    )


@pytest.mark.parametrize("X", [*AWKWARD.values(), np.ones((8, 2)), IRIS.X * 1e-9, IRIS.X * 1e9])
@pytest.mark.parametrize("k", [1, 3])
def test_awkward_data_gives_finite_results(X, k):
    model = AutoCluster(k, random_state=0).fit(X, must_link=[(2, 5)], cannot_link=[(0, 1)])
    assert set(model.labels_) == set(range(k))
    assert ((model.confidence_ >= 0) & (model.confidence_ <= 1 + 1e-6)).all()


@pytest.mark.parametrize(
    "make", [AutoCluster, linklab.COPKMeans, linklab.MPCKMeans, linklab.PreferenceKMeans]
)
@pytest.mark.parametrize("skip_every", [0, 3, 1])
def test_questions_are_never_settled_already_and_come_to_an_end(make, skip_every):
    rows = [0, 1, 2, 50, 51, 52, 100, 101]
    X, y = IRIS.X[rows], IRIS.y[rows]
    model, answers, skipped = make(3, random_state=0).fit(X), {True: [], False: []}, []
    for asked in range(29):
        if not (found := suggest_pairs(model, X, *answers.values(), skipped=skipped)):
            break
        ((a, b),) = found
        possible = {
            each[a] == each[b] for each in literal.valid_labellings(8, 3, *answers.values())
        }
        assert (possible, (a, b) in skipped) == ({True, False}, False)
        (skipped if skip_every and asked % skip_every == 0 else answers[y[a] == y[b]]).append(
            (a, b)
        )
    assert not found
    if not skip_every:
        assert asked <= 2 * 8
        assert len(list(literal.valid_labellings(8, 3, *answers.values()))) == 6


@pytest.mark.parametrize(
    ("k", "cannot"),
    [
        (2, [(0, 1), (1, 2), (2, 3), (3, 4)]),
        (3, [(0, 1), (0, 2), (1, 2), (3, 0), (3, 1), (4, 3), (4, 1)]),
    ],
)
def test_what_follows_by_elimination_is_not_asked(k, cannot):
    X = IRIS.X[::30]
    assert (
        suggest_pairs(linklab.COPKMeans(k).fit(X, cannot_link=cannot), X, None, cannot, n=5) == []
    )


def test_several_questions_at_once_are_about_different_rows():
    pairs = [(0, 1)], [(0, 60), (0, 120), (60, 120)]
    found = suggest_pairs(fit(AutoCluster(3, random_state=0), IRIS.X, pairs), IRIS.X, *pairs, n=10)
    assert len({row for pair in found for row in pair} - {0, 1, 60, 120}) == 10


def test_questions_do_not_stay_on_the_border_of_a_tiny_cluster():
    spam, answers = linklab.load_dataset("spambase"), {True: [], False: []}
    model = AutoCluster(2, warm_start=True, random_state=115)  # which starts with such a cluster
    for _ in range(30):
        ((a, b),) = suggest_pairs(
            fit(model, spam.X, [*answers.values()]), spam.X, *answers.values()
        )
        answers[spam.y[a] == spam.y[b]].append((a, b))
    assert agreement(spam.y, model.labels_).ari > 0.4


@pytest.mark.parametrize("n_wrong", [1, 8])
def test_wrong_pairs_hold_and_draw_no_other_rows(n_wrong):
    must, cannot = sample_pairs(IRIS.y, 80, random_state=0)
    free = np.setdiff1d(np.arange(150), [*must.ravel(), *cannot.ravel()])
    wrong = np.column_stack([free[:n_wrong], free[-n_wrong:]])  # setosa with virginica
    given = np.vstack([must, wrong]), cannot
    before = fit(AutoCluster(3, random_state=0), IRIS.X, (must, cannot))
    after = fit(AutoCluster(3, random_state=0), IRIS.X, given)
    assert literal.satisfies(after.labels_, *given)
    others = np.setdiff1d(free, wrong)
    assert agreement(before.labels_[others], after.labels_[others]).ari > 0.9
    assert "against your other answers" in " ".join(after.notes_)


def test_mistakes_are_ranked_first_and_a_contradiction_costs_the_wrong_pair():
    must, cannot = sample_pairs(IRIS.y, 60, random_state=0)
    must = [*must, (3, 140), (10, 11), (11, 12)]
    table = check_pairs(linklab.PCKMeans(3), IRIS.X, must, [*cannot, (10, 12)])
    assert {tuple(row) for row in table[["a", "b"]].to_numpy()[:2]} == {(3, 140), (10, 12)}
    assert table[table["drop"]][["a", "b", "kind"]].to_numpy().tolist() == [[10, 12, "cannot"]]


@given(
    st.lists(
        st.sampled_from(list(product(combinations(range(6), 2), [True, False]))),
        min_size=1,
        unique=True,
    )
)
def test_what_is_kept_is_consistent_and_nothing_dropped_would_fit(answers):
    pairs, same = np.array([pair for pair, _ in answers]), np.array([kind for _, kind in answers])

    def fits(chosen):
        joined = literal.closure(6, pairs[chosen & same], [])[0]
        return not set(joined) & set(map(tuple, pairs[chosen & ~same]))

    kept = consistent_subset(6, pairs, same, np.arange(len(pairs), dtype=float))
    assert fits(kept)
    assert not any(fits(kept | (np.arange(len(pairs)) == index)) for index in np.flatnonzero(~kept))


def test_the_first_question_is_not_about_an_outlier():
    X = np.random.default_rng(0).normal(size=(200, 2)) + np.tile([[0, 0], [3, 0]], (100, 1))
    X[-2:] = [[-9, 0], [12, 0]]
    model = linklab.COPKMeans(2, random_state=0).fit(X)
    assert max(linklab.suggest_pairs(model, X)[0]) < 198


def test_equal_rows_are_not_parted_to_make_up_the_number():
    model = linklab.AutoCluster(3, random_state=0).fit([[1, 2]] * 3 + [[5, 7]] * 3)
    assert (model.n_clusters_, len(set(model.labels_[:3])), len(set(model.labels_[3:]))) == (
        2,
        1,
        1,
    )
    assert "equal rows stay together" in model.notes_[0]
