from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linklab
from linklab.guidance.group_pairs import as_groups, counted_pairs, implied_pairs


@given(st.lists(st.integers(-1, 4), min_size=1, max_size=14))
def test_a_few_pairs_imply_all_that_the_groups_say(owners):
    owners = np.array(owners)
    groups = [np.flatnonzero(owners == group) for group in np.unique(owners[owners >= 0])]
    everything = {
        (a, b, "must" if owners[a] == owners[b] else "cannot")
        for a, b in combinations(np.flatnonzero(owners >= 0).tolist(), 2)
    }
    assert set(linklab.PairSet(len(owners), *implied_pairs(groups)).closure()) == everything
    must, cannot = counted_pairs(groups)
    assert len(must) + len(cannot) <= 2 * np.count_nonzero(owners >= 0)


def test_the_counted_pairs_of_three_groups():
    must, cannot = counted_pairs([np.array([0, 1, 2]), np.array([5]), np.array([7, 8])])
    assert must.tolist() == [[0, 1], [1, 2], [7, 8]]
    assert cannot.tolist() == [[0, 5], [1, 8], [2, 5], [5, 7], [0, 7], [5, 8]]


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ({"a": [1, 2], "b": [3, 2]}, "Row 2 is in two groups, 'a' and 'b'"),
        ({"a": []}, "'a' has no rows"),
        ({"a": [9]}, "holds 9, but row positions run from 0 to 4"),
        ({"a": [1.5]}, "holds 1.5"),
        ({"a": 1}, "a list of row positions"),
        ([0, 1], "map names to rows"),
    ],
)
def test_bad_groups_are_named(groups, message):
    with pytest.raises(ValueError, match=message):
        as_groups(groups, 5)


def test_the_papers_estimators_take_groups_as_pairs():
    X, groups = linklab.load_dataset("iris").X, {"a": [0, 60], "b": [1], "c": [2, 120]}
    labels = linklab.COPKMeans(3, random_state=0).fit_predict(X, groups=groups)
    assert (labels[0], labels[2]) == (labels[60], labels[120])
    assert len(set(labels[:3])) == 3
    with pytest.raises(linklab.ContradictionError):
        linklab.RCA().fit(X, must_link=[(0, 1)], groups=groups)
