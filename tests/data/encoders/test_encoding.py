"""Fitted encoders give other rows the same features."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.tables import CLEAN, read

import linklab
from linklab.errors import InputError
from linklab.files.tables import parse_table

HALF = 0.5**0.5


def transformed(data, text):
    return data.encoding.transform(parse_table(text.encode(), "new.csv"))


def test_a_new_category_shifts_no_feature_and_gaps_get_the_fitted_values():
    data = read("x,kind,y\n1,a,10\n2,a,20\n9,c,30\n4,a,40\n")
    X, gaps, source, *_ = transformed(data, "y,extra,kind,x\n5,?,b,7\n6,?,C,\n")
    assert data.feature_names == ["x", "kind = a", "kind = c", "y"]
    # Three rows of four are of the kind a, and the one of the kind c has an x of 9.
    assert pytest.approx(np.array([[7, HALF, 0, 5], [9, 0, HALF, 6]])) == X
    assert {name: rows.tolist() for name, rows in gaps.items()} == {"x": [1], "kind": [0]}
    assert source.new_levels == {"kind": ["b"]}


@given(st.lists(st.integers(0, 5), min_size=1, max_size=8))
def test_a_rows_features_do_not_depend_on_the_other_rows(rows):
    data, (header, *lines) = read(CLEAN), CLEAN.splitlines()
    X = transformed(data, "\n".join([header, *(lines[row] for row in rows)])).X
    assert X.tolist() == data.X[rows].tolist()
    assert data.scaler("standard").transform(X).tolist() == data.features()[rows].tolist()


def test_what_the_first_table_proved_decides_later_doubts():
    data = read("x;when\n1,5;02/13/2024\n2,25;03/01/2024\n")
    X = transformed(data, "x;when\n1,234;01/02/1970\n").X
    assert X.tolist() == [[1.234, 1]]


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match="lacks the columns “share” and “joined”") as refusal:
        transformed(read(CLEAN), "income,city\n1,Köln\n")
    assert refusal.value.columns == ("share", "joined")


@pytest.mark.parametrize("features", ["pixels", "eigenfaces", "descriptor"])
def test_pictures_are_encoded_on_the_fitted_axes(features):
    few, many = (linklab.load_dataset(name, features=features) for name in ("faces", "faces-10"))
    assert few.encoding.transform(many.table).X[: len(few)] == pytest.approx(few.X)


def test_a_refusal_carries_its_lines_columns_and_remedies():
    with pytest.raises(InputError) as refusal:
        read("a,b\n1,2\n2,oops\n3,4\n4,5\n5,bad\n")
    error = refusal.value
    assert (error.lines, error.columns) == ((3, 6), ("b",))
    assert error.remedies[0].options == {"bad_values": "gap"}
    assert "Pass" not in error.problem
    assert "Pass bad_values='gap' or" in str(error)
