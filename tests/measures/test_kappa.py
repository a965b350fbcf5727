import math

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from linklab.measures.kappa import against_the_rest, kappa, with_error


def codings(seed, n=80, k=4):
    rng = np.random.default_rng(seed)
    first = rng.choice(k, n, p=rng.dirichlet(np.full(k, 5)))
    return first, np.where(rng.random(n) < 0.6, first, rng.integers(k, size=n))


@pytest.mark.parametrize("seed", range(5))
def test_kappa_is_scikit_learns_overall_and_for_each_group(seed):
    first, second = codings(seed)
    counts = confusion_matrix(first, second).astype(float)
    assert kappa(counts).kappa == pytest.approx(cohen_kappa_score(first, second))
    for group in range(4):
        wanted = cohen_kappa_score(first == group, second == group)
        assert kappa(against_the_rest(counts, group)).kappa == pytest.approx(wanted)


def test_on_many_rows_the_interval_is_the_bootstraps():
    counts = confusion_matrix(*codings(0, n=3000)).astype(float)
    drawn = np.random.default_rng(1).multinomial(3000, counts.ravel() / 3000, size=4000)
    again = [with_error(each.reshape(4, 4))[0] for each in drawn]
    assert with_error(counts)[1] == pytest.approx(np.std(again), rel=0.04)
    assert kappa(counts)[1:] == pytest.approx(np.quantile(again, [0.025, 0.975]), abs=0.003)


@pytest.mark.parametrize("n", [20, 50, 200])
@pytest.mark.parametrize("true", [0.3, 0.7, 0.95])
@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.9, 0.1], [0.4, 0.3, 0.15, 0.1, 0.05]])
def test_the_interval_holds_the_true_kappa_about_95_times_in_100(shares, true, n):
    cells = true * np.diag(shares) + (1 - true) * np.outer(shares, shares)
    drawn = np.random.default_rng(0).multinomial(n, cells.ravel(), size=1000)
    found = [kappa(each.reshape(cells.shape).astype(float)) for each in drawn]
    held = [low <= true <= high for value, low, high in found if not math.isnan(value)]
    assert np.mean(held) >= 0.92
    if n == 200 and true < 0.9:
        assert np.mean(held) <= 0.98


def test_a_few_rows_that_all_agree_prove_little():
    value, low, high = kappa(np.diag([3.0, 2.0]))
    assert (value, high) == (1, 1)
    assert low < 0.1


@pytest.mark.parametrize("counts", [np.zeros((0, 0)), np.array([[9.0]]), np.diag([9.0, 0])])
def test_kappa_is_undefined_for_one_group(counts):
    assert np.isnan(kappa(counts)).all()
