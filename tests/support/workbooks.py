"""Workbooks as other programs write them, and ways to look inside one."""

import datetime
import io
import zipfile

import openpyxl
import xlsxwriter
from PIL import Image

N_ROWS = 12
FORMATS = {
    "Joined": "d mmm yyyy",
    "Spend": '"$"#,##0.00',
    "Discount": "0.0%",
    "Opens": "hh:mm",
    "Worked": "[h]:mm",
    "Account": "00000",
}


def customer(i):
    return {
        "Name": f"=N{i} <&>",
        "Joined": datetime.datetime(2020, 3, 4 + i, 6 * (i % 2)),
        "Spend": 100.25 + 900 * (i % 2) + i,
        "Discount": 0.033 + i / 100,
        "Member": i % 2 == 0,
        "Length": round(5.811 + i, 3),
        "Opens": datetime.time(8, 3 * i),
        "Worked": datetime.timedelta(hours=20 + i, minutes=30),
        "Account": 40 + i,
        "Zip": f"0{i % 2}100",
    }


def shop_workbook(*, as_table=False):
    """A title, a table at B3 with formulas and an error, a total, a chart, a logo, two more sheets."""
    with xlsxwriter.Workbook(output := io.BytesIO(), {"strings_to_formulas": False}) as book:
        book.add_worksheet("Read me").write("A1", "Figures for March")
        sheet = book.add_worksheet("Customers")
        bold = book.add_format({"bold": True})
        styles = {name: book.add_format({"num_format": code}) for name, code in FORMATS.items()}
        names = [*customer(0), "Double"]
        sheet.merge_range("B1:L1", "Our customers", bold)
        if as_table:
            sheet.add_table("B3:L15", {"columns": [{"header": name} for name in names]})
        else:
            sheet.autofilter("B3:L15")
        sheet.write_row("B3", names, bold)
        for i in range(N_ROWS):
            for column, (name, value) in enumerate(customer(i).items(), 1):
                sheet.write(3 + i, column, value, styles.get(name))
            stored = "#N/A" if i == 2 else 2 * customer(i)["Spend"]
            sheet.write_formula(3 + i, 11, f"=2*D{4 + i}", None, stored)
        sheet.write("D5", customer(1)["Spend"], book.add_format({"num_format": "0.000"}))
        sheet.write_blank("M4", None, styles["Joined"])
        sheet.write_blank("T4", None, bold)
        sheet.write("B16", "Total")
        sheet.write_formula("D16", "=SUM(D4:D15)", None, 6669)
        sheet.set_column("M:XFD", None, None, {"hidden": True})
        sheet.write_comment("B4", "Our first")
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Customers!$D$4:$D$15"})
        sheet.insert_chart("B20", chart)
        Image.new("RGB", (4, 4)).save(logo := io.BytesIO(), "png")
        sheet.insert_image("K20", "logo.png", {"image_data": logo})
        book.add_worksheet("Sums").write_formula("A1", "=Customers!D16", None, 6669)
    return output.getvalue()


def parts(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def zipped(named_parts):
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for name, part in named_parts.items():
            archive.writestr(name, part)
    return output.getvalue()


def with_part(content, name, change):
    before = parts(content)
    after = before | {name: change(before[name])}
    assert after != before
    return zipped(after)


def opened(content, **options):
    return openpyxl.load_workbook(io.BytesIO(content), **options)


def saved(book):
    book.save(output := io.BytesIO())
    return output.getvalue()


def described(cell):
    return cell.value, cell.data_type, cell.number_format
