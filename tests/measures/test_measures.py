from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from tests.support import literal

import linklab
from linklab.cluster.ideal import best_partition
from linklab.measures import chance
from linklab.measures import coherence as coherence_module
from linklab.measures.agreement import renumber_like

FIVE = [[0.0], [1.0], [10.0], [11.0], [12.0]]


def test_the_papers_five_point_example():
    for must, expected in ([(0, 1), (2, 3)], 0), ([(0, 1), (1, 2)], 0.5):
        assert linklab.informativeness(list("aabbb"), must, []) == expected
        assert linklab.ideal_informativeness(FIVE, 2, must) == expected


def test_informativeness_counts_pairs_as_given():
    assert linklab.informativeness([0, 0, 1, 1], [(0, 1), (1, 2), (2, 1)], [(2, 3)]) == 2 / 3
    assert np.isnan(linklab.informativeness([0, 1]))


@pytest.mark.parametrize("k", [1, 2, 3])
def test_the_best_partition_is_the_best_of_all(k):
    X = np.random.default_rng(k).normal(size=(7, 2))
    every = (np.array(p) for p in product(range(k), repeat=7) if len(set(p)) == k)
    least = min(literal.sse(X, p, literal.means(X, p)) for p in every)
    found = best_partition(X, k)
    assert literal.sse(X, found, literal.means(X, found)) == pytest.approx(least)


def test_ideal_informativeness_of_a_larger_table():
    X = np.repeat(FIVE, 10, axis=0)
    assert linklab.ideal_informativeness(X, 2, [(0, 10), (0, 20)], [(20, 40), (0, 49)]) == 0.5


@pytest.mark.parametrize(
    ("cannot_ends", "overlap"),
    [
        ([[0, 1], [4, 1]], 1),  # side by side
        ([[5, 0], [9, 0]], 0),  # in line, apart
        ([[4, 1], [8, 1]], 0),  # touching
        ([[2, -1], [2, 1]], 0),  # crossing at a right angle
        ([[3, 1], [5, 1]], (1 / 4 + 1 / 2) / 2),  # past the far end, which Eq. 2 leaves out
        ([[-2, 1], [6, 1]], (1 + 1 / 2) / 2),  # past both ends
        ([[2, 1], [2, 1]], 0),  # no length
    ],
)
def test_overlaps_worked_by_hand(cannot_ends, overlap):
    X = np.array([[0, 0], [4, 0], *cannot_ends])
    turn = np.array([[0.6, 0.8], [-0.8, 0.6]])
    for moved in X, X @ turn * 1e-9, X @ turn + 1e9, X @ turn * 1e9:
        report = linklab.score_pairs(moved, [0, 0, 1, 1], [(0, 1)], [(2, 3)])
        assert report.mean_overlap == pytest.approx(overlap, abs=1e-6)
        assert report.coherence == linklab.coherence(moved, [(0, 1)], [(2, 3)]) == (overlap == 0)


def test_coherence_needs_both_kinds():
    assert np.isnan(linklab.coherence(FIVE, [(0, 1)], []))
    assert np.isnan(linklab.coherence(FIVE, None, [(0, 1)]))


links = st.lists(st.sampled_from(list(combinations(range(6), 2))), min_size=1, unique=True)


@given(st.lists(st.tuples(*[st.integers(-3, 3)] * 3), min_size=6, max_size=6), links, links)
def test_coherence_agrees_with_exact_arithmetic(grid, must, cannot):
    exact = literal.overlaps([[Fraction(v, 10) for v in row] for row in grid], must, cannot)
    report = linklab.score_pairs(np.array(grid) / 10 + 5.1, [0, 0, 0, 1, 1, 1], must, cannot)
    assert report.coherence == pytest.approx(np.mean([size == 0 for size in exact]))
    assert report.mean_overlap == pytest.approx(float(sum(exact) / len(exact)))
    sizes = {
        both: float(size) for both, size in zip(product(must, cannot), exact, strict=True) if size
    }
    assert {clash[:2]: clash.overlap for clash in report.clashes} == pytest.approx(sizes)


def test_blocks_change_nothing_and_an_estimate_says_so(monkeypatch):
    iris = linklab.load_dataset("iris")
    pairs = linklab.sample_pairs(iris.y, n_must=600, n_cannot=600, random_state=0)
    whole = coherence_module.overlap_matrix(iris.X, *pairs)
    report = linklab.score_pairs(iris.X, iris.y, *pairs)
    assert not report.is_estimate
    assert report.coherence == np.mean(whole == 0)
    assert [c.overlap for c in report.clashes] == pytest.approx(
        np.sort(whole, axis=None)[:-1001:-1]
    )
    monkeypatch.setattr(coherence_module, "EXACT_COMBINATIONS", 90_000)
    with pytest.warns(UserWarning, match="estimate"):
        assert linklab.coherence(iris.X, *pairs) == pytest.approx(report.coherence, abs=0.03)


