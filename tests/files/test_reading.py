"""A file as people save it gives what a clean one gives, or a message that names the cause."""

import csv
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.tables import CLEAN, changed, read, workbook

import linklab
from linklab import limits
from linklab.errors import InputError

FRAME = pd.read_csv(io.StringIO(CLEAN), dtype={"id": str}, parse_dates=["joined"])
CELLS = [list(FRAME), *FRAME.astype(object).where(FRAME.notna(), None).to_numpy().tolist()]
GERMAN = changed(CLEAN, (",", ";"), (".", ","))
SAVED = {
    "decimal commas": GERMAN,
    "sep line": "sep=;\n" + GERMAN,
    "tabs": CLEAN.replace(",", "\t"),
    "thousands": changed(
        CLEAN, ("1234.5", '"1,234.5"'), ("15000.75", '"$15,000.75"'), ("-980", "(980)")
    ),
    "german thousands": changed(
        GERMAN, ("1234,5", "1.234,5 €"), ("15000", "15\u00a0000"), ("-980", "−980")
    ),
    "percent": changed(CLEAN, ("0.25", "25%"), ("0.125", "12.5 %")),
    "full-width digits": changed(CLEAN, ("1234.5", "１２３４．５"), ("0.25", "２５％")),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": changed(GERMAN, ("1234,5", "1234,5 €")).encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "title": "Customers, by town\nExported today\n\n" + CLEAN + "\nSource: the shop\n",
    "padded title": "Customers,,,,\n,,,,\n" + CLEAN + "Total,15278.25,,,\n",
    "units": changed(CLEAN, ("joined\n", "joined\n,EUR,%,,\n")),
    "blank rows and columns": "".join(f",{line},,\n\n" for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", " , "),
    "missing": changed(CLEAN, ("009,,", "009,#N/A,")),
    "case": changed(CLEAN, ("0.5,Köln", "0.5, KÖLN")),
    "day first": changed(
        CLEAN,
        ("2024-01-13", "13/01/2024"),
        ("2024-02-01", "1/2/24"),
        ("2024-03-05", "5 March 2024"),
    ),
    "month first": changed(CLEAN, ("2024-01-13", "1/13/2024"), ("2024-02-01", "02/01/2024")),
    "excel": workbook(notes=[["Read me"]], data=[["Title"], [], *CELLS]),
    "parquet": FRAME.to_parquet(),
    "arff": "@relation r\n@attribute id string\n@attribute income real\n@attribute share real\n"
    '@attribute city {Köln,Nîmes}\n@attribute joined date "yyyy-MM-dd"\n@data\n'
    + CLEAN.split("\n", 1)[1].replace(",,", ",?,"),
}


def test_the_clean_table_by_hand():
    data = read(CLEAN)
    assert list(data.schema.roles.values()) == ["id", "number", "number", "category", "date"]
    assert data.ids[0] == "007"
    # The gap gets one of the few incomes that there are: the lowest, since the row joined first.
    assert data.X[2] == pytest.approx([-980, 0.125, 0, 0.5**0.5, 19722])
    assert data.notes == ("1 gap: 1 in “income”. A row is placed by the values that it has.",)


@pytest.mark.parametrize("form", SAVED)
def test_as_people_save_it(form):
    clean, data = read(CLEAN), read(SAVED[form])
    assert (data.ids, data.feature_names) == (clean.ids, clean.feature_names)
    assert pytest.approx(clean.X) == data.X


def test_lines_left_out_and_renamed_columns_are_reported():
    data = read("Report\na,a,,b\n1,2,3,4\na,a,,b\n5,6,7,8\n")
    assert data.table.columns == ["a", "a (2)", "column 3", "b"]
    assert "Left out lines 1 and 4" in data.notes[0]
    assert data.table.lines.tolist() == [3, 5]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("0,1,2\n5.5,3,1\n2.5,4,4\n", ["0", "1", "2"]),
        ("land,2019,2020\nA,3,1\nB,4,4\n", ["land", "2019", "2020"]),
        ('"x","y"\n"r1",3,1\n"r2",4,4\n', ["column 1", "x", "y"]),
        (",x\n0,3.5\n1,4.5\n", ["column 1", "x"]),
        ("land,2022,2021\nA,3,1\nB,4,4\n", ["land", "2022", "2021"]),
        ("shop,Jan 2024,Feb 2024\nA,3,1\nB,4,4\n", ["shop", "Jan 2024", "Feb 2024"]),
        (
            "s,400,450,500\nA,3,1,1\nB,4,4,3\nTotal (all),7,5,4\nAverage,3.5,2.5,1.5\n",
            ["s", "400", "450", "500"],
        ),
        ("1.5  3\n 2   4\n", ["column 1", "column 2"]),
    ],
)
def test_odd_headers(text, columns):
    data = read(text)
    assert (data.table.columns, len(data)) == (columns, 2)


