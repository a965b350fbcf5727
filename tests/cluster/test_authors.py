import numpy as np
import pytest

from tests.support import literal

import linklab
from linklab.cluster.authors import AuthorsProtocol, Rules
from linklab.cluster.links import Links
from linklab.errors import InputError

AUTHORS = {"protocol": "authors", "n_init": 1}
METHODS = [linklab.COPKMeans, linklab.PCKMeans, linklab.MKMeans, linklab.MPCKMeans]


def same_partition(a, b):
    return linklab.agreement(a, b).ari == 1


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("method", METHODS[1:])
def test_a_run_agrees_with_the_literal_one(method, seed):
    rng = np.random.default_rng(seed)
    truth = np.arange(24) % 3
    X = (rng.normal(size=(24, 3)) + truth[:, None] + [4, -5, 0]) * [1, 3, 0.2]
    X = np.column_stack([X, np.zeros(24)])  # a column whose scatter is never positive
    must, cannot = linklab.sample_pairs(truth, 12, random_state=seed)
    centres = np.vstack([X[:3], np.full(4, 50)])  # the last one gets no rows
    learns = method is not linklab.PCKMeans
    labels, metric = literal.authors_run(
        X, centres, must, cannot, penalise=method is not linklab.MKMeans, learn=learns
    )
    model = method(4, init=centres, **AUTHORS).fit(X, must_link=must, cannot_link=cannot)
    assert same_partition(model.labels_, labels)
    if learns:
        assert model.metric_ == pytest.approx(metric)


def test_an_empty_cluster_goes_to_zero_and_is_not_refilled():
    far = linklab.PCKMeans(2, init=[[10], [99]], **AUTHORS).fit([[9.0], [10], [14]])
    assert far.labels_.tolist() == [0, 0, 0]
    assert "Only 1 of the 2 clusters got rows" in far.notes_[0]
    near = linklab.PCKMeans(2, init=[[10], [99]], **AUTHORS).fit([[1.0], [10], [14]])
    assert near.labels_.tolist() == [1, 0, 0]


def test_centres_start_at_the_groups_and_then_around_the_mean():
    X, mean = np.array([[-1.0, 2], [3, 0], [-2, -2]]), np.array([10.0, -100])
    links, rng = Links.of(linklab.PairSet(3, [(0, 1)])), np.random.default_rng(0)
    centres = AuthorsProtocol(X, mean, links, Rules("groups", "penalised"), 9).start(2000, rng)
    assert centres[0].tolist() == [1, 1]
    factors = (centres[1:] + mean) / mean
    assert factors.min(axis=0) == pytest.approx([0.65, 0.65], abs=0.005)
    assert factors.max(axis=0) == pytest.approx([1.35, 1.35], abs=0.005)


def test_mk_does_not_start_from_the_pairs():
    iris = linklab.load_dataset("iris")
    must = linklab.sample_pairs(iris.y, n_must=9, random_state=0)[0]

    def first_sweep(method, pairs):
        return method(3, max_iter=1, random_state=1, **AUTHORS).fit(iris.X, must_link=pairs).labels_

    assert same_partition(first_sweep(linklab.MKMeans, must), first_sweep(linklab.MKMeans, None))
    assert not same_partition(*(first_sweep(linklab.MPCKMeans, each) for each in (must, None)))


def test_cop_is_the_greedy_rule():
    X, cannot = [[0.0], [10], [5]], [(0, 2), (1, 2)]
    with pytest.raises(linklab.InfeasibleError, match='protocol="ours"'):
        linklab.COPKMeans(2, init=[[0], [10]], **AUTHORS).fit(X, cannot_link=cannot)
    iris = linklab.load_dataset("iris")
    must, cannot = linklab.sample_pairs(iris.y, 15, random_state=0)
    model = linklab.COPKMeans(3, init=iris.X[[0, 60, 120]], **AUTHORS)
    expected = literal.greedy_cop(iris.X, model.init, must, cannot)
    assert model.fit(iris.X, must_link=must, cannot_link=cannot).labels_.tolist() == expected


@pytest.mark.parametrize("method", METHODS)
def test_more_starts_keep_the_best(method):
    X = linklab.load_dataset("glass").X
    one, many = (method(6, protocol="authors", n_init=n, random_state=0).fit(X) for n in (1, 20))
    assert many.objective_ < one.objective_


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"protocol": "weka"}, "protocol must be one of 'ours', 'authors'"),
        ({"diagonal": False, **AUTHORS}, "one weight per column"),
        ({"per_cluster": True, **AUTHORS}, "one weight per column"),
        ({"weight": -1, **AUTHORS}, "weight must be"),
    ],
)
def test_what_is_refused(parameters, message):
    with pytest.raises(InputError, match=message):
        linklab.MPCKMeans(2, **parameters).fit(np.eye(3))
