"""What AutoCluster finds without any guidance."""

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.decomposition import PCA

from linklab import AutoCluster, agreement, load_dataset
from linklab.attributes import Attributes
from linklab.auto.prepare.islands import Linkage
from linklab.shares import shares_of


def spirals():
    rng, arm = np.random.default_rng(0), np.arange(600) % 2
    turn = np.sqrt(rng.uniform(0.05, 1, 600)) * 3 * np.pi
    points = turn[:, None] * np.column_stack(
        [np.cos(turn + np.pi * arm), np.sin(turn + np.pi * arm)]
    )
    return points + rng.normal(0, 0.2, (600, 2)), arm


SHAPES = {
    "rings": make_circles(400, noise=0.05, factor=0.4, random_state=0),
    "moons": make_moons(300, noise=0.06, random_state=0),
    "spirals": spirals(),
}


def found(X, k="auto", **options):
    return AutoCluster(k, **{"random_state": 0} | options).fit(X)


@pytest.mark.parametrize("k", [2, "auto"])
@pytest.mark.parametrize("name", SHAPES)
def test_shapes_that_empty_space_parts(name, k):
    X, y = SHAPES[name]
    assert agreement(y, found(X, k).labels_).ari > 0.98


def test_shapes_reach_the_rows_beyond_the_sample_and_new_ones():
    X, y = make_circles(7000, noise=0.04, factor=0.4, random_state=0)
    model = found(X[:6000], 2)
    assert agreement(y, np.append(model.labels_, model.predict(X[6000:]))).ari > 0.99


def test_pairs_overrule_the_shapes():
    X, _ = SHAPES["rings"]
    side, rng = (X[:, 0] > 0).astype(int), np.random.default_rng(0)
    pairs = rng.permutation(len(X))[:120].reshape(-1, 2)
    same = side[pairs[:, 0]] == side[pairs[:, 1]]
    model = AutoCluster(2, random_state=0).fit(X, must_link=pairs[same], cannot_link=pairs[~same])
    assert agreement(side, model.labels_).ari > 0.7


def test_islands_are_the_single_linkage_clusters_where_no_row_strays():
    from scipy.cluster.hierarchy import fcluster, linkage

    X = make_blobs(200, centers=[[0, 0], [20, 0], [0, 40], [90, 90]], random_state=0)[0]
    for k in 2, 3, 4:
        ours = Linkage.of(X, np.asarray).islands(k)[0]
        assert agreement(ours, fcluster(linkage(X, "single"), k, "maxclust")).ari == 1


def test_many_like_clusters_are_not_peeled_off_one_by_one():
    X = make_blobs(800, 12, centers=20, random_state=0)[0]
    assert np.bincount(found(X, 4).labels_).max() < 0.6 * len(X)


def test_the_steps_of_a_count_are_not_empty_space():
    X, y = make_blobs(400, 4, centers=[[0] * 4, [2] * 4], random_state=0)
    children = np.random.default_rng(0).integers(2, size=400) * 2 + (np.arange(400) < 5)
    assert agreement(y, found(np.column_stack([X, children]), 2).labels_).ari > 0.7


@pytest.mark.parametrize("distance", [50, 1e4, 1e12])
def test_a_lone_row_hides_no_group(distance):
    X, y = make_blobs(90, 4, centers=3, random_state=1)
    X[7] = X[7] + distance * X.std(axis=0)
    model = found((X - X.mean(axis=0)) / X.std(axis=0))
    assert model.outliers_.tolist() == [7]
    assert agreement(np.delete(y, 7), np.delete(model.labels_, 7)).ari == 1
    assert model.n_clusters_ == 3


@pytest.mark.parametrize(("size", "centre"), [(5, [90, 90, 90]), (20, [0, 9, 9])])
def test_a_real_small_group_is_found(size, centre):
    X, y = make_blobs([400, 400, size], centers=[[0, 0, 0], [9, 9, 0], centre], random_state=0)
    model = found(X)
    assert len(model.outliers_) == 0
    assert np.array_equal(model.labels_ == model.labels_[y == 2][0], y == 2)


def test_a_far_clump_in_a_large_table_is_found_and_hides_nothing():
    centres = [[0, 0], [5, 0], [0, 5], [300, 300]]
    X, y = make_blobs([3000, 3000, 3000, 4], centers=centres, random_state=0)
    labels = found(X).labels_
    assert np.array_equal(labels == labels[y == 3][0], y == 3)
    assert agreement(y, labels).ari > 0.9


def test_categories_do_not_multiply_the_clusters():
    X, y = make_blobs(500, 4, centers=3, cluster_std=1.5, random_state=3)
    rng = np.random.default_rng(0)
    levels = [np.eye(count)[rng.integers(count, size=500)] for count in (2, 3, 2)]
    model = found(np.hstack([X, *levels]), column_groups=[0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6])
    assert model.n_clusters_ == 3
    assert agreement(y, model.labels_).ari > 0.95


