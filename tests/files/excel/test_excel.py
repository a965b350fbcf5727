"""Workbooks read as their owners see them, or with a note on the difference."""

import datetime
import io
import pickle

import pytest
import xlsxwriter
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from tests.support.tables import read, workbook
from tests.support.workbooks import FORMATS, described, opened, saved, shop_workbook, zipped

from linklab.errors import InputError
from linklab.files.readers import read_grid
from linklab.files.tables import parse_table
from linklab.results.export.table_exports import excel_plan, table_workbook

DAY = datetime.date(2020, 2, 13)  # Excel's day 43874


def book_with(cells, name="v"):
    """The cells are column C, from line 2."""
    rows = [[i + 0.5, i % 3 + 0.25, cell] for i, cell in enumerate(cells)]
    return opened(workbook(a=[["x", "y", name], *rows]))


def read_column(cells, **schema):
    return read(saved(book_with(cells)), "t.xlsx", schema=schema)


def texts(data):
    return data.table.frame["v"].tolist()


def notes(data):
    return " ".join(data.notes)


def no_columns(table):
    return table.frame[[]]


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_three_decimals_are_never_thousands(decimal):
    data = read(workbook(a=[["v", "w"], [5.811, "1,5"], [950, "2,5"]]), schema={"decimal": decimal})
    assert texts(data) == ["5.811", "950"]
    assert data.X.tolist() == [[5.811, 1.5], [950, 2.5]]


def test_a_number_stays_itself_among_texts_with_a_decimal_comma():
    data = read_column([5.811, "1.234", "2,5"], decimal=",")
    assert data.X[:, 2].tolist() == [5.811, 1234, 2.5]


def test_an_ordinary_workbook_has_the_fingerprint_of_its_text():
    rows = [["a", "b", "c", "d"], [1.25, DAY, True, datetime.time(8, 5)], [2, DAY, False, None]]
    text = "a,b,c,d\n1.25,2020-02-13,True,08:05:00\n2,2020-02-13,False,\n"
    assert read(workbook(a=rows)).key == read(text).key


def test_a_column_has_its_usual_format_and_the_file_stays_in_this_process():
    table = parse_table(shop_workbook(), "shop.xlsx")
    assert table.number_formats == FORMATS
    sent = pickle.loads(pickle.dumps(table))
    assert (sent.workbook, sent.numbers("Length").values(",")[0]) == (None, 5.811)


@pytest.mark.parametrize("error", ["#N/A", "#DIV/0!", "#NAME?", "#REF!", "#SPILL!"])
def test_an_error_cell_keeps_its_text_and_is_a_gap(error):
    book = book_with([1, error, 3, 8])
    book.active["C3"].data_type = "e"
    data = read(saved(book))
    assert (texts(data), data.X[:, 2].tolist()) == (["1", error, "3", "8"], [1, 3, 3, 8])


def test_formulas_with_no_stored_value_are_noted_by_column():
    assert "“v” has 3 formulas with no stored value" in notes(read_column(["=A2*2"] * 3))
    assert "“v” has 1 formula with no stored value" in notes(read_column([1, "=A3", 3]))


@pytest.mark.parametrize(("stored", "is_noted"), [([0, 0, 0], True), ([0, 2, 4], False)])
def test_formulas_that_were_all_stored_as_zero_are_noted(stored, is_noted):
    with xlsxwriter.Workbook(output := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["x", "v"])
        for row, value in enumerate(stored, 1):
            sheet.write(row, 0, row - 1)
            sheet.write_formula(row, 1, f"=2*A{row + 1}", None, value)
    said = notes(read(output.getvalue()))
    assert ("“v” has formulas whose stored values are all 0" in said) == is_noted
    assert "no stored value" not in said


def test_hidden_rows_are_read_and_noted():
    book = book_with(range(5))
    assert "hidden" not in notes(read(saved(book)))
    for line in 3, 5, 40:
        book.active.row_dimensions[line].hidden = True
    data = read(saved(book))
    assert len(data) == 5
    assert "2 hidden rows, read like the others: lines 3 and 5." in notes(data)


