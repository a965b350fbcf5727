"""Numbers with words round them, and cells that only look so."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.tables import read

import linklab
from linklab.errors import InputError

N = 60
GAP = np.nan


def csv(**columns):
    cycled = {name: np.resize(np.array(cells, dtype=object), N) for name, cells in columns.items()}
    return pd.DataFrame({"x": np.arange(N) % 7 + 0.25} | cycled).to_csv(index=False)


def values(data, n):
    j = data.column_groups.index("a")
    return np.where(data.is_gap[:n, j], np.nan, data.X[:n, j])


READ = [
    {"<0.5": 0.4, "0.5": 0.5, "3.2": 3.2, ">2400": 2401},
    {"< 0,05": 0.04, "0,3": 0.3, "1,25": 1.25, "≥ 10": 10},
    {"0": 0, "1": 1, "2": 2, "5+": 5},
    {"None": 0, "1": 1, "2": 2, "3 or more": 3},
    {"Less than 1": 0, "1": 1, "4": 4, "more than 10 times": 11},
    {"1": 1, "2": 2, "3 oder mehr": 3, "n/a": GAP},
    {"1": 1, "2": 2, "3": 3, "4": 4, "99+": 99},
    {"<1%": 0, "12%": 0.12, "55%": 0.55, ">90%": 0.91},
    {"$20": 20, "$35": 35, "$100+": 100},
    {"61.2 cm": 61.2, "70cm": 70, "8 CM": 8, "": GAP},
    {"12kg": 12, "13kg": 13, "0": 0, ">150 kg": 151},
    {"1 year": 1, "2 years": 2, "10+ years": 10, "< 1 year": 0},
    {"-3.5 °C": -3.5, "12°C": 12},
    {"1,5 km/h": 1.5, "22 km/h": 22},
    {"55 m2": 55, "120 m2": 120},
    {"1,200 sq ft": 1200, "950.5 sq ft": 950.5},
    {"4 hours per week": 4, "12 hours per week": 12},
    {"25岁": 25, "31岁": 31},
    {"<0.5 mg/L": 0.4, "1.2 mg/L": 1.2},
    {"5V": 5, "12V": 12},
    {"1 - Not at all": 1, "2": 2, "3": 3, "4": 4, "5 - Very much": 5},
    {"1 = gar nicht": 1, "2": 2, "3 = mittel": 3, "5 = sehr": 5, "9 = weiß nicht": GAP},
    {"Not at all (1)": 1, "2": 2, "3": 3, "Very much (5)": 5, "Don't know": GAP},
    {"(1) Not at all": 1, "(2)": 2, "(3)": 3, "(4) Very much": 4},
    {"1\u00a0-\u00a0Low": 1, "2": 2, "3\u00a0-\u00a0High": 3},
    {"[1] low": 1, "[2]": 2, "[3] high": 3},
    {"Very cold (1)": 1, "Chilly (2)": 2, "Warm (3)": 3, "Very hot (4)": 4},
    {"1 Cold": 1, "2": 2, "3": 3, "4 Hot": 4},
    {"3": 3, "4": 4, "5 Excellent": 5},
    {"Strongly disagree 1": 1, "2": 2, "Strongly agree 7": 7},
    {"-2 (left)": -2, "-1": -1, "0": 0, "1": 1, "+2 (right)": 2},
    {"0\nNot likely": 0, "7": 7, "10\nExtremely likely": 10},
]


@pytest.mark.parametrize("cells", READ, ids=lambda cells: "|".join(cells))
def test_each_cell_is_its_number(cells):
    data = read(csv(a=list(cells)))
    assert data.schema.roles["a"] == "number"
    np.testing.assert_allclose(values(data, len(cells)), list(cells.values()))
    assert any("“a”: read " in note for note in data.notes)


@pytest.mark.parametrize(
    ("cells", "role"),
    [
        (["1st", "2nd", "3rd"], "category"),
        (["4th", "5th", "6th"], "category"),
        (["3B", "4B", "12B"], "category"),
        (["Room 12", "Room 14", "Room 3"], "category"),
        (["B12", "B6", "B1"], "category"),
        (["12 Mill Lane", "7 Mill Lane", "9 Mill Lane"], "category"),
        (["1234 AB", "2345 CD", "3456 EF"], "category"),
        (["001x", "002x", "017x"], "category"),
        (["5 kg", "11 lb", "7 kg", "3 oz"], "category"),
        (["5 mW", "7 MW", "6 mW", "9 MW"], "category"),
        (["1.2k", "3.4k", "5k", "800"], "ordinal"),
        (["<0.5", "<0.5", "1.5", "broken"], "category"),
        (["<=50K", ">50K"], "category"),
        (["North (1)", "South (2)", "East (3)"], "category"),
        (["7+", "13+", "18+"], "ordinal"),
        (["0", "1", "2", "3-5", "6+"], "ordinal"),
        (["1 - Poor", "2 - Fair", "3 - Good"], "ordinal"),
    ],
)
def test_look_alikes_are_no_amounts(cells, role):
    assert read(csv(a=cells)).schema.roles["a"] == role


def test_thousands_beside_bare_numbers_keep_their_order():
    assert values(read(csv(a=["1.2k", "3.4k", "5k", "800"])), 4).tolist() == [1, 2, 3, 0]


def test_ends_that_are_words_alone_take_their_places():
    data = read(csv(a=["Very much", "2", "4", "3", "Not at all"]))
    assert values(data, 5).tolist() == [4, 1, 3, 2, 0]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.lists(st.integers(-5000, 5000), min_size=3, max_size=12, unique=True),
    st.sampled_from(["cm", "kg", "mg/dL", "years", "°F", "µs"]),
    st.sampled_from(["", " ", "\u00a0"]),
)
def test_a_unit_changes_no_value(hundredths, unit, space):
    bare = [f"{each / 100:.2f}" for each in hundredths]
    with_unit = read(csv(a=[f"{cell}{space}{unit}" for cell in bare]))
    np.testing.assert_array_equal(with_unit.X, read(csv(a=bare)).X)


def remedies(text, **schema):
    with pytest.raises(InputError) as refusal:
        read(text, schema=schema)
    return [each.options for each in refusal.value.remedies]


@pytest.mark.parametrize(
    "cells",
    [
        ["1.5", "2.5", "7", "BDL"],
        ["1.5", "2.5", "7", "<LOQ"],
        ["120", "250", "7", "TNTC"],
        ["1.5", "2.5", "7", "not detected"],
        ["3", "25", "40", "6 months"],
        [*map(str, range(20, 40)), "50-100"],
        ["2", "3", "4", "2", "3", "ei lainkaan", "erittäin"],
        ["2021-03-04", "2022-05-06", "2023-01-01", "before 1990"],
    ],
)
def test_no_remedy_makes_a_gap_of_an_extreme(cells):
    assert all(list(options) == ["roles"] for options in remedies(csv(a=cells)))
    assert "very low or high" in read(csv(a=cells), schema={"bad_values": "gap"}).notes[0]


def test_a_slip_may_be_a_gap_without_harm_to_another_column():
    slip = ["1.5", "2.5", "7", "oops"]
    assert remedies(csv(a=slip))[0] == {"bad_values": "gap"}
    both = csv(a=slip, b=["1.5", "2.5", "7", "BDL"])
    assert remedies(both)[0] == {"missing": ["a=oops"]}
    with pytest.raises(InputError, match="BDL"):
        read(both, schema={"missing": ["a=oops"]})


def test_a_bound_is_a_gap_only_if_she_names_it():
    text = csv(a=["<0.5", "1.5", "2", "oops", "3"])
    np.testing.assert_array_equal(
        values(read(text, schema={"bad_values": "gap"}), 4), [0.4, 1.5, 2, GAP]
    )
    assert np.isnan(values(read(text, schema={"missing": ["<0.5", "oops"]}), 1)).all()


def test_conditions_and_saved_rules_read_them_alike(tmp_path):
    lead, height = ["<0.5", "0.5", "6", ">20"], ["61 cm", "75 cm", "90 cm"]
    (path := tmp_path / "t.csv").write_text(csv(lead=lead, height=height))
    work = linklab.Work(path, k=2)
    work.add_group("Low", where="lead < 0.5 and height > 70")
    is_low = work.table()["cluster name"] == "Low"
    assert np.flatnonzero(is_low).tolist() == [i for i in range(N) if i % 4 == 0 and i % 3]
    work.save(saved := tmp_path / "w.linklab")
    new = pd.DataFrame({"x": [1.0, 1.0], "lead": ["<0.1", "0.5"], "height": ["80 cm", "80"]})
    work = linklab.load_workspace(saved)
    assert (work.apply(new)["cluster name"] == "Low").tolist() == [True, False]
    with pytest.raises(InputError, match="“2 m” is not an amount in cm"):
        work.apply(new.assign(height="2 m"))
