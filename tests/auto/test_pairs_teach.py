"""What pairs teach AutoCluster."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs

from tests.support import literal

from linklab import AutoCluster, agreement, load_dataset, sample_pairs, suggest_pairs
from linklab.guidance.linked_sets import LinkedSets

FEW = settings(max_examples=25, deadline=None, derandomize=True, database=None)
WINE = load_dataset("wine")
MODEL = AutoCluster(3, warm_start=True, random_state=0)


def hidden_grouping():
    """Twelve plain clusters, and a faint trait that cuts across them."""
    rng, trait = np.random.default_rng(0), np.arange(480) // 12 % 2
    X = 4 * rng.normal(size=(12, 60))[np.arange(480) % 12] + rng.normal(size=(480, 60))
    return X + 1.5 * trait[:, None] * rng.normal(size=60), trait


def test_pairs_that_say_what_examples_say_teach_as_much():
    X, y = hidden_grouping()
    rows = np.random.default_rng(1).choice(len(X), 40, replace=False)
    groups = [rows[y[rows] == each] for each in (0, 1)]
    must = [pair for each in groups for pair in pairwise(each)]
    model = AutoCluster(2, warm_start=True, random_state=0)
    assert agreement(y, model.fit_predict(X)).ari < 0.1
    by_examples = model.fit_predict(X, groups=dict(enumerate(groups)))
    by_pairs = model.fit_predict(X, must_link=must, cannot_link=[(groups[0][0], groups[1][0])])
    assert agreement(by_examples, by_pairs).ari > 0.98
    assert agreement(y, by_pairs).ari > 0.8


def test_scattered_pairs_find_a_grouping_that_is_not_the_obvious_one():
    X, y = hidden_grouping()
    must, cannot = sample_pairs(y, 200, random_state=0)
    labels = AutoCluster(2, random_state=0).fit_predict(X, must_link=must, cannot_link=cannot)
    assert agreement(y, labels).ari > 0.8


@FEW
@given(st.integers(0, 1000), st.integers(1, 150))
def test_pairs_that_can_hold_do_however_odd_they_are(seed, count):
    pairs = sample_pairs(np.random.default_rng(seed).integers(3, size=178), count, random_state=0)
    labels = MODEL.fit_predict(WINE.X, must_link=pairs[0], cannot_link=pairs[1])
    assert literal.satisfies(labels, *pairs)


@FEW
@given(st.integers(0, 1000), st.integers(1, 4))
def test_a_few_pairs_that_agree_with_the_clusters_move_no_row(seed, count):
    before = MODEL.fit_predict(WINE.X)
    must, cannot = sample_pairs(before, count, random_state=seed)
    after = MODEL.fit_predict(WINE.X, must_link=must, cannot_link=cannot)
    assert agreement(before, after).ari == 1


def test_the_number_of_clusters_follows_the_pairs_both_ways():
    X, y = make_blobs(300, centers=[[0, 0], [30, 30], [34, 34]], random_state=0)
    model = AutoCluster("auto", warm_start=True, random_state=0)
    assert model.fit(X).n_clusters_ == 2
    apart = np.column_stack([np.flatnonzero(y == each)[:4] for each in (1, 2)])
    assert agreement(y, model.fit_predict(X, cannot_link=apart)).ari > 0.85

    X, y = make_blobs(300, centers=[[0, 0], [12, 20], [22, 12]], random_state=0)
    assert model.fit(X).n_clusters_ == 3
    across = np.column_stack([np.flatnonzero(y == each)[:4] for each in (1, 2)])
    assert agreement(y > 0, model.fit_predict(X, must_link=across)).ari == 1


def test_the_questions_link_up_into_a_set_for_each_class():
    y, answers = WINE.complete_labels, {True: [], False: []}
    for _ in range(20):
        MODEL.fit(WINE.X, must_link=answers[True], cannot_link=answers[False])
        ((a, b),) = suggest_pairs(MODEL, WINE.X, *answers.values())
        answers[y[a] == y[b]].append((a, b))
    pairs = np.array(answers[True] + answers[False])
    sets = LinkedSets([], pairs, np.arange(20) < len(answers[True]), 3)
    assert sorted(y[sets.rows[key][0]] for key in sets.distinct) == [0, 1, 2]
    assert sum(len(sets.rows[key]) for key in sets.distinct) >= len(np.unique(pairs)) - 1


@pytest.mark.parametrize("k", [2, 3])
@FEW
@given(st.lists(st.sampled_from(list(combinations(range(6), 2))), min_size=1, unique=True))
def test_a_pair_is_undecided_just_if_both_answers_could_hold(k, cannot):
    labellings = list(literal.valid_labellings(6, k, [], cannot))
    sets = LinkedSets([], np.array(cannot), np.zeros(len(cannot), dtype=bool), k)
    for a, b in combinations(range(6), 2) if labellings else ():
        answers = {each[a] == each[b] for each in labellings}
        assert sets.is_undecided(sets.key_of(a), sets.key_of(b)) == (len(answers) == 2)


def test_too_few_clusters_name_the_pair_and_the_number_that_would_do():
    apart = list(combinations([0, 60, 120, 170], 2))
    model = AutoCluster(3, random_state=0).fit(WINE.X, cannot_link=apart)
    [(a, b)] = [(a, b) for a, b in apart if model.labels_[a] == model.labels_[b]]
    assert f"With 3 clusters, ({a}, {b}) cannot hold. Pass n_clusters=4." in model.notes_
    assert "cannot hold" not in str(
        model.set_params(n_clusters=4).fit(WINE.X, cannot_link=apart).notes_
    )
