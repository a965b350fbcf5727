"""Headers of several lines, totals and notes are no rows, and no row is taken for one of them."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.surveys import (
    ORDERS,
    REVENUE,
    SCALE,
    N,
    answers,
    as_csv,
    customers,
    qualtrics,
    survey_monkey,
)
from tests.support.tables import read, workbook

from linklab.errors import InputError
from linklab.files import blocks
from linklab.files.delimited import quick_rows
from linklab.files.layout import finding
from linklab.files.tables import parse_table

NUMBERS = [[f"P{i}", *answers(i, 4)] for i in range(N)]
WORDS = [[SCALE[a - 1] for a in answers(i)] for i in range(N)]
MONKEY = ["Respondent ID", *(f"How was the bus?: {item}" for item in ("On time", "Clean", "Cheap"))]
MONKEY.append("Would you come again?: Response")
QUALTRICS = ["StartDate", "ResponseId", "Q1: Your age?"]
QUALTRICS += ["Q2_1: Rate us: - Speed", "Q2_2: Rate us: - Price"]
GROUPED = ["id", "Before: a", "Before: b", "After: a", "After: b"]
HEADERS = {
    "SurveyMonkey": (survey_monkey(), MONKEY),
    "SurveyMonkey with numbers": (survey_monkey(words=False), MONKEY),
    "Qualtrics": (qualtrics(), QUALTRICS),
    "Qualtrics without IDs": (qualtrics(ids=False), QUALTRICS),
    "tick boxes": (
        [["Respondent ID", "Start Date", "Email", "You use", "", "", "Why?"]]
        + [["", "", "", "Bus", "Tram", "Bike", "Open-Ended Response"]]
        + [
            [
                9000 + i,
                "05/13/2024 09:00:00 AM",
                "",
                "Bus" * (i % 2),
                "Tram" * (i % 3 > 0),
                "Bike",
                "",
            ]
            for i in range(N)
        ],
        [
            "Respondent ID",
            "Start Date",
            "Email",
            "You use: Bus",
            "You use: Tram",
            "You use: Bike",
            "Why?: Open-Ended Response",
        ],
    ),
    "one long matrix": (
        [["ID", "Rate", *[""] * 7], ["", *"abcdefgh"]]
        + [[i, *(SCALE[a - 1] for a in answers(i, 8))] for i in range(N)],
        ["ID", *(f"Rate: {item}" for item in "abcdefgh")],
    ),
    "questions over words": (
        [["Q1", "Q2", "Q3"], ["On time?", "Clean?", "Cheap?"], *WORDS],
        ["Q1: On time?", "Q2: Clean?", "Q3: Cheap?"],
    ),
    "questions over numbers": (
        [["Q1", "Q2", "Q3"], ["Speed", "Price", "Comfort"], *map(answers, range(N))],
        ["Q1: Speed", "Q2: Price", "Q3: Comfort"],
    ),
    "groups": ([["", "Before", "", "After", ""], ["id", *"abab"], *NUMBERS], GROUPED),
    "groups under a title": (
        [["Trial"], [], ["id", "Before", "", "After", ""], ["", *"abab"], *NUMBERS],
        GROUPED,
    ),
    "years below": (
        [["id", "Sales", "", "Costs", ""], ["", 2023, 2024, 2023, 2024], *NUMBERS],
        ["id", "Sales: 2023", "Sales: 2024", "Costs: 2023", "Costs: 2024"],
    ),
    "years above": (
        [["", 2023, "", 2024, ""], ["id", "sales", "costs", "sales", "costs"], *NUMBERS],
        ["id", "2023: sales", "2023: costs", "2024: sales", "2024: costs"],
    ),
    "pandas": (
        [["", "Before", "Before", "After", "After"], ["", *"abab"], ["id", *[""] * 4], *NUMBERS],
        GROUPED,
    ),
    "units": ([["id", *"abcd"], ["", "cm", "kg", "years", "km/h"], *NUMBERS], ["id", *"abcd"]),
    "author": ([["Author", "Kim", "", "", ""], ["id", *"abcd"], *NUMBERS], ["id", *"abcd"]),
    "page": ([["Report", "", "", "", "Page 1"], ["id", *"abcd"], *NUMBERS], ["id", *"abcd"]),
    "centred title": ([["", "", "Report", "", ""], ["id", *"abcd"], *NUMBERS], ["id", *"abcd"]),
}


def table(rows, name="t.csv", **options):
    text = rows if isinstance(rows, str) else as_csv(rows)
    return parse_table(text.encode(), name, **options)


@pytest.mark.parametrize("kind", HEADERS)
def test_the_whole_header_makes_the_names(kind):
    rows, names = HEADERS[kind]
    found = table(rows)
    assert (found.columns, len(found)) == (names, N)


def test_merged_cells_say_how_far_a_group_reaches():
    book = openpyxl.Workbook()
    for row in ["Trial"], ["id", "Scores"], [None, "a", "b", "age", "size"], *NUMBERS:
        book.active.append(row)
    for cells in "A1:E1", "A2:A3", "B2:C2":
        book.active.merge_cells(cells)
    book.save(output := io.BytesIO())
    found = parse_table(output.getvalue(), "t.xlsx")
    assert (found.columns, len(found)) == (["id", "Scores: a", "Scores: b", "age", "size"], N)
    assert found.workbook.header_line == 3


@pytest.mark.parametrize(
    ("types", "flags", "roles"),
    [
        ("s c c d d", "meta|||class|", "shown number number label category"),
        (
            "string continuous continuous discrete continuous",
            "m|i|||",
            "shown ignored number category number",
        ),
        ("s c c d c", "||||", "shown number number category number"),
    ],
)
def test_oranges_types_and_flags_become_roles(types, flags, roles):
    text = as_csv([["name", *"abcd"], types.split(), flags.split("|"), *NUMBERS], delimiter="\t")
    data = read(text, "t.tab")
    assert (len(data), data.table.columns) == (N, ["name", *"abcd"])
    assert " ".join(data.schema.roles.values()) == roles


@pytest.mark.parametrize(
    "rows",
    [
        [["name", *"abcd"], ["Ann", *["absent"] * 4], *NUMBERS],
        [["name", *"abcd"], ["Ann", "<1", ">9", "<2", "n/a"], *NUMBERS],
        [["name", *"abcd"], ["Ann", *[""] * 4], *NUMBERS],
        [["name", "a", "", "c", "d"], ["", 1, 2, 3, 4], *NUMBERS],
        [["q1", "q2", "q3"], ["Unsure", "Agree", "No idea"], *WORDS],
        [
            ["cap", "gill", "stem"],
            *(["cdst"[(i + j * i // 3) % 4] for j in range(3)] for i in range(N)),
        ],
        customers(["Zoe", "", ""]),
        customers(["Mary Ann Lee", "", ""]),
        customers(["Big buyer", 90000, 700]),
        customers(["Total Energies", 120, 4]),
        customers(["", 120, 4]),
        [["a", "b"], *([(-1) ** i, i % 3] for i in range(21)), [1, 2]],
        [["grade", "a", "b"], *([["Good", "Average"][i % 2], i, 2] for i in range(N))],
        [
            ["firm", "land", "staff"],
            *([f"F{i}", "France", i] for i in range(N)),
            ["Total", "France", 9],
        ],
        [
            ["a", "b", "remark"],
            *([i, 2, "it was all fine" * (i % 2)] for i in range(N)),
            ["", "", "far too slow"],
        ],
    ],
    ids=range(15),
)
def test_no_real_row_is_left_out(rows):
    assert len(table(rows)) == len(rows) - 1


FOOTERS = {
    "worded": [["Total all customers", REVENUE, None]],
    "unlabelled": [[None, REVENUE, None]],
    "any word": [["Yhteensä", REVENUE, ORDERS]],
    "rounded": [["Everyone", round(REVENUE), ORDERS]],
    "sum and mean": [["Whole shop", REVENUE, round(ORDERS / N, 1)]],
    "mean": [["Durchschnitt", round(REVENUE / N, 2), round(ORDERS / N, 2)]],
    "statistics": [[], [None, REVENUE, ORDERS], ["Mean", 1, 2], ["Std dev", 3, 4], ["Max", 5, 6]],
    "note in B": [[], [None, "Measured by hand"]],
    "note in C, with no blank line": [[None, None, "Counted in May"]],
    "marked": [["* Without VAT", None, None], ["Source:", "the shop", None]],
    "sentence": [["All figures are provisional until the audit", None, None]],
    "total and notes": [["Zusammen", REVENUE, None], [], [None, "n = 30"], [None, None, "Draft"]],
}


@pytest.mark.parametrize("kind", FOOTERS)
@pytest.mark.parametrize("form", ["csv", "german", "excel"])
def test_totals_and_notes_are_left_out(kind, form):
    rows = customers(*FOOTERS[kind])
    content = {
        "csv": lambda: as_csv(rows),
        "german": lambda: as_csv(rows, delimiter=";").replace(".", ","),
        "excel": lambda: workbook(data=rows),
    }[form]()
    data = read(content)
    assert (len(data), data.X[:, 0].sum()) == (N, REVENUE)
    assert str(len(rows)) in data.notes[0]


def test_what_was_left_out_can_be_kept():
    rows = customers(["Everyone", REVENUE, ORDERS], ["* Without VAT"])
    assert table(rows).left_out.lines == (N + 2, N + 3)
    kept = table(rows, keep_lines=[N + 2])
    assert (kept.frame["customer"].iloc[-1], kept.left_out.lines) == ("Everyone", (N + 3,))
    assert "sum" not in " ".join(kept.notes)
    assert len(table(survey_monkey(), keep_lines=[2])) == N + 1
    assert table(HEADERS["groups"][0], header_lines=1).columns[:3] == ["id", "a", "b"]


def test_the_number_of_header_lines_can_be_given():
    found = table([["id", *"abcd"], ["wave", 1, 1, 2, 2], *NUMBERS], header_lines=2)
    assert (found.columns[:2], len(found)) == (["id: wave", "a: 1"], N)
    with pytest.raises(InputError, match="header_lines must be a whole number"):
        table(NUMBERS, header_lines=0)


def test_blocks_give_the_rows_of_the_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "WHOLE_BYTES", 0)
    monkeypatch.setattr("linklab.files.chunks.CHUNK_CELLS", 30)
    body = [[f"P{i}", i, i % 7] for i in range(2000)]
    total = ["Everyone", *(sum(row[j] for row in body) for j in (1, 2))]
    text = as_csv([["id", "Score", ""], ["", "a", "b"], *body, total])
    (tmp_path / "t.csv").write_text(text)
    monkeypatch.setattr("linklab.files.delimited.reading.PIECE_CHARACTERS", 2000)
    long = blocks.long_table(tmp_path / "t.csv")
    assert sum(map(len, long.survey())) == 2000
    parts, whole = list(long.blocks()), table(text)
    assert len(parts) > 2
    assert len(whole) == 2000
    assert pd.concat([part.frame for part in parts], ignore_index=True).equals(whole.frame)
    assert parts[-1].notes == whole.notes


ODD_LINES = [
    "",
    ",,",
    "a,b,c",
    "Source: us,,",
    "1,2",
    "1,2,3,4",
    '1, "x,y",3',
    '1,"x\ny",3',
    '1,2,"3',
]
ODD_LINES += [
    '1,"x ""y""",3',
    '1,"x"y,z"',
    " 1 ,\u00a0é , 3",
    "1,2,3\r4,5,6",
    ",\x0c,",
    "\ufeff1,2,3",
    "1,,",
]


