"""Whether her answers follow a pattern."""

from contextlib import suppress
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs

from linklab import Work
from linklab.auto.check.foretelling import Foretold

X, Y = make_blobs(300, 4, centers=3, cluster_std=2.5, random_state=1)
FRAME = pd.DataFrame(X).add_prefix("x")


def answered(answer, n=30, seed=0, frame=FRAME, **options):
    work = Work(frame, **{"k": 3} | options)
    for a, b in np.random.default_rng(seed).permutation(300)[: 2 * n].reshape(-1, 2).tolist():
        (work.same if answer(a, b) else work.different)(a, b)
    return work


def truly(a, b):
    return Y[a] == Y[b]


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 1000), st.lists(st.integers(0, 2), min_size=3, max_size=6))
def test_the_lead_and_the_guessing_agree_with_trying_every_shuffle(seed, said):
    leanings = np.random.default_rng(seed).random((len(said), 3))
    guessed, shuffles = leanings.argmax(axis=1), np.array(list(permutations(said)))
    fits = leanings[np.arange(len(said)), shuffles].sum(axis=1)
    found = Foretold.of(guessed, leanings, np.array(said))
    assert found.right == (guessed == said).sum()
    assert found.by_chance == pytest.approx((shuffles == guessed).sum(axis=1).mean())
    assert found.lead * fits.std() == pytest.approx(fits[0] - fits.mean(), abs=1e-9)


@pytest.mark.parametrize("method", ["auto", "cop", "mpck"])
def test_true_pairs_follow_a_pattern_under_every_method(method):
    check = answered(truly, method=method).check()
    assert check.verdict == "pattern"
    assert check.predicted > 25 > 20 > check.by_chance
    assert str(check) == (
        f"Your other answers predict {check.predicted} of these 30; guessing would get {check.by_chance}."
    )


def test_coin_flips_are_seldom_praised_and_mostly_warned_of():
    coin = np.random.default_rng(0)
    said = [answered(lambda a, b: coin.random() < 0.5, seed=s).check().verdict for s in range(12)]
    assert said.count("pattern") <= 1
    assert said.count("no pattern") >= 7


def test_the_true_labels_play_no_part():
    wrong = FRAME.assign(label=np.arange(300) % 3)
    assert answered(truly, frame=wrong, roles={"label": "label"}).check() == answered(truly).check()


def test_few_answers_or_answers_of_one_kind_cannot_tell():
    assert Work(FRAME).check().verdict == answered(truly, n=4).check().verdict == "too early"
    check = answered(lambda a, b: False, n=20).check()
    assert (check.verdict, "of one kind" in str(check)) == ("too early", True)


@pytest.mark.parametrize(("is_true", "verdict"), [(True, "pattern"), (False, "no pattern")])
def test_examples_are_judged_too(is_true, verdict):
    work, groups = Work(FRAME), Y if is_true else np.arange(300) % 3
    for row in range(40):
        work.answer(row, "abc"[groups[row]])
    check = work.check()
    assert (check.verdict, check.total) == (verdict, 37)


def test_answers_that_only_imply_each_other_are_no_pattern():
    work, rng = Work(FRAME, k=3), np.random.default_rng(0)
    for a, b in (0, 1), (0, 2), (1, 2):
        work.different(a, b)
    for row in range(3, 25):
        home = int(rng.integers(3))
        work.different(row, (home + 1) % 3)
        work.same(row, home)
    assert work.check().verdict != "pattern"


def test_false_corrections_are_not_praised():
    work, rng = Work(FRAME, k=3), np.random.default_rng(0)
    for a, b in rng.permutation(300)[:60].reshape(-1, 2).tolist():
        with suppress(ValueError):
            (work.same if work.table()["cluster"][[a, b]].nunique() == 2 else work.different)(a, b)
    assert (work.check().are_corrections, work.check().verdict != "pattern") == (True, True)