def components():
    rng, y = np.random.default_rng(0), np.arange(600) % 2
    spreads = np.arange(1, 61) ** -0.5
    return PCA(20).fit_transform(rng.normal(size=(600, 60)) * spreads + y[:, None]), y


def test_principal_components_keep_their_spread():
    X, y = components()
    shares = shares_of(X, Attributes.of(20, None, None))
    assert shares / shares[0] == pytest.approx(X.std(axis=0) / X[:, 0].std())
    assert agreement(y, found(X).labels_).ari > 0.98


@pytest.mark.parametrize("seed", range(5))
def test_other_columns_are_not_taken_for_components(seed):
    rng = np.random.default_rng(seed)
    tables = (
        rng.normal(size=(300, 384)) * rng.uniform(0.6, 1.4, 384),
        rng.uniform(size=(300, 4)) * [1000, 300, 90, 20],
        (rng.normal(size=(300, 1)) + 0.5 * rng.normal(size=(300, 4))) * [8, 4, 2, 1],
    )
    for X in tables:
        assert (shares_of(X, Attributes.of(X.shape[1], None, None)) == 1).all()


def test_seeds_agree():
    X = np.random.default_rng(0).lognormal(size=(2000, 3)) @ np.random.default_rng(1).random((3, 8))
    first, *others = (found(X, 4, random_state=seed).labels_ for seed in range(3))
    assert min(agreement(first, each).ari for each in others) > 0.85


@pytest.mark.parametrize(("name", "least"), [("wine", 0.85), ("wdbc", 0.65)])
def test_chance_gaps_in_a_column_with_a_large_unit_are_no_islands(name, least):
    data = load_dataset(name)
    labels = AutoCluster(len(set(data.y)), random_state=0).fit_predict(data.X)
    assert agreement(data.y, labels).ari > least


def overlapping(n_rows=400):
    return make_blobs(n_rows, 5, centers=4, cluster_std=3, random_state=2)[0]


@pytest.mark.parametrize("n_rows", [300, 6000])
def test_the_order_of_the_rows_does_not_matter(n_rows):
    X = np.random.default_rng(0).lognormal(size=(n_rows, 3)) @ [[1, 2, 0], [0, 1, 3], [1, 0, 1]]
    order = np.random.default_rng(1).permutation(n_rows)
    assert agreement(found(X).labels_[order], found(X[order]).labels_).ari == 1


@pytest.mark.parametrize("added", ["noise", "whole noise", "copies"])
def test_a_column_that_says_nothing_new_changes_little(added):
    X, rng = overlapping(), np.random.default_rng(0)
    extra = {
        "noise": rng.normal(size=len(X)),
        "whole noise": rng.integers(5, size=len(X)),
        "copies": X[:, :1] * [2.54, -100, 0.3] + 32,
    }[added]
    assert agreement(found(X).labels_, found(np.column_stack([X, extra])).labels_).ari > 0.9


def test_repeated_rows_add_no_clusters():
    X, y = make_blobs(36, 4, centers=3, random_state=1)
    rows = np.repeat(np.arange(36), np.random.default_rng(0).integers(5, 15, 36))
    assert agreement(y[rows], found(X[rows]).labels_).ari == 1


def test_categories_that_agree_beat_an_amount_of_noise():
    rng, y = np.random.default_rng(0), np.arange(450) % 3
    answers = np.where(rng.random((4, 450)) < 0.9, y, rng.integers(3, size=(4, 450)))
    X = np.column_stack([*np.eye(3)[answers], rng.normal(size=450)])
    model = found(X, column_groups=[*np.repeat(range(4), 3), 4])
    assert model.n_clusters_ == 3
    assert agreement(y, model.labels_).ari > 0.9


def test_ratings_are_not_parted_between_their_steps():
    rng, y = np.random.default_rng(0), np.arange(600) % 2
    ratings = rng.normal(2 + 1.5 * y[:, None], 0.8, (600, 4)).round().clip(1, 5)
    age = rng.normal(50 + 8 * y, 12).round()
    assert agreement(y, found(np.column_stack([ratings, age]), 2).labels_).ari > 0.7


def test_a_lone_column_with_two_modes_is_not_taken_for_noise():
    rng, y = np.random.default_rng(0), np.arange(400) % 2
    X = rng.normal(size=(400, 5))
    X[:, 0] += 7 * y
    assert agreement(y, found(X).labels_).ari > 0.95


def test_groups_that_are_plain_in_a_shared_unit_beat_the_z_scores():
    X, y = make_blobs(200, centers=[[20 * town, 0] for town in range(5)], random_state=0)
    assert agreement(y, found(X, 5).labels_).ari == 1


@pytest.mark.parametrize("name", SHAPES)
def test_a_few_outliers_hide_no_shape(name):
    X, y = SHAPES[name]
    far = np.random.default_rng(0).normal(size=(6, 2))
    far *= 1.5 * np.abs(X - X.mean(axis=0)).max() / np.linalg.norm(far, axis=1, keepdims=True)
    labels = found(np.vstack([X, X.mean(axis=0) + far]), 2).labels_
    assert agreement(y, labels[: len(X)]).ari > 0.95
