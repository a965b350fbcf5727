"""AutoCluster's shortcuts agree with slow, literal versions."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score
from sklearn.mixture import GaussianMixture

import linklab
from linklab.auto import counting, graph, learner, mixtures, nodes, row_questions
from linklab.auto.estimator import fitted_of
from linklab.auto.evidence import Evidence

IRIS = linklab.load_dataset("iris")
SPECIES = np.repeat([0, 1, 2], 50)


def literal_kernel(points):
    squares = cdist(points, points, "sqeuclidean")
    nearest = np.argsort(squares, axis=1)[:, 1 : graph.NEIGHBOURS + 1]
    reach = np.sqrt(squares[np.arange(len(points)), nearest[:, -1]])
    weights = np.zeros_like(squares)
    for i, others in enumerate(nearest):
        weights[i, others] = np.exp(-np.minimum(squares[i, others] / reach[i] / reach[others], 5))
    weights = weights + weights.T
    roots = np.sqrt(np.outer(weights.sum(axis=1), weights.sum(axis=1)))
    identity = np.eye(len(points))
    smoother = np.linalg.inv(identity - weights / roots + graph.SMOOTHING * identity)
    centring = identity - 1 / len(points)
    kernel = centring @ (smoother @ smoother / roots) @ centring
    return kernel / np.sqrt(np.outer(kernel.diagonal(), kernel.diagonal()))


def test_the_graphs_features_multiply_to_its_kernel():
    points = make_blobs(120, 3, centers=4, random_state=0)[0].astype(np.float32)
    features = graph.graph_features(points)
    assert features @ features.T == pytest.approx(literal_kernel(points), abs=1e-3)


def test_iteration_finds_the_smooth_eigenvectors_that_a_dense_solver_does(monkeypatch):
    points = make_blobs(900, 3, centers=4, random_state=0)[0].astype(np.float32)
    found = graph.graph_features(points)
    monkeypatch.setattr(graph, "DENSE_NODES", 900)
    exact = graph.graph_features(points)
    # The last eigenvectors, which weigh the least, have not quite converged.
    assert np.abs(found @ found.T - exact @ exact.T).mean() < 0.005


def test_the_nearest_rows_are_those_of_a_full_sort():
    points, among = np.random.default_rng(0).normal(size=(2, 60, 5)).astype(np.float32)
    nearest, squares = nodes.nearest_of(points, among, 4)
    exact = cdist(points, among, "sqeuclidean")
    assert nearest.tolist() == np.argsort(exact, axis=1)[:, :4].tolist()
    assert squares == pytest.approx(np.sort(exact, axis=1)[:, :4], rel=1e-5)


def test_equal_rows_are_found_whatever_the_sign_of_zero():
    X = np.array([[0.0, 1], [1, 0], [-0.0, 1], [1, 0], [2, 2]])
    assert nodes.first_equal_rows(X).tolist() == [0, 1, 0, 1, 4]


@pytest.mark.parametrize("slips", [[], [20]])
def test_held_out_scores_are_those_of_a_fit_without_the_example(slips, monkeypatch):
    monkeypatch.setattr(learner, "STEPS", 0)  # so that both have the same kernel
    prepared = fitted_of(linklab.AutoCluster(3, random_state=0).fit(IRIS.X)).prepared
    groups = {0: range(8), 1: range(60, 66), 2: [*range(100, 106), *slips]}
    examples = Evidence.of(150, None, None, groups, confirmed=range(60, 106)).examples
    whole = learner.Learner(prepared, examples)
    assert examples.rows[whole.doubted].tolist() == slips
    for left_out, row in enumerate(examples.rows):
        others = examples.take((examples.rows != row) & ~whole.doubted)
        scores = learner.Learner(prepared, others).scores_of(np.array([row]))
        assert whole.held_out()[left_out] == pytest.approx(scores[0], abs=1e-4)


def test_a_rows_worth_is_the_fall_in_total_variance():
    features = np.random.default_rng(0).normal(0, 0.4, (20, 6)).astype(np.float32)
    kernel = (features @ features.T).astype(float)

    def total_variance(seen):
        noisy = kernel[np.ix_(seen, seen)] + row_questions.RIDGE * np.eye(len(seen))
        return np.trace(kernel - kernel[:, seen] @ np.linalg.solve(noisy, kernel[seen]))

    uncertainty = row_questions._Uncertainty(features, features.T @ features, features[[3, 8]])
    uncertainty.observe(features[[5]])
    falls = [total_variance([3, 8, 5]) - total_variance([3, 8, 5, row]) for row in range(20)]
    assert uncertainty.reductions() == pytest.approx(falls, rel=1e-3)


def test_the_silhouette_is_scikit_learns():
    labels = np.append(SPECIES[:-1], 3)  # with a cluster of one
    ours = counting.silhouette(cdist(IRIS.X, IRIS.X), labels)
    assert ours == pytest.approx(silhouette_score(IRIS.X, labels))


@pytest.mark.parametrize("covariance", ["tied", "diag", "full"])
def test_the_mixtures_are_scikit_learns(covariance, monkeypatch):
    monkeypatch.setattr(mixtures, "TOLERANCE", 1e-9)
    monkeypatch.setattr(mixtures, "MOST_STEPS", 500)
    points = (IRIS.X - IRIS.X.mean(axis=0)) / IRIS.X.std(axis=0) / 2
    theirs = GaussianMixture(
        3,
        covariance_type=covariance,
        reg_covar=mixtures.WIDENING / 4,
        tol=1e-9,
        max_iter=500,
        means_init=[points[each == SPECIES].mean(axis=0) for each in range(3)],
        random_state=0,
    ).fit_predict(points)
    ours = mixtures.mixture_labels(points, SPECIES, covariance)
    assert linklab.agreement(theirs, ours).ari == 1