@pytest.mark.parametrize(
    ("name", "published"), [("glass", 0.45), ("ionosphere", 0.27), ("iris", 0.51), ("wine", 0.60)]
)
def test_table_3(name, published):
    data = linklab.load_dataset(name)
    sets = (linklab.sample_pairs(data.y, 3, random_state=seed) for seed in range(2000))
    scores = [linklab.coherence(data.X, *pairs) for pairs in sets]
    assert np.nan_to_num(scores, nan=1).mean() == pytest.approx(published, abs=0.03)


def test_random_sets_match_sets_that_are_really_drawn():
    iris = linklab.load_dataset("iris")
    labels = linklab.COPKMeans(3, random_state=0).fit_predict(iris.X)
    sets = [linklab.sample_pairs(iris.y, n_must=6, n_cannot=9, random_state=s) for s in range(300)]
    chance = linklab.score_pairs(iris.X, labels, *sets[0], true_labels=iris.y).random_sets
    for claimed, drawn in (
        (chance.coherence, [linklab.coherence(iris.X, *pairs) for pairs in sets]),
        (chance.informativeness, [linklab.informativeness(labels, *pairs) for pairs in sets]),
    ):
        assert claimed.mean() == pytest.approx(np.mean(drawn), abs=0.03)
        assert claimed.std() == pytest.approx(np.std(drawn), rel=0.25)


def test_in_many_dimensions_a_planted_clash_stands_out():
    digits = linklab.load_dataset("digits")
    X = np.vstack([digits.X, digits.X[[0, 10]] + 0.1])
    y = np.append(digits.y, ["0", "0"])
    must, cannot = linklab.sample_pairs(digits.y, n_must=5, n_cannot=5, random_state=0)
    report = linklab.score_pairs(X, y, [*must, (0, 10)], [*cannot, (1797, 1798)], true_labels=y)
    assert report.coherence < 0.1
    assert report.clashes[0] == ((0, 10), (1797, 1798), pytest.approx(1, abs=0.01), True)
    assert report.informative_cannot.tolist() == [False] * 5 + [True]


def test_few_correct_pairs_are_flagged():
    digits = linklab.load_dataset("digits")
    flagged = 0
    for seed in range(20):
        pairs = linklab.sample_pairs(digits.y, n_must=15, n_cannot=15, random_state=seed)
        clashes = linklab.score_pairs(digits.X, digits.y, *pairs).clashes
        flagged += len({pair for clash in clashes if clash.unusual for pair in clash[:2]})
    assert 0.01 < flagged / 600 < 0.1


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=30))
def test_agreement_matches_scikit_learn(rows):
    truth, found = np.array(rows).T
    (_, false_joins), (misses, hits) = metrics.pair_confusion_matrix(truth, found)
    assert linklab.agreement(truth, found) == pytest.approx(
        (
            metrics.rand_score(truth, found),
            metrics.adjusted_rand_score(truth, found),
            metrics.normalized_mutual_info_score(truth, found, average_method="geometric"),
            2 * hits / (2 * hits + misses + false_joins) if hits + misses + false_joins else 1,
        ),
        abs=1e-9,
    )


def test_renumbering_keeps_the_numbers_of_most_rows():
    assert renumber_like(np.array([0, 0, 1, 1, 2]), np.array([1, 1, 0, 0, 0])).tolist() == [
        1,
        1,
        0,
        0,
        2,
    ]


def test_random_sets_score_the_same_with_many_more_columns_than_rows():
    iris = linklab.load_dataset("iris")
    rng = np.random.default_rng(0)
    X = iris.X + rng.normal(0, 0.01, iris.X.shape)  # no ties, which rounding would decide
    turned = X @ np.linalg.qr(rng.normal(size=(400, 4)))[0].T
    narrow, wide = (
        chance.OverlapPool(each, iris.complete_labels).random_sets(7, 12, np.empty(0))
        for each in (X, turned)
    )
    assert wide.mean_overlap == pytest.approx(narrow.mean_overlap, abs=1e-5)


def test_random_sets_score_the_same_looked_up_or_multiplied(monkeypatch):
    iris = linklab.load_dataset("iris")
    pool = chance.OverlapPool(iris.X, iris.complete_labels)
    looked_up = pool.random_sets(7, 12, np.empty(0))
    monkeypatch.setattr(chance, "LOOKED_UP", 0)
    multiplied = pool.random_sets(7, 12, np.empty(0))
    assert looked_up.coherence == pytest.approx(multiplied.coherence)
    assert looked_up.mean_overlap == pytest.approx(multiplied.mean_overlap, rel=1e-5)
