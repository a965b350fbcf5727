"""A guess changes a value, drops a row or leaves out a column only on evidence in the cells."""

import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.support.tables import read

import linklab
from linklab import Work
from linklab.cli.entry import main
from linklab.data.cells.dates import days, hours
from linklab.data.cells.values import levels
from linklab.data.roles.other_readings import other_readings
from linklab.results.describe.profiles import profiles

N = 80
RNG = np.random.default_rng(0)
NOISE = RNG.normal(50, 5, N).round(1)
SHUFFLED = RNG.permutation(N)
IS_TOP = SHUFFLED < 12


def table(schema=None, **columns):
    cycled = {name: np.resize(np.array(cells, dtype=object), N) for name, cells in columns.items()}
    return read(pd.DataFrame({"noise": NOISE} | cycled).to_csv(index=False), schema=schema)


def values(data, name):
    return data.X[:, data.column_groups.index(name)]


def offers(data):
    return [each.label for each in other_readings(data)]


def text(*cells):
    return pd.Series(cells, dtype="str")


@pytest.mark.parametrize("top", [99, 999, 500])
def test_a_far_value_that_goes_with_another_column_is_real(top):
    data = table(price=np.where(IS_TOP, top, 5 + SHUFFLED % 15), seats=SHUFFLED % 9 + 40 * IS_TOP)
    assert values(data, "price").max() == top
    assert not data.gaps


def test_a_code_that_goes_with_nothing_is_a_gap_and_can_be_kept():
    cells = np.where(IS_TOP, 99, 1 + SHUFFLED % 5)
    data = table(rating=cells)
    assert values(data, "rating").max() == 5
    (keep,) = other_readings(data)
    assert values(table(keep.options, rating=cells), "rating").max() == 99


def test_a_code_that_fills_whole_rows_is_still_one():
    data = table(**{name: np.where(IS_TOP, 99, 1 + RNG.permutation(N) % 5) for name in "abc"})
    assert [len(data.gaps[name]) for name in "abc"] == [12, 12, 12]


@pytest.mark.parametrize("odd", [-1, 250])
def test_where_both_readings_are_plausible_the_value_stays_and_the_other_is_offered(odd):
    cells = np.where(IS_TOP, odd, SHUFFLED % 20)
    data = table(amount=cells)
    assert odd in values(data, "amount")
    as_code = other_readings(data)[0]
    assert len(table(as_code.options, amount=cells).gaps["amount"]) == 12


def test_negatives_that_continue_the_other_values_are_real():
    data = table(low=SHUFFLED % 20 - 3, high=RNG.permutation(N) % 20 - 2)
    assert (values(data, "low").min(), values(data, "high").min(), offers(data)) == (-3, -2, [])


@pytest.mark.parametrize(
    ("cells", "n_levels"),
    [
        (["AA", "Aa", "aa"], 3),
        (["AABB", "AaBb", "aabb", "AaBB"], 4),
        (["mW", "MW", "kW"], 3),
        (["north", "North", "NORTH", "south"], 2),
        (["m", "M", "f", "F"], 2),
        (["no", "No", "yes", "YES"], 2),
        (["Na", "K", "Ca", "Mg"], 4),
        (["Na", "red", "blue"], 2),
    ],
)
def test_which_spellings_are_one_level(cells, n_levels):
    assert len(levels(text(*cells))[1]) == n_levels
    assert table(kind=cells).column_groups.count("kind") == n_levels