@given(
    st.dictionaries(st.integers(0, 299), st.sampled_from(ODD_LINES), max_size=2),
    st.sampled_from(["\n", "\r\n"]),
)
def test_the_quick_reader_agrees_with_the_careful_one(odd, newline):
    lines = ["a,b,c", *(odd.get(i, f"{i},k{i % 3},{i % 7}.50") for i in range(300))]

    def outcome(most_columns):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("linklab.files.delimited.reading.PIECE_CHARACTERS", 200)
            patch.setattr(quick_rows, "MOST_COLUMNS", most_columns)
            try:
                found = table(newline.join(lines), separator=",")
            except InputError as error:
                return str(error)
        return found.fingerprint, found.lines.tolist(), found.notes

    assert outcome(3) == outcome(0)


def test_a_clean_file_takes_the_quick_way(monkeypatch):
    n_careful = []
    careful = finding.Layout._is_remark
    monkeypatch.setattr(finding.Layout, "_is_remark", lambda *a: n_careful.append(1) or careful(*a))
    found = table([["a", "b"], *([i, f"x, {i}"] for i in range(1000))])
    assert np.array_equal(found.lines, np.arange(2, 1002))
    assert len(n_careful) < 100


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ('1.5   2  3\t"ford torino"\n14.5  2  4\t"vw"\n', ["1.5", "2", "3", "ford torino"]),
        ("1.5\t2\t\t3\n4\t5\t6\n7\t\t8\t9\n", ["1.5", "2", "3"]),
        ("a b\tc\n1 2\t3\n4\t5 6\n7 8 9\n", ["1", "2", "3"]),
        ("full name\tx\nAnn Lee\t1\nBo Li\t2\n", ["Ann Lee", "1"]),
        ("net pay\tx\n1 200\t1\n3 400\t2\n", ["1 200", "1"]),
    ],
)
def test_spaces_and_tabs_together(text, first):
    assert table(text).frame.iloc[0].tolist() == first


