"""Every kind of answer adds to those before it."""

import numpy as np
import pytest

from tests.auto.test_groups import answered

import linklab
from linklab import AutoCluster, agreement, sample_pairs, suggest_pairs


def test_an_example_keeps_what_the_pairs_taught():
    spam = linklab.load_dataset("spambase")
    must, cannot = sample_pairs(spam.y, 50, random_state=0)
    model = AutoCluster(2, warm_start=True, random_state=0)
    before = model.fit_predict(spam.X, must_link=must, cannot_link=cannot)
    after = model.fit_predict(spam.X, must_link=must, cannot_link=cannot, groups={"Spam": [7]})
    assert agreement(spam.y, before).ari > 0.5
    assert agreement(before, after).ari > 0.99


def test_examples_from_the_top_of_a_column_claim_no_more_than_its_top():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.lognormal(size=1000), rng.normal(size=(1000, 3))])
    top = np.argsort(-X[:, 0])
    labels = AutoCluster("auto", random_state=0).fit_predict(X, groups={"Top": top[5:55:10]})
    assert 30 < np.sum(labels == 0) < 150
    assert np.isin(np.flatnonzero(labels == 0), top[:150]).mean() > 0.9


def test_a_group_that_is_a_rule_is_learned():
    X = np.random.default_rng(0).uniform(size=(800, 8))
    y = ((X[:, 0] > 0.6) & (X[:, 1] > 0.3)).astype(int)
    model = answered(AutoCluster("auto", warm_start=True, random_state=0), X, y, 50)
    assert agreement(y, model.labels_).ari > 0.8


def test_a_grouping_inside_the_obvious_clusters_is_learned_and_the_confidence_is_honest():
    rng = np.random.default_rng(0)
    person, pose = rng.integers(15, size=600), rng.integers(3, size=600)
    X = 4 * rng.normal(size=(15, 60))[person] + 0.5 * rng.normal(size=(3, 60))[pose]
    X += rng.normal(size=X.shape)
    model = AutoCluster("auto", warm_start=True, random_state=0)
    assert agreement(person, model.fit_predict(X)).ari > 0.9
    answered(model, X, pose, 50)
    right = np.array(model.names_)[model.labels_] == pose
    assert right.mean() > 0.85
    assert model.confidence_.mean() == pytest.approx(right.mean(), abs=0.1)


def test_right_pair_answers_never_make_the_digits_much_worse():
    digits, answers, curve = linklab.load_dataset("digits"), {True: [], False: []}, []
    model = AutoCluster(10, warm_start=True, random_state=0)
    for _ in range(21):
        model.fit(digits.X, must_link=answers[True], cannot_link=answers[False])
        curve.append(agreement(digits.y, model.labels_).ari)
        ((a, b),) = suggest_pairs(model, digits.X, *answers.values())
        answers[digits.y[a] == digits.y[b]].append((a, b))
    assert min(curve) > curve[0] - 0.05


def test_cannot_links_open_a_cluster_when_they_need_one():
    iris, apart = linklab.load_dataset("iris"), [(0, 60), (0, 120), (60, 120)]
    model = AutoCluster("auto", random_state=0)
    assert model.fit(iris.X).n_clusters_ == 2
    assert agreement(iris.y, model.fit_predict(iris.X, cannot_link=apart)).ari > 0.6