@pytest.mark.parametrize(
    "cells",
    [
        [DAY, 43875, DAY, 43876.5],
        [DAY, 43875, 43874, 43876.5],
        [DAY, "43875", DAY, "43876.5"],
        ["2020-02-13", 43875, "2020-02-13", 43876.5],
    ],
)
def test_serial_numbers_among_dates_are_dates(cells):
    data = read_column(cells)
    assert texts(data) == ["2020-02-13", "2020-02-14", "2020-02-13", "2020-02-15 12:00:00"]
    assert data.X[:, 2].tolist() == [18305, 18306, 18305, 18307.5]
    assert "read as Excel's count of days (2020-02-14)" in notes(data)
    sheet = opened(table_workbook(data.table, no_columns(data.table))).active
    assert sheet["C3"].value == datetime.datetime(2020, 2, 14)


def test_serial_numbers_follow_a_workbook_that_counts_from_1904():
    book = book_with([DAY, 43875 - 1462, DAY])
    book.epoch = CALENDAR_MAC_1904
    assert texts(read(saved(book))) == ["2020-02-13", "2020-02-14", "2020-02-13"]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([DAY, DAY, 2020, DAY], "“2020” is not a date"),
        ([DAY, DAY, 9999, 43875, 43876], "“9999” is not a date"),
        ([5200, 6100, DAY, 7000], "“2020-02-13” is not a number"),
        ([datetime.time(8)] * 3 + [8], "“8” is not a number"),
    ],
)
def test_numbers_that_are_no_likely_days_are_asked_about(cells, message):
    with pytest.raises(InputError, match=message):
        read_column(cells)


def test_times_and_durations_are_hours():
    times = read_column([datetime.time(8, 30), datetime.time(0), 0.75, datetime.time(23, 15), None])
    assert times.X[:4, 2].tolist() == [8.5, 0, 18, 23.25]
    spans = read_column([datetime.timedelta(hours=hours) for hours in (2.5, 26, 100.25, -1.5)])
    assert texts(spans) == ["2:30:00", "26:00:00", "100:15:00", "-1:30:00"]
    assert spans.X[:, 2].tolist() == [2.5, 26, 100.25, -1.5]
    assert "“v”: times and durations are counted in hours." in spans.notes


def test_the_same_times_saved_as_csv_give_the_same_features():
    data = read_column([datetime.time(8, 30), datetime.time(18), datetime.time(23, 15)])
    again = parse_table(data.table.frame.to_csv(index=False).encode(), "t.csv")
    assert data.encoding.transform(again).X[:, 2].tolist() == [8.5, 18, 23.25]
    sheet = opened(table_workbook(again, no_columns(again), data.schema)).active
    assert sheet["C2"].value == datetime.timedelta(hours=8.5)


def test_more_than_a_day_under_a_clock_format_is_no_date_in_1900():
    book = book_with([0.25, 0.5, 1.25, 0.75])
    for cell in book.active["C"][1:]:
        cell.number_format = "h:mm"
    assert read(saved(book)).X[:, 2].tolist() == [6, 12, 30, 18]


def grid_of(rows, *merged):
    book = opened(workbook(a=rows))
    for cells in merged:
        book.active.merge_cells(cells)
    return ["|".join(cells) for _, cells in read_grid(saved(book)).rows()]


def test_merged_headings_fill_their_columns_but_titles_and_data_do_not():
    rows = [
        [None, "Shops"],
        [None, "Name", "Sales", None, 2024, None],
        [None, None, "Q1", "Q2", "Q1", "Q2"],
        [None, "Ulm", 5, 7, 3, 9],
        [None, "Bonn", "closed", None, 2, 2],
        [None, "Kiel", "none", "none", "few", "few"],
    ]
    assert grid_of(rows, "B1:F1", "B2:B3", "C2:D2", "E2:F2", "C5:D5")[:5] == [
        "Shops||||",
        "Name|Sales|Sales|2024|2024",
        "Name|Q1|Q2|Q1|Q2",
        "Ulm|5|7|3|9",
        "Bonn|closed||2|2",
    ]


def test_one_heading_over_some_columns_is_filled_but_not_a_header_of_one_row():
    rows = [[None, "Scores"], ["Name", 1, 2, 3], ["Ann", 7, 5, 6]]
    assert grid_of(rows, "B1:D1")[0] == "|Scores|Scores|Scores"
    assert grid_of([["Name", "Size"], ["Ann", 7, 5], ["Bo", 4, 4]], "B1:C1")[0] == "Name|Size|"


