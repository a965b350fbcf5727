import numpy as np
import pytest

from tests.support.literal import covered_share

from linklab.measures.coherence import overlap_matrix
from linklab.measures.shadows import cast_shadows

MUST, CANNOT = np.array([[0, 1]]), np.array([[2, 3]])


def shadows_of(*rows):
    return cast_shadows(np.array(rows, dtype=float), MUST, CANNOT)


@pytest.mark.parametrize(
    ("a", "covered"),
    [([[-3, 1], [-1, 2]], 0), ([[-1, 1], [1, 2]], 0.25), ([[1, 1], [3, 2]], 0.5)],
    ids=["apart", "partly", "within"],
)
def test_the_three_cases_of_figure_2(a, covered):
    on_b, _ = shadows_of(*a, [0, 0], [4, 0])
    assert on_b.length.tolist() == [4]
    np.testing.assert_allclose(on_b.ends[0, 0], a)
    assert on_b.covered.tolist() == [[covered]]


def test_links_that_pass_each_other_in_space_by_hand():
    # The cannot-link is 5 long, at a slope of 4 in 3, and 7 behind the must-link.
    on_cannot, on_must = shadows_of([0, 0, 0], [10, 0, 0], [2, 1, 7], [5, 5, 7])
    np.testing.assert_allclose(on_must.ends[0, 0], [[2, 1], [5, 5]])
    np.testing.assert_allclose(on_cannot.ends[0, 0], [[-2, -1], [4, 7]])
    np.testing.assert_allclose([on_must.covered, on_cannot.covered], [[[0.3]], [[0.8]]])


def test_parallel_links_keep_the_gap_between_them():
    _, on_must = shadows_of([0, 0, 0], [2, 0, 0], [1, 3, 4], [5, 3, 4])
    np.testing.assert_allclose(on_must.ends[0, 0], [[1, 5], [5, 5]])


def test_a_link_between_equal_rows_is_a_point_that_has_no_shadow():
    on_cannot, on_must = shadows_of([1, 3], [1, 3], [0, 0], [4, 0])
    np.testing.assert_allclose(on_cannot.ends[0, 0], [[1, 3], [1, 3]])
    assert np.linalg.norm(np.diff(on_must.ends[0, 0], axis=0)) == pytest.approx(4)
    assert on_cannot.covered == on_must.covered == 0


@pytest.mark.parametrize(("n_columns", "offset"), [(1, 0), (2, 0), (5, 1e6), (300, 0)])
def test_the_figure_has_the_true_lengths_and_the_measures_overlaps(n_columns, offset):
    X = np.random.default_rng(0).normal(size=(20, n_columns)) + offset
    must, cannot = np.arange(8).reshape(4, 2), np.arange(7, 19).reshape(6, 2)
    on_cannot, on_must = cast_shadows(X, must, cannot)
    overlaps = (on_cannot.covered + on_must.covered.T) / 2
    assert overlaps.any()
    np.testing.assert_array_equal(overlaps, overlap_matrix(X, must, cannot))
    for shadows, other in (on_cannot, on_must), (on_must, on_cannot):
        for a, b in np.ndindex(shadows.covered.shape):
            over, flat = shadows.ends[a, b], np.array([[0, 0], [shadows.length[b], 0]])
            assert np.linalg.norm(over[1] - over[0]) == pytest.approx(other.length[a])
            # Measured afresh in the flat figure, both shadows are those of the whole space.
            assert covered_share(*over, *flat) == pytest.approx(shadows.covered[a, b], abs=1e-7)
            assert covered_share(*flat, *over) == pytest.approx(other.covered[b, a], abs=1e-7)
