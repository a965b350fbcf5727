"""Whatever sorts her table must take our columns along. LibreOffice is asked what it would sort."""

import datetime
import io
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pandas as pd
import pytest
import xlsxwriter
from openpyxl.utils.escape import unescape

from tests.support.workbooks import opened, parts, zipped

from linklab.files.tables import parse_table
from linklab.results.export.table_exports import excel_plan, kept_workbook, table_workbook

ADDED = pd.DataFrame({"cluster": [1, 2] * 10, "cluster name": ["a", "b"] * 10})
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def book(kind, remark=None, second_table=False):
    """Its table is A1:C21 of the second sheet."""
    with xlsxwriter.Workbook(output := io.BytesIO()) as workbook:
        workbook.add_worksheet("First").autofilter("A1:C21")
        sheet, local = workbook.add_worksheet("Her data"), workbook.add_format({"num_format": 14})
        sheet.write_row(0, 0, ["x", "y", "day"])
        for row in range(1, 21):
            sheet.write_row(row, 0, [row + 0.5, row % 3])
            sheet.write_datetime(row, 2, datetime.date(2024, 1, row), local)
        if kind == "filter":
            sheet.autofilter("A1:C21")
        elif kind != "plain":
            sheet.add_table("A1:C21", {"columns": [{"header": name} for name in ("x", "y", "day")]})
        if remark:
            sheet.write(remark, "checked")
        if second_table:
            sheet.add_table("E1:F3")
    return with_query(output.getvalue()) if kind == "query" else output.getvalue()


def with_query(content):
    named = parts(content)
    table = named["xl/tables/table1.xml"].replace(b" ref=", b' tableType="queryTable" ref=', 1)
    named["xl/tables/table1.xml"] = re.sub(
        rb'Column id="(\d)"', rb'\g<0> queryTableFieldId="\1"', table
    )
    named["xl/tables/_rels/table1.xml.rels"] = (
        '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
        f'<Relationship Id="r" Type="{LINKS}/queryTable" Target="../queryTables/q.xml"/></Relationships>'
    ).encode()
    fields = "".join(f'<queryTableField id="{n}" tableColumnId="{n}"/>' for n in (1, 2, 3))
    named["xl/queryTables/q.xml"] = (
        f'<queryTable xmlns="{MAIN}" name="q" connectionId="1"><queryTableRefresh nextId="7">'
        f'<queryTableFields count="3">{fields}</queryTableFields></queryTableRefresh></queryTable>'
    ).encode()
    return zipped(named)


def table_of(content):
    return parse_table(content, "t.xlsx", sheet="Her data")


def kept(*arguments):
    return kept_workbook(table_of(book(*arguments)), ADDED)


CASES = {
    ("filter", None): "E21",
    ("table", None): "E21",
    ("query", None): "E21",
    ("filter", "J4"): "E21",
    ("table", "J1"): "E21",
    ("filter", "E4"): "G21",
    ("table", "E4"): "G21",
    ("query", "E1"): "G21",
    ("table", "D4"): "F21",
}