@pytest.mark.parametrize(
    ("content", "message", "answer", "first"),
    [
        (
            "a;b\n1,234;1\n950;2\n",
            "Line 2, column “a”: “1,234” could be 1234 or 1.234",
            {"decimal": ","},
            1.234,
        ),
        (
            "a,b\n01/02/1970,1\n03/04/1970,2\n",
            "Line 2.*day or the month",
            {"dates": "day-first"},
            31,
        ),
        (
            "a,b\noops,1\n7,2\n9,3\n",
            "Line 2, column “a”: “oops” is not a number",
            {"bad_values": "gap"},
            7,  # the lowest, as its b is
        ),
        ("a,b\n1970-02-30,1\n1970-01-03,2\n", "Line 2.* is not a date", {"bad_values": "gap"}, 2),
    ],
)
def test_an_ambiguous_cell_is_asked_about(content, message, answer, first):
    with pytest.raises(ValueError, match=message) as caught:
        read(content)
    assert answer in [remedy.options for remedy in caught.value.remedies]
    assert read(content, schema=answer).X[0, 0] == first


def test_what_looks_odd_is_asked_about_or_noted():
    for text, message in (
        ("a\tb\n1.200\t1\n950\t2\n", "could be 1.2 or 1200"),
        ("a,b\n9%,1\n8%,2\n12,3\n", "percentage"),
    ):
        with pytest.raises(ValueError, match=message):
            read(text)
    data = read("a,b,c\n$1,+,NA\n¥2,-,red\n$3,+,red\n$4,-,tan\n$11,-,tan\n")
    assert data.feature_names == ["a", "b = +", "b = -", "c = red", "c = tan"]
    for note in "mixes $ and ¥", "1 in “c” (such as “NA”)":
        assert note in " ".join(data.notes)


def test_excel_ids_and_merged_cells_read_as_they_are_shown():
    book = openpyxl.Workbook()
    for row in (
        [],
        [None, "id", "town", "x"],
        [None, 1, "Ulm", 5],
        [None, 2, None, 7],
        [None, 30, "Bonn", 1],
    ):
        book.active.append(row)
    for cell in book.active["B"]:
        cell.number_format = "0000"
    book.active.merge_cells("C3:C4")
    book.save(output := io.BytesIO())
    data = read(output.getvalue())
    assert (data.ids, data.table.frame["town"].tolist()) == (
        ["0001", "0002", "0030"],
        ["Ulm", "Ulm", "Bonn"],
    )
    assert data.table.lines.tolist() == [3, 4, 5]


def test_sheets_and_short_rows_are_asked_about():
    two = workbook(one=CELLS, two=CELLS[:4])
    with pytest.raises(ValueError, match="several tables: one and two"):
        read(two)
    assert len(read(two, sheet="two")) == 3
    with pytest.raises(ValueError, match="Line 7 has only 3 of 5 cells"):
        read(CLEAN[:-19])
    assert len(read(CLEAN[:-19], short_rows="fill")) == 6


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "empty"),
        ("a,b\n", "no rows below it"),
        (bytes(range(256)) * 9, "binary"),
        ("a\n1\n2\n", "Only one column"),
        (SAVED["excel"][:900], "not a whole Excel file"),
        (SAVED["parquet"][:900], "not a whole Parquet file"),
        (SAVED["arff"][:-25], "cut short in data row 6"),
        (SAVED["utf-16"][:-1], "not whole"),
        (changed(CLEAN, ("010,", "010,1,")), "Line 5 has 6 cells"),
        (changed(CLEAN, (",2024-02-01", ',"2024-02-01')), "Line 3 opens a quote"),
    ],
    ids=range(10),
)
def test_a_broken_file_gets_a_clear_message(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "options", "line"),
    [
        ("\na,b\n", {}, 2),
        (changed(CLEAN, ("010,", "010,1,")), {}, 5),
        (changed(CLEAN, (",2024-02-01", ',"2024-02-01')), {}, 3),
        (CLEAN, {"header_row": 40}, 40),
    ],
    ids=["no rows", "long row", "open quote", "no such header"],
)
def test_a_refusal_carries_its_line(content, options, line):
    with pytest.raises(InputError) as caught:
        read(content, **options)
    assert caught.value.lines == (line,)


