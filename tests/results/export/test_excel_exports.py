"""The Excel export is the user's own workbook, or at least has its types and formats."""

import datetime
import re
import tracemalloc
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from tests.support.tables import read, workbook
from tests.support.work import exported_workbook, plan_for
from tests.support.workbooks import (
    FORMATS,
    N_ROWS,
    described,
    opened,
    parts,
    saved,
    shop_workbook,
    with_part,
    zipped,
)

from linklab.data.table import Table
from linklab.errors import InputError
from linklab.files.tables import parse_table
from linklab.results.export.program import script
from linklab.results.export.table_exports import (
    excel_plan,
    kept_workbook,
    table_csv,
    table_workbook,
)
from linklab.work import Work
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.storage.workspace_file import open_workspace, save_workspace
from linklab.workspace.workspace import Workspace

SHOP, SHEET = shop_workbook(), "xl/worksheets/sheet2.xml"
FIRST_SHEET = "xl/worksheets/sheet1.xml"
ADDED = pd.DataFrame(
    {
        "cluster": np.arange(N_ROWS) % 2 + 1,
        "cluster name": ["=1+1", ' <b> & "c"'] * (N_ROWS // 2),
        "confidence": np.arange(N_ROWS) / 16,
        "unfamiliar": np.arange(N_ROWS) == 3,
    }
)
SMALL = [["x", "y"], [1, 2.5], [3, 4.5]]


def clusters(n_rows):
    return pd.DataFrame({"cluster": np.arange(n_rows) + 1})


def kept(content, **options):
    table = parse_table(content, "t.xlsx", **options)
    return kept_workbook(table, clusters(len(table)))


def values(content):
    return [list(row) for row in opened(content).active.values]


@pytest.mark.parametrize("stored_values", [False, True])
def test_the_kept_workbook_has_every_cell_as_it_was_and_ours_beside_them(stored_values):
    result = kept_workbook(parse_table(SHOP, "shop.xlsx"), ADDED)
    before, after = (opened(content, data_only=stored_values) for content in (SHOP, result))
    assert after.sheetnames == before.sheetnames
    ours = {cell.coordinate for row in after["Customers"]["M3:P15"] for cell in row}
    for sheet in after:
        for cell in (cell for row in sheet for cell in row):
            if sheet.title != "Customers" or cell.coordinate not in ours:
                old = before[sheet.title][cell.coordinate]
                assert (*described(cell), cell.font.b) == (*described(old), old.font.b)
    sheet = after["Customers"]
    assert sheet["L4"].value == (200.5 if stored_values else "=2*D4")
    header, *rows = sheet["M3:P15"]
    assert [(cell.value, cell.font.b) for cell in header] == [(name, True) for name in ADDED]
    assert [[cell.value for cell in row] for row in rows] == ADDED.to_numpy().tolist()
    assert {"".join(cell.data_type for cell in row) for row in rows} == {"nsnb"}
    assert sheet["T4"].font.b


def test_every_other_part_is_copied_byte_for_byte():
    before, after = parts(SHOP), parts(kept(SHOP))
    assert {"xl/charts/chart1.xml", "xl/media/image1.png", "xl/comments1.xml"} < set(before)
    assert list(after) == list(before)
    assert {name for name in before if before[name] != after[name]} == {SHEET, "xl/workbook.xml"}
    assert after["xl/workbook.xml"] == before["xl/workbook.xml"].replace(b"$L$15", b"$M$15")
    assert after[SHEET].endswith(before[SHEET][before[SHEET].index(b"<mergeCells") :])
    row = ElementTree.fromstring(after[SHEET]).find(".//{*}row[@r='4']")
    assert "".join(cell.get("r")[0] for cell in row) == "BCDEFGHIJKLMT"


def test_our_columns_are_in_sight_and_inside_the_filter():
    sheet = opened(kept(SHOP))["Customers"]
    spans = [(each.min, each.max, each.hidden) for each in sheet.column_dimensions.values()]
    assert spans == [(13, 13, False), (14, 16384, True)]
    assert sheet.auto_filter.ref == "B3:M15"
    assert opened(kept(workbook(a=SMALL)), read_only=True).active.max_column == 3


def test_a_formatted_table_takes_in_our_columns():
    result = kept_workbook(parse_table(shop_workbook(as_table=True), "shop.xlsx"), ADDED)
    (table,) = opened(result)["Customers"].tables.values()
    assert (table.ref, table.autoFilter.ref) == ("B3:P15", "B3:P15")
    assert [(each.id, each.name) for each in table.tableColumns[-4:]] == list(enumerate(ADDED, 12))
    assert b'<tableColumns count="15">' in parts(result)["xl/tables/table1.xml"]


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda xml: re.sub(rb"<(/?)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
        lambda xml: re.sub(rb' r="\w+"', b"", xml),
        lambda xml: re.sub(rb'<c (r="\w+") ([^>]*)>', rb"<c \2 \1>", xml).replace(b'"', b"'"),
        lambda xml: re.sub(rb"(</?row|<c )", rb"\n  \1", xml),
    ],
    ids=["prefixes", "no addresses", "other order and quotes", "indented"],
)
def test_sheets_as_other_programs_write_them(rewrite):
    book = opened(workbook(a=SMALL))
    book.active["B2"].number_format = "0%"
    book.active["B3"].number_format = "0%"
    content = with_part(saved(book), FIRST_SHEET, rewrite)
    assert parse_table(content, "t.xlsx").number_formats == {"y": "0%"}
    assert values(kept(content)) == [["x", "y", "cluster"], [1, 2.5, 1], [3, 4.5, 2]]