@pytest.mark.parametrize("tick", ["x", "1", "Yes", "✓"])
@pytest.mark.parametrize("n_ticked", [8, 70])
def test_a_blank_among_ticks_means_no(tick, n_ticked):
    is_ticked = n_ticked > SHUFFLED
    assert np.array_equal(values(table(golf=np.where(is_ticked, tick, "")), "golf"), is_ticked)


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("iPhone", [f"${900 + 3.17 * n:.2f}" for n in SHUFFLED], "number"),
        ("Mobile", [f"{4000 + 3.17 * n:.2f}" for n in SHUFFLED], "number"),
        ("Mobile", [f"+44 7700 900{n:03}" for n in SHUFFLED], "shown"),
        ("Phone", 5551230000 + SHUFFLED, "shown"),
        ("NO", SHUFFLED % 37, "number"),
        ("Index", 1 + SHUFFLED % 10, "number"),
        ("key", ["C", "F#", "Bb"], "category"),
        ("lipid", 100 + SHUFFLED % 50, "number"),
        ("IP", [f"{n + 40}.1" for n in SHUFFLED], "number"),
        ("IP", [f"10.0.0.{n % 4}" for n in SHUFFLED], "shown"),
        ("Distribution Channel", ["web", "shop"], "category"),
        ("custid", 15000 + 37 * SHUFFLED, "id"),
        ("OBJECTID", 1 + np.arange(N), "id"),
        ("rownames", np.sort(RNG.permutation(900)[:N]), "id"),
        ("store_id", 1 + SHUFFLED % 6, "shown"),
        ("app", ["1.2.10", "2.4.11", "13.4.11"], "category"),
        ("seen", [f"{1 + n % 28}.{1 + n % 12}.21" for n in SHUFFLED], "date"),
        ("built", ["1960-64", "1965-69", "1970-74"], "ordinal"),
        ("season", ["2009-10", "2010-11", "2011-12"], "ordinal"),
        ("month", ["2011-10", "2011-11", "2011-12"], "date"),
        ("finish", ["1:23:45", "2:03:10"], "number"),
    ],
)
def test_the_cells_decide_a_role(name, cells, role):
    roles = table(**{name: cells}, Status=["open", "shut"]).schema.roles
    assert (roles[name], roles["Status"]) == (role, "category")


def test_times():
    assert hours(text("1:30:00", "12:15 am", "1:30 PM", "26:00")).tolist() == [1.5, 0.25, 13.5, 26]
    assert hours(text("59:30", "1:02:00", "1:30:00")) == pytest.approx([59.5 / 60, 62 / 60, 1.5])


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ([38, 45, 88], [1938, 1945, 1988]),
        ([98, 3, 24], [1998, 2003, 2024]),
        ([28, 45], [2028, 2045]),
    ],
)
def test_two_digit_years_stay_in_one_run(short, full):
    found = days(text(*(f"15/03/{year:02}" for year in short)), day_first=True)
    assert pd.to_datetime(found, unit="D").year.tolist() == full


def test_time_zones_are_converted_or_named():
    zones = {"UTC": 0, "HKT": 8, "SAST": 2, "BRT": -3, "ACST": 9.5, "NST": -3.5, "QQT": 0}
    data = table(seen=[f"2024-03-01 12:00 {zone}" for zone in zones])
    assert 24 * (values(data, "seen")[0] - values(data, "seen")[:7]) == pytest.approx(
        [*zones.values()]
    )
    assert any("QQT is unknown" in note for note in data.notes)


def test_a_sheets_error_is_a_gap():
    assert len(table(amount=[1.5, 2.5, 4.5, "#ERROR!"]).gaps["amount"]) == N / 4


def test_spss_durations_and_stata_dates(tmp_path):
    frame = pd.DataFrame({"took": [3600.0, 30 * 3600.0, 90.0], "x": [1.5, 2.5, 4.0]})
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_format={"took": "TIME8"})
    assert values(linklab.read_table(tmp_path / "t.sav"), "took").tolist() == [1, 30, 0.025]
    frame = pd.DataFrame({"day": [0.0, 23_376.0], "month": [0.0, 770.0], "x": [1.5, 2.5]})
    pyreadstat.write_dta(
        frame, tmp_path / "t.dta", variable_format={"day": "%tdDD/NN/CCYY", "month": "%tm"}
    )
    found = linklab.read_table(tmp_path / "t.dta").table.frame
    assert found.loc[1, ["day", "month"]].tolist() == ["2024-01-01", "2024-03-01"]


