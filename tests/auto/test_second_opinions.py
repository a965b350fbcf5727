"""AutoCluster's shortcuts agree with slow, literal versions."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import to_tree, ward
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score
from sklearn.mixture import GaussianMixture

import linklab
from linklab.arrays import row_hashes
from linklab.auto import numerics
from linklab.auto.ask import rows as row_questions
from linklab.auto.automatic import fitted_of
from linklab.auto.evidence import Evidence
from linklab.auto.infer.correction import Lesson
from linklab.auto.infer.kernel import held_out
from linklab.auto.infer.reach import STRAY, Reach
from linklab.auto.prepare import clusterers, counting, extents, graph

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
    monkeypatch.setattr(graph, "EIGENVECTORS", 300)  # at which all are found
    exact = graph.graph_features(points)
    # The last eigenvectors, which weigh the least, have not quite converged.
    assert np.abs(found @ found.T - exact @ exact.T).mean() < 0.005


def test_the_nearest_rows_are_those_of_a_full_sort():
    points, among = np.random.default_rng(0).normal(size=(2, 60, 5)).astype(np.float32)
    nearest, squares = numerics.nearest_of(points, among, 4)
    exact = cdist(points, among, "sqeuclidean")
    assert nearest.tolist() == np.argsort(exact, axis=1)[:, :4].tolist()
    assert squares == pytest.approx(np.sort(exact, axis=1)[:, :4], rel=1e-5)


def test_equal_rows_are_found_whatever_the_sign_of_zero():
    X = np.array([[0.0, 1], [1, 0], [-0.0, 1], [1, 0], [2, 2]])
    assert numerics.first_equal(row_hashes(X)).tolist() == [0, 1, 0, 1, 4]


@pytest.fixture(scope="module")
def prepared():
    return fitted_of(linklab.AutoCluster(3, random_state=0).fit(IRIS.X)).prepared


@pytest.mark.parametrize("slips", [[], [20]])
def test_held_out_scores_are_those_of_a_fit_without_the_example(prepared, slips):
    groups = {0: range(8), 1: range(60, 66), 2: [*range(100, 106), *slips]}
    given = Evidence.of(150, None, None, groups, confirmed=range(60, 106)).examples
    examples, described, kernel, doubted = Lesson.of(prepared, IRIS.X, given)
    assert doubted.tolist() == slips
    said = np.eye(3)[examples.groups]
    quick = held_out(np.linalg.inv(kernel.among(described)), said)
    for is_out, expected in zip(np.eye(len(examples), dtype=bool), quick, strict=True):
        others = described.take(~is_out)
        pulls = np.linalg.solve(kernel.among(others), said[~is_out])
        assert kernel.spread(pulls, others, described.take(is_out))[0] == pytest.approx(
            expected, abs=1e-4
        )


def members_of(found):
    places = found.places[found.order]
    return (places >= found.start[:, None]) & (places < found.end[:, None])


def test_the_branches_are_those_of_scipys_tree():
    tree = ward(IRIS.X[::5])
    theirs = [sorted(node.pre_order()) for node in to_tree(tree, rd=True)[1][30:]]
    ours = members_of(extents.branches(tree, np.arange(30)))
    assert [np.flatnonzero(each).tolist() for each in ours] == theirs


def test_a_tail_never_parts_equal_values():
    column = IRIS.X[:, 3].astype(np.float32)
    for inside in members_of(extents.tails(column)):
        a, b = column[inside], column[~inside]
        assert a.min() > b.max() or a.max() < b.min()


def test_a_groups_reach_is_the_posterior_mean_of_the_extents(prepared):
    rows, species = np.array([100, 105, 120, 60]), SPECIES[prepared.node_rows]
    every = extents.Extents.joined([(extents.clusters(species), 1), (prepared.extents, 1)])
    members = members_of(every)
    inside = members[:, prepared.rows.nearest[rows, 0]]
    likelihood = (STRAY + (1 - STRAY) * inside / members.mean(axis=1)[:, None].clip(1e-9)).prod(
        axis=1
    )
    posterior = every.prior * likelihood * inside.any(axis=1)
    found = Reach(prepared, species, most_share=1).of(rows).chances
    assert found == pytest.approx(posterior @ members / posterior.sum(), abs=0.01)


def test_k_means_is_scikit_learns():
    theirs = KMeans(3, n_init=10, random_state=0).fit_predict(IRIS.X)
    assert linklab.agreement(theirs, clusterers.k_means_labels(IRIS.X, 3, 10, seed=0)).ari == 1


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
def test_the_mixtures_are_scikit_learns(covariance):
    points = (IRIS.X - IRIS.X.mean(axis=0)) / IRIS.X.std(axis=0) / 2
    points += np.random.default_rng(0).normal(0, 1e-3, points.shape)  # ours allow for rounding
    theirs = GaussianMixture(
        3,
        covariance_type=covariance,
        reg_covar=clusterers.WIDENING / 4,
        tol=1e-9,
        max_iter=500,
        means_init=[points[each == SPECIES].mean(axis=0) for each in range(3)],
        random_state=0,
    ).fit_predict(points)
    ours = clusterers.mixture_labels(points, SPECIES, covariance, tolerance=1e-9, most_steps=500)
    assert linklab.agreement(theirs, ours).ari == 1