def test_a_wrong_sheet_name_offers_the_right_ones():
    two = workbook(one=CELLS, two=CELLS[:4])
    with pytest.raises(InputError, match="no sheet “three”") as caught:
        read(two, sheet="three")
    assert [len(read(two, **remedy.options)) for remedy in caught.value.remedies] == [6, 3]


def test_limits(monkeypatch):
    monkeypatch.setenv("LINKLAB_LIMIT_SCALE", "0.0001")
    rows = "".join(f"{i % 50},k{i % 50}\n" for i in range(100))
    assert len(read("a,b\n" + rows, schema={"roles": {"b": "shown"}})) == 100
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 200_000)
    for content, message in (
        ("a,b\n" + rows + "1,k1\n", "100 rows"),
        ("a,b\n" + rows, "5,000 cells"),
        ("a,b\n" + " " * 20_000, "0.02 MB in a file"),
        (bomb.getvalue(), "0.1 MB unpacked"),
        (pd.DataFrame(np.zeros((101, 2)), columns=["a", "b"]).to_parquet(), "100 rows"),
    ):
        with pytest.raises(ValueError, match=f"over the limit of {message}"):
            read(content)


@pytest.mark.parametrize(
    ("memory", "scale"), [("max\n", 1), ("1073741824\n", 0.1), ("8000000000", 1)]
)
def test_a_small_container_lowers_the_limits(memory, scale, tmp_path, monkeypatch):
    (tmp_path / "memory.max").write_text(memory)
    monkeypatch.setattr(limits, "CGROUP_ROOT", tmp_path)
    assert limits.default_scale.__wrapped__() == scale


@pytest.mark.parametrize(
    ("line", "folder", "name"),
    [
        ("0::/slurm/job/step", "", "memory.max"),
        ("4:cpu,memory:/slurm/job/step", "memory", "memory.limit_in_bytes"),
    ],
)
def test_the_lowest_limit_above_the_process_counts(line, folder, name, tmp_path, monkeypatch):
    for group, memory in (
        ("slurm/job/step", "max"),
        ("slurm/job", 500),
        ("slurm", 900),
        ("other", 1),
    ):
        (tmp_path / folder / group).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / group / name).write_text(f"{memory}\n")
    (tmp_path / "own").write_text(f"{line}\n")
    monkeypatch.setattr(limits, "CGROUP_ROOT", tmp_path)
    monkeypatch.setattr(limits, "OWN_CGROUPS", tmp_path / "own")
    assert limits.container_bytes() == 500


def test_one_far_cell_does_not_use_up_the_memory():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(output := io.BytesIO())
    with pytest.raises(ValueError, match="Delete stray cells"):
        read(output.getvalue())


def test_roles_are_guessed():
    n = np.arange(60)
    frame = pd.DataFrame(
        {
            "Name": [f"Person {i}" for i in n],
            "CustomerID": n * 7 + 1000,
            "zip": [f"0{i % 4}100" for i in n],
            "age": n[::-1] % 40,
            "price": n**2 + 100,
            "comment": [
                f"a long remark that goes on for quite a while, number {i % 30}" for i in n
            ],
            "empty": "",
            "species": n % 3,
            "cluster": n % 2,
            "Order ID": n * 3.0,
            "patient id": [f"P{i // 3}" for i in n],
            "Phone": [f"+1 431 929 {6100 + i}" for i in n],
            "market cap": 10**9 + n**7,
            "target": n**1.5,
            "revenue": 10**9 + 12345 * n,
            "Smoker yes/no": np.where(n % 2, "yes", "no"),
            "bonus": np.where(n < 5, n.astype(str), "unknown"),
            "allergy": np.where(n < 5, "nuts", "none"),
        }
    )
    guessed = read(frame.to_csv(index=False)).schema.roles.values()
    assert " ".join(guessed) == (
        "shown id category number number shown ignored label shown shown shown shown number number "
        "number category shown category"
    )


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Dec-23", "2023-12-01"),
        ("Jan-62", "1962-01-01"),
        ("15/03/55", "1955-03-15"),
        ("15-Mar-62", "1962-03-15"),
        ("15 March 49 06:00", "1949-03-15 06:00"),
        ("Tue, Mar 5th, 24", "2024-03-05"),
    ],
)
def test_short_years_follow_one_rule_and_are_noted(written, meant):
    data = read(f"size;when\n1;{written}\n2;1970-01-01\n3;1970-01-02\n")
    assert data.X[0, 1] == (pd.Timestamp(meant) - pd.Timestamp(0)) / pd.Timedelta(days=1)
    assert data.notes[0].startswith("“when”: years of two digits were read as 19")