def test_a_sheet_longer_than_one_read_is_kept_whole():
    rows = [["x", "words"], *([i, f"{i} " + "long " * 600] for i in range(800))]
    result = values(kept(workbook(a=rows)))
    assert result[1:] == [[*row, i + 1] for i, row in enumerate(rows[1:])]


def test_clusters_go_beside_their_own_rows():
    rows = [["x", None, "y"], ["cm", None, "kg"], [1, None, 2], [], [3, None, 4]]
    rows += [["x", None, "y"], [5, None, 6], [7, None, 8], [9, None, 1], ["Total", None, 21]]
    ours = [row[3] for row in values(kept(workbook(a=rows)))]
    assert ours == ["cluster", None, 1, None, 2, None, 3, 4, 5, None]
    assert values(kept(workbook(a=SMALL[1:]), header_row=0)) == [[1, 2.5, 1], [3, 4.5, 2]]


def test_an_earlier_cluster_column_stays_as_it_was():
    twice = kept(kept(workbook(a=SMALL)))
    assert values(twice)[0] == ["x", "y", "cluster", "cluster (2)"]


def test_the_one_sheet_has_each_cells_value_type_and_format():
    book = opened(table_workbook(parse_table(SHOP, "shop.xlsx"), ADDED))
    original = opened(SHOP, data_only=True)["Customers"]
    assert book.sheetnames == ["clusters"]
    for old_row, row in zip(original["B3:L15"], book.active, strict=True):
        assert list(map(described, row[:11])) == list(map(described, old_row))
    assert [cell.value for cell in book.active[5][11:]] == [2, ' <b> & "c"', 3 / 16, True]
    assert described(book.active["K4"])[:2] == ("#N/A", "e")


def test_the_csv_has_the_values_as_they_are():
    lines = table_csv(parse_table(SHOP, "shop.xlsx"), ADDED).splitlines()
    assert lines[1] == (
        "'=N0 <&>,2020-03-04,100.25,0.033,True,5.811,08:00:00,20:30:00,00040,00100,200.5,"
        "1,'=1+1,0,False"
    )
    assert ",#N/A," in lines[3]
    assert ",26:30:00," in lines[7]


def test_a_saved_workspace_keeps_types_and_formats_and_says_what_it_lacks():
    work = Workspace(read(SHOP, "shop.xlsx"))
    work.apply(Configure({"k": 2, "method": "cop"}))
    assert plan_for(work.analyse()) == (True, ".xlsx", None, None)
    assert opened(exported_workbook(work.analyse())).sheetnames[-1] == "Sums"

    again = open_workspace(save_workspace(work))
    assert again.dataset.table.number_formats == FORMATS
    assert (again.dataset.X == work.dataset.X).all()
    assert "original workbook is not at hand" in plan_for(again.analyse()).note
    sheet = opened(exported_workbook(again.analyse())).active
    for old_row, row in zip(
        opened(SHOP, data_only=True)["Customers"]["B3:L15"], sheet, strict=True
    ):
        assert list(map(described, row[:11])) == list(map(described, old_row))


@pytest.mark.parametrize("part", ["types.bin", "formats.bin"])
def test_damaged_types_are_refused(part):
    content = save_workspace(Workspace(read(SHOP, "shop.xlsx")))
    for damage in (lambda cells: cells[2:], lambda cells: b"\x63" * len(cells)):
        with pytest.raises(InputError, match="damaged"):
            open_workspace(with_part(content, part, damage))


