"""Each quick way of reading gives what the careful one does."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import linklab
from linklab.data.cells.dates import days, days_both_ways
from linklab.data.cells.odd_values import wild_rows
from linklab.data.cells.values import Numbers, plain_decimals
from linklab.data.cells.words import words_of

NUMBERS = st.from_regex(r"-?[0-9]{1,5}(\.[0-9]{1,4})?(e-?[0-9])?", fullmatch=True)
GAPS = st.sampled_from(["", "NA", "n/a", "-", "?"])
DATES = st.from_regex(r"20[0-9]{2}-[01][0-9]-[0-3][0-9]", fullmatch=True)


def text(cells):
    return pd.Series(cells, dtype="str")


@given(st.lists(NUMBERS | GAPS, min_size=1, max_size=8))
def test_bare_numbers_are_read_as_they_are_beside_an_amount_with_a_sign(cells):
    quick, careful = Numbers(text(cells)), Numbers(text([*cells, "$1"]))
    np.testing.assert_array_equal(quick.with_point, careful.with_point[:-1])
    np.testing.assert_array_equal(quick.with_comma, careful.with_comma[:-1])
    plain = plain_decimals(text([*cells, "0.5"]))
    np.testing.assert_array_equal(plain[:-1], careful.with_point[:-1])


@given(st.lists(DATES | st.just(""), min_size=1, max_size=8))
def test_iso_dates_are_read_as_they_are_beside_any_other(cells):
    careful = days(text([*cells, "3 March 2020"]), day_first=True)
    assert careful[-1] == 18324
    for quick in days_both_ways(text(cells)):
        np.testing.assert_array_equal(quick, careful[:-1])


@given(st.text("aZ_9' -.,", max_size=20))
def test_ascii_has_the_words_that_it_has_beside_an_accent(written):
    assert [*words_of(written), "é"] == words_of(f"{written} é")


def test_wild_rows_are_found_at_either_end_the_wildest_first():
    values = np.array([np.nan, 900, *range(30), 1000.0])
    assert (wild_rows(values), wild_rows(-values)) == ([32, 1], [32, 1])


def test_a_files_table_has_the_types_that_pandas_gives(tmp_path):
    path = tmp_path / "t.csv"
    rows = (f"{n % 7},{n % 5}.0,{n % 3 or ''},{n / 7:.17g}" for n in range(1, 30))
    path.write_text("\n".join(["whole,point,gaps,exact", *rows]))
    found = linklab.Work(path, k=2).table().drop(columns="cluster")
    expected = pd.read_csv(path)
    pd.testing.assert_frame_equal(found, expected, check_exact=True)