def sections(label):
    rows = customers()[:1]
    for start in 1, 11, 21:
        part = customers()[start : start + 10]
        rows += [*part, [label, *(sum(row[j] for row in part) for j in (1, 2))]]
    return rows


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ([*customers()[:1], ["Whole country", REVENUE, ORDERS], *customers()[1:]], (2,)),
        (sections("Subtotal"), (12, 23, 34)),
        ([*sections("Region total"), ["", REVENUE, ORDERS]], (12, 23, 34, 35)),
        ([*sections("Zwischensumme"), ["Grand total", REVENUE, ORDERS]], (12, 23, 34, 35)),
    ],
)
def test_totals_among_the_rows(rows, lines):
    for found in table(rows), parse_table(workbook(data=rows), "t.xlsx"):
        assert (len(found), found.left_out.lines) == (N, lines)
    assert len(table(rows, keep_lines=lines[:1])) == N + 1


def test_code_fences_are_no_rows():
    assert (
        table(f"```csv\n{as_csv(customers())}```\n").fingerprint == table(customers()).fingerprint
    )


@pytest.mark.parametrize("items", [("a", "b"), (2023, 2024)])
@pytest.mark.parametrize("words", [False, True])
def test_merged_headings_over_any_answers(items, words):
    book = openpyxl.Workbook()
    body = [[name, *(SCALE[a - 1] if words else a for a in row)] for name, *row in NUMBERS]
    for row in ["id", "Before", None, "After"], [None, *items, *items], *body:
        book.active.append(row)
    for cells in "A1:A2", "B1:C1", "D1:E1":
        book.active.merge_cells(cells)
    book.save(output := io.BytesIO())
    found = parse_table(output.getvalue(), "t.xlsx")
    names = [f"{group}: {item}" for group in ("Before", "After") for item in items]
    assert (found.columns, len(found)) == (["id", *names], N)