def test_a_huge_duration_is_no_crash():
    import openpyxl

    book = openpyxl.Workbook()
    for row in [["took", "x"], [0.5, 1.5], [1e12, 2.5], [0.25, 4.5]]:
        book.active.append(row)
    for cell in book.active["A"][1:]:
        cell.number_format = "[h]:mm:ss"
    book.save(file := io.BytesIO())
    with pytest.raises(linklab.errors.InputError, match=r"(?i)too (long|large)|line 3"):
        read(file.getvalue(), "t.xlsx")


def test_a_rare_first_row_and_a_bare_last_row_are_rows():
    words = ["teal,oval,silk", *["red,ball,wood", "blue,cube,iron"] * 20]
    assert len(read("\n".join(["colour,shape,material", *words]))) == 41
    rows = [f"Item{n},{n}.5,{n % 7}" for n in range(20)]
    assert (
        len(read("\n".join(["product,price,stock", *rows, "Very large hamper with ribbon,,"])))
        == 21
    )
    assert (
        len(read("\n".join(["product,price,stock", *rows, "All prices include the tax.,,"]))) == 20
    )


def test_a_line_of_numbers_in_a_title_block_hides_no_header():
    rows = [f"Stop{n},West,{n},{2 * n},{n % 7}" for n in range(30)]
    data = read("\n".join(["Counts,,,,", ",Weights,5,2,5", ",,,,", "stop,side,in,out,late", *rows]))
    assert (len(data), data.table.columns) == (30, ["stop", "side", "in", "out", "late"])


def test_short_rows_that_are_filled_all_stay():
    lines = [
        "name,a,b",
        *(f"Ann Lee {n},{n},{n % 3}" if n % 4 else f"Bo Li {n}" for n in range(1, 22)),
    ]
    assert len(read("\n".join([*lines, "Cy,3"]), short_rows="fill")) == 22


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("hour", [22, 23, 0, 1, 9, 10, 11, 12]),
        ("day", ["Sun", "Mon", "Sunday", "Mon", "Wed", "Thu", "Wed", "Thursday"]),
        ("wind direction", [350, 355, 5, 10, 170, 175, 180, 190]),
        ("month", ["Nov", "Dec", "Jan", "Jan", "Jun", "Jul", "Jun", "May"]),
    ],
)
def test_a_cycle_is_offered_and_never_assumed(name, cells):
    frame = pd.DataFrame({name: cells * 10, "constant": 1})
    work = Work(frame, k=2)
    assert work.workspace.dataset.schema.roles[name] != "cyclic"
    assert any(f"{name!r}: 'cyclic'" in note for note in work.notes)
    work.configure(roles={name: "cyclic"})
    assert linklab.agreement(np.arange(80) % 8 < 4, work.table()["cluster"]).ari == 1
    assert all(f"{name} around" in each.traits[0] for each in profiles(work.analysis()).clusters)
    assert work.apply(frame[::-1])["cluster"].tolist() == work.table()["cluster"][::-1].tolist()


def test_the_command_line_gives_the_flag_for_the_other_reading(tmp_path, capsys):
    pd.DataFrame({"x": NOISE, "fee": np.where(IS_TOP, 250, SHUFFLED % 20)}).to_csv(
        tmp_path / "t.csv", index=False
    )
    assert main(["cluster", str(tmp_path / "t.csv")]) == 0
    assert "Add --missing fee=250." in capsys.readouterr().err


def test_a_groups_file_gets_the_note_on_its_encoding(tmp_path):
    (tmp_path / "g.csv").write_bytes("row,group\n1,Gäste\n60,Bürger\n".encode("cp1252"))
    (note, *_) = Work("iris", groups=tmp_path / "g.csv").notes
    assert note.startswith("g.csv: The text was read as windows-1252, which gives “Gäste”")
    assert note.endswith("save it again as UTF-8.")
