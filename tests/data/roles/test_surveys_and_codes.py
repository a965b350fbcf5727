"""Closed answers, a survey tool's own columns, postal codes, a frame's numbers, and the notes on them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.support.tables import read
from tests.support.worded import BRANCHES, DEEP, DEEP_NAMES, deep_workbook

import linklab
from linklab.data.cells.survey_answers import scale_of
from linklab.data.roles.other_readings import other_readings
from linklab.errors import InputError

N = 60


def table(columns):
    cycled = {name: np.resize(np.array(cells, dtype=object), N) for name, cells in columns.items()}
    amounts = {"x": np.arange(N) % 7 + 0.25, "y": np.arange(N) % 11 + 0.5}
    return read(pd.DataFrame(cycled | amounts).to_csv(index=False))


def test_long_answers_that_recur_are_a_category_and_remarks_are_not():
    answers = [f"The town should {what} before the end of next year" for what in ("build", "sell")]
    remarks = [f"I have lived in this town for {i} years and I like it here" for i in range(N)]
    columns = {"closed": answers, "other": [*answers * 29, *remarks[:2]], "open": remarks}
    roles = table(columns | {"half": answers * 15 + remarks[:30]}).schema.roles
    assert list(roles.values())[:4] == ["category", "category", "shown", "shown"]


@pytest.mark.parametrize(
    "scale",
    [
        "Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Muy de acuerdo",
        "Nada satisfecho|Poco satisfecho|Satisfecho|Muy satisfecho",
        "Stimme überhaupt nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu|Stimme voll und ganz zu",
        "trifft gar nicht zu|trifft nicht zu|weder noch|trifft zu|trifft völlig zu",
        "sehr unzufrieden|unzufrieden|neutral|zufrieden|sehr zufrieden",
        "Pas du tout d’accord|Plutôt pas d'accord|Plutôt d'accord|Tout à fait d'accord",
        "Discordo totalmente|Discordo|Nem concordo nem discordo|Concordo|Concordo totalmente",
        "Per niente d'accordo|Poco d'accordo|Abbastanza d'accordo|Molto d'accordo",
        "Helemaal mee oneens|Oneens|Neutraal|Eens|Helemaal mee eens",
        "nie|selten|manchmal|häufig|immer",
        "Jamais|Rarement|Parfois|Très souvent",
    ],
)
def test_scales_in_other_languages(scale):
    steps = scale.split("|")
    assert scale_of(sorted([*steps, "Weiß nicht"])) == steps


@pytest.mark.parametrize(
    "words",
    ["fumador|no fumador|ex fumador", "Mai|Juni|Juli", "rouge|très vert|bleu", "si|no|nada"],
)
def test_other_foreign_words_are_no_scale(words):
    assert scale_of(words.split("|")) is None


def test_shared_answers_that_we_cannot_order_get_a_note():
    steps = ["täysin eri mieltä", "eri mieltä", "samaa mieltä", "täysin samaa mieltä"]
    [note] = table({"a": steps, "b": steps[::-1], "c": steps[1:]}).notes
    assert note.startswith("“a”, “b” and “c”: the same answers, taken as unordered")
    assert not table(dict.fromkeys("abc", tuple("ACGT"))).notes


CODES = "id|submitdate|lastpage|startlanguage|seed|startdate|datestamp"
FULL = "Response ID|Date submitted|Last page|Start language|Seed|Date started|Date last action"
GERMAN = "Antwort ID|Datum Abgeschickt|Letzte Seite|Start-Sprache|Startwert|Datum gestartet|Zuletzt"


def coded(headings, mark):
    return "|".join(map(mark.join, zip(CODES.split("|"), headings.split("|"), strict=True)))


def moments(minutes):
    start = pd.date_range("2025-03-01 08:00:07", periods=N, freq="25h")
    return (start + pd.Timedelta(minutes=minutes)).astype(str)


@pytest.mark.parametrize(
    "headings", [CODES, FULL, GERMAN, coded(FULL, ". "), coded(FULL, "_"), coded(GERMAN, ": ")]
)
def test_limesurveys_own_columns_are_only_shown(headings):
    seeds = [7**i % 99991 for i in range(N)]
    own = range(1, N + 1), moments(9), [3, 2], ["de"], seeds, moments(0), moments(9)
    columns = dict(zip(headings.split("|"), own, strict=True))
    data = table(columns | {"moved in": ["2019-04-13 00:00:00", "2021-07-22 00:00:00"]})
    assert data.encoding.columns == ["moved in", "x", "y"]


def test_a_trips_times_are_data():
    data = table({"picked up": moments(0), "lang": ["en"], "dropped off": moments(9)})
    assert data.schema.columns_with("date") == ["picked up", "dropped off"]


ZIPS = [10115, 10117, 20095, 50667, 80331, 80333, 80469]


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("PLZ", ZIPS, "category"),
        ("PLZ", range(10115, 10115 + 7 * N, 7), "shown"),
        ("customer_zip_code_prefix", [1046, 14409, 9790], "category"),
        ("What is your postcode?", [2000, 3000, 4000], "category"),
        ("Código Postal", ["28001.0", "41004.0", ""], "category"),
        ("CP", [28001, 41004, 46002], "category"),
        ("area", ["02134", "10001-1234", "94103", "60614"], "category"),
        ("area", ZIPS, "category"),
        ("cp", [1, 2, 3, 4], "number"),
        ("cap", [25000, 40000, 65000], "number"),
        ("zip size", [1046, 14409, 9790], "number"),
        ("salary", ZIPS, "number"),
        ("a", [12000, 15500, 18000, 45000, 12995], "number"),
        ("a", range(10130, 10140), "number"),
        ("a", [10007 + i * i * 17 for i in range(N)], "number"),
    ],
)
def test_postal_codes_are_no_amounts(name, cells, role):
    assert table({"first": [0.5, 1], name: cells}).schema.roles[name] == role


def test_where_only_their_recurring_shows_it_the_number_is_offered():
    assert [each.options for each in other_readings(table({"area": ZIPS}))] == [
        {"roles": {"area": "number"}}
    ]


def test_a_frames_numbers_are_believed():
    price = np.resize([9, 19, 29, 39, 12, 15, 99], N)
    frame = pd.DataFrame({"price": price, "x": np.arange(N) % 2 + 0.5})
    assert len(read(frame.to_csv(index=False)).gaps["price"]) == 8
    work = linklab.Work(frame, k=2)
    work.add_group("Dear", where="price > 50")
    assert (work.table()["cluster name"] == "Dear").tolist() == (price == 99).tolist()
    assert any("Take 99 in “price”" in note for note in work.notes)
    assert len(linklab.read_table(frame, missing=[99]).gaps["price"]) == 8


def test_many_notes_are_gathered_by_kind_with_the_weightiest_first():
    columns = {f"town {j}": ["North", "north", f"Hill {j}"] for j in range(50)}
    columns |= {f"size {j}": ["3 cm", "5 cm"] for j in range(40)}
    columns |= {f"q{j}": [1, 2, 3, 4, 5, 2, -99] for j in range(60)}
    data = table(columns)
    assert [note.split()[:3] for note in data.notes] == [
        ["Numbers", "that", "lie"],
        ["480", "gaps:", "8"],
        ["Numbers", "were", "read"],
        ["Spellings", "that", "differ"],
    ]
    assert data.notes[0].endswith("“q4” and 55 more (-99).")
    assert len(other_readings(data)) == 1


def as_csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("is_merged", [True, False])
def test_a_deep_header_is_joined(is_merged):
    data = read(deep_workbook() if is_merged else as_csv(DEEP + BRANCHES))
    top = "sales: " if is_merged else ""  # a lone cell above whole names may be a title
    assert data.feature_names == [top + name for name in DEEP_NAMES]
    assert data.X.tolist() == [row[1:] for row in BRANCHES]


def test_a_header_of_five_full_lines():
    top = [
        ["", *(f"{'vwxyz'[level]}{j >> 4 - level & 1}" for j in range(32))] for level in range(5)
    ]
    data = read(as_csv(top + [[f"r{i}", *(np.arange(32) + i / 2)] for i in range(20)]))
    assert len(data) == 20
    assert data.feature_names[-2] == "v1: w1: x1: y1: z0"


def test_a_first_row_without_answers_is_no_header():
    rows = [["id", "a", "b", "c"], ["", "absent", "absent", "absent"], *(b[:4] for b in BRANCHES)]
    with pytest.raises(InputError, match=r"“absent” is not a number.*header lines option"):
        read(as_csv(rows))


@pytest.mark.parametrize(
    "name", ["units", "long-answers", "survey-dates", "scale-language", "bounds", "end-labels"]
)
def test_the_misleading_tables(reference, name):
    found = linklab.Work(reference / "misleading" / f"{name}.csv", k=3).table()
    assert adjusted_rand_score(found["label"], found["cluster"]) > 0.95
