"""The step that makes labels keep the hard facts, against trying every labelling."""

from itertools import combinations, product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from linklab.guidance.settling import Facts, holds, settled

N, K = 6, 3
EVERY = np.array(list(product(range(K), repeat=N)))


@st.composite
def cases(draw):
    kinds = draw(
        st.dictionaries(
            st.sampled_from(list(combinations(range(N), 2))), st.sampled_from([False, False, True])
        )
    )
    fixed = draw(st.dictionaries(st.integers(0, N - 1), st.integers(0, K - 1), max_size=3))
    closed = (
        sorted(draw(st.sets(st.sampled_from(sorted(fixed.values())), max_size=2))) if fixed else []
    )
    as_ints = lambda values: np.array(list(values), dtype=np.int64)  # noqa: E731
    pairs, same = as_ints(kinds).reshape(-1, 2), np.array(list(kinds.values()), dtype=bool)
    facts = Facts(as_ints(fixed), as_ints(fixed.values()), as_ints(closed), pairs, same)
    return np.random.default_rng(draw(st.integers(0, 99))).random((N, K)), facts


def keeps_groups(labels, facts):
    is_closed = np.isin(np.delete(labels, facts.rows), facts.closed)
    return (labels[facts.rows] == facts.clusters).all() and not is_closed.any()


@settings(max_examples=200)
@given(cases())
def test_all_facts_hold_whenever_some_labelling_keeps_them(case):
    costs, facts = case
    cheapest = costs.argmin(axis=1)
    labels = settled(cheapest, K, costs.__getitem__, facts, may_add=False)
    assert keeps_groups(labels, facts)
    keep_pairs = ((EVERY[:, facts.pairs[:, 0]] == EVERY[:, facts.pairs[:, 1]]) == facts.same).all(
        axis=1
    )
    possible = [each.tolist() for each in EVERY[keep_pairs] if keeps_groups(each, facts)]
    assert holds(labels, facts.pairs, facts.same).all() == bool(possible)
    if cheapest.tolist() in possible:
        assert labels.tolist() == cheapest.tolist()
    if possible:
        assert settled(cheapest, K, costs.__getitem__, facts, may_add=True).max() < K


def test_as_many_clusters_are_added_as_the_cannot_links_need():
    pairs = np.array(list(combinations(range(5), 2)))
    facts = Facts(pairs=pairs, same=np.zeros(len(pairs), dtype=bool))
    labels = settled(
        np.zeros(6, dtype=int), 2, lambda rows: np.zeros((len(rows), 2)), facts, may_add=True
    )
    assert sorted(labels[:5]) == [0, 1, 2, 3, 4]
