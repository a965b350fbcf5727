"""“The rows show no clear groups” is said of one cloud, and never beside a separate group."""

import numpy as np
import pytest

from tests.support.planted import frame_of, said, with_gaps

from linklab import Work
from linklab.results.describe.clearness import has_valley

SHAPE = 300, 4
CLOUDS = {
    "Gaussian": lambda rng: rng.normal(size=SHAPE),
    "correlated": lambda rng: rng.normal(size=SHAPE) + 1.5 * rng.normal(size=(SHAPE[0], 1)),
    "uniform": lambda rng: rng.uniform(size=SHAPE),
    "skewed": lambda rng: rng.exponential(size=SHAPE),
    "skewed and correlated": lambda rng: np.exp(CLOUDS["correlated"](rng) / 4),
    "whole numbers": lambda rng: rng.integers(1, 6, SHAPE),
    "with gaps": lambda rng: with_gaps(frame_of(rng.normal(size=SHAPE))),
}


def is_unclear(values, **options):
    return bool(said(Work(frame_of(values), **options).notes, "no clear groups"))


@pytest.mark.parametrize("cloud", CLOUDS)
@pytest.mark.parametrize("method", ["auto", "cop"])
def test_one_cloud_shows_no_groups(cloud, method):
    assert is_unclear(CLOUDS[cloud](np.random.default_rng(0)), k=3, method=method)


@pytest.mark.parametrize("n_apart", [12, 40, 150])
@pytest.mark.parametrize("k", [2, 4])
def test_a_group_that_one_column_sets_apart_is_clear(n_apart, k):
    values = np.random.default_rng(0).normal(size=SHAPE)
    values[:n_apart, 0] += 10
    assert not is_unclear(values, k=k)


def test_a_valley_needs_a_peak_on_each_side():
    rng = np.random.default_rng(0)
    assert has_valley(np.append(rng.normal(0, 1, 300), rng.normal(5, 1, 300)))
    assert not has_valley(np.append(rng.normal(0, 1, 300), [40, 90]))
    assert not has_valley(np.ones(50))
    assert sum(has_valley(rng.uniform(size=600)) for _ in range(200)) <= 1
