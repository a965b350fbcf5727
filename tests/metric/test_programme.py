import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linklab.guidance.preferences import Order
from linklab.metric import programme


def first_above_second(margin):
    return Order(np.array([0]), np.array([1]), np.array([margin]), np.array([0]))


def test_weights_that_nothing_binds_need_no_solver(monkeypatch):
    monkeypatch.delattr(programme, "_by_solver")
    quadratic, linear = np.array([1.0, 3.0, 1.0]), np.array([0.0, 0.0, 9.0])
    weights = programme.solve_weights(quadratic, linear, 1, first_above_second(0.1))
    assert weights == pytest.approx([0.75, 0.25, 0])


@settings(max_examples=40)
@given(st.integers(0, 10_000), st.integers(2, 8), st.floats(-1, 0.5), st.sampled_from([0, 5]))
def test_the_shortcut_agrees_with_the_solver(seed, d, margin, price):
    rng = np.random.default_rng(seed)
    problem = (
        rng.lognormal(size=d),
        rng.normal(size=d),
        price,
        first_above_second(margin),
        np.append(rng.uniform(0, 3, d - 1), 2) if seed % 2 else None,
    )
    expected = programme._by_solver(*problem)
    assert programme.solve_weights(*problem) == pytest.approx(expected, abs=1e-4)