def ods(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    spaces += (
        ' xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Shops">{"".join(rows)}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


def ods_row(*cells, about=""):
    blanks = '<table:table-cell table:number-columns-repeated="1000"/>'
    return f"<table:table-row {about}>{''.join(cells)}{blanks}</table:table-row>"


def ods_cell(kind, value, about=""):
    name = {"date": "date-value", "time": "time-value", "string": "string-value"}.get(kind, "value")
    return f'<table:table-cell office:value-type="{kind}" office:{name}="{value}" {about}/>'


ODS = ods(
    [
        ods_row(*(ods_cell("string", name) for name in ("town", "v", "share", "day", "took", "f"))),
        ods_row(
            ods_cell("string", "Ulm", 'table:number-rows-spanned="2"'),
            ods_cell("currency", 5.811, 'office:currency="EUR"'),
            ods_cell("percentage", 0.25),
            ods_cell("date", "2020-02-13"),
            ods_cell("time", "PT08H30M00S"),
            '<table:table-cell table:formula="of:=[.B2]"/>',
        ),
        ods_row(
            "<table:covered-table-cell/>",
            '<table:table-cell table:formula="of:=NA()" office:value-type="string" '
            'office:string-value="" calcext:value-type="error"><text:p>#N/A</text:p>'
            "</table:table-cell>",
            ods_cell("percentage", 0.5),
            ods_cell("date", "2020-02-14T06:00:00"),
            ods_cell("time", "PT26H00M00S"),
            about='table:number-rows-repeated="2" table:visibility="filter"',
        ),
        ods_row(about='table:number-rows-repeated="1048000"'),
    ]
)


def test_ods():
    data = read(ODS, "t.ods")
    assert data.table.frame.to_numpy().tolist()[:2] == [
        ["Ulm", "5.811", "0.25", "2020-02-13", "08:30:00", ""],
        ["Ulm", "#N/A", "0.5", "2020-02-14 06:00:00", "26:00:00", ""],
    ]
    assert data.table.number_formats == {"v": '"€"#,##0.00', "share": "0.00%"}
    assert data.X[:, -1].tolist() == [8.5, 26, 26]
    assert "2 hidden rows" in notes(data)
    assert "“f” has 1 formula with no stored value" in notes(data)
    added = no_columns(data.table)
    assert "only to an .xlsx" in excel_plan(data.table, added).note
    assert list(map(described, opened(table_workbook(data.table, added)).active[3][2:5])) == [
        (0.5, "n", "0.00%"),
        (datetime.datetime(2020, 2, 14, 6), "d", "yyyy-mm-dd hh:mm:ss"),
        (datetime.timedelta(hours=26), "d", "[h]:mm:ss"),
    ]


def test_an_ods_cell_that_repeats_too_often_is_refused(monkeypatch):
    monkeypatch.setenv("LINKLAB_LIMIT_SCALE", "0.0001")
    wide = ods_cell("float", 1, 'table:number-columns-repeated="100"')
    with pytest.raises(InputError, match="Delete stray cells"):
        read(ods([ods_row(wide, about='table:number-rows-repeated="100"')]))


@given(st.data())
def test_a_damaged_ods_is_read_or_refused_with_a_message(data):
    at = data.draw(st.integers(0, len(ODS) - 1))
    content = ODS[:at] + data.draw(st.binary(max_size=1)) + ODS[at + 1 :]
    try:
        outcome = len(read(content)) == 3
    except InputError:
        outcome = True
    assert outcome


def test_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    styles = [xlwt.easyxf(num_format_str=code) for code in ("0.0%", "d mmm yyyy", "General")]
    for column, name in enumerate(["share", "day", "v"]):
        sheet.write(0, column, name)
    for row in 1, 2, 3:
        sheet.write(row, 0, row / 8, styles[0])
        sheet.write(row, 1, 43873 + row, styles[1 + (row == 3)])
    sheet.write(1, 2, 5.811)
    sheet.row(2).set_cell_error(2, "#DIV/0!")
    sheet.write(3, 2, 950)
    sheet.row(3).hidden = True
    book.save(output := io.BytesIO())
    data = read(output.getvalue(), "t.xls")
    assert texts(data) == ["5.811", "#DIV/0!", "950"]
    assert data.X[:, 1].tolist() == [18305, 18306, 18307]
    assert data.table.number_formats == {"share": "0.0%", "day": "d mmm yyyy"}
    assert "1 hidden row" in notes(data)