@pytest.fixture(scope="module")
def in_libreoffice(tmp_path_factory):
    """Each export, as LibreOffice saves it again."""
    if not shutil.which("soffice"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("LibreOffice is not on the PATH")
    folder = tmp_path_factory.mktemp("office")
    books = {case: kept(*case) for case in CASES}
    books["new"] = table_workbook(table_of(book("plain")), ADDED)
    for index, content in enumerate(books.values()):
        (folder / f"{index}.xlsx").write_bytes(content)
    own_profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", own_profile, "--headless", "--convert-to", "fods", *folder.glob("*.xlsx")]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return {case: (folder / f"{index}.fods").read_text("utf-8") for index, case in enumerate(books)}


@pytest.mark.xdist_group("office")
def test_libreoffice_sorts_our_columns_with_hers(in_libreoffice):
    for case, corner in CASES.items():
        ranges = set(re.findall(r'target-range-address="([^"]*)"', in_libreoffice[case]))
        hers = {each.replace("&apos;Her data&apos;.", "") for each in ranges if "Her data" in each}
        assert hers == {f"A1:{corner}"}, case
        assert ranges >= {"First.A1:First.C21"}


@pytest.mark.xdist_group("office")
def test_libreoffice_shows_a_local_date_as_it_did_in_her_workbook(in_libreoffice):
    assert "<text:p>1/20/2024</text:p>" in in_libreoffice["filter", None]
    assert "<text:p>1/20/2024</text:p>" in in_libreoffice["new"]


@pytest.mark.parametrize(("kind", "remark"), [*CASES, ("plain", "E4"), ("plain", "J4")])
def test_the_header_runs_unbroken_to_our_columns_and_the_remark_stays(kind, remark):
    sheet = opened(kept(kind, remark))["Her data"]
    header = [cell.value for cell in sheet[1]]
    header = header[: header.index("cluster name") + 1]
    assert None not in header
    assert [row[len(header) - 1].value for row in sheet[2:21]] == ADDED["cluster name"].tolist()
    assert remark is None or sheet[remark].value == "checked"
    for table in sheet.tables.values():
        assert [column.name for column in table.tableColumns] == header


def test_a_query_keeps_our_columns_as_unbound_ones():
    named = parts(kept("query"))
    refresh = ElementTree.fromstring(named["xl/queryTables/q.xml"])[0]
    assert refresh.attrib == {"nextId": "9", "unboundColumnsRight": "2"}
    fields = [(each.get("id"), each.get("tableColumnId")) for each in refresh[0]]
    columns = ElementTree.fromstring(named["xl/tables/table1.xml"]).iterfind(".//{*}tableColumn")
    assert fields == [(each.get("queryTableFieldId"), each.get("id")) for each in columns]
    assert refresh[0].get("count") == "5"


def test_with_another_table_in_the_way_the_export_is_a_new_workbook():
    plan = excel_plan(table_of(book("table", second_table=True)), ADDED)
    assert not plan.keeps_workbook
    assert "no room" in plan.note


def crowded(kind, cells, area="A1:C21", merged=None, n_rows=20):
    with xlsxwriter.Workbook(output := io.BytesIO()) as workbook:
        sheet, names = workbook.add_worksheet("Her data"), ["x", "y", "Total"]
        sheet.write_row(0, 0, names)
        for row in range(1, n_rows + 1):
            sheet.write_row(row, 0, [row + 0.5, row % 3, row * 2])
        if kind == "filter":
            sheet.autofilter(area)
        elif kind == "table":
            sheet.add_table(area, {"columns": [{"header": name} for name in names]})
        for address, value in cells.items():
            sheet.write(address, value)
        if merged:
            sheet.merge_range(merged, "see me")
    return table_of(output.getvalue())


LIST = {f"E{line}": f"entry {line}" for line in range(1, 16)}


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (("table", LIST), "A1:C21 has only some of the columns"),
        (("filter", LIST), "A1:C21 has only some of the columns"),
        (("filter", {}, "A1:B21"), "A1:B21 has only some of the columns"),
        (("plain", LIST), "empty column D"),
        (
            ("table", {f"E{line}": "entry" for line in range(4, 9)}, "A1:C201", None, 200),
            "list in column E",
        ),
        (("table", {"E1": "total"}), "two columns named “total”"),
        (("table", {"E1": "a\rb"}), "cell E1"),
        (("table", {"E1": "long " * 60}), "cell E1"),
        (("table", {}, "A1:C21", "E4:F4"), "merged cells E4:F4"),
    ],
)
def test_what_cannot_be_widened_safely_gets_a_new_workbook_and_the_reason(arguments, why):
    plan = excel_plan(crowded(*arguments), ADDED)
    assert not plan.keeps_workbook
    assert why in plan.note


@pytest.mark.parametrize("heading", ["two\nlines", "a\tb", "Cluster", "column d", "R&D <1>"])
def test_a_widened_table_has_distinct_names_that_are_those_of_its_cells(heading):
    content = kept_workbook(crowded("table", {"E1": heading}), ADDED)
    columns = ElementTree.fromstring(parts(content)["xl/tables/table1.xml"])
    names = [unescape(each.get("name")) for each in columns.iterfind(".//{*}tableColumn")]
    assert names == [cell.value for cell in opened(content)["Her data"][1]]
    assert names[4] == heading
    assert len({name.casefold() for name in names}) == 7


def test_a_filter_with_a_spare_column_takes_in_all_of_ours():
    sheet = opened(kept_workbook(crowded("filter", {}, "A1:D21"), ADDED))["Her data"]
    assert sheet.auto_filter.ref == "A1:F21"
    assert sheet["F1"].value == "cluster name"


def test_so_does_a_filter_on_whole_columns():
    named = parts(book("filter"))
    part = "xl/worksheets/sheet2.xml"
    named[part] = named[part].replace(b'autoFilter ref="A1:C21"', b'autoFilter ref="A:C"')
    sheet = opened(kept_workbook(table_of(zipped(named)), ADDED))["Her data"]
    assert sheet.auto_filter.ref == "A1:E1048576"
