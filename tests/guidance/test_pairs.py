import pickle
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import literal

from linklab import ContradictionError, PairSet, sample_pairs

some_pairs = st.lists(st.sampled_from(list(combinations(range(8), 2))), max_size=8)


def test_repeats_and_reversed_pairs_count_once():
    pairs = PairSet(5, [(3, 1), (1, 3), (0, 2), (3, 1)], np.array([[4, 0], [0, 4]]))
    assert pairs.must_link.tolist() == [[1, 3], [0, 2]]
    assert len(pairs) == 3


@pytest.mark.parametrize(
    "pairs",
    [{(0, 1)}, np.array([[1.0, 0.0]]), np.uint8([[0, 1]]), pd.DataFrame([[0, 1]]), iter([[0, 1]])],
)
def test_any_container_of_whole_numbers_serves(pairs):
    assert PairSet(2, pairs).must_link.tolist() == [[0, 1]]


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([(0, 1), (2, 2)], r"\(2, 2\) links a row to itself"),
        (np.array([[0, 1], [2, 2]]), r"\(2, 2\) links a row to itself"),
        ([(0, 5)], r"\(0, 5\) is out of range.*0 to 4"),
        (np.array([[-1, 2]]), r"\(-1, 2\) is out of range"),
        ([(0, 10**30)], "out of range"),
        ([(0, 1.5)], r"\(0, 1.5\) must be two integer"),
        ([("0", 1)], r"\('0', 1\) must be two integer"),
        ([(True, 2)], r"\(True, 2\) must be two integer"),
        (np.array([[0, np.nan]]), r"nan\) must be two integer"),
        ([(0, 1, 2)], r"\(0, 1, 2\), which is not a pair"),
        ((0, 1), "not a pair"),
        (7, "list of pairs"),
    ],
)
def test_a_bad_pair_is_named(pairs, message):
    with pytest.raises(ValueError, match=f"cannot_link.*{message}"):
        PairSet(5, None, pairs)


@given(some_pairs, some_pairs)
def test_closure_and_contradictions_agree_with_the_definition(must, cannot):
    same, parted = literal.closure(8, must, cannot)
    if not set(same) & set(cannot):
        pairs = PairSet(8, must, cannot)
        expected = dict.fromkeys(same, "must") | dict.fromkeys(parted, "cannot")
        assert sorted(pairs.closure()) == sorted((*p, kind) for p, kind in expected.items())
        assert all(
            pairs.relation(b, a) == expected.get((a, b)) for a, b in combinations(range(8), 2)
        )
        return
    with pytest.raises(ContradictionError) as caught:
        PairSet(8, must, cannot)
    chain, ends = caught.value.chain, caught.value.cannot_link
    assert ends in cannot
    assert {tuple(sorted(link)) for link in chain} <= set(must)
    assert ends in literal.closure(8, chain, [])[0]
    for fewer in combinations(must, len(chain) - 1):
        assert not set(literal.closure(8, fewer, [])[0]) & set(cannot)


def test_a_contradiction_reads_well_and_crosses_processes():
    with pytest.raises(ContradictionError) as caught:
        PairSet(9, [(0, 1), (1, 2), (2, 3), (5, 6), (6, 7)], [(0, 3), (7, 5)])
    error = pickle.loads(pickle.dumps(caught.value))
    assert (
        "cannot-link (5, 7) parts two rows that are joined by must-links (5, 6) and (6, 7)"
        in str(error)
    )
    assert "(6, 8)" in error.describe(lambda row: str(row + 1))


def test_a_chain_of_100_000():
    chain = [(i, i + 1) for i in reversed(range(100_000))]
    assert PairSet(100_002, chain, [(5, 100_001)]).relation(99_999, 100_001) == "cannot"
    with pytest.raises(ContradictionError, match="and 99,988 more") as caught:
        PairSet(100_001, chain, [(0, 100_000)])
    assert len(caught.value.chain) == 100_000


@given(st.lists(st.sampled_from("abc"), min_size=2, max_size=9))
def test_sampling_everything_gives_each_pair_once_with_its_kind(labels):
    everything = list(combinations(range(len(labels)), 2))
    same = [(a, b) for a, b in everything if labels[a] == labels[b]]
    sizes = {"n_must": len(same), "n_cannot": len(everything) - len(same)}
    for must, cannot in sample_pairs(labels, len(everything)), sample_pairs(labels, **sizes):
        assert sorted(map(tuple, must)) == same
        assert sorted(map(tuple, [*must, *cannot])) == everything


def test_sampling_is_seeded_and_uniform():
    labels = [0, 0, 0, 1, 1]
    draws = [np.vstack(sample_pairs(labels, 1, random_state=s))[0] for s in range(2000)]
    counts = Counter(map(tuple, draws))
    assert len(counts) == 10
    assert all(150 < count < 250 for count in counts.values())
    assert (np.vstack(sample_pairs(labels, 1, random_state=7))[0] == draws[7]).all()


def test_noise_makes_that_share_wrong():
    labels = np.arange(200) % 4
    must, cannot = sample_pairs(labels, 100, noise=0.1, random_state=0)
    wrong = np.count_nonzero(np.diff(labels[must])) + np.sum(np.diff(labels[cannot]) == 0)
    assert wrong == 10


def test_sampling_refuses_what_the_labels_cannot_give():
    with pytest.raises(ValueError, match="n_must=2, but these labels allow only 1"):
        sample_pairs([0, 0, 1], n_must=2)
    with pytest.raises(ValueError, match="no label for row 1"):
        sample_pairs(["a", None, "b"], 1)