def test_a_comma_taken_for_thousands_is_noted():
    data = read('a,b\n"5,463",1\n"8,278",2\n')
    assert data.notes == ("Line 2, column “a”: “5,463” was read as 5463.",)


def test_what_may_be_a_month_or_a_day_is_no_date():
    assert read("size,when\n" + "1,Dec 23\n2,Jan 24\n" * 3).schema.roles["when"] == "category"


def test_a_class_that_reads_as_a_gap_is_noted():
    data = read("size,class\n" + "1,Na\n2,red\n3,blue\n" * 3)
    assert data.notes[-1].startswith("“class”: “Na” counts as no label;")


def test_a_mostly_empty_column_is_not_clustered_on_unless_asked():
    text = "size,remark,bonus\n" + "1.5,late,\n2.5,late,7\n" + "3.5,,\n" * 10
    data = read(text)
    assert data.feature_names == ["size"]
    assert data.notes == (
        "“remark” and “bonus”: shown but not clustered on, because it is mostly empty.",
    )
    assert read(text, schema={"roles": {"bonus": "number"}}).feature_names == ["size", "bonus"]


def test_a_category_of_50_levels_weighs_as_one_column():
    data = read("x,kind\n" + "".join(f"{i * i % 97}.5,k{i % 50}\n" for i in range(200)))
    Z = data.features("standard")
    assert (Z.shape[1], Z[:, 0].var(), Z[:, 1:].var(axis=0).sum()) == pytest.approx((51, 1, 1))
    metric = linklab.CombinedMetric([("kind", "x", 0.4)], column_groups=data.column_groups).fit(Z)
    assert metric.weights_ == pytest.approx([0.3, 0.7], abs=1e-5)


@pytest.mark.parametrize(
    "name",
    ["iris", "wine", "wdbc", "glass", "ionosphere", "balance-scale", "soybean-small", "spambase"],
)
def test_uci_files(reference, uci, name):
    data, (X, y) = linklab.read_table(reference / f"uci-raw/{name}.data"), uci(name)
    assert pytest.approx(X) == data.X
    assert linklab.agreement(y, data.y).ari == 1


def test_arff_files(reference):
    for name, shape in (
        ("glass", (214, 9, 6)),
        ("diabetes", (768, 8, 2)),
        ("soybean", (683, 35, 19)),
    ):
        data = linklab.read_table(reference / f"uci-raw/{name}.arff")
        assert (len(data), len(data.attributes), len(set(data.y))) == shape


@given(
    st.lists(
        st.tuples(st.integers(-(10**8), 10**8), st.text('ab é,;"\t<=', max_size=8)),
        min_size=2,
        max_size=9,
    ),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ","), ("|", ".")]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
)
def test_any_dialect_gives_the_values_that_were_written(rows, marks, encoding, newline, grouped):
    separator, decimal = marks
    swap = str.maketrans(".,", ",.") if decimal == "," else {}
    writer = csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=newline)
    writer.writerow(["n", "amount", "remark"])
    for n, (cents, remark) in enumerate(rows):
        writer.writerow(
            [n, format(cents / 100, ",.2f" if grouped else ".2f").translate(swap), remark]
        )
    # No codes for a gap, or a drawn −9.99 or 999 would rightly be taken for one.
    schema = {"roles": {"remark": "shown"}, "missing": []}
    data = read(text.getvalue().encode(encoding), schema=schema)
    assert data.X[:, 1].tolist() == [cents / 100 for cents, _ in rows]
    assert data.table.frame["remark"].tolist() == [remark.strip() for _, remark in rows]


@pytest.mark.parametrize("form", ["title", "utf-16", "excel", "parquet", "arff"])
@given(st.data())
def test_damage_anywhere_is_read_or_refused_with_a_message(form, data):
    content = bytearray(SAVED[form].encode() if isinstance(SAVED[form], str) else SAVED[form])
    at = data.draw(st.integers(0, len(content) - 1))
    content[at : at + data.draw(st.sampled_from([1, 1, 10**6]))] = data.draw(st.binary(max_size=1))
    try:
        outcome = np.isfinite(read(bytes(content)).X).all()
    except ValueError as error:
        outcome = isinstance(error, InputError)
    assert outcome