def test_the_cells_of_a_csv_file_get_their_types():
    data = read(
        "id;size;share;price;joined;member;shown;zip;stamp;month\n"
        "1;1.234,5;10%;3,50 €;13.01.2024;TRUE;5,811;01100;2024-01-13 10:00+02:00;2024-01\n"
        "2;n/a;25%;4,00 €;01.02.2024;false;7;20100;2024-01-14 10:00+02:00;2024-02\n"
        "3;7;30%;5,00 €;02.02.2024;true;;01100;2024-01-15 10:00+02:00;2024-03\n",
        schema={"roles": {"shown": "shown"}},
    )
    sheet = opened(table_workbook(data.table, clusters(3), data.schema)).active
    assert list(map(described, sheet[2]))[:10] == [
        ("1", "s", "General"),
        (1234.5, "n", "General"),
        (0.1, "n", "0%"),
        (3.5, "n", '#,##0.00 "€"'),
        (datetime.datetime(2024, 1, 13), "d", "yyyy-mm-dd"),
        (True, "b", "General"),
        (5.811, "n", "General"),
        ("01100", "s", "General"),
        ("2024-01-13 10:00+02:00", "s", "yyyy-mm-dd"),
        ("2024-01", "s", "yyyy-mm-dd"),
    ]
    assert (sheet["B3"].value, sheet["G4"].value) == ("n/a", None)


def test_text_that_xml_cannot_hold_comes_back_the_same():
    texts = ["bell \x07", "_x0041_", "two\nlines", "😀"]
    table = Table("t", pd.DataFrame({"text": texts}, dtype="str"), np.arange(4))
    again = parse_table(table_workbook(table, clusters(4)), "t.xlsx")
    assert again.frame["text"].tolist() == texts


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (lambda: pd.DataFrame({"x": np.zeros(1_048_576)}), "1,048,576 rows"),
        (lambda: pd.DataFrame(np.zeros((1, 16_384))).add_prefix("x"), "16,384 columns"),
        (lambda: pd.DataFrame({"x": ["a", "a" * 32_768]}), "Line 3, column “x”, has more than"),
        (lambda: pd.DataFrame({"x": ["😀" * 16_384]}), "32,767 characters"),
    ],
)
def test_excels_limits_are_known_before_anything_is_written(frame, message):
    frame = frame()
    table, added = Table("t.csv", frame, np.arange(len(frame)) + 2), clusters(len(frame))
    assert message in excel_plan(table, added).problem
    with pytest.raises(InputError, match="Export it as CSV"):
        table_workbook(table, added)


def test_a_sheet_with_no_room_gets_a_new_workbook():
    table = parse_table(workbook(a=SMALL), "t.xlsx")
    full = replace(table, workbook=replace(table.workbook, named_column=16_383))
    assert "no room" in excel_plan(full, clusters(2)).note


def test_a_workbook_with_macros_keeps_its_suffix():
    named = parts(workbook(a=SMALL))
    named["[Content_Types].xml"] = named["[Content_Types].xml"].replace(
        b"openxmlformats-officedocument.spreadsheetml.sheet.main",
        b"ms-excel.sheet.macroEnabled.main",
    )
    assert excel_plan(parse_table(zipped(named), "t.xlsm"), clusters(2)).suffix == ".xlsm"


def test_the_sheet_is_not_held_in_memory(monkeypatch):
    monkeypatch.setattr("linklab.files.excel.writing.new_workbook.BLOCK_CELLS", 1000)
    n_rows = 6000
    frame = pd.DataFrame({name: ["the same words " * 20] * n_rows for name in "abc"}, dtype="str")
    table = Table("t.csv", frame, np.arange(n_rows))
    table_workbook(table, clusters(n_rows))  # the imports
    tracemalloc.start()
    content = table_workbook(table, clusters(n_rows))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(parts(content)[FIRST_SHEET]) / 3


def test_the_script_says_how_to_install_and_where_the_data_goes():
    work = Workspace(read("x,y\n1,2\n3,4\n5,7\n", "my\nshop.csv"))
    work.apply(Configure({"k": 2, "method": "cop"}))
    text = script(work, Work.on)
    comments = " ".join(line for line in text.splitlines() if line.startswith("#"))
    assert "not on PyPI" in comments
    assert "pip install PATH" in comments
    assert r"Put your data, 'my\nshop.csv', in the folder" in comments
