from playwright.sync_api import expect

from tests.support.workbooks import opened, shop_workbook


def export_tab(app, upload):
    app.visit("Data")
    app.upload(upload)
    app.visit("Results")
    app.tab("Export")


def test_the_export_is_the_workbook_whenever_that_is_at_hand(app, tmp_path):
    (shop := tmp_path / "shop.xlsx").write_bytes(shop_workbook())
    export_tab(app, shop)
    expect(app.page.get_by_text("your own workbook")).to_be_visible()
    assert opened(app.download("Excel"))["Customers"]["M3"].value == "cluster"

    (saved := tmp_path / "shop.linklab").write_bytes(app.download("Save the workspace"))
    export_tab(app, saved)
    expect(app.page.get_by_text("original workbook is not at hand")).to_be_visible()
    assert opened(app.download("Excel"))["clusters"]["D2"].number_format == "0.0%"

    export_tab(app, shop)
    assert opened(app.download("Excel")).sheetnames == ["Read me", "Customers", "Sums"]


def test_there_is_no_excel_button_for_what_excel_cannot_hold(app, tmp_path):
    rows = "".join(f"{i}.5,{i % 3},note {i}\n" for i in range(9))
    (long := tmp_path / "long.csv").write_text(f"x,y,remark\n{rows}1.5,2,{'a' * 40_000}\n")
    export_tab(app, long)
    expect(app.page.get_by_role("button", name="Excel")).to_be_disabled()
    expect(app.page.get_by_text("Line 11, column “remark”, has more than")).to_be_visible()
